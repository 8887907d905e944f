"""The measurements that are made on each dataset of the corpus."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis import Comparison, VerdictWarning, book, compare
from studies.corpus_data import Member
from studies.log_study import METRICS

OUTER_SPLITS = 10
SKEWNESS_RULE = 1.0
PICK, RULE = "skewlab’s pick", f"log if skewness > {SKEWNESS_RULE:g}"
# Which of the two models have their skewed inputs logged.
PLAIN, BOTH_LOGGED, LOG_LOG = SETTINGS = (
    "in neither model",
    "in both models",
    "in the log model only",
)
Tables = dict[str, pd.DataFrame]


@book.cached
def measure_all(members: Sequence[Member]) -> Tables:
    """Largest first, so that no core is left with a long task at the end."""
    order = sorted(members, key=lambda member: -member.cells)
    found = dict(zip((member.name for member in order), book.each(measure, order), strict=True))
    return {
        part: pd.concat([found[m.name][part].assign(dataset=m.name) for m in members])
        for part in found[members[0].name]
    }


def measure(member: Member) -> Tables:
    # The log study's cap, so that its datasets score here as they do in their own chapters.
    # MAE brings in every candidate. Warnings advise the owner of one table, and are not pooled.
    with warnings.catch_warnings(action="ignore", category=VerdictWarning):
        result = compare(
            member.data, **member.keywords, metric="mae", inputs="plain", clip="range", jobs=1
        )
    logged, profile = result.rerun(scaler="log", candidates=["log1p"]), result.diagnostics.box_cox
    facts = {
        "creators": member.creators,
        "rows": result.dataset.rows,
        "zeros": int((result.dataset.y == 0).sum()),
        "skewness": result.diagnostics.skewness(),
        "power": profile.power if profile else np.nan,
    }
    scores = result.to_frame().join(result.diagnostics.to_frame()).loc[list(result.candidates)]
    log_gains, regrets, choices = [], [], policies(result)
    for metric in METRICS:
        scores[f"{metric}_recommended"] = scores.index == result.under(metric).recommended
        for policy, chosen in choices[metric].items():
            regrets.append((metric, policy, regret(result, metric, chosen)))
        pairs = ((result, result), (logged, logged), (logged, result))
        for setting, (log, raw) in zip(SETTINGS, pairs, strict=True):
            if "log1p" in log.candidates:
                gain = log.gain("log1p", over=raw.errors("raw", metric), metric=metric)
                log_gains.append((setting, metric, gain.percent, gain.verdict))
    return {
        "datasets": pd.DataFrame([facts]),
        "scores": scores.reset_index(),
        "log_gains": pd.DataFrame(log_gains, columns=["setting", "metric", "gain", "verdict"]),
        "regrets": pd.DataFrame(regrets, columns=["metric", "policy", "regret"]),
    }


def policies(outer: Comparison) -> dict[str, pd.DataFrame]:
    """By metric, the candidate that each policy takes from each outer split's training rows."""
    rows: dict[str, list[dict[str, str]]] = {metric: [] for metric in METRICS}
    for index in range(OUTER_SPLITS):
        inner = outer.rerun(outer.splits[index][0])
        rules = {
            "always raw": "raw",
            "always log": "log1p",
            RULE: "log1p" if pd.Series(inner.dataset.y).skew() > SKEWNESS_RULE else "raw",
            "always Poisson": "poisson",
            "always median regression": "median",
        }
        for metric in METRICS:
            rows[metric].append(rules | {PICK: inner.under(metric).recommended})
    return {metric: pd.DataFrame(choices) for metric, choices in rows.items()}


def regret(outer: Comparison, metric: str, chosen: Sequence[str]) -> float:
    """Percent more test error than the best of `outer`, for one choice per outer split.

    A candidate that cannot take the whole target falls back to raw.
    """
    errors = {name: outer.errors(name, metric)[:OUTER_SPLITS] for name in outer.candidates}
    followed = np.mean([errors.get(name, errors["raw"])[j] for j, name in enumerate(chosen)])
    return float(100 * (followed / min(values.mean() for values in errors.values()) - 1))
