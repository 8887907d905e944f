"""Writing a book's new files: all of them or none, and never over an existing one."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from string import Template
from typing import Any

import yaml

from analysis.errors import InputError
from analysis.headings import opening
from analysis.text import listed

TEMPLATES = Path(__file__).with_name("templates")
# A file's content, or the file to copy.
Files = Mapping[str, bytes | Path]


def dataset_files(name: str, spec: Mapping[str, Any], introduction: str) -> dict[str, bytes]:
    from analysis.clean.spec import VERSION

    content = {"version": VERSION} | {key: value for key, value in spec.items() if value != {}}
    template = Template((TEMPLATES / "chapter.qmd").read_text(encoding="utf-8"))
    heading = opening(name, spec["title"])
    chapter = template.substitute(opening=heading, name=name, introduction=introduction)
    return {
        f"data/{name}.yml": yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode(),
        f"chapters/{name}.qmd": chapter.encode(),
    }


def refuse_existing(folder: Path, names: Iterable[str], hint: str) -> None:
    existing = [name for name in names if os.path.lexists(folder / name)]
    if existing:
        verb = "exists" if len(existing) == 1 else "exist"
        raise InputError(f"{listed(existing, 3)} already {verb}, so nothing was written.{hint}")


def create(folder: Path, files: Files) -> None:
    with created(folder, files):
        pass


@contextmanager
def created(folder: Path, files: Files, hint: str = "") -> Iterator[None]:
    """If the block fails, the files are taken away again."""
    refuse_existing(folder, files, hint)
    written = []
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    with content.open("rb") as source:
                        shutil.copyfileobj(source, file)
        yield
    except BaseException as error:
        for path in written:
            path.unlink()
        if isinstance(error, OSError):
            raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None
        raise
