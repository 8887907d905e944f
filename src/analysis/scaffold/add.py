"""`skewlab add`: a spec and a chapter for a table."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from analysis.api import compare
from analysis.comparison import Comparison
from analysis.errors import InputError
from analysis.files import OWN_FOLDER, write_atomically
from analysis.quarto import CONFIG, book_root
from analysis.read.downloads import locate
from analysis.scaffold.copying import table_copy
from analysis.scaffold.update import update_dataset
from analysis.scaffold.writing import created, dataset_files, refuse_existing
from analysis.text import listed, quoted

MARKER = "# skewlab add lists new chapters above this line."
_NAME = r"[a-z0-9]([a-z0-9_-]{0,58}[a-z0-9])?"


def add_dataset(
    file: Path,
    target: str | None,
    name: str | None,
    update: bool,
    options: Mapping[str, Any],
    unit: str | None = None,
    **how: Any,
) -> tuple[Comparison, list[str]]:
    """Returns the comparison and what to tell the user. `how` holds `jobs` and `progress`."""
    root, file = book_root(), file.expanduser()
    name = name or _slug(re.sub(r"\.(csv|tsv|txt)$", "", file.stem))
    if not re.fullmatch(_NAME, name):
        raise InputError(f"--name takes small letters, digits, - and _, unlike {quoted(name)}.")
    if update:
        return update_dataset(root, name, file, target, options, unit, **how)
    # A spec that lies in the book already needs only its chapter.
    has_spec = file.resolve() == (root / "data" / f"{name}.yml").resolve()
    chapter = f"chapters/{name}.qmd"
    taken = [chapter] if has_spec else [chapter, f"data/{name}.yml"]
    refuse_existing(root, taken, " Choose another --name, or replace its table with --update.")
    if has_spec and (target or unit or any(value is not None for value in options.values())):
        raise InputError(f"data/{file.name} is the book's own spec. Put the options in that file.")

    config = root / CONFIG
    _with_chapter(config.read_bytes(), chapter)  # To refuse an unreadable one before the long wait.
    result = compare(file, target, **options, **how)
    dataset, spec = result.dataset, result.dataset.spec
    table = locate(spec.source, file.parent) if spec else file
    content: dict[str, Any] = {"title": file.stem, "target": dataset.target, "unit": ""}
    content["columns"] = {column: {"description": ""} for column in dataset.inputs}
    if spec:
        content = spec.model_dump(exclude_defaults=True) | {"target": dataset.target}
    if unit:
        content["unit"] = unit
    files: dict[str, bytes | Path] = {}
    source = {key: value for key, value in content.get("source", {}).items() if key != "urls"}
    source["file"], chosen = table.name, result.options
    if table.resolve().parent != (root / "data").resolve():
        copy = table_copy(name, table, result)
        files[f"data/{copy.name}"], source["file"] = copy.content, copy.name
        chosen = replace(chosen, **copy.options)
        if copy.options:
            source = {k: v for k, v in source.items() if k != "sha256"} | {"omitted": copy.omitted}
    content |= {"source": source, "options": chosen.changed()}
    files |= dataset_files(
        name, content, "<!-- Say here what each row is, and where it is from. -->"
    )
    if has_spec:
        files = {chapter: files[chapter]}

    with created(root, files, " Choose another --name."):
        is_listed = _list_chapter(root, chapter)

    messages = [f"Wrote {listed(files)}."]
    if is_listed:
        return result, [*messages, "Listed the chapter in _quarto.yml. Now run `quarto render`."]
    return result, [*messages, f"Add {chapter} to the chapters in _quarto.yml, then render."]


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9_]+", "-", letters)[:40].strip("-_") or "table"


def _list_chapter(root: Path, chapter: str) -> bool:
    """Whether it could be. The settings are read now, since anyone may have changed them."""
    with FileLock(root / OWN_FOLDER / "settings.lock"):
        listing = _with_chapter((root / CONFIG).read_bytes(), chapter)
        if listing is not None:
            write_atomically(root / CONFIG, listing)
    return listing is not None


def _with_chapter(config: bytes, chapter: str) -> bytes | None:
    """With one line above the marker or the summary, and every other byte. None with neither."""
    try:
        text = config.decode()
    except UnicodeError:
        raise InputError(f"{CONFIG} is not UTF-8, as Quarto needs. Nothing was written.") from None
    if re.search(rf"^\s*- {re.escape(chapter)}\s*$", text, re.MULTILINE):
        return config
    for anchor in (MARKER, "- chapters/summary.qmd"):
        match = re.search(rf"^( *){re.escape(anchor)} *(\r?\n)", text, re.MULTILINE)
        if match:
            line = f"{match[1]}- {chapter}{match[2]}"
            return (text[: match.start()] + line + text[match.start() :]).encode()
    return None
