"""Tables and paths that several test files use."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis.models.candidates import catalogue

ROOT = Path(__file__).parents[1]
DATA = ROOT / "data"
REAL_FILES = ROOT.parent / "shared" / "real-files"
CANDIDATES = list(catalogue())
HOSTILE = [
    "<script>alert(1)</script>",
    "{{< env SKEWLAB_SECRET >}}",
    "$x^2$ a|b @fig-nothing",
    '#panic("x") *bold* _y_ \\',
    "- =1+1 `{python} 6*7` --z",
]


def sales(rows=120, seed=0):
    """Prices whose effects multiply, with two numeric inputs and a category."""
    random = np.random.default_rng(seed)
    area, age = random.uniform(30, 200, rows).round(1), random.integers(0, 60, rows)
    town = random.choice(["north", "south", "león"], rows)
    level = 6 + 0.018 * area - 0.01 * age + 0.4 * (town == "north")
    price = np.exp(level + random.normal(0, 0.15, rows)).round()
    return pd.DataFrame({"area": area, "age": age, "town": town, "price": price.astype(int)})


def hostile_table():
    frame = sales()
    frame["town"] = frame["town"].map(dict(zip(frame["town"].unique(), HOSTILE, strict=False)))
    frame["extra"] = np.random.default_rng(1).normal(size=len(frame))
    return frame[["area", "age", "town", "extra", "price"]].set_axis(
        [*HOSTILE[2:], HOSTILE[1], HOSTILE[0]], axis=1
    )


def local_spec(name):
    """A bundled spec. Tests never download, so one whose file is absent is skipped."""
    from analysis.data.spec import load_spec

    source = load_spec(DATA / f"{name}.yml").source
    if source.urls and not (DATA / "downloads" / source.file).exists():
        pytest.skip(f"{source.file} has not been downloaded; `make site` fetches it")
    return DATA / f"{name}.yml"


def render(folder, *arguments, **environment):
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    quarto = shutil.which("quarto", path=programs)
    assert quarto, "Quarto is missing: run `make setup`"
    # An empty value removes a variable.
    variables = os.environ | {"QUARTO_PYTHON": sys.executable} | environment
    done = subprocess.run(
        [quarto, "render", *arguments],
        cwd=folder,
        env={name: value for name, value in variables.items() if value},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]


def pdf_text(path):
    from pypdf import PdfReader

    return "\n".join(page.extract_text() for page in PdfReader(path).pages)


def html_text(path):
    from html.parser import HTMLParser

    parts = []
    parser = HTMLParser()
    parser.handle_data = parts.append
    parser.feed(Path(path).read_text(encoding="utf-8"))
    return " ".join("".join(parts).split())


def squeezed(text):
    """Without white space, which PDF extraction does not preserve."""
    return "".join(text.split())
