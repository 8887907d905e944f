"""`skewlab predict`: from a file of new rows to the same rows with prices."""

import csv

import numpy as np
import pandas as pd
import pytest

from analysis import compare
from analysis.cli import main
from tests.support import sales

ADDED = ["prediction", "low", "high", "warning"]


@pytest.fixture
def predict(tmp_path, monkeypatch):
    """Takes NEW's text, and gives the output's rows, or the exit status."""
    monkeypatch.chdir(tmp_path)
    sales(200).to_csv("sales.csv", index=False)

    def run(text, *options, new="new.csv", encoding="utf-8"):
        if text is not None:
            (tmp_path / new).write_bytes(text.encode(encoding))
        command = [
            "predict",
            "sales.csv",
            new,
            "--target",
            "price",
            "-o",
            "out.csv",
            "--splits",
            "3",
        ]
        if status := main([*command, *options]):
            return status
        with open("out.csv", newline="", encoding="utf-8-sig") as file:
            return list(csv.reader(file))

    return run


@pytest.mark.parametrize("use", [None, "sqrt+smearing~curved"])
def test_rows_get_the_fitted_models_prediction_and_range(predict, use):
    new = sales(30, seed=1).drop(columns="price")
    head, *rows = predict(
        new.to_csv(index=False), "--level", "0.8", *(["--use", use] if use else [])
    )
    model = compare("sales.csv", "price", splits=3).fit(use)
    assert head == [*new, *ADDED] and not any(row[-1] for row in rows)
    expected = np.column_stack([model.predict(new), model.predict_interval(new, 0.8)])
    assert np.array([row[3:6] for row in rows], float) == pytest.approx(expected, rel=1e-5)
    assert all(len(row[3].replace(".", "")) <= 6 for row in rows)


def test_cells_come_back_as_they_were_and_none_is_a_formula(predict):
    cells = ["007", "1e5", "NA", "-5", "-1.234,5", "-", "a\rb", 'say "hi", twice', "1.50", ""]
    risky = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1"]
    frame = pd.DataFrame({"=id": cells + risky, "Area ": "80.0", "age": "05", "town": "NORTH"})
    head, *rows = predict(frame.to_csv(index=False, lineterminator="\r\n"))
    assert head[:4] == ["'=id", "Area ", "age", "town"]
    assert [row[0] for row in rows] == cells + ["'" + cell for cell in risky]
    assert {tuple(row[1:]) for row in rows} == {("80.0", "05", "NORTH", *rows[0][4:7], "")}


def test_each_warning_is_on_its_row(predict):
    text = "area,age,town\n80,5,north\n80,5,Paris\n,5,north\n900,5,north\nbig,5,\n"
    notes = [row[-1] for row in predict(text, "--use", "log")[1:]]
    assert notes[0] == "" and "new level 'Paris'" in notes[1] and "'area' has a gap" in notes[2]
    assert "'900', far outside" in notes[3] and "upper cap" in notes[3]
    assert "unreadable value 'big'" in notes[4] and "'town' has a gap" in notes[4]


def test_a_total_or_a_remark_at_the_foot_gets_no_prediction(predict):
    cases = ["Total,80,5,north", "Elm St,90,7,", "14,,,"]
    footers = ["Grand total:,17000,,", "Source: county records,,,"]
    rows = predict("\n".join(["name,area,age,town", *cases, *footers]))[1:]
    assert [bool(row[4]) for row in rows] == [True] * 3 + [False] * 2
    assert rows[-1] == [*footers[1].split(","), "", "", "", rows[-2][-1]]
    assert rows[-1][-1].startswith("no prediction")


@pytest.mark.slow
def test_a_file_saved_another_way_gets_the_same_prices(predict):
    [_, plain] = predict("area,age,town\n80.5,5,león\n")
    [_, german] = predict("Export\n\ntown;age;area\nLeón;5;80,5\n", encoding="cp1252")
    assert german[:3] == ["León", "5", "80,5"] and german[3:] == plain[3:]
    typed = pd.DataFrame(
        {"area": [80.5], "age": [5.0], "town": "león", "on": pd.Timestamp("2024-01-31")}
    )
    typed.to_excel("new.xlsx", index=False)
    typed.assign(on=pd.array([2**60 + 1])).reindex([0, 1]).to_parquet("new.parquet")
    assert predict(None, new="new.xlsx")[1] == [*plain[:3], "2024-01-31", *plain[3:]]
    assert predict(None, new="new.parquet")[1] == [*plain[:3], str(2**60 + 1), *plain[3:]]


