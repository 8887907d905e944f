"""Starting a user's own book, and adding a table to it. No existing file is replaced."""

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any

import yaml

from analysis.errors import InputError
from analysis.files import book_root, write_atomically
from analysis.reporting.formats.markdown import escape
from analysis.text import listed, quoted

if TYPE_CHECKING:
    from analysis.comparison import Comparison
    from analysis.evaluation.engine import Progress

REPORTING = Path(__file__).parent / "reporting"
TEMPLATES = REPORTING / "templates" / "book"
MARKER = "# skewlab add lists new chapters above this line."
_NAME = r"[a-z0-9]([a-z0-9_-]{0,58}[a-z0-9])?"
# A file's content, or the file to copy.
Files = Mapping[str, bytes | Path]


def init_book(folder: Path) -> None:
    example = {
        "title": "Example: simulated rents",
        "target": "rent",
        "unit": "EUR",
        "source": {"file": "example.csv", "origin": "simulated by skewlab init; not real data"},
    }
    introduction = "These rents are simulated, with effects that multiply."
    files: dict[str, bytes | Path] = {
        "_quarto.yml": TEMPLATES / "_quarto.yml",
        "index.qmd": TEMPLATES / "index.qmd",
        "chapters/summary.qmd": TEMPLATES / "summary.qmd",
        "data/example.csv": _example_table(),
        **_dataset_files("example", example, introduction),
        **{f"theme/{path.name}": path for path in (REPORTING / "theme").iterdir()},
    }
    optional: Files = {
        ".gitignore": TEMPLATES / "gitignore",
        # Tells Quarto which Python has skewlab, even if its environment is not activated.
        "_environment.local": f'QUARTO_PYTHON="{Path(sys.executable).as_posix()}"\n'.encode(),
    }
    _create(folder, files | {n: c for n, c in optional.items() if not os.path.lexists(folder / n)})


def add_dataset(
    file: Path,
    target: str | None,
    name: str | None,
    options: Mapping[str, Any],
    jobs: int | None = None,
    progress: "Progress | None" = None,
) -> "tuple[Comparison, list[str]]":
    """Compare the table, then give it a spec and a chapter. Returns what to tell the user."""
    from analysis.api import compare
    from analysis.data.sources import locate

    root, file = book_root(), file.expanduser()
    name = name or _slug(file.stem)
    if not re.fullmatch(_NAME, name):
        raise InputError(f"--name takes small letters, digits, - and _, unlike {quoted(name)}.")
    # A spec that lies in the book already needs only its chapter.
    has_spec = file.resolve() == (root / "data" / f"{name}.yml").resolve()
    chapter = f"chapters/{name}.qmd"
    taken = [chapter] if has_spec else [chapter, f"data/{name}.yml"]
    _refuse_existing(root, taken, " Choose another --name.")
    if has_spec and (target or any(value is not None for value in options.values())):
        raise InputError(f"data/{file.name} is the book's own spec. Put the options in that file.")

    result = compare(file, target, jobs=jobs, progress=progress, **options)
    dataset, spec = result.dataset, result.dataset.spec
    table = locate(spec.source, file.parent) if spec else file
    content: dict[str, Any] = {"title": file.stem, "target": dataset.target, "unit": ""}
    content["columns"] = {column: {"description": ""} for column in dataset.inputs}
    if spec:
        content = spec.model_dump(exclude_defaults=True) | {"target": dataset.target}
    files: dict[str, bytes | Path] = {}
    if table.resolve().parent != (root / "data").resolve():
        copy = name + (table.suffix.lower() if re.fullmatch(r"\.\w+", table.suffix) else ".csv")
        files[f"data/{copy}"], table = table, Path(copy)
    credits = {key: value for key, value in content.get("source", {}).items() if key != "urls"}
    content |= {"source": credits | {"file": table.name}, "options": result.options.changed()}
    files |= _dataset_files(
        name, content, "<!-- Say here what each row is, and where it is from. -->"
    )
    if has_spec:
        files = {chapter: files[chapter]}
    _create(root, files, " Choose another --name.")

    messages = [f"Wrote {listed(files)}."]
    if _list_chapter(root / "_quarto.yml", chapter):
        return result, [*messages, "Listed the chapter in _quarto.yml. Now run `quarto render`."]
    return result, [*messages, f"Add {chapter} to the chapters in _quarto.yml, then render."]


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9_]+", "-", letters)[:40].strip("-_") or "table"


def _dataset_files(name: str, spec: Mapping[str, Any], introduction: str) -> dict[str, bytes]:
    from analysis.data.spec import VERSION

    content = {"version": VERSION} | {key: value for key, value in spec.items() if value != {}}
    template = Template((TEMPLATES / "chapter.qmd").read_text(encoding="utf-8"))
    # Quarto expands a chapter's title again for the navigation, whatever is escaped in it.
    title = escape(" ".join(re.sub(r"[^\w,.:()-]|_", " ", spec["title"]).split()) or name)
    chapter = template.substitute(title=title, name=name, introduction=introduction)
    return {
        f"data/{name}.yml": yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode(),
        f"chapters/{name}.qmd": chapter.encode(),
    }


def _example_table(rows: int = 600) -> bytes:
    import numpy as np

    random = np.random.default_rng(0)
    area, age = random.uniform(25, 160, rows).round(), random.integers(0, 80, rows)
    district = random.integers(0, 3, rows)
    rent = 330 * np.exp(0.011 * area - 0.004 * age + 0.3 * district + random.normal(0, 0.15, rows))
    places = np.array(["outskirts", "suburb", "centre"])[district]
    lines = (
        f"{a:.0f},{b},{c},{d:.0f}\n" for a, b, c, d in zip(area, age, places, rent, strict=True)
    )
    return ("area,age,district,rent\n" + "".join(lines)).encode()


def _refuse_existing(folder: Path, names: Any, hint: str) -> None:
    if existing := [name for name in names if os.path.lexists(folder / name)]:
        verb = "exists" if len(existing) == 1 else "exist"
        raise InputError(f"{listed(existing, 3)} already {verb}, so nothing was written.{hint}")


def _create(folder: Path, files: Files, hint: str = "") -> None:
    """Write all of the files or none."""
    _refuse_existing(folder, files, hint)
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
    except BaseException as error:
        for path in written:
            path.unlink()
        if isinstance(error, OSError):
            raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None
        raise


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
