"""Seeded checks of the number and date parsers."""

import numpy as np
import pandas as pd
import pytest

from analysis import InputError
from analysis.clean.columns.inference import read_columns
from analysis.options import Options
from analysis.read.cells import TEXT
from analysis.read.raw_table import RawTable

NUMBERS = [
    "{:.2f}".format,
    "{:.8e}".format,
    "{:,.2f}".format,
    "${:,.2f}".format,
    "{:+.2f} kg".format,
    "EUR {:.2f}".format,
    lambda v: f"{v:,.2f}".translate(str.maketrans(",.", ".,")) + " €",
    lambda v: f"{v:,.2f}".replace(",", "\u202f").replace(".", ",").replace("-", "−"),
    lambda v: f"{v:,.2f}".replace(",", "'"),
    lambda v: f"({-v:,.2f})" if v < 0 else f" {v:,.2f} ",
    lambda v: f"{abs(v):.2f}{'-' * (v < 0)}",
]
DAYS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%y"]
DAYS += ["%b %d %Y", "%B %d, %Y", "%d%b%Y", "%a, %d %b %Y"]
MOMENTS = ["%Y-%m-%dT%H:%M:%SZ", "%Y%m%dT%H%M%S", "%d%b%Y:%H:%M:%S", "%m/%d/%Y %I:%M:%S %p"]


def parsed(cells):
    table = RawTable(pd.DataFrame({"v": pd.Series(cells, dtype=TEXT)}), separator="\t")
    return np.asarray(read_columns(table, {}, Options())["v"].reading.values)


@pytest.mark.parametrize("form", range(len(NUMBERS)))
def test_a_number_reads_back_as_itself(form):
    random = np.random.default_rng(form)
    for _ in range(5):
        values = (random.normal(size=40) * 10 ** random.uniform(-1, 6, 40)).round(2).tolist()
        assert parsed(list(map(NUMBERS[form], values))) == pytest.approx(values, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("form", DAYS + MOMENTS)
def test_a_date_reads_back_as_itself(form):
    random = np.random.default_rng(list(form.encode()))
    for _ in range(3):
        seconds = random.integers(0, 50 * 365 * 86_400, 40)
        seconds -= seconds % 86_400 * (form in DAYS)
        text = pd.to_datetime(seconds, unit="s").strftime(form)
        assert parsed(text.str.upper() if "%d%b" in form else text) == pytest.approx(
            seconds / 86_400, abs=1e-7
        )


@pytest.mark.parametrize("form", ["{}:{:02}:{:02}", "{}h {}m {}s", "{} hr {} min {} sec"])
def test_a_duration_reads_back_as_itself(form):
    parts = np.random.default_rng(0).integers(0, [90, 60, 60], (50, 3))
    assert parsed([form.format(*row) for row in parts]) == pytest.approx(
        parts @ [1, 1 / 60, 1 / 3600]
    )


@pytest.mark.slow
def test_no_text_makes_them_crash():
    random = np.random.default_rng(0)
    pieces = [
        *"0123456789" * 3,
        *".,:-/+()%$€ eE<>hmTQ\0٣²",
        "Jan",
        "2020",
        "PM",
        "1e999",
        "9" * 30,
    ]
    starts = [[], *([NUMBERS[n](1234.5)] for n in (0, 3, 6)), ["2020-01-31"], ["13/01/2020"]]
    starts += [["1:30:00"], ["1h 30m"], ["2020Q1"], ["31-Jan-20"]]
    read = 0
    for trial in range(200):
        noise = ["".join(random.choice(pieces, random.integers(1, 9))) for _ in range(6)]
        start = starts[trial % len(starts)]
        # Noise alone, or well-formed cells beside ones that a slip has changed.
        slips = [
            cell[:cut] + text[:2] + cell[cut:] for cell in start for cut, text in enumerate(noise)
        ]
        cells = start * 60 + noise + slips
        try:
            read += len(parsed(cells)) == len(cells)
        except InputError:
            continue
    assert read > 100
