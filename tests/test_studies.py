"""The corpus study and the experiments."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.model_selection import train_test_split

from analysis import compare
from studies import corpus, corpus_study, experiments
from studies.corpus_data import listed_members
from tests.support import DATA

LISTING = DATA / "corpus" / "datasets.csv"


@pytest.fixture(scope="module")
def members():
    return {member.name: member for member in listed_members()}


def test_the_corpus_is_read_as_listed(members):
    listing = pd.read_csv(LISTING)
    assert len(listing) == 39
    for row in listing.itertuples():
        member = members[row.name]
        dataset = compare(member.data, **member.keywords, candidates=["raw"], splits=2).dataset
        assert (dataset.rows, dataset.inputs) == (row.rows, row.inputs.split(";"))


@pytest.mark.filterwarnings("ignore::analysis.errors.ClippedPredictionWarning")
def test_regret_is_measured_on_rows_that_the_pick_never_saw(members):
    member = members["quake_acceleration"]
    picked, fixed = [], []
    for seed in range(corpus_study.OUTER_SPLITS):
        train, test = train_test_split(member.data, test_size=0.2, random_state=seed)
        result = compare(train.sort_index(), "accel", metric="mae", clip="range")
        errors = {
            n: np.abs(result.fit(n).predict(test) - test.accel).mean() for n in result.candidates
        }
        picked.append(errors[result.recommended])
        fixed.append(errors)
    means = pd.DataFrame(fixed).mean()
    regret = corpus_study.measure(member)["regrets"].set_index(["metric", "policy"]).regret["mae"]
    assert regret[corpus_study.PICK] == pytest.approx(
        100 * (np.mean(picked) / means.min() - 1), abs=1e-4
    )
    assert regret["always log"] == pytest.approx(100 * (means["log1p"] / means.min() - 1), abs=1e-4)


def test_rank_correlation_matches_scipy():
    first, noise = np.random.default_rng(0).integers(0, 9, (2, 40))
    estimate = corpus.bootstrap(corpus.rank_correlation, first, first + noise)
    assert estimate.value == pytest.approx(spearmanr(first, first + noise).statistic)
    assert 0 < estimate.low < estimate.value < estimate.high < 1


@pytest.mark.parametrize(
    ("process", "power", "verdict"), [("additive", 1, "worse"), ("multiplicative", 0, "better")]
)
def test_equally_skewed_simulations_disagree_about_the_log(process, power, verdict):
    simulation = experiments.simulate(process, 2.0)
    assert simulation.dataset.frame["y"].skew() == pytest.approx(2)
    assert simulation.diagnostics.box_cox.power == pytest.approx(power, abs=0.05)
    assert simulation.gain("log").verdict == verdict
