"""RMSLE, MAPE and deviance, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone

from analysis import InputError, compare, write_report
from tests.support import html_text, sales

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.ClippedPredictionWarning")
PEERS = {
    "rmsle": metrics.root_mean_squared_log_error,
    "mape": metrics.mean_absolute_percentage_error,
    "deviance": metrics.mean_poisson_deviance,
}


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("metric", PEERS)
def test_scores_are_those_of_scikit_learn(metric, weight):
    frame = sales(200).assign(w=np.arange(200) % 5 + 1.5)
    result = compare(frame, "price", metric=metric, weight=weight, splits=2)
    train, test = (frame.iloc[rows] for rows in result.splits[0])
    for name in ("raw", "log~curved"):
        predicted = clone(result.fit(name)).fit(train, train.price).predict(test)
        if metric == "deviance":
            mean = np.average(train.price, weights=train.get(weight))
            predicted = np.maximum(predicted, mean / 1000)
        expected = PEERS[metric](test.price, predicted, sample_weight=test.get(weight))
        assert result.errors(name)[0] == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("metric", "rival"), [("rmsle", "log1p"), ("mape", "relative"), ("deviance", "poisson")]
)
def test_each_has_a_rival_that_aims_at_it(metric, rival):
    """With a level per group and nothing else to fit, no candidate can beat it on its own rows."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": list("abc") * 100, "y": random.lognormal([1, 2, 4] * 100, 1)})
    result = compare(frame, "y", metric=metric, splits=2)
    scores = {n: PEERS[metric](frame.y, result.fit(n).predict(frame)) for n in result.candidates}
    assert scores[rival] == pytest.approx(min(scores.values()))
    assert scores[rival] < 0.99 * scores["asinh"]


@pytest.mark.parametrize(
    ("metric", "value", "message"),
    [
        ("mape", 0, "MAPE cannot be used: the target has 1 zero. Use the metric 'mae'"),
        ("rmsle", -1, "RMSLE cannot be used: the target has 1 negative value"),
        ("deviance", -1, "deviance cannot be used: the target has 1 negative value"),
    ],
)
def test_a_target_outside_the_domain_is_refused(metric, value, message):
    frame = sales().assign(price=lambda f: f.price.mask(f.index == 3, value))
    with pytest.raises(InputError, match=message):
        compare(frame, "price", metric=metric, missing="none")


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["mape", "deviance"])
def test_gains_do_not_depend_on_the_unit(metric):
    gains = [
        compare(sales().eval(f"price = price * {unit}"), "price", metric=metric, splits=3).gain(
            "log"
        )
        for unit in (1e-9, 1e12)
    ]
    assert gains[0].percent == pytest.approx(gains[1].percent)


@pytest.mark.slow
@pytest.mark.parametrize("metric", PEERS)
def test_a_report_and_a_view_by_each(metric, tmp_path):
    result = compare(sales(160), "price", splits=10).under(metric)
    assert result.to_frame()[f"{metric}_gain"][result.recommended] > 50
    text = html_text(write_report(result, tmp_path / "report.html"))
    assert f"it cuts {metric}".lower() in text.lower()
