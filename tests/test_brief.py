"""The first two pages of a report."""

import re
from datetime import date

import numpy as np
import pytest
from pypdf import PdfReader

from analysis import compare, write_report
from analysis.cli import main
from tests.support import DATA, LINEAR_FORMS, html_text, sales

CODES = re.compile(r"--[a-z]|~|smearing|\b(raw|log1p|sqrt|box-cox|asinh|tanh|poisson|RMSE|MAE)\b")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (sales(300), {"metric": "mae"}),
        (sales(40).assign(tax=lambda f: f.price * 0.2, sample_weight=np.arange(1, 41)), {}),
        (sales(200).assign(price=np.random.default_rng(0).normal(size=200)), {"model": "tree"}),
    ],
)
def test_they_hold_the_four_parts_and_no_code(tmp_path, frame, options):
    result = compare(frame, "price", splits=4, jobs=1, **options)
    pages = [
        page.extract_text() for page in PdfReader(write_report(result, tmp_path / "r.pdf")).pages
    ]
    brief = "\n".join(pages[:2])
    parts = [
        brief.index(h)
        for h in ("What drives price", "The decision", "How far to trust it", "Risks")
    ]
    assert parts == sorted(parts) and pages[2].startswith("Appendix") and not CODES.search(brief)
    assert 1 <= brief[parts[-1] :].count("•") + brief.count("Read this first") <= 3
    assert ("leak" in brief[: parts[1]]) == ("tax" in frame)
    assert ("Do not rely" in brief) == ("model" in options)


@pytest.mark.slow
def test_title_author_unit_and_date(tmp_path):
    page, file = tmp_path / "r.html", str(DATA / "insurance.csv")
    options = [
        "--title",
        "Bills <b>2027</b>",
        "--author",
        "Pricing team",
        "--unit",
        "$",
        "--drop-duplicates",
        "--inputs",
        LINEAR_FORMS,
    ]
    assert (
        main(["report", file, "--target", "charges", "--splits", "5", "-o", str(page), *options])
        == 0
    )
    result = compare(file, "charges", splits=5, inputs=LINEAR_FORMS, drop_duplicates=True)
    text = html_text(page)
    assert (
        "Bills <b>2027</b>" in text
        and f"Pricing team · {date.today().day} {date.today():%B %Y}" in text
    )
    miss = result.score(result.recommended, "mae").mean
    part = miss / result.dataset.y.mean()
    assert f"missed by ${round(miss, -1):,.0f} (the mean miss), or {part:.0%}" in text
    # Smoking and weight act together, which no straight line or curve can follow.
    trees = result.rerun(model="boosting", candidates=[result.boosted.candidate])
    gain = trees.gain(result.boosted.candidate, over=result.errors(result.recommended))
    assert gain == result.boosted.gain and gain.percent > 15 and "The kind of model matters" in text
