"""Before a render: forget the frozen output of each chapter that may be out of date."""

import json
import os
import shutil
from pathlib import Path

from analysis.freshness.needs import RECORDS, Need, first_change
from analysis.quarto import book_root
from analysis.text import printable

FREEZERS = ("_freeze", ".quarto/_freeze")
_CHANGED = {
    "software": "skewlab, Python or a library changed",
    "settings": "the book's settings changed",
    "datasets": "the listed datasets changed",
    "date": "it reads the date",
}


def main() -> None:
    root = book_root()
    records = root / RECORDS
    # A chapter is known by its path without the extension, as in Quarto's freezers.
    lines = {p.relative_to(records).with_suffix(""): _read(p) for p in records.rglob("*.jsonl")}
    for freezer in (root / name for name in FREEZERS):
        for results in freezer.rglob("execute-results"):
            lines.setdefault(results.parent.relative_to(freezer), [])

    stale = {chapter: why for chapter, needs in lines.items() if (why := _change(needs, root))}
    rendered = os.environ.get("QUARTO_PROJECT_INPUT_FILES", "").splitlines()
    for chapter, why in sorted(stale.items()):
        _thaw(chapter, root)
        source = root / f"{chapter}.qmd"
        if not source.exists():
            continue
        if not os.environ.get("QUARTO_PROJECT_RENDER_ALL") and f"{chapter}.qmd" not in rendered:
            source.touch()  # A running preview renders a page again only if its file is newer.
        if os.environ.get("QUARTO_PROJECT_SCRIPT_QUIET") != "1":
            print(printable(f"{chapter}.qmd will run: {_reason(why, root)}."))


def thaw_readers(root: Path, writer: Path, file: str) -> None:
    """During a render: one chapter is writing a file, so those that read it must run too."""
    records = root / RECORDS
    for record in set(records.rglob("*.jsonl")) - {writer}:
        read = {Need("file", file), Need("path", file)}
        read |= set() if os.path.exists(file) else {Need("folder", os.path.dirname(file))}
        if any(need in read for need, _ in _read(record)):
            _thaw(record.relative_to(records).with_suffix(""), root)


def _thaw(chapter: Path, root: Path) -> None:
    for freezer in FREEZERS:
        for folder in (root / freezer / chapter).glob("*"):
            # The folder of a.qmd may also hold that of a/b.qmd.
            if folder.is_dir() and not (folder / "execute-results").is_dir():
                shutil.rmtree(folder)
    (root / RECORDS / f"{chapter}.jsonl").unlink(missing_ok=True)


def _read(record: Path) -> list[tuple[Need, str]]:
    try:
        lines = map(json.loads, dict.fromkeys(record.read_text("utf-8").splitlines()))
        return [(Need(kind, name), was) for kind, name, was in lines]
    except ValueError:
        return []


def _change(lines: list[tuple[Need, str]], root: Path) -> Need | None:
    """Each format's kernel adds to the record, so one need may have been met in two states."""
    needs = dict(lines)
    if Need("settings", str(root)) not in needs:  # Also when the book has been moved or copied.
        return Need("unknown", "there is no record of what it reads")
    return next((need for need, was in lines if needs[need] != was), None) or first_change(needs)


def _reason(need: Need, root: Path) -> str:
    if need.kind == "unknown":
        return need.name
    return _CHANGED.get(need.kind) or f"{need.name.removeprefix(f'{root}{os.sep}')} changed"
