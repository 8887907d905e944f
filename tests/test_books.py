"""`skewlab init` and `skewlab add`."""

import json
import shutil

import pandas as pd
import pytest
import yaml

from analysis import book, compare, read_table
from analysis.headings import follow_titles
from tests.support import DATA, ROOT, edit, sales


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in files}


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_add_takes_a_spec(folder, skewlab):
    assert skewlab("add", DATA / "concrete.yml")[0] == 0
    assert compare("data/concrete.yml").to_dict() == compare(DATA / "concrete.yml").to_dict()


@pytest.mark.slow
def test_add_works_in_this_repository(tmp_path, skewlab, sales_file, monkeypatch):
    copy = tmp_path / "clone"
    for name in ("data", "chapters"):
        (copy / name).mkdir(parents=True)
    for name in ("_quarto.yml", "data/concrete.yml", "data/concrete.csv", "chapters/concrete.qmd"):
        shutil.copy(ROOT / name, copy / name)
    monkeypatch.chdir(copy)
    assert skewlab("add", sales_file, "--target", "price")[0] == 0
    assert "housing.qmd\n        - chapters/sales.qmd\n" in (copy / "_quarto.yml").read_text()
    assert "covers 2 datasets" in book.summary()["finding"].markdown
    assert list(book.summary().results) == ["Concrete", "sales"]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("more", [[], ["--drop-duplicates"], ["--group", "name"]], ids=str)
def test_what_was_dropped_is_not_copied(folder, skewlab, tmp_path, suffix, more):
    frame = pd.concat([sales(60), sales(60)[:9]]).assign(
        name=[f"secret {n % 30}" for n in range(69)]
    )
    frame["address"] = [f"{n} secret street" for n in range(69)]
    table, kind = tmp_path / f"t.{suffix}", suffix.replace("xlsx", "excel")
    getattr(frame, f"to_{kind}")(table, index=False)
    options = ["--target", "price", "--drop", "name,address", "--splits", 3, *more]
    direct = json.loads(skewlab("compare", table, *options, "--json")[1])
    for arguments in (options, ["--update"]):
        assert skewlab("add", table, *arguments)[0] == 0
        assert "secret" not in read_table("data/t.yml").to_csv()
        assert not any(b"secret" in content for content in contents(folder).values())
        assert compare("data/t.yml").to_dict()["candidates"] == direct["candidates"]


def test_add_writes_nothing_if_it_cannot_list_the_chapter(folder, skewlab, sales_file, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    before = contents(folder)
    with monkeypatch.context() as patch:
        patch.setattr("os.replace", refuse)
        status, _, err = skewlab("add", sales_file, "--target", "price")
    assert (status, contents(folder)) == (2, before) and "Permission denied" in err
    (folder / "_quarto.yml").write_bytes(b"# caf\xe9\n" + before[folder / "_quarto.yml"])
    assert "not UTF-8" in skewlab("add", sales_file, "--target", "price")[2]
    assert contents(folder).keys() == before.keys()


def test_init_says_how_to_publish(tmp_path, skewlab):
    printed = skewlab("init", tmp_path)[1]
    workflow = yaml.safe_load((tmp_path / ".github/workflows/pages.yml").read_text())
    commands = [step["run"] for step in workflow["jobs"]["build"]["steps"] if "run" in step]
    assert commands == ["pip install -r requirements.txt", "quarto render"]
    wheel = (tmp_path / "requirements.txt").read_text().splitlines()[-1]
    assert wheel.startswith("./wheels/skewlab-") and "pip wheel --no-deps -w wheels" in printed


@pytest.mark.slow
def test_update_replaces_the_table_and_keeps_the_chapter_and_the_spec(folder, skewlab, sales_file):
    skewlab("add", sales_file, "--target", "price", "--splits", 3)
    edit(folder / "chapters/sales.qmd", "## The evidence", "## My own words")
    edit(folder / "data/sales.yml", "unit: ''", "unit: EUR  # My own remark")
    before = contents(folder)
    sales(200).drop(columns="price").to_csv(sales_file, index=False)
    assert "no column 'price'" in skewlab("add", sales_file, "--update")[2]
    assert "no data/other.yml" in skewlab("add", sales_file, "--update", "--name", "other")[2]
    assert contents(folder) == before

    sales(200).to_csv(sales_file, index=False)
    assert skewlab("add", sales_file, "--target", "price", "--update")[0] == 0
    assert contents(folder) == before | {folder / "data/sales.csv": sales_file.read_bytes()}

    sales(150).to_parquet(sales_file.with_suffix(".parquet"))
    options = ["--update", "--splits", 4, "--drop", "age"]
    assert skewlab("add", sales_file.with_suffix(".parquet"), *options)[0] == 0
    result = compare("data/sales.yml")
    assert (result.dataset.rows, result.splits.count, result.options.drop) == (150, 4, ("age",))
    assert "# My own remark" in (folder / "data/sales.yml").read_text()


@pytest.mark.parametrize(
    "options",
    ["", "options: {}", "options: {drop: [town]}", "options:\n  drop:\n  - town\n  seed: 0"],
)
def test_update_sets_an_option_in_any_layout(folder, skewlab, sales_file, options):
    sales_file.with_suffix(".tsv").write_text(sales_file.read_text())
    (folder / "data/sales.yml").write_text(
        f"version: 1\ntitle: Sales\n{options}\ntarget: price\nsource: {{file: old.csv}}\n"
    )
    assert skewlab("add", sales_file, "--update", "--drop", "age", "--splits", 2)[0] == 0
    assert compare("data/sales.yml").dataset.inputs == ["area", "town"]


def test_a_heading_follows_the_specs_title_until_it_is_edited(folder, skewlab, sales_file):
    skewlab("add", sales_file, "--target", "price", "--unit", "$", "--splits", 2)
    chapter, spec = folder / "chapters/sales.qmd", folder / "data/sales.yml"
    assert yaml.safe_load(spec.read_text())["unit"] == "$"
    body = chapter.read_text().partition("-->")[2]
    edit(spec, "title: sales", "title: Who buys {{< env HOME >}}?")
    follow_titles(folder)
    assert chapter.read_text().startswith("# Who buys env HOME ? {#sec-sales}")
    assert chapter.read_text().partition("-->")[2] == body
    edit(chapter, "# Who buys", "# Who sells")
    edit(spec, "title: Who buys", "title: Other")
    follow_titles(folder)
    assert chapter.read_text().startswith("# Who sells")
