"""A numeric input is a number and a mark, and the model learns what each mark means."""

import numpy as np
import pandas as pd
import pytest

from analysis import compare, load
from analysis.clean.numbers import apart
from analysis.clean.numbers.apart import apart_values
from tests.support import sales

ROWS = 600


def with_factors(factors):
    """Each value of the column "v" multiplies the target by its factor."""
    random = np.random.default_rng(0)
    x = random.uniform(0, 3, ROWS).round(2)
    cells = list(factors) + list(factors)[:1] * (len(factors) // 10)
    values = pd.Series(random.choice(np.array(cells, object), ROWS))
    y = np.exp(5 + 0.7 * x + random.normal(0, 0.05, ROWS)) * values.map(factors)
    return pd.DataFrame({"x": x, "v": values, "y": y})


def flat(values):
    return dict.fromkeys(values, 1.0)


@pytest.mark.parametrize(
    "factors",
    [
        {-2: 0.5, **{floor: 1.01**floor for floor in range(3, 12)}},
        {-1: 0.5, **flat(range(0, 12))},
        {850: 1.6, **flat(range(40, 95, 5))},
        {-7: 0.6, -8: 1.3, **flat(range(0, 30))},
        {"Attic": 0.6, **{floor: 1.01**floor for floor in range(1, 21)}},
        {"below detection": 0.5, **flat(range(10, 60))},
        {"1.6 GT": 1.8, "2.0 GT": 1.8, **flat(["1.2", "1.6", "2.0", "2.5", "3.0"])},
        {"unknown": 0.5, "not applicable": 1.8, "": 1.0, **flat(range(10, 25))},
        {-99: 1.2, 0: 1.0, 1: 2.0},
        {"<5": 0.5, **flat(range(5, 40))},
        {"10+": 1.7, **flat(range(1, 11))},
        {"": 0.5, **flat(range(200, 900, 7))},
        {"<=30": 1.0, ">30": 1.5},
        {"Cañon": 1.5, "Canon": 0.7, "Celle": 1.0},
        {"C": 1.5, "C++": 0.7, "C#": 1.0, "A.B": 1.2, "AB": 0.8},
        {"(1)": 1.5, "2-": 0.7, "1": 1.0, "2": 1.2},
    ],
    ids=lambda factors: str(next(iter(factors))),
)
def test_predictions_follow_the_truth(tmp_path, factors):
    with_factors(factors).to_csv(tmp_path / "t.csv", index=False)
    model = compare(tmp_path / "t.csv", "y", candidates=["log"], splits=2).fit("log")
    new = pd.DataFrame({"x": 1.5, "v": list(map(str, factors))})
    found = model.predict(new) / np.exp(5 + 0.7 * 1.5)
    assert found == pytest.approx(list(factors.values()), rel=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("codes", [[-200], [-1], [7777], [999_999], [float(np.float32(-999.9))]])
def test_a_code_in_an_input_scores_as_a_gap_does(codes):
    frame, gap = sales(300), np.arange(300) % 10 == 0
    coded = frame.assign(area=frame.area.mask(gap, np.resize(codes, 300)))
    empty = frame.assign(area=frame.area.mask(gap))
    first, second = (compare(own, "price", splits=3).score("log").mean for own in (coded, empty))
    assert first == pytest.approx(second)


def test_the_clean_table_keeps_a_value_that_lies_apart():
    frame = sales().assign(lease=[60, 70, 80, 90, 999] * 24)
    assert load(frame, "price").frame["lease"].tolist() == frame["lease"].tolist()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([*range(20, 80), -200, -200], (-200,)),
        ([*range(20, 80), 200, 200], ()),
        ([*range(20, 80), 997, 998, 999, 999], (997, 998, 999)),
        ([*range(80), -9999, *[-1] * 5], (-9999, -1)),
        ([*range(20, 80), *[*range(991, 997)] * 3], tuple(range(991, 997))),
        ([*range(20, 80), 5000], ()),
        ([-1, 0, 1, 2, 3] * 12, ()),
        ([*range(-3, 30)] * 5, ()),
        ([0, 1] * 30, ()),
        # A stretch is judged by the middle 90% of the others, whatever their tail.
        ([*[0] * 5, *range(30, 130), 5000], (0,)),
        ([*[0] * 5, *range(10, 110), 5000], ()),
        ([0] * 90 + [*range(500, 510)], ()),
    ],
)
def test_which_values_lie_apart(values, expected):
    assert apart_values(np.array(values, float)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_smooth_columns_have_none(seed):
    random = np.random.default_rng(seed)
    for values in (random.normal(size=500), random.lognormal(3, 1, 500), random.poisson(4, 500)):
        assert apart_values(values.round(1).astype(float)) == ()


def test_a_mark_has_an_effect_and_a_coefficient():
    result = compare(with_factors({"Ground": 0.6, **flat(range(1, 21))}), "y", splits=2)
    effects = result.effects("log").set_index("step")
    assert effects.percent.filter(like="ground").item() == pytest.approx(-40, abs=1.5)
    assert np.exp(result.fit("log").coef_["v_ground"]) == pytest.approx(0.6, abs=0.02)


def test_every_merged_level_is_counted():
    towns = ["Leeds", "LEEDS", "York", "york ", "Bath", "bath", "Hull", "HULL"] * 15
    [note] = compare(sales().assign(town=towns), "price", splits=2).dataset.findings
    assert len(note.merged) == 4


def test_a_sorted_input_is_kept_and_a_named_counter_is_not():
    frame = sales(60).assign(experience=range(1, 61), id=range(1, 61))
    assert load(frame, "price").inputs == ["area", "age", "town", "experience"]


def test_a_running_time_is_not_called_hours():
    frame = sales(60).assign(run=[f"{20 + n % 30}:{n:02}" for n in range(60)])
    notes = " ".join(compare(frame, "price", splits=2).notes)
    assert "'run' holds times in two parts" in notes and "hours" not in notes


def test_times_with_points_are_not_called_empty():
    frame = sales(60).assign(at=["18.00.00", "19.00.00", "20.00.00"] * 20)
    assert load(frame, "price").frame["at"].nunique() == 3


@pytest.mark.parametrize("seed", range(20))
def test_the_short_cut_for_long_columns_changes_nothing(seed, monkeypatch):
    random = np.random.default_rng(seed)
    values = random.lognormal(3, random.uniform(0.2, 1), 6000).round(seed % 2)
    values[: random.integers(0, 60)] = random.choice([-1, 0, 99, 999, -200])
    values[-random.integers(1, 3000) :] = np.nan
    found = apart_values(values)
    monkeypatch.setattr(apart, "END_VALUES", 10**6)
    assert found == apart_values(values)


@pytest.mark.slow
@pytest.mark.parametrize("placeholder", ["1900-01-01", "2200-12-31"])
def test_a_placeholder_date_is_a_mark_or_a_named_gap(placeholder):
    frame, gap = sales(300), np.arange(300) % 10 == 0
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(frame.area.round(), "D")
    coded = frame.assign(area=days.mask(gap, pd.Timestamp(placeholder)))
    expected = compare(frame.assign(area=days.mask(gap)), "price", splits=3).score("log").mean
    assert compare(coded, "price", splits=3).score("log").mean == pytest.approx(expected)
    assert load(coded, "price", missing=[placeholder]).frame["area"].isna().sum() == 30
