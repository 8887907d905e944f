"""`quarto render` of a copy of the book, against the same book with a trivial cell per chapter."""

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

PARTS = (
    "_quarto.yml",
    "index.qmd",
    "references.bib",
    "chapters",
    "data",
    "src/analysis/reporting/theme",
)


def copy_book(folder: Path) -> Path:
    folder.mkdir()
    for part in PARTS:
        (shutil.copytree if (ROOT / part).is_dir() else shutil.copyfile)(ROOT / part, folder / part)
    return folder


def make_trivial(folder: Path) -> None:
    for path in folder.rglob("*.qmd"):
        text, cells = re.subn(r"```\{python\}.*?```", "", path.read_text("utf-8"), flags=re.DOTALL)
        text = re.sub(r"`\{python\}[^`]*`|@(fig|tbl)-[\w-]+", "it", text)
        path.write_text(text + "\n```{python}\n1 + 1\n```\n" * bool(cells), "utf-8")


def render(folder: Path) -> None:
    environment = os.environ | {"QUARTO_PYTHON": sys.executable}
    subprocess.run(
        ["quarto", "render"], cwd=folder, env=environment, capture_output=True, check=True
    )


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        real, trivial = (copy_book(Path(scratch) / name) for name in ("real", "trivial"))
        make_trivial(trivial)
        jobs = [partial(render, folder) for folder in (trivial, real, real)]
        floor, cold, warm = medians(jobs, 1, warm_up=False)
    yield Row("`quarto render`, cached, against a trivial book", warm, floor, 1.8)
    yield Row("`quarto render`, nothing cached", cold, floor, 4)
