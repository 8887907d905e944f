"""Files of every format give the clean table, or a message that names the cause."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

from analysis import InputError, load, read_table
from analysis.clean.rows.duplicates import repeated
from analysis.read import limits
from tests.test_reading import CLEAN, HEADER, LINES, TEXT, assert_clean, notes, read


@pytest.mark.parametrize("suffix", ["csv.gz", "tsv.bz2", "csv.xz", "zip"])
def test_compressed_text(tmp_path, suffix):
    CLEAN.to_csv(tmp_path / f"t.{suffix}", index=False, sep="\t" if "tsv" in suffix else ",")
    assert_clean(load(tmp_path / f"t.{suffix}", "price"))


def test_other_formats_and_tables(tmp_path):
    CLEAN.to_stata(tmp_path / "t.dta", write_index=False, version=118)
    CLEAN.to_feather(tmp_path / "t.feather")
    (tmp_path / "t.parquet.gz").write_bytes(gzip.compress(CLEAN.to_parquet()))
    CLEAN.to_excel(tmp_path / "new.xlsx", index=False)
    (tmp_path / "new.xlsx").rename(tmp_path / "old.xls")
    for data in (*tmp_path.iterdir(), pa.table(CLEAN), pa.table(CLEAN).to_reader()):
        assert_clean(load(data, "price"))
    with pytest.raises(InputError, match="not Series"):
        load(CLEAN.price, "price")


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("label", ["{}", "house {}"])
def test_rs_write_table(tmp_path, separator, label):
    named = CLEAN.rename(index=lambda row: label.format(row + 1))
    assert_clean(read(tmp_path, named.to_csv(sep=separator, quoting=2, index_label=False), "t.txt"))


def test_an_unquoted_comma_in_every_row_is_not_taken_for_row_names(tmp_path):
    lines = [f"{n * 7},{n},north,{n + 1},{100 + n}" for n in range(60)]
    with pytest.raises(InputError, match="Row 2 has 5 cells"):
        read(tmp_path, "\n".join([HEADER, *lines]))


def test_a_quoted_cell_may_look_like_rows_but_two_stray_marks_are_named(tmp_path):
    remarks = [f"note {n}" for n in range(60)]
    remarks[5] = "one\ntwo, three, four, five, six\nseven, eight, nine, ten, eleven"
    assert_clean(read(tmp_path, CLEAN.assign(remark=remarks).to_csv(index=False)))
    lines = [*LINES[:9], '50,3,"north,6500', *LINES[9:12], '51,3,south",700', *LINES[12:]]
    with pytest.raises(InputError, match="Line 11 opens a quotation"):
        read(tmp_path, "\n".join([HEADER, *lines]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.xls", "<html><table><tr><td>1", "is a web page"),
        ("t.xls", TEXT, "holds plain text"),
        ("t.sav", b"$FL2@(#) SPSS\0\0", "is an SPSS file"),
        ("t.json", CLEAN.to_json(orient="records"), "is JSON"),
        ("t.csv", CLEAN.to_parquet(), "is a Parquet file"),
        ("t.csv.gz", gzip.compress(TEXT.encode())[:200], "Cannot read"),
        ("t.feather", b"ARROW1\0\0broken", "not a readable Feather"),
        ("t.dta", b"\0\1\2\3" * 9, "not a readable Stata"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_read_says_what_it_is(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, name)


def workbook(tmp_path, change):
    CLEAN.to_excel(tmp_path / "t.xlsx", index=False, sheet_name="Now")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    change(book)
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


def test_merged_labels_belong_to_each_row_and_a_merged_title_is_a_title(tmp_path):
    frame = CLEAN.sort_values("town", kind="stable")
    with pd.ExcelWriter(tmp_path / "t.xlsx") as writer:
        frame.set_index(["town", "area"]).to_excel(writer, startrow=2)
        writer.book.active["A1"] = "Our sales"
        writer.book.active.merge_cells("A1:D1")
    dataset = load(tmp_path / "t.xlsx", "price")
    assert dataset.frame.to_dict("list") == frame.to_dict("list")


def test_only_the_chosen_sheet_counts(tmp_path):
    def change(book):
        book.copy_worksheet(book["Now"]).sheet_state = "hidden"
        book["Now Copy"].delete_rows(40, 30)
        notes = book.create_sheet("Notes", 0)
        notes["A1"], notes["XFD1048576"], notes["A2"] = "About", "far", "=1+1"

    path = workbook(tmp_path, change)
    assert_clean(load(path, "price"))
    assert load(path, "price", sheet="Now Copy").rows == 38


def test_formulas_with_no_stored_values(tmp_path):
    path = workbook(tmp_path, lambda book: book["Now"].cell(7, 4, "=A7*2"))
    with pytest.raises(InputError, match="cell D7 holds a formula with no stored value"):
        load(path, "price")


def with_totals(label, place="after", statistic="sum", **filled):
    parts = []
    for town, part in CLEAN.groupby("town"):
        row = pd.DataFrame({"town": [label.format(town)], "price": part.price.agg(statistic)})
        parts += [part, row.assign(**filled)][:: 1 if place == "after" else -1]
    return pd.concat(parts)[list(CLEAN)].to_csv(index=False)


@pytest.mark.parametrize(
    "content",
    [
        with_totals("{} Total"),
        with_totals("Subtotal", "before"),
        with_totals("{}"),
        with_totals("Total {}", area=999.5, age=99) + f"Grand total,,,{CLEAN.price.sum()}\n",
        with_totals("{} Average", statistic="mean"),
    ],
    ids=["below", "above", "unlabelled", "full rows", "means"],
)
def test_subtotals_are_left_out(tmp_path, content):
    expected = CLEAN.sort_values("town", kind="stable")
    assert read(tmp_path, content).frame.to_dict("list") == expected.to_dict("list")


def test_margins_and_a_foot_of_statistics_are_left_out(tmp_path):
    frame = CLEAN.assign(lift=["yes", "no"] * 30)
    margins = (
        frame.groupby("town", as_index=False)[["area", "age", "price"]].sum().assign(lift="All")
    )
    world = pd.DataFrame([{"area": 5, "age": 5, "town": "World", "price": CLEAN.price.sum()}])
    foot = pd.DataFrame({"town": ["Mean", "SD", "N"], "price": [3000, 2000, 60]})
    for parts in ([frame, margins], [world, CLEAN], [CLEAN, foot]):
        assert load(pd.concat(parts), "price").rows == 60


@pytest.mark.parametrize("label", ["Total", "Average", "iPhone Pro Max", "Total knee replacement"])
@pytest.mark.parametrize("seed", range(3))
def test_a_level_that_sounds_like_a_total_is_kept(label, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"kind": random.choice([label, "Shell", "BP"], 240), "x": random.normal(size=240)}
    )
    frame = frame.assign(y=random.poisson(2, 240) + 1, x=frame.x.mask(random.random(240) < 0.15))
    assert load(frame, "y").rows == 240


def test_a_total_level_that_starts_the_table_is_kept_whole():
    head = pd.DataFrame({"area": range(7), "age": 5, "town": "Total"})
    head["price"] = 10**7 + head.area
    assert load(pd.concat([head, CLEAN]), "price").rows == 67


def test_a_total_loss_at_the_foot_is_a_case():
    claim = pd.DataFrame([{"area": 50, "age": 5, "town": "Total loss", "price": 90_000}])
    assert load(pd.concat([CLEAN, claim]), "price").rows == 61


def test_a_brand_called_total_and_rows_with_gaps_are_cases():
    frame = CLEAN.replace({"north": "Total", "south": "Max"})
    frame.loc[frame.index[frame.town == "león"][::3], ["area", "age"]] = np.nan
    assert load(frame, "price").rows == 60


@pytest.mark.parametrize(
    ("column", "write", "message"),
    [
        ("price", lambda v: "<LOD" if v < CLEAN.price.quantile(0.19) else v, "'<LOD' in row"),
        ("price", lambda v: "over range" if v == CLEAN.price.max() else v, "'over range' in row"),
        ("price", lambda v: "POA" if v > 9000 else v, "'POA' in row"),
        ("area", lambda v: f"1:{v - 140:05.2f}" if v > 150 else v, "such as '1:"),
        ("price", lambda v: f"{v / 1000} kg" if v > 1500 else v, "mixes units.* kg"),
        ("price", lambda v: f"{v / 5000} Lakh" if v > 5000 else f"{v * 20:,}", "mixes units.*Lakh"),
        ("price", lambda v: f"{v} b" if v % 4 == 0 else v, "mixes units.* b'.*footnote"),
    ],
)
def test_cells_whose_meaning_is_unclear_are_refused(tmp_path, column, write, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, CLEAN.assign(**{column: CLEAN[column].map(write)}).to_csv(index=False))


def test_a_stata_column_with_one_label_is_numbers(tmp_path):
    CLEAN.to_stata(
        tmp_path / "t.dta",
        write_index=False,
        version=118,
        value_labels={"age": {int(CLEAN.age[0]): "Usual"}},
    )
    assert_clean(load(tmp_path / "t.dta", "price"))


def test_a_unit_on_only_some_cells_of_like_size_is_that_of_all(tmp_path):
    areas = [f"{area} m²" if row % 3 else area for row, area in enumerate(CLEAN.area)]
    assert_clean(read(tmp_path, CLEAN.assign(area=areas).to_csv(index=False)))


def test_a_column_is_left_out_for_the_true_reason():
    codes = np.random.default_rng(0).choice(10**7, 60, replace=False)
    frame = CLEAN.assign(PID=codes, order_no=codes + 1, paid=codes + 2, steroid=codes % 10**5)
    frame["lap"] = [f"{n // 9}'{n}.5\"" for n in range(10, 70)]
    dataset = load(frame, "price")
    assert dataset.inputs == ["area", "age", "town", "paid", "steroid"]
    assert "Left out 'lap': its cells, such as '1'10.5\"', are not numbers" in notes(dataset)[-1]


def bomb(suffix):
    """A file of at most a few megabytes that would take gigabytes."""
    output, long = io.BytesIO(), "x" * 30_000
    if suffix == "xlsx":
        CLEAN.to_excel(plain := io.BytesIO(), index=False)
        rows = ("<row>" + '<c t="s"><v>0</v></c>' * 10 + "</row>") * 20_000
        parts = {
            "xl/sharedStrings.xml": f"<sst><si><t>{long}</t></si></sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
        with (
            zipfile.ZipFile(plain) as old,
            zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as new,
        ):
            for name in {*old.namelist(), *parts}:
                new.writestr(name, parts.get(name) or old.read(name))
    elif suffix == "parquet":
        text = pa.DictionaryArray.from_arrays(np.zeros(200_000, np.int32), [long])
        parquet.write_table(
            pa.table({"price": np.zeros(200_000), "t": text}), output, store_schema=False
        )
    elif suffix == "feather":
        text = pa.chunked_array([pa.array([long] * 1000)] * 70)
        feather.write_feather(pa.table({"price": text}), output, compression="zstd")
    elif suffix == "dta":
        frame = pd.DataFrame({"price": 0.0, "t": pd.Series([long] * 5000, dtype=object)})
        frame.to_stata(output, version=118)
    else:
        output.write(gzip.compress(b"x" * 50_000_000) * 60)
    return output.getvalue()


def test_a_stata_file_may_hold_long_texts(tmp_path):
    CLEAN.assign(remark="x" * 3000).to_stata(tmp_path / "t.dta", version=118, write_index=False)
    assert read_table(tmp_path / "t.dta")["remark"].str.len().tolist() == [3000] * len(CLEAN)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds a process to the cap.")
@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "feather", "dta", "csv.gz"])
def test_a_small_file_that_expands_hugely_is_refused_under_a_2_gb_cap(tmp_path, suffix):
    (tmp_path / f"t.{suffix}").write_bytes(bomb(suffix))
    script = "import resource as r; r.setrlimit(r.RLIMIT_DATA, (2 * 10**9,) * 2); "
    script += "import sys, analysis.cli; sys.exit(analysis.cli.main())"
    command = [
        sys.executable,
        "-c",
        script,
        "compare",
        tmp_path / f"t.{suffix}",
        "--target",
        "price",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "expands past skewlab's limit" in done.stderr


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_rows_are_counted_before_they_are_parsed_with_or_without_a_last_line_end(
    tmp_path, monkeypatch, end
):
    monkeypatch.setattr(limits, "MAX_ROWS", 60)
    assert_clean(read(tmp_path, end.join([HEADER, *LINES]) + end))
    with pytest.raises(InputError, match="more than 60 rows"):
        read(tmp_path, end.join([HEADER, '"unclosed', *LINES]))


@pytest.mark.parametrize("seed", range(5))
def test_repeated_rows_are_those_that_pandas_finds(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.choice([0.0, -0.0, 1, 1e308, np.nan], (400, 3)))
    frame["kind"] = pd.Categorical(random.choice(["a", "b", None], 400))
    for part in (frame, frame[["kind"]], frame[[0, 1]]):
        assert repeated(part).tolist() == part.duplicated().tolist()
