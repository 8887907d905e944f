"""What a result can depend on, and the present state of each such thing."""

import datetime
import os
import re
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from analysis import quarto
from analysis.errors import InputError
from analysis.files import OWN_FOLDER, PACKAGE, digest, sha256

RECORDS = Path(OWN_FOLDER, "needs")
# What Quarto and Python make in the book's folders during a render.
_PASSING = re.compile(r"__pycache__|.*\.quarto_ipynb.*")
_PASSING_IN_ROOT = {".quarto", OWN_FOLDER, "_site", "_freeze", "site_libs", "generated"}
_SETTINGS_FILES = (
    "_environment*",
    "_variables.yml",
    "_brand.yml",
    "matplotlibrc",
    "_extensions/**/*.yml",
)


class Need(NamedTuple):
    """`kind` is one of those in `state`, or "unknown", or "wrote" for a file that was written.

    A "source" is a file that Quarto reads for the chapter, where a "file" is one that code reads.
    """

    kind: str
    name: str = ""


def state(need: Need) -> str:
    """A text that changes whenever the thing does."""
    path = Path(need.name)
    try:
        match need.kind:
            case "file" | "source":
                return sha256(path) if path.is_file() else "none"
            case "path":
                return "folder" if path.is_dir() else "file" if path.exists() else "none"
            case "folder":
                return _listing(path)
            case "variable":
                return digest([os.environ.get(need.name)])
            case "date":
                return datetime.date.today().isoformat()
            case "software":
                return _software()
            case "settings":
                return _settings(path)
            case "datasets":
                return digest(quarto.listed_specs(path))
    except (OSError, InputError) as error:
        return type(error).__name__
    return ""


def first_change(needs: Mapping[Need, str]) -> Need | None:
    """What is no longer as it was. Something "unknown" never is."""
    return next((n for n, was in needs.items() if n.kind == "unknown" or state(n) != was), None)


def record_of(chapter: Path, root: Path) -> Path:
    """The file that lists a chapter's needs, as one JSON array per line."""
    return root / RECORDS / chapter.relative_to(root).with_suffix(".jsonl")


def _listing(folder: Path) -> str:
    names = {name for name in os.listdir(folder) if not _PASSING.fullmatch(name)}
    names -= {f"{name.removesuffix('.qmd')}_files" for name in names if name.endswith(".qmd")}
    return digest(sorted(names - _PASSING_IN_ROOT if quarto.CONFIG in names else names))


@cache
def _software() -> str:
    """Python, this package's source, and the list of files that each library was installed with."""
    folders = sorted({Path(entry).resolve() for entry in sys.path if entry})
    installed = [path for f in folders for path in sorted(f.glob("*.*-info"))]
    records = [path / "RECORD" for path in installed if (path / "RECORD").is_file()]
    contents = (path.read_bytes() for path in (*sorted(PACKAGE.rglob("*.py")), *records))
    return digest([sys.version, *(path.name for path in installed), *contents])


def _settings(root: Path) -> str:
    """All but the `book` key: a title or a new chapter changes no cell's output."""
    keys = [{k: v for k, v in part.items() if k != "book"} for part in quarto.settings(root)]
    files = [path for pattern in _SETTINGS_FILES for path in sorted(root.glob(pattern))]
    return digest([keys, *(path.read_bytes() for path in files)])
