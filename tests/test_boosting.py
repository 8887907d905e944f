"""Boosting, against scikit-learn's own."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor

from analysis import TargetRegressor, compare
from analysis.models.boosting import SETTINGS
from tests.support import DATA, sales

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.ClippedPredictionWarning")


@pytest.mark.parametrize(
    ("name", "loss"),
    [("raw", "squared_error"), ("poisson",) * 2, ("gamma",) * 2, ("median", "absolute_error")],
)
def test_its_own_losses_and_native_categories(name, loss):
    frame = sales(250).assign(shop=[f"shop {k % 7}" for k in range(250)])
    frame["price"] = frame.price * (1 + frame.index % 7 % 2) + np.linspace(0, 1, 250)
    x = frame.drop(columns="price").astype({"town": "category", "shop": "category"})
    rounds, rate, leaves, rows = SETTINGS[0]
    peer = HistGradientBoostingRegressor(
        loss=loss, learning_rate=rate, max_iter=rounds, max_leaf_nodes=leaves, min_samples_leaf=rows
    ).fit(x, frame.price)
    result = compare(frame, "price", model="boosting", candidates=[name], splits=2, jobs=1)
    assert result.fit(name).predict(frame) == pytest.approx(peer.predict(x).clip(0), rel=1e-4)


def test_it_finds_the_interaction_that_lines_miss():
    options = {"candidates": ["raw"], "splits": 3, "jobs": 1}
    lines, trees = (
        compare(DATA / "insurance.yml", model=m, **options) for m in ("linear", "boosting")
    )
    assert trees.score("raw").mean < 0.8 * lines.score("raw").mean


@pytest.mark.slow
def test_results_do_not_depend_on_the_jobs():
    options = {"model": "boosting", "candidates": ["log+smearing"], "splits": 2}
    one, two = (compare(sales(), "price", jobs=jobs, **options).per_split() for jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two)


def test_poisson_with_exposure_adds_up():
    random = np.random.default_rng(0)
    x, exposure = random.uniform(size=(2000, 1)), random.uniform(0.1, 5, 2000)
    y = random.poisson(exposure * (1 + 3 * (x[:, 0] > 0.5)))
    model = TargetRegressor("boosting", method="poisson").fit(x, y, exposure=exposure)
    assert model.predict(x, exposure).sum() == pytest.approx(y.sum(), rel=0.01)
    assert model.predict([[0.25], [0.75]], [10, 10]) == pytest.approx([10, 40], rel=0.25)


def test_a_new_level_is_predicted():
    frame = sales(200)
    model = compare(frame, "price", model="boosting", candidates=["log"], splits=2, jobs=1).fit(
        "log"
    )
    row = frame.head(1)
    known = [model.predict(row.assign(town=town))[0] for town in frame.town.unique()]
    with pytest.warns(UserWarning, match="elsewhere"):
        assert min(known) <= model.predict(row.assign(town="elsewhere"))[0] <= max(known)
