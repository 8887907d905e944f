"""Writing output files without ever leaving half of one."""

import os
import uuid
from pathlib import Path

from analysis.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step; on any failure it is left as it was."""
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.touch()
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def check_report_path(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise InputError(f"A report's name must end in .html or .pdf, unlike {path.name}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the report a file name.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")


def book_root() -> Path:
    """The folder of the Quarto book that the working directory lies in."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "_quarto.yml").is_file():
            return folder
    raise InputError("This folder is not in a book. Start one with `skewlab init DIR`.")
