"""Splits, verdicts, the recommendation and its wording."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GroupShuffleSplit

from analysis import InputError, compare
from analysis.evaluation.gains import Gain, Interval, verdict_of
from analysis.evaluation.pick import Entry, pick
from analysis.models.catalogue import Catalogue
from tests.support import DATA, LINEAR_FORMS, sales


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.2, 0.9, "equivalent"),
        (-1, 1, "equivalent"),
        (0.1, 3, "better"),
        (-3, -0.1, "worse"),
        (-0.1, 3, "inconclusive"),
    ],
)
def test_verdicts(low, high, verdict):
    assert verdict_of(low, high) == verdict


def entry(name, gain, reach=1.0, bias=0.0):
    interval = Interval(gain - reach, gain + reach)
    verdict = Gain(gain, interval, verdict_of(*interval))
    return Entry(Catalogue().named(name), 100 - gain, verdict, bias)


@pytest.mark.parametrize(
    ("entries", "rows", "expected"),
    [
        ([entry("log", 0.9)], 500, "raw"),
        ([entry("log", 3, reach=25)], 50, "log"),
        ([entry("log", 3, reach=25), entry("sqrt", 2)], 49, "sqrt"),
        ([entry("log", 9, bias=-0.06), entry("sqrt", 5, bias=0.04)], 500, "sqrt"),
        ([entry("box-cox", 10.4), entry("log", 10)], 500, "log"),
        ([entry("box-cox", 10.5), entry("log", 10)], 500, "box-cox"),
        ([entry("raw~curved", 10.4), entry("box-cox", 10)], 500, "box-cox"),
        ([entry("ridge:raw", 10.4), entry("log~curved", 10)], 500, "log~curved"),
    ],
)
def test_the_rule_of_the_pick(entries, rows, expected):
    assert pick(entries, entry("raw", 0), rows) == expected


def test_a_barred_leader_gives_way_to_the_next():
    ranking = compare(sales(200), "price", candidates=["log", "sqrt"]).ranking
    table = ranking.scores.table.copy()
    lead, raw = table.candidate == "log", table.rmse[table.candidate == "raw"].to_numpy()
    table.loc[lead, "rmse"] = raw * np.resize([0, 0, 0, 0, 2.2], len(raw))
    table.loc[table.candidate == "sqrt", "rmse"] = raw * 0.9
    table.loc[lead, "predicted_total"] *= 0.8
    changed = replace(ranking, scores=replace(ranking.scores, table=table.iloc[: 4 * 5]))
    assert (changed.ranked[0], changed.recommended) == ("log", "sqrt")


@pytest.mark.slow
def test_another_metric_is_a_view_of_the_same_fits():
    by_rmse, by_mae = (compare(sales(), "price", metric=metric) for metric in ("rmse", "mae"))
    for viewed, direct in ((by_rmse.under("mae"), by_mae), (by_mae.under("rmse"), by_rmse)):
        pd.testing.assert_frame_equal(viewed.to_frame(), direct.to_frame())
        assert str(viewed) == str(direct)
    with pytest.raises(InputError, match="Did you mean 'log'"):
        by_rmse.gain("logg")


def test_findings_are_data_and_python_users_read_keywords():
    frame = sales().assign(sold=pd.date_range("2020-01-01", periods=120))
    result = compare(pd.concat([frame, frame.head(2)]), "price", splits=2)
    found = {finding.code: finding for finding in result.findings}
    assert (found["duplicates"].rows, found["duplicates"].option) == ((121, 122), "drop_duplicates")
    assert (found["independence"].columns, found["independence"].severity) == (("sold",), "advice")
    printed = " ".join(str(result).split())
    assert "use drop_duplicates=True" in printed and "order_by" not in printed  # The pick holds.
    assert "--" not in printed


def test_json_shape():
    data = json.loads(json.dumps(compare(sales(), "price").to_dict(), allow_nan=False))
    assert (data["target"], data["rows"], data["inputs"]) == ("price", 120, ["area", "age", "town"])
    assert data["candidates"]["raw"]["mae"]["verdict"] == "baseline"
    best = data["candidates"][data["recommended"]]
    assert set(best) == {"rmse", "mae", "r2", "total_ratio", "clipped", "splits"}
    assert set(best["rmse"]) == {"mean", "std", "gain", "interval", "verdict"}
    assert "median" not in data["candidates"] and data["skipped"] == {}


def test_a_perfect_fit_has_no_gain():
    frame = sales().assign(price=lambda f: 3 * f.area + 2 * f.age)
    result = compare(frame, "price")
    log = json.loads(json.dumps(result.to_dict(), allow_nan=False))["candidates"]["log"]["rmse"]
    assert (result.recommended, log["gain"], log["interval"]) == ("raw", None, None)


@pytest.mark.slow
def test_the_sentence_says_how_sure_it_is():
    assert compare(sales(150), "price").to_dict()["summary"].startswith("Use ")
    assert (
        "over median~curved, which aims straight at MAE"
        in compare(sales(), "price", metric="mae").to_dict()["summary"]
    )
    random = np.random.default_rng(0)
    linear = sales(300).assign(price=lambda f: 100 + f.area + random.normal(0, 10, 300))
    assert compare(linear, "price").to_dict()["summary"].startswith("No clear gain over raw")


@pytest.mark.slow
def test_noise_rarely_has_a_winner():
    random, texts = np.random.default_rng(1), []
    for _ in range(8):
        noise = compare(sales(300).assign(price=random.lognormal(size=300)), "price", metric="mae")
        texts.append(noise.to_dict()["summary"])
    assert sum("No model beats a constant (the median)" in text for text in texts) >= 7


def test_a_model_that_loses_to_a_constant_is_not_recommended_for_use():
    noise = sales(600).assign(price=np.random.default_rng(0).lognormal(size=600))
    result = compare(noise, "price", model="tree", metric="mae", candidates=["log"])
    assert "higher than a constant's. Try --model linear." in result.warnings[0]
    summary = result.to_dict()["summary"]
    assert "The least bad is log" in summary and "Use " not in summary


def test_glms_run_only_beside_the_linear_model():
    assert set(compare(sales(), "price", model=Ridge(), splits=2).skipped) == {"poisson", "gamma"}
    assert compare(sales(), "price", model=LinearRegression(), splits=2).skipped == {}


def test_a_failing_candidate_is_listed_and_not_scored():
    class Fussy(Ridge):
        def fit(self, X, y):
            if y.max() < 1.01:
                raise ValueError("too small")
            return super().fit(X, y)

    result = compare(sales(), "price", model=Fussy(), candidates=["tanh", "log"], splits=2)
    assert result.skipped == {"tanh": "the fit failed: too small"}
    assert list(result.candidates) == ["raw", "log"]


def test_group_splits_are_scikit_learns():
    frame = sales(200).assign(shop=[f"s{n % 23:02}" for n in range(200)])
    result = compare(frame, "price", group="shop", seed=3)
    expected = next(
        GroupShuffleSplit(1, test_size=0.2, random_state=4).split(frame, groups=frame.shop)
    )
    assert [rows.tolist() for rows in result.splits[1]] == [rows.tolist() for rows in expected]
    assert "shop" not in result.dataset.inputs and "23 groups in 'shop'" in " ".join(
        str(result).split()
    )


def test_ordered_splits_train_on_the_past_and_keep_ties_together():
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(210) * 37 % 30, "D")
    result = compare(sales(210).assign(day=days.strftime("%d/%m/%Y")), "price", order_by="day")
    tested = []
    for index in range(result.splits.count):
        train, test = result.splits[index]
        assert days[train].max() < days[test].min()
        assert len(train) == (days < days[test].min()).sum()
        tested += test.tolist()
    assert len(tested) == len(set(tested)) == 105


def test_trees_keep_identical_rows_on_one_side():
    frame = pd.concat([sales(60)] * 3)
    result = compare(frame, "price", model="tree", candidates=["log"], splits=3)
    train, test = result.splits[0]
    assert not set(train % 60) & set(test % 60)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("leak", "relation"),
    [
        (lambda f: {"rest": f.price - 3 * f.age}, "linear combination of 'age' and 'rest'"),
        (lambda f: {"rate": (f.price / f.area).round(3)}, "product or ratio of 'area' and 'rate'"),
        (lambda f: {"logged": np.log(f.price).round(3)}, "in step with 'logged'"),
        (lambda f: {"band": pd.qcut(f.price, 4, list("abcd"))}, "bands by 'band'"),
    ],
)
def test_leaks_lead_the_verdict(leak, relation):
    frame = sales(1500)
    summary = compare(frame.assign(**leak(frame)), "price", splits=2).to_dict()["summary"]
    assert summary.startswith("Likely leak") and relation in summary and "--drop" in summary
    assert not compare(frame, "price", splits=2).warnings


def test_steady_growth_and_separate_species_are_not_leaks():
    random = np.random.default_rng(0)
    growth = pd.DataFrame(
        {"year": range(1960, 2020), "y": np.exp(random.normal(0.03, 0.01, 60).cumsum())}
    )
    pets = pd.DataFrame({"kind": ["mouse", "cat", "dog"] * 20})
    pets["y"] = [0.02, 4, 25] * 20 * random.uniform(0.8, 1.2, 60)
    assert "leak" not in " ".join([*compare(growth, "y").notes, *compare(pets, "y").notes])
    assert "--order-by year" in " ".join(compare(growth, "y").notes)


def test_an_unclear_pick_names_a_rival_whose_gain_is_clear():
    result = compare(DATA / "insurance.csv", "charges", splits=5, inputs=LINEAR_FORMS, seed=23)
    summary = result.to_dict()["summary"]
    assert (
        summary.startswith("No clear gain over raw for the best guess")
        and "~curved is clear" in summary
    )


def test_runaway_smearing_is_explained():
    result = compare(DATA / "diamonds.csv", "price", candidates=["log+smearing"], splits=3)
    assert any(note.startswith("log+smearing overshoots") for note in result.notes)


def test_one_extreme_value_that_decides_the_verdict_is_flagged_and_kept():
    frame = sales(300)
    frame.loc[41, "price"] = 90_000_000
    result = compare(frame, "price")
    assert result.warnings[1].startswith("Row 42 decides the verdict")
    assert "90,000,000 in row 42" in result.warnings[0]
    assert result.dataset.rows == 300


def test_suggestions():
    frame = sales(200).assign(
        sold=pd.date_range("2020-01-01", periods=200), startHour=np.arange(200) % 24
    )
    notes = " ".join(compare(frame, "price", splits=2).notes)
    for option in ("--order-by sold", "--categorical startHour"):
        assert option in notes
    followed = compare(frame, "price", order_by="sold", categorical=["startHour"], scaler="log")
    assert "--" not in " ".join(followed.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"candidates": ["poison"]}, "Did you mean 'poisson'"),
        ({"metric": "r2"}, "Unknown metric"),
        ({"splits": 1}, "splits must be"),
        ({"jobs": 0}, "jobs must be"),
        ({"drop": ["aera"]}, "Did you mean 'area'"),
        ({"drop": ["price"]}, "is the target"),
        ({"group": "town"}, "3 groups"),
        ({"order_by": "town"}, "needs dates or numbers"),
        ({"group": "town", "order_by": "age"}, "cannot be combined"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        compare(sales(), "price", **options)


def test_the_callers_frame_is_left_alone():
    frame = sales().astype({"age": float})
    frame.loc[3, "age"] = np.nan
    before = frame.copy()
    result = compare(frame, "price")
    expected = result.fit().predict(before)
    pd.testing.assert_frame_equal(frame, before)
    frame.loc[:, "area"] = 0.0
    assert (result.fit().predict(before) == expected).all()


def test_a_notebook_shows_a_table():
    assert compare(sales(), "price", candidates="log,sqrt")._repr_html_().count("<tr") == 4


def test_a_result_can_be_pickled():
    result = compare(sales(), "price", splits=3)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_dict() == result.to_dict() and copy.effects().equals(result.effects())
    assert copy.under("mae").recommended == result.under("mae").recommended
    assert copy.fit("poisson").predict(sales(5)) == pytest.approx(
        result.fit("poisson").predict(sales(5))
    )


@pytest.mark.parametrize("copies", [1, 100])
def test_splits_do_not_depend_on_the_model(copies):
    first = compare(pd.concat([sales(200), sales(200)[:copies]]), "price", splits=2)
    second = first.rerun(model="tree", candidates=["log"])
    assert all(np.array_equal(first.splits[j][1], second.splits[j][1]) for j in range(2))
    expected = 100 * (1 - second.errors("log").mean() / first.errors("log").mean())
    assert second.gain("log", over=first.errors("log")).percent == pytest.approx(expected)


def test_errors_from_other_splits_or_another_metric_are_refused():
    result = compare(sales(), "price", splits=3)
    for other in (result.rerun(seed=1), result.rerun(np.arange(100))):
        with pytest.raises(InputError, match="other splits"):
            result.gain("log", over=other.errors("log"))
    with pytest.raises(InputError, match="errors are in mae"):
        result.gain("log", over=result.errors("raw", "mae"))
