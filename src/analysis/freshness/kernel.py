"""How a book's kernels start. A book's `_environment` file tells Jupyter to use the provisioner."""

import gc
import re
from functools import partial
from typing import Any

from jupyter_client.provisioning import LocalProvisioner

from analysis import quarto
from analysis.freshness.needs import Need, record_of
from analysis.freshness.thaw import thaw_readers
from analysis.freshness.watch import WATCH

# A name in the two cells that Quarto runs before and after a chapter's own.
_QUARTOS_OWN = "kernel_deps = dict()"


class Provisioner(LocalProvisioner):
    async def pre_launch(self, **keywords: Any) -> dict[str, Any]:
        import zmq

        manager: Any = self.parent
        if hasattr(manager, "transport_encryption") and zmq.has("curve"):
            manager.transport_encryption = "auto"
        if "ipykernel_launcher" in self.kernel_spec.argv:
            # Watching has to start before the first cell, and the display serves every chapter.
            extensions = (f"--ext={name}" for name in (__name__, "analysis.book.display"))
            keywords["extra_arguments"] = [*keywords.get("extra_arguments", []), *extensions]
        return await super().pre_launch(**keywords)


def load_ipython_extension(shell: Any) -> None:
    chapter = quarto.running_chapter()
    if chapter is None:
        return
    root = quarto.book_root()
    _set_libraries_aside(shell)
    WATCH.record = record_of(chapter.resolve(), root)
    WATCH.record.parent.mkdir(parents=True, exist_ok=True)
    sources = quarto.with_includes(chapter.resolve(), root)
    folders = (folder for folder in chapter.resolve().parents if folder.is_relative_to(root))
    files = [*sources, *(f / f"_metadata.{end}" for f in folders for end in ("yml", "yaml"))]
    WATCH.on_write = partial(thaw_readers, root, WATCH.record)
    WATCH.start()
    WATCH.need(Need("software"))
    WATCH.need(Need("settings", str(root)))
    for path in files:
        WATCH.need(Need("source", str(path)))

    def before(cell: Any) -> None:
        WATCH.pause(_QUARTOS_OWN in cell.raw_cell)
        if "parameters" in "".join(re.findall(r"^#\|.*", cell.raw_cell, re.MULTILINE)):
            WATCH.need(Need("unknown", "it takes parameters"))

    shell.events.register("pre_run_cell", before)
    shell.events.register("post_run_cell", lambda _: WATCH.pause(False))


def _set_libraries_aside(shell: Any) -> None:
    """What loads before the first cell lasts as long as the kernel, so no collection visits it."""

    def resume(_: Any) -> None:
        shell.events.unregister("pre_run_cell", resume)
        gc.freeze()
        gc.enable()

    gc.disable()
    shell.events.register("pre_run_cell", resume)
