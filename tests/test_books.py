"""`skewlab init` and `skewlab add`, and what Quarto makes of their books."""

import json
import shutil

import pandas as pd
import pytest

from analysis import book, compare
from tests.support import (
    DATA,
    HOSTILE,
    ROOT,
    hostile_table,
    html_text,
    pdf_text,
    render,
    sales,
    squeezed,
)


@pytest.fixture
def folder(tmp_path, skewlab, monkeypatch):
    assert skewlab("init", tmp_path / "my book")[0] == 0
    monkeypatch.chdir(tmp_path / "my book")
    return tmp_path / "my book"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_nothing_is_overwritten(folder, skewlab, sales_file):
    assert skewlab("add", sales_file, "--target", "price")[0] == 0
    (folder / "data/other.csv").write_text("mine")
    before = contents(folder)
    for command in (
        ["init", folder],
        ["add", sales_file, "--target", "price"],
        ["add", sales_file, "--target", "price", "--name", "summary"],
        ["add", sales_file, "--target", "price", "--name", "other"],
    ):
        status, _, err = skewlab(*command)
        assert status == 2 and "nothing was written" in err
    assert skewlab("add", sales_file, "--target", "town", "--name", "new")[0] == 2
    assert skewlab("add", sales_file, "--target", "price", "--name", "../up")[0] == 2
    assert contents(folder) == before


def test_add_needs_a_book(skewlab, sales_file, monkeypatch):
    monkeypatch.chdir(sales_file.parent)
    assert "skewlab init" in skewlab("add", sales_file, "--target", "price")[2]


def test_the_spec_keeps_the_options_and_the_config_gains_one_line(folder, skewlab, sales_file):
    config = folder / "_quarto.yml"
    before = config.read_text() + "# My own remark\n"
    config.write_text(before)
    options = [
        "--target",
        "price",
        "--metric",
        "mae",
        "--drop",
        "age",
        "--drop-duplicates",
        "--splits",
        4,
    ]
    skewlab("add", sales_file, *options)
    assert (
        config.read_text().replace("    - chapters/sales.qmd\n", "") == before != config.read_text()
    )
    direct = json.loads(skewlab("compare", sales_file, *options, "--json")[1])
    assert compare(folder / "data/sales.yml").to_dict() == direct


def test_add_takes_a_spec(folder, skewlab):
    assert skewlab("add", DATA / "concrete.yml")[0] == 0
    assert compare("data/concrete.yml").to_dict() == compare(DATA / "concrete.yml").to_dict()


def test_add_works_in_this_repository(tmp_path, skewlab, sales_file, monkeypatch):
    copy = tmp_path / "clone"
    (copy / "data").mkdir(parents=True)
    for name in ("_quarto.yml", "data/concrete.yml", "data/concrete.csv"):
        shutil.copy(ROOT / name, copy / name)
    monkeypatch.chdir(copy)
    assert skewlab("add", sales_file, "--target", "price")[0] == 0
    assert "housing.qmd\n        - chapters/sales.qmd\n" in (copy / "_quarto.yml").read_text()
    assert "covers 2 datasets" in book.summary()["finding"].markdown
    assert b">sales<" in (copy / "generated/all-summary-heatmap.svg").read_bytes()


def test_a_rendered_book_keeps_users_text_literal(folder, skewlab, tmp_path):
    name = "<i>{{< env SKEWLAB_SECRET >}} $a$ @b"
    hostile_table().to_csv(tmp_path / f"{name}.csv", index=False)
    sales().eval("price = price - 5000").to_excel(tmp_path / "losses.xlsx", index=False)
    assert skewlab("add", tmp_path / f"{name}.csv", "--target", HOSTILE[0], "--name", "odd")[0] == 0
    assert skewlab("add", tmp_path / "losses.xlsx", "--target", "price")[0] == 0
    render(folder, SKEWLAB_SECRET="hunter2")

    site = folder / "_site"
    for text in (html_text(site / "chapters/odd.html"), pdf_text(site / "book.pdf")):
        assert [s for s in HOSTILE if squeezed(s) not in squeezed(text)] == []
        assert "hunter2" not in text
    for page in (*site.rglob("*.html"), site / "search.json"):
        assert "hunter2" not in page.read_text("utf-8")
        assert page.suffix == ".json" or "<script>alert" not in page.read_text("utf-8")
    summary = html_text(site / "chapters/summary.html")
    assert (
        "covers 3 datasets. The log has no gain to show for losses" in summary and name in summary
    )


def test_editing_the_data_the_spec_or_the_package_changes_the_next_render(folder, tmp_path):
    package = tmp_path / "package"
    shutil.copytree(ROOT / "src/analysis", package / "analysis")
    config = folder / "_quarto.yml"
    config.write_text(config.read_text().replace("    - chapters/summary.qmd\n", ""))

    def rendered():
        render(folder, "--to", "html", PYTHONPATH=str(package))
        scores = pd.read_csv(folder / "_site/generated/example-splits.csv")
        return (
            scores.rmse[0],
            scores.split.nunique(),
            html_text(folder / "_site/chapters/example.html"),
        )

    def edit(path, old, new):
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    first, splits, _ = rendered()
    assert splits == 20

    table = pd.read_csv(folder / "data/example.csv")
    table.assign(rent=table.rent * 2).to_csv(folder / "data/example.csv", index=False)
    assert rendered()[0] == pytest.approx(2 * first)

    edit(folder / "data/example.yml", "unit: EUR", "unit: doubloons\noptions: {splits: 7}")
    _, splits, text = rendered()
    assert splits == 7 and "doubloons" in text

    with (package / "analysis/models/metrics.py").open("a", encoding="utf-8") as source:
        source.write("import dataclasses\n")
        source.write(
            "METRICS['rmse'] = dataclasses.replace(METRICS['rmse'], finish=lambda e: 3 * e**0.5)"
        )
    assert rendered()[0] == pytest.approx(6 * first)
