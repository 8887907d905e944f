"""The corpus study and the experiments."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import spearmanr
from sklearn.model_selection import train_test_split

from analysis import UnavailableError, book, compare
from analysis.freshness.fingerprint import fingerprint
from studies import corpus, corpus_study, edition, experiments, log_study, policies
from studies.corpus_data import fresh_members, further_members, listed_members
from studies.corpus_names import BOOSTING, CURVES
from studies.zero_models import LogLink
from tests.support import DATA

LISTING = DATA / "corpus" / "datasets.csv"


@pytest.fixture(scope="module")
def members():
    return {member.source: member for member in listed_members()}


def test_the_corpus_has_one_key_whatever_the_random_state():
    """With another key in each process, every chapter would measure it again."""
    before, _ = fingerprint(corpus_study.measure)
    np.random.random()
    assert fingerprint(corpus_study.measure)[0] == before


def test_the_corpus_is_read_as_listed(members):
    listing = pd.read_csv(LISTING)
    assert len(listing) == 39
    for row in listing.itertuples():
        member = members[f"{row.package}/{row.item}"]
        dataset = compare(member.data, **member.keywords, candidates=["raw"], splits=2).dataset
        assert (dataset.rows, dataset.inputs) == (row.rows, row.inputs.split(";"))


def test_each_source_counts_once(members):
    sources = [*members, *(member.source for member in further_members())]
    assert len(sources) == len(set(sources)) == 86 and "AER/HousePrices" not in sources
    assert not {member.source for member in fresh_members()} & set(sources)


@pytest.fixture(scope="module")
def measured(members):
    return members["datasets/attenu"].data, corpus_study.measure(members["datasets/attenu"])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_regret_is_measured_on_rows_that_the_pick_never_saw(measured):
    frame, options = measured[0], {"metric": "mae", "splits": corpus_study.SPLITS}
    options["inputs"] = corpus_study.FORMS
    best, errors = compare(frame, "accel", **options).ranked[0], []
    for seed in range(policies.OUTER_SPLITS):
        train, test = train_test_split(frame, test_size=0.2, random_state=seed)
        result = compare(train.sort_index(), "accel", **options)
        errors.append(
            [np.abs(result.fit(n).predict(test) - test.accel).mean() for n in (None, "log", best)]
        )
    pick, log, least = np.mean(errors, axis=0)
    regret = measured[1]["regrets"].set_index(["metric", "policy"]).regret["mae"]
    assert regret[policies.PICK] == pytest.approx(100 * (pick / least - 1), abs=1e-4)
    assert regret["Lines: always log"] == pytest.approx(100 * (log / least - 1), abs=1e-4)


@pytest.mark.parametrize(
    ("model", "form", "options"),
    [
        (CURVES, "~curved", {"splits": corpus_study.SPLITS}),
        (BOOSTING, "", {"splits": corpus_study.TREE_SPLITS, "model": "boosting"}),
    ],
)
def test_the_log_is_set_against_raw_in_the_same_model(measured, model, form, options):
    result = compare(
        measured[0], "accel", candidates=["raw" + form, "log" + form], jobs=1, **options
    )
    raw, log = (result.score(name + form).mean for name in ("raw", "log"))
    gains = measured[1]["gains"].set_index(["model", "remedy"]).rmse
    assert gains[model, "log"] == pytest.approx(100 * (1 - log / raw))


def test_the_two_part_model_agrees_with_statsmodels():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (5000, 1))
    y = random.gamma(2, np.exp(x[:, 0])) * (random.random(5000) < 0.5 + 0.3 * x[:, 0])
    design, gamma = sm.add_constant(x), sm.families.Gamma(sm.families.links.Log())
    chance = sm.GLM(y > 0, design, sm.families.Binomial()).fit().predict(design)
    amount = sm.GLM(y[y > 0], design[y > 0], gamma).fit().predict(design)
    ours = LogLink(2.0, two_part=True).fit(x, y).predict(x)
    assert ours == pytest.approx(chance * amount, rel=0.01)


def test_housing_falls_back_to_the_windsor_sales(monkeypatch):
    def dataset(data, **keywords):
        if isinstance(data, str) and data == "housing":
            return book.Page("housing", "Housing", UnavailableError("no network"), True)
        return real(data, **keywords)

    real = book.dataset
    monkeypatch.setattr(book, "dataset", dataset)
    monkeypatch.setattr(log_study, "NAMES", ("housing",))
    monkeypatch.setattr(
        pd,
        "read_csv",
        lambda *a, read=pd.read_csv, **k: (
            read(*a, **k).query("dataset == 'housing'")
            if "published" in str(a[0])
            else read(*a, **k)
        ),
    )
    monkeypatch.chdir(DATA.parent)
    assert log_study.results()["Housing"].dataset.rows == 546
    assert log_study.replication()["recomputed"].tolist() == [log_study.UNCHECKED] * 14


def test_a_claim_that_fails_is_shown_and_stops_nothing():
    assert edition.claims(True, np.True_) is None
    assert "A result has changed" in edition.claims(True, False).data


def test_the_repository_is_linked_only_when_github_builds_the_site(monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    assert "repository" not in edition.links().data
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://example.org")
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/name")
    assert "(https://example.org/owner/name)" in edition.links().data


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
