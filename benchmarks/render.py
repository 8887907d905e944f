"""`quarto render` of a copy of the book: with nothing changed, all chapters run, and cold."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import ROOT, Row, medians

PARTS = ["_quarto.yml", "_environment", "_extensions", "index.qmd", "references.bib"]
PARTS += [
    "chapters",
    "studies",
    "data",
    "src",
    "theme",
    "tools",
    "pyproject.toml",
    "README.md",
    "LICENSE",
]


def copy_book(folder: Path) -> Path:
    folder.mkdir()
    for part in PARTS:
        (shutil.copytree if (ROOT / part).is_dir() else shutil.copyfile)(ROOT / part, folder / part)
    return folder


def make_trivial(folder: Path) -> None:
    """The same prose and theme, with one `1 + 1` cell per chapter."""
    for path in folder.rglob("*.qmd"):
        text, cells = re.subn(r"```\{python\}.*?```", "", path.read_text("utf-8"), flags=re.DOTALL)
        text = re.sub(r"`\{python\}[^`]*`|@(fig|tbl)-[\w-]+", "it", text)
        path.write_text(text + "\n```{python}\n1 + 1\n```\n" * bool(cells), "utf-8")


def render_every_chapter(folder: Path) -> None:
    shutil.rmtree(folder / ".skewlab/needs")
    render(folder)


def render(folder: Path) -> None:
    environment = os.environ | {"QUARTO_PYTHON": sys.executable}
    subprocess.run(
        ["quarto", "render"], cwd=folder, env=environment, capture_output=True, check=True
    )


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        real, trivial = (copy_book(Path(scratch) / name) for name in ("real", "trivial"))
        make_trivial(trivial)
        jobs = [partial(render, trivial), partial(render, real)]
        jobs += [partial(render_every_chapter, real), partial(render, real)]
        floor, cold, warm, frozen = medians(jobs, 1, warm_up=False)
    yield Row("`quarto render`, nothing changed, against every chapter", frozen, warm, 0.33)
    yield Row("Every chapter on cached results, against a trivial book", warm, floor, 1.8)
    yield Row("Nothing cached, against a trivial book", cold, floor, 4)
