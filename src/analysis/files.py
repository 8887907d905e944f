"""Hashing files, and writing them without ever leaving half of one."""

import hashlib
import os
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from analysis.errors import InputError

PACKAGE = Path(__file__).parent
# Where a book keeps its cached results, and the record of what each chapter read.
OWN_FOLDER = ".skewlab"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(parts: Iterable[Any]) -> str:
    """A hash of byte buffers, and of the `repr` of anything else."""
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes | memoryview) else repr(part).encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()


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
