"""Public files as their publishers saved them. They are not in the repository."""

import pandas as pd
import pytest

from analysis import InputError, compare, read_table
from tests.support import DATA, REAL_FILES, local_spec

pytestmark = pytest.mark.slow

needs_files = pytest.mark.skipif(not REAL_FILES.is_dir(), reason="the real files are not here")


def run(name, target, **options):
    result = compare(REAL_FILES / name, target, **options).to_dict()
    return result, " ".join(result["notes"])


@needs_files
def test_wine_has_semicolons_and_duplicates():
    result, notes = run("winequality-white.csv", "quality")
    assert (result["rows"], len(result["inputs"])) == (4898, 11)
    assert "Kept 937 duplicate rows" in notes


@needs_files
def test_seoul_has_a_mark_day_first_dates_and_zeros():
    result, notes = run("SeoulBikeData.csv", "Rented Bike Count")
    assert (result["rows"], result["inputs"][0]) == (8760, "Date")
    assert "%d/%m/%Y" in notes and "--order-by Date" in notes and "--categorical Hour" in notes
    assert {"log", "gamma"} <= set(result["skipped"])


@needs_files
def test_power_plant_has_a_row_of_words():
    result, notes = run("ccpp.csv", "PE")
    assert (result["rows"], result["inputs"]) == (9568, ["AT", "V", "AP", "RH"])
    assert "'numeric' in row 2" in notes and "Dropped 1 row" in notes
    assert result["candidates"]["raw"]["r2"]["mean"] > 0.92


@needs_files
def test_bike_days_leak():
    result, notes = run("day.csv", "cnt")
    assert "Left out 'instant': it counts the rows" in notes
    assert result["summary"].startswith("Likely leak")
    assert "'casual' and 'registered'" in result["summary"] and "--drop" in result["summary"]
    assert "leak" not in run("day.csv", "cnt", drop=["casual", "registered"])[1]


@needs_files
def test_cars_have_no_header(tmp_path):
    for target in (None, "price", "13495"):
        with pytest.raises(InputError, match="no header"):
            run("imports-85.data", target)
    header = ",".join([*(f"c{n}" for n in range(25)), "price"])
    (tmp_path / "cars.csv").write_text(f"{header}\n{(REAL_FILES / 'imports-85.data').read_text()}")
    dataset = compare(tmp_path / "cars.csv", "price").dataset
    assert (dataset.rows, dataset.frame["c1"].isna().sum()) == (201, 37)


@needs_files
@pytest.mark.parametrize("metric", ["rmse", "mae"])
def test_forest_fires_cannot_be_predicted(metric):
    result, _ = run("forestfires.csv", "area", metric=metric)
    assert result["skipped"]["log"] == "the target has 247 zeros"
    assert "the inputs explain next to nothing" in result["summary"]


def test_leon_without_its_spec():
    local_spec("leon")
    result = compare(DATA / "downloads" / "data_houses.csv", "Precio")
    frame, notes = result.dataset.frame, " ".join(result.notes)
    assert (len(frame), frame["Precio"].iloc[0], frame["Superficie total"].iloc[0]) == (
        569,
        6500,
        74,
    )
    assert "Left out 'URl'" in notes and "Left out 'ubicacion'" in notes and "http" not in notes
    assert "7 values of 'Precio' (up to 5,170,000" in result.warnings[0]
    assert len(result.findings[1].rows) == 7


@needs_files
def test_houses_fit_one_screen_and_area_and_quality_lead():
    result = compare(REAL_FILES / "house.csv", "SalePrice")
    assert len(str(result).splitlines()) <= 30
    assert set(result.importance().input[:2]) == {"GrLivArea", "OverallQual"}
    house = read_table(REAL_FILES / "house.csv").head(1)
    pools = [house.assign(PoolArea=str(area), PoolQC="Gd") for area in (144, 368, 800)]
    prices = result.fit().predict(pd.concat([house, *pools]))
    assert prices == pytest.approx(prices[0], rel=0.3)
