"""Seeded checks of what must hold for any table."""

import numpy as np
import pytest

from analysis import compare
from analysis.clean.loading import load_with_options
from analysis.evaluation.experiment import Experiment
from analysis.features.forms import FORMS
from analysis.models.candidates import Candidate
from analysis.models.linear.least_squares import LeastSquares
from analysis.targets.domains import Domain
from analysis.targets.transforms import TRANSFORMS
from benchmarks.simulated import false_alarms
from tests.support import sales


@pytest.mark.parametrize("name", TRANSFORMS)
def test_transforms_rise_and_round_trip(name):
    random = np.random.default_rng(0)
    for _ in range(25):
        y = np.sort(random.uniform(0.05, 1, 40) ** 2) * 10 ** random.uniform(-6, 9)
        y -= y[10] * (TRANSFORMS[name].domain is Domain.ANY)
        x = random.normal(size=(40, 2))
        transform = TRANSFORMS[name].fit(y, lambda x=x: LeastSquares(x))
        assert (np.diff(transform.forward(y)) > 0).all()
        assert transform.inverse(transform.forward(y)) == pytest.approx(y, rel=1e-8, abs=0)


@pytest.mark.parametrize("scaler", ["none", "tanh", "log"])
def test_the_inputs_units_do_not_matter(scaler):
    frame = sales(200).assign(size=lambda f: np.exp(f.area / 30).round(-1))
    rescaled = frame.assign(area=frame.area * 1e7, age=frame.age / 1e5, size=frame["size"] / 7)
    first, second = (
        compare(f, "price", metric="mae", scaler=scaler, splits=3) for f in (frame, rescaled)
    )
    assert len(first.candidates) >= 15
    for name in first.candidates:
        # Rounding can move a value across a tree's threshold.
        tolerance = 0.01 if name.endswith("~boosted") else 1e-5
        assert second.errors(name) == pytest.approx(first.errors(name), rel=tolerance), name


@pytest.mark.parametrize("model", ["ridge", "lasso"])
def test_the_targets_unit_does_not_matter_to_penalised_models(model):
    frame = sales()
    first, second = (
        compare(f, "price", model=model, candidates=["sqrt", "log"], splits=3).to_frame().rmse_gain
        for f in (frame, frame.assign(price=frame.price / 1e8))
    )
    assert second.to_dict() == pytest.approx(first.to_dict(), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "scaler"),
    [
        ("linear", "none"),
        ("linear", "log"),
        ("linear", "power"),
        ("ridge", "tanh"),
        ("tree", "none"),
    ],
)
def test_test_rows_never_change_what_is_learned(model, scaler):
    frame = sales(300).astype({"age": float, "price": float})
    frame.loc[::9, "age"] = np.nan
    experiment = Experiment(*load_with_options(frame, "price", model=model, scaler=scaler))
    _, test = experiment.validation.splits[0]
    changed = frame.copy()
    changed.loc[test, ["area", "age", "price"]] *= np.random.default_rng(0).uniform(1, 1e9, (60, 3))
    changed.loc[test, "town"] = "another"

    def learned(table):
        experiment = Experiment(*load_with_options(table, "price", model=model, scaler=scaler))
        own, methods = experiment.catalogue.model, experiment.catalogue.methods.values()
        pairs = [Candidate(own, method, form) for form in FORMS.values() for method in methods]
        return {
            name: fitted.predict(scores).tolist()
            for train, _, fits in experiment.validation.fitted(
                experiment.validation.split(0), pairs
            )
            for name, fitted, scores in fits.scores(train.inputs)
        }

    assert len(learned(frame)) >= 36
    assert learned(changed) == learned(frame)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [30, 100, 300])
def test_a_true_raw_model_is_rarely_beaten(rows):
    assert np.mean([false_alarms(rows, seed) for seed in range(40)], axis=0).max() <= 0.05
