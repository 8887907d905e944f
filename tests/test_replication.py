"""The two studies, against their published figures."""

import pandas as pd
import pytest

from analysis import compare
from studies import tanh_data, tanh_study
from tests.support import DATA, local_spec

PUBLISHED = pd.read_csv(DATA / "published" / "log-study.csv", dtype=str)
# log1p against raw: gain and interval for RMSE, then for MAE, worked out with plain scikit-learn.
INTERVALS = {
    "insurance": [(-33.82, -41.82, -25.83, "worse"), (0.51, -5.69, 6.70, "inconclusive")],
    "diamonds": [(22.89, 21.63, 24.16, "better"), (36.25, 35.46, 37.03, "better")],
    "california": [(-0.33, -0.79, 0.12, "equivalent"), (4.74, 4.19, 5.28, "better")],
    "airfoil": [(-0.83, -0.99, -0.67, "equivalent"), (-0.60, -0.91, -0.30, "equivalent")],
    "concrete": [(-12.08, -15.03, -9.12, "worse"), (-11.17, -13.81, -8.52, "worse")],
    "housing": [(2.04, -2.31, 6.39, "inconclusive"), (3.99, 0.08, 7.89, "better")],
}


@pytest.mark.parametrize("name", INTERVALS)
def test_log_study_to_its_printed_digits(name):
    result = compare(local_spec(name), candidates=["log1p"])
    ours, skewness = result.to_dict()["candidates"], result.diagnostics.skewness
    printed = PUBLISHED[PUBLISHED.dataset == name].to_dict("records")
    assert [row["candidate"] for row in printed] == ["raw", "log1p"]
    for row in printed:
        values = {"rows": result.dataset.rows}
        values |= {"skew_raw": skewness("raw"), "skew_log": skewness("log1p")}
        for score in ("r2", "rmse", "mae"):
            values |= {f"{score}_{k}": ours[row["candidate"]][score][k] for k in ("mean", "std")}
        for key, value in values.items():
            assert f"{value:.{len(row[key].partition('.')[2])}f}" == row[key], key

    for metric, (*numbers, verdict) in zip(("rmse", "mae"), INTERVALS[name], strict=True):
        found = ours["log1p"][metric]
        assert [found["gain"], *found["interval"]] == pytest.approx(numbers, abs=0.01)
        assert found["verdict"] == verdict


@pytest.mark.parametrize(
    ("name", "rows", "published", "constant"),
    [("california_kaggle", 20_640, 23_857, 43_739), ("leon", 358, 1_617, 3_134)],
)
def test_published_conversion_flatters_even_a_constant(name, rows, published, constant):
    local_spec(name)
    case = getattr(tanh_data, name)()
    errors = tanh_study.conversion_errors(tanh_study.baseline(case))
    assert len(case.frame) == rows
    # The reference filled gaps from whole columns, where we use training rows.
    assert errors.published == pytest.approx(published, rel=0.01)
    assert errors.constant_published == pytest.approx(constant, abs=1)
    assert errors.constant > 2 * errors.constant_published


@pytest.mark.slow
def test_honest_tanh_errors_on_leon():
    local_spec("leon")
    base = tanh_study.baseline(tanh_data.leon())
    errors, _ = tanh_study.fair_comparison(base, "linear")
    means = [errors[key] for key in ("standard", tanh_study.BOTH, "tanh")]
    # The reference only fills gaps, where we also give them an effect.
    assert means == pytest.approx([5859, 6035, 5783], rel=0.005)
    assert not {"URl", "ubicacion"} & set(base.dataset.frame)


@pytest.mark.parametrize(
    ("name", "shape", "target", "total"),
    [
        ("insurance", (1338, 7), "charges", 17_755_824.991),
        ("diamonds", (53940, 10), "price", 212_135_217),
        ("california", (20640, 9), "MedHouseVal", 42_695.041),
        ("california_kaggle", (20640, 10), "median_house_value", 4_269_504_061),
        ("airfoil", (1503, 6), "sound_pressure", 187_628.422),
        ("concrete", (1030, 9), "strength", 36_892.5),
    ],
)
def test_committed_tables_are_the_published_ones(name, shape, target, total):
    frame = pd.read_csv(DATA / f"{name}.csv")
    assert (frame.shape, frame[target].sum()) == (shape, pytest.approx(total, abs=0.001))
