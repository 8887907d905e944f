"""`skewlab init`: a book with one example, ready to render and to publish."""

import json
import os
import sys
import textwrap
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from analysis.example import example_table
from analysis.files import PACKAGE
from analysis.scaffold.writing import TEMPLATES, Files, create, dataset_files
from analysis.text import listed

THEME = PACKAGE / "report" / "theme"


def init_book(folder: Path) -> list[str]:
    """Returns what to tell the user."""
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
        "references.qmd": TEMPLATES / "references.qmd",
        "data/example.csv": example_table().to_csv(index=False, lineterminator="\n").encode(),
        **dataset_files("example", example, introduction),
        **{f"_extensions/skewlab/{path.name}": path for path in THEME.glob("*.*")},
        "_environment": TEMPLATES / "_environment",
    }
    requirement, advice = _requirement()
    optional: Files = {
        ".github/workflows/pages.yml": TEMPLATES / "pages.yml",
        "README.md": TEMPLATES / "README.md",
        "references.bib": TEMPLATES / "references.bib",
        "requirements.txt": requirement.encode(),
        ".gitignore": TEMPLATES / "gitignore",
        # Tells Quarto which Python has skewlab, even if its environment is not activated.
        "_environment.local": f'QUARTO_PYTHON="{Path(sys.executable).as_posix()}"\n'.encode(),
    }
    kept = [name for name in optional if os.path.lexists(folder / name)]
    create(folder, files | {name: optional[name] for name in optional if name not in kept})
    if ".gitignore" in kept:
        advice += " Your .gitignore should list _site, _freeze, .skewlab and generated."
    return [
        f"Made a book in {folder.resolve()}. In that folder, run `quarto render` to build it, and "
        "`skewlab add FILE --target COL` to add a table.",
        *([f"Kept your own {listed(kept)}."] if kept else []),
        f"To publish it, push the folder to GitHub and set the source of Pages to GitHub Actions. "
        f"The workflow installs requirements.txt. {advice}",
    ]


def _requirement() -> tuple[str, str]:
    """A requirements file, and what to say of it. A bare name could fetch a stranger's package."""
    installed = distribution("skewlab")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    address, commit = urlsplit(origin.get("url", "")), origin.get("vcs_info", {}).get("commit_id")
    opening = "# What this book needs. Add any library that your chapters import.\n"
    if commit and address.scheme == "https" and "@" not in address.netloc:
        line = f"skewlab @ {origin['vcs_info']['vcs']}+{address.geturl()}@{commit}"
        return f"{opening}{line}\n", "It names the commit of skewlab that you have."
    advice = (
        "skewlab is on no package index, so the book has to carry it: in the book's folder, run "
        "`pip wheel --no-deps -w wheels PATH`, where PATH is your clone of skewlab, and commit "
        "wheels/."
    )
    how = textwrap.fill(advice, 98, initial_indent="# ", subsequent_indent="# ")
    return f"{opening}{how}\n./wheels/skewlab-{installed.version}-py3-none-any.whl\n", advice
