"""The forms of the inputs: plain, logged and curved."""

import numpy as np
import pandas as pd
import patsy
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import train_test_split

from analysis import InputError, TargetRegressor, compare
from tests.support import DATA, sales

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.ClippedPredictionWarning")


def bent(rows=500, seed=0):
    random = np.random.default_rng(seed)
    size, angle = random.lognormal(3, 1, rows), random.uniform(0, 3, rows)
    y = 40 + 5 * np.log(size) + 12 * np.sin(angle) + random.normal(0, 1, rows)
    return pd.DataFrame({"size": size, "angle": angle, "y": y})


def forms_of(result):
    return {candidate.form.name for candidate in result.candidates.values()}


def test_curves_are_natural_splines_of_the_logged_inputs():
    frame = bent().eval("y = y + 3 * (log(size) - 3) ** 2")
    shaped = frame.assign(size=np.log(frame["size"]))
    shares = np.linspace(0.05, 0.95, 4)
    knots = {n: np.quantile(shaped[n], shares, method="inverted_cdf") for n in ("size", "angle")}
    terms = (
        f"cr({n}, knots={k[1:-1].tolist()}, lower_bound={k[0]}, upper_bound={k[-1]})"
        for n, k in knots.items()
    )
    basis = np.asarray(patsy.dmatrix(" + ".join(terms), shaped))
    expected = np.exp(LinearRegression().fit(basis, np.log(frame.y)).predict(basis))
    x = frame[["size", "angle"]]
    assert TargetRegressor(method="log~curved").fit(x, frame.y).predict(x) == pytest.approx(
        expected
    )
    assert compare(frame, "y", splits=2).fit("log~curved").predict(x) == pytest.approx(expected)


def test_a_curve_runs_straight_beyond_the_data():
    frame = bent()
    model = TargetRegressor(method="raw~curved").fit(frame[["angle"]].to_numpy(), frame.y)
    for beyond in ([-1.5], [-1], [-0.5]), ([3.5], [4], [4.5]):
        assert np.diff(model.predict(beyond), 2) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("model", ["linear", "ridge", Ridge(3)])
def test_logged_inputs_are_those_of_the_log_scaler(model):
    options = {"model": model, "splits": 3}
    named = compare(bent(), "y", candidates=["sqrt~logged"], **options).errors("sqrt~logged")
    scaled = compare(bent(), "y", candidates=["sqrt"], scaler="log", **options).errors("sqrt")
    assert named == pytest.approx(scaled)


@pytest.mark.parametrize(
    ("options", "forms"),
    [
        ({}, {"plain", "logged", "curved", "boosted"}),
        ({"inputs": "plain"}, {"plain"}),
        ({"candidates": ["log"]}, {"plain"}),
        ({"scaler": "standard"}, {"plain"}),
        ({"model": "ridge"}, {"plain"}),
        ({"model": "ridge", "inputs": "plain,curved"}, {"plain", "curved"}),
    ],
)
def test_the_forms_that_run(options, forms):
    assert forms_of(compare(bent(), "y", splits=2, **options)) == forms


def test_names_choose_pairs_and_inputs_crosses_them():
    def ran(**options):
        return list(compare(bent(), "y", splits=2, **options).candidates)

    assert ran(candidates="log~curved,sqrt~plain") == ["raw", "sqrt", "log~curved"]
    assert ran(candidates="log", inputs="curved") == ["raw", "raw~curved", "log~curved"]
    for wrong in ({"candidates": "log~curvy"}, {"inputs": "curvy"}):
        with pytest.raises(InputError, match="Did you mean 'curved'"):
            ran(**wrong)


def test_a_form_that_changes_no_input_is_not_tried():
    assert forms_of(compare(sales(90), "price", splits=2)) == {"plain", "curved"}
    flags = sales(90).assign(old=lambda f: f.age > 30)[["old", "price"]]
    assert forms_of(compare(flags, "price", splits=2)) == {"plain"}


def test_a_small_table_curves_only_the_inputs_that_bend():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 12))).add_prefix("x")
    result = compare(frame.eval("x0 = x0 + x1 + 2 * x2**2"), "x0", splits=5, inputs="plain,curved")
    assert "In raw~curved, 'x2' follows a curve." in result.notes


def test_a_bare_name_scores_as_it_does_alone():
    together, alone = (compare(bent(), "y", splits=3, candidates=c) for c in (None, ["box-cox"]))
    assert together.errors("box-cox~plain") == pytest.approx(alone.errors("box-cox"), rel=1e-12)


def test_a_scaler_does_not_undo_the_form():
    plain, scaled = (
        compare(bent(), "y", splits=2, inputs="curved", scaler=s) for s in ("none", "standard")
    )
    assert scaled.errors("log~curved") == pytest.approx(plain.errors("log~curved"))


@pytest.mark.parametrize("name", ["poisson~logged", "box-cox+smearing~curved", "median~curved"])
def test_the_pipeline_gives_the_predictions_that_were_scored(name):
    frame = bent().assign(size=lambda f: f["size"].mask(f.index % 19 == 0), town=sales(500).town)
    result = compare(frame, "y", candidates=[name], splits=2)
    train, test = train_test_split(frame, test_size=0.2, random_state=1)
    predicted = clone(result.fit(name)).fit(train, train.y).predict(test)
    assert np.sqrt(np.mean((predicted - test.y) ** 2)) == pytest.approx(result.errors(name)[1])


def test_dates_give_weekday_and_season():
    days = pd.date_range("2021-01-01", periods=900)
    y = 100 + 20 * (days.day_of_week == 5) + 15 * np.sin(2 * np.pi * days.day_of_year / 365.25)
    frame = pd.DataFrame({"day": days, "y": y + np.random.default_rng(0).normal(size=900)})
    result = compare(frame, "y", order_by="day")
    assert result.recommended == "raw~curved" and result.score("raw~curved").mean < 1.3
    assert "'day' also gives the weekday; 'day' also gives the season" in " ".join(result.notes)
    friday, saturday = result.fit().predict(pd.DataFrame({"day": ["2023-07-07", "2023-07-08"]}))
    assert saturday - friday == pytest.approx(20, abs=0.6)


def test_an_hour_that_was_never_seen_lies_between_its_neighbours():
    times = pd.date_range("2024-01-01", periods=24 * 60, freq="h").to_series()
    times = times[times.dt.hour.between(9, 16)]
    noise = np.random.default_rng(0).normal(0, 0.5, len(times))
    frame = pd.DataFrame({"at": times, "y": 100 + 3 * np.sin(times.dt.hour) + noise})
    model = compare(frame.reset_index(drop=True), "y", splits=2).fit("raw~curved")
    night = pd.DataFrame({"at": pd.date_range("2024-02-01 17:00", periods=16, freq="h")})
    assert np.abs(model.predict(night) - 100).max() < 3


def test_plain_may_be_spelled_out_in_the_pair():
    result = compare(bent(), "y", splits=2).under(baseline="raw~plain", focus="log~plain")
    assert (result.baseline, result.focus, result.obstacle("log~plain")) == ("raw", "log", None)


@pytest.mark.slow
def test_concrete_gains_from_its_inputs_and_not_from_its_target():
    result = compare(DATA / "concrete.yml", splits=5)
    assert result.score("raw~logged").mean < 0.72 * result.score("raw").mean
    assert result.recommended.endswith("~boosted")
    assert result.gain(result.recommended, over="raw~boosted").verdict != "better"
