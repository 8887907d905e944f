"""Intervals of effects: against the published formulas, and against simulated truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from analysis.api import planned
from analysis.effects.effects import Effects
from analysis.effects.rating import RatingTable
from analysis.effects.steps import Choices
from analysis.effects.table_fit import TableFit

DRAWS = 100
# A 95% interval falls below this in so many draws once in 250 times.
LEAST = 0.89


def effects_of(frame, name, base=None, **options):
    experiment = planned(frame, "y", None, 1, {"separate_cases": True, **options})
    fit = TableFit(experiment.validation, experiment.candidate(name))
    return Effects(experiment.dataset, fit, Choices(base=base or {}), {}).all, fit, experiment


def cr2_interval(design, y, groups, column):
    """Pustejovsky and Tipton (2018), with every matrix written out."""
    bread = np.linalg.inv(design.T @ design)
    maker = np.eye(len(y)) - design @ bread @ design.T
    columns = []
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        values, vectors = np.linalg.eigh(maker[np.ix_(rows, rows)])
        adjusted = vectors @ np.diag(values**-0.5) @ vectors.T @ design[rows] @ bread[column]
        columns.append(maker[:, rows] @ adjusted)
    columns = np.array(columns)
    gram = columns @ columns.T
    freedom = np.trace(gram) ** 2 / (gram**2).sum()
    margin = stats.t.ppf(0.975, freedom) * np.linalg.norm(columns @ y)
    return (bread @ design.T @ y)[column] + margin * np.array([0, -1, 1])


@pytest.mark.parametrize("treated", [3, 10])
def test_grouped_intervals_are_cr2_with_bell_and_mccaffreys_freedom(treated):
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(20), random.integers(3, 30, 20))
    frame = pd.DataFrame({"g": group, "b": 1.0 * (group < treated)})
    frame["x"] = random.normal(size=len(frame))
    frame["y"] = (
        9 + frame.b + frame.x + random.normal(size=20)[group] + random.normal(0, 1, len(group))
    )
    found = {own.step.input: own for own in effects_of(frame, "raw", group="g")[0]}
    design = np.column_stack([np.ones(len(frame)), frame.b, frame.x])
    for column, name in enumerate(["b", "x"], 1):
        expected = cr2_interval(design, frame.y.to_numpy(), group, column)
        assert found[name].per_unit == pytest.approx(expected, rel=1e-4)


def test_a_level_that_one_group_has_alone_gets_no_interval():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": np.arange(200) % 10, "x": random.normal(size=200)})
    frame = frame.assign(b=1 * (frame.g == 0), y=9 + frame.x + random.normal(size=200))
    found = {own.step.input: own for own in effects_of(frame, "raw", group="g")[0]}
    assert found["b"].is_unsure and not found["x"].is_unsure


def adding(b, x, noise):
    return 20 + 40 * b + 3 * x + 15 * noise


def rising(b, x, noise):
    return np.exp(1 + 1.5 * b + 0.4 * x + noise)


def falling(b, x, noise):
    return np.exp(3 - 2.5 * b + 0.4 * x + 0.6 * noise)


def squared(b, x, noise):
    return (6 + 5 * b + x + 1.5 * noise) ** 2


def mean_of(truth, b, x):
    points, weights = np.polynomial.hermite_e.hermegauss(20)
    return sum(w * truth(b, x, point) for point, w in zip(points, weights, strict=True)) / sum(
        weights
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("truth", "name", "groups"),
    [
        (adding, "raw", 0),
        (adding, "raw", 20),
        (adding, "median", 0),
        (rising, "log+smearing", 0),
        (rising, "gamma", 0),
        (falling, "log", 20),
        (falling, "poisson~curved", 0),
        (squared, "sqrt+smearing", 0),
        (squared, "box-cox", 0),
    ],
)
def test_intervals_of_large_effects_cover_the_truth(truth, name, groups):
    hits = []
    for seed in range(DRAWS):
        random, rows = np.random.default_rng(seed), np.arange(200)
        x, noise, b = random.uniform(1, 3, 200), random.normal(size=200), 1.0 * (rows < 60)
        frame = pd.DataFrame({"x": x})
        if groups:  # Only three are treated.
            frame["g"], b = rows % groups, 1.0 * (rows % groups < 3)
            noise = (noise + random.normal(size=groups)[frame.g]) / 2**0.5
        frame = frame.assign(b=b, y=truth(b, x, noise))
        effects, fit, experiment = effects_of(frame, name, group="g" if groups else None)

        def true(b, x, aim=fit.candidate.aim):
            return np.mean(mean_of(truth, b, x) if aim == "mean" else truth(b, x, 0))

        start = np.minimum(x, x.max() / 1.1) if fit.candidate.form.curves else x
        pairs = {"b": (true(0, x), true(1, x)), "x": (true(b, start), true(b, 1.1 * start))}
        row = []
        for effect in sorted(effects, key=lambda effect: effect.step.input):
            before, after = pairs[effect.step.input]
            row.append(effect.amounts[1] < after - before < effect.amounts[2])
            row.append(effect.percents[1] < 100 * (after / before - 1) < effect.percents[2])
        if fit.candidate.method.multiplies:
            base = (
                RatingTable(experiment.dataset, fit, {"b": 0.0, "x": 2.0}, {}).to_frame([]).iloc[0]
            )
            row.append(base.low < true(0, 2.0) < base.high)
        hits.append(row)
    assert np.mean(hits, axis=0).min() >= LEAST and np.mean(hits) >= 0.92


@pytest.mark.slow
def test_a_large_effect_in_a_small_level_is_covered_though_it_is_shrunk():
    hits = []
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        level = np.where(np.arange(300) < 12, 8, random.integers(0, 8, 300))
        y = np.exp(0.3 * (level == 8) + random.normal(0, 0.4, 300))
        frame = pd.DataFrame({"level": [f"L{own}" for own in level], "y": y})
        effects = effects_of(frame, "log~curved")[0]
        [effect] = (own for own in effects if own.step.levels[0] == "L8")
        hits.append(effect.percents[1] < 100 * np.expm1(0.3) < effect.percents[2])
    assert np.mean(hits) >= LEAST


@pytest.mark.parametrize("name", ["raw~boosted", "boosting:raw", "forest:raw"])
def test_trees_get_the_whole_step_and_no_interval(name):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"k": random.integers(1, 6, 1000), "x": random.uniform(size=1000)})
    frame["y"] = 10 * frame.k + random.normal(0, 1, 1000)
    effect = effects_of(frame, name)[0][0]
    assert effect.step.input == "k" and effect.amounts[0] == pytest.approx(10, abs=0.3)
    assert np.isnan([*effect.amounts[1:], *effect.percents[1:]]).all()


@pytest.mark.slow
@pytest.mark.parametrize("whole", [False, True])
def test_the_interval_of_a_step_along_a_curve_covers_the_truth(whole):
    hits = []
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        x = random.integers(1, 6, 400) if whole else random.uniform(0, 10, 400)
        frame = pd.DataFrame({"x": x, "y": 10 + x**2 + random.normal(0, 1, 400)})
        [effect] = effects_of(frame, "raw~curved")[0]
        start = np.minimum(x, 4 if whole else x.max() / 1.1)
        true = np.mean((start + 1 if whole else 1.1 * start) ** 2 - start**2)
        hits.append(effect.amounts[1] < true < effect.amounts[2])
    assert np.mean(hits) >= LEAST


@pytest.mark.slow
def test_intervals_in_time_order_allow_for_residuals_that_linger():
    hits = []
    for seed in range(2 * DRAWS):
        shocks = np.random.default_rng(seed).normal(size=(2, 365))
        x, noise = signal.lfilter([1], [1, -0.95], shocks)
        frame = pd.DataFrame({"t": np.arange(365), "x": x, "y": 50 + x + noise})
        [effect] = effects_of(frame, "raw", order_by="t", drop="t")[0]
        hits.append(effect.per_unit[1] < 1 < effect.per_unit[2])
    assert np.mean(hits) >= 0.91
