"""`skewlab add`: a spec and a chapter for a table."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from analysis.api import compare
from analysis.comparison import Comparison
from analysis.data.sources import locate
from analysis.errors import InputError
from analysis.files import write_atomically
from analysis.quarto import book_root
from analysis.scaffold.update import update_dataset
from analysis.scaffold.writing import copy_name, create, dataset_files, refuse_existing
from analysis.text import listed, quoted

MARKER = "# skewlab add lists new chapters above this line."
_NAME = r"[a-z0-9]([a-z0-9_-]{0,58}[a-z0-9])?"


def add_dataset(
    file: Path,
    target: str | None,
    name: str | None,
    update: bool,
    options: Mapping[str, Any],
    **how: Any,
) -> tuple[Comparison, list[str]]:
    """Returns the comparison and what to tell the user. `how` holds `jobs` and `progress`."""
    root, file = book_root(), file.expanduser()
    name = name or _slug(file.stem)
    if not re.fullmatch(_NAME, name):
        raise InputError(f"--name takes small letters, digits, - and _, unlike {quoted(name)}.")
    if update:
        return update_dataset(root, name, file, target, options, **how)
    # A spec that lies in the book already needs only its chapter.
    has_spec = file.resolve() == (root / "data" / f"{name}.yml").resolve()
    chapter = f"chapters/{name}.qmd"
    taken = [chapter] if has_spec else [chapter, f"data/{name}.yml"]
    refuse_existing(root, taken, " Choose another --name, or replace its table with --update.")
    if has_spec and (target or any(value is not None for value in options.values())):
        raise InputError(f"data/{file.name} is the book's own spec. Put the options in that file.")

    result = compare(file, target, **options, **how)
    dataset, spec = result.dataset, result.dataset.spec
    table = locate(spec.source, file.parent) if spec else file
    content: dict[str, Any] = {"title": file.stem, "target": dataset.target, "unit": ""}
    content["columns"] = {column: {"description": ""} for column in dataset.inputs}
    if spec:
        content = spec.model_dump(exclude_defaults=True) | {"target": dataset.target}
    files: dict[str, bytes | Path] = {}
    if table.resolve().parent != (root / "data").resolve():
        copy = copy_name(name, table)
        files[f"data/{copy}"], table = table, Path(copy)
    credits = {key: value for key, value in content.get("source", {}).items() if key != "urls"}
    content |= {"source": credits | {"file": table.name}, "options": result.options.changed()}
    files |= dataset_files(
        name, content, "<!-- Say here what each row is, and where it is from. -->"
    )
    if has_spec:
        files = {chapter: files[chapter]}
    create(root, files, " Choose another --name.")

    messages = [f"Wrote {listed(files)}."]
    if _list_chapter(root / "_quarto.yml", chapter):
        return result, [*messages, "Listed the chapter in _quarto.yml. Now run `quarto render`."]
    return result, [*messages, f"Add {chapter} to the chapters in _quarto.yml, then render."]


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9_]+", "-", letters)[:40].strip("-_") or "table"


def _list_chapter(config: Path, chapter: str) -> bool:
    """Insert one line above the marker, or above the summary, and leave every other byte."""
    text = config.read_bytes().decode()
    if re.search(rf"^\s*- {re.escape(chapter)}\s*$", text, re.MULTILINE):
        return True
    for anchor in (MARKER, "- chapters/summary.qmd"):
        if found := re.search(rf"^( *){re.escape(anchor)} *(\r?\n)", text, re.MULTILINE):
            line = f"{found[1]}- {chapter}{found[2]}"
            write_atomically(
                config, (text[: found.start()] + line + text[found.start() :]).encode()
            )
            return True
    return False