def test_dates_in_another_form_are_read(predict):
    frame = sales(200).assign(sold=pd.date_range("2020-01-01", periods=200, freq="7D"))
    frame.assign(price=frame.price * np.linspace(1, 2, 200)).to_csv("sales.csv", index=False)
    rows = [
        predict(f"area,age,town,sold\n80,5,north,{day}\n")[1]
        for day in ("2021-03-25", "25.03.2021")
    ]
    assert rows[0][4:] == rows[1][4:] and rows[0][-1] == ""


def test_a_column_named_like_an_added_one_is_kept(predict):
    head, row = predict("area,age,town,low\n80,5,north,mine\n")
    assert head[3:] == ["low", "prediction", "low (2)", "high", "warning"] and row[3] == "mine"


def test_totals_follow_the_exposure(predict):
    years = np.random.default_rng(0).uniform(0.5, 2, 200)
    sales(200).assign(years=years, price=lambda f: f.price * years).to_csv("sales.csv", index=False)
    _, one, two = predict(
        "area,age,town,years\n80,5,north,1\n80,5,north,2\n", "--exposure", "years"
    )
    assert (
        "far outside"
        in predict("area,age,town,years\n80,5,north,365\n", "--exposure", "years")[1][-1]
    )
    assert float(two[4]) == pytest.approx(2 * float(one[4]))
    assert predict("area,age,town\n80,5,north\n", "--exposure", "years") == 2


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            "aera,age,town\n80,5,north\n",
            [],
            "new.csv lacks 'area', which the model needs. Did you mean 'aera'?",
        ),
        ("area,age,town,Area\n80,5,north,90\n", [], "two columns named 'area'"),
        ("area,age,town\n1,500,5,north\n", [], "has 4 cells"),
        ("area,age,town\n", [], "new.csv has no rows"),
        ("area,age,town\n80,5,north\n", ["--use", "lgo"], "Did you mean 'log'"),
        ("area,age,town\n80,5,north\n", ["--level", "0.9999"], "too few rows"),
        ("area,age,town\n80,5,north\n", ["-o", "new.csv"], "would replace new.csv"),
        ("area,age,town\n80,5,north\n", ["-o", "sales.csv"], "would replace sales.csv"),
        ("area,age,town\n80,5,north\n", ["-o", "out.xlsx"], "must end in .csv"),
    ],
)
def test_a_failure_is_explained_and_loses_nothing(
    predict, tmp_path, capsys, text, options, message
):
    (tmp_path / "out.csv").write_text("precious")
    assert predict(text, *options) == 2 and message in capsys.readouterr().err
    assert [(tmp_path / name).read_text() for name in ("out.csv", "new.csv")] == ["precious", text]
    assert len(pd.read_csv("sales.csv")) == 200


def test_many_rows_of_a_small_smeared_fit_match_the_full_sum():
    model = compare(sales(), "price", candidates=["raw"], splits=2).fit("box-cox+smearing")
    new = sales(40_000, seed=1)
    assert model.predict(new)[:2000] == pytest.approx(model.predict(new[:2000]), rel=1e-6)


def test_percentages_and_money_match_across_kinds_of_file(predict):
    frame = sales(200)
    frame.assign(age=frame.age.map("{}%".format)).to_csv("sales.csv", index=False)
    [_, plain] = predict("area,age,town\n80,45%,north\n")
    pd.DataFrame({"area": [80], "age": 0.45, "town": "north"}).to_excel("new.xlsx", index=False)
    assert predict(None, new="new.xlsx")[1][3:] == plain[3:]
    frame.assign(age=frame.age / 100).to_csv("sales.csv", index=False)
    [_, signed] = predict("area,age,town\n$80,45%,north\n")
    assert float(signed[3]) == pytest.approx(float(plain[3]), rel=1e-6) and signed[-1] == ""


def test_an_unclear_date_is_settled_by_the_option_and_a_far_one_is_cited_as_a_date(predict):
    sales(200).assign(sold=pd.date_range("2020-01-01", periods=200, freq="7D")).to_csv(
        "sales.csv", index=False
    )
    text = "area,age,town,sold\n80,5,north,01.02.2040\n"
    assert predict(text) == 2
    assert "range of 2020-01-01 to 2023-10-25" in predict(text, "--date-format", "%d.%m.%Y")[1][-1]


def test_a_model_that_beats_no_constant_is_called_that(predict, capsys):
    predict("area,age,town\n80,5,north\n")
    assert "No model beats" not in capsys.readouterr().out
    noise = np.random.default_rng(0).lognormal(size=200)
    sales(200).assign(price=noise).to_csv("sales.csv", index=False)
    predict(None)
    assert "! No model beats a constant" in capsys.readouterr().out
