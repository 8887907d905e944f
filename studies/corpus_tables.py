"""The corpus chapter's tables."""

from itertools import product
from typing import Any

import numpy as np

from analysis import tables
from analysis.text import fixed, share
from studies.corpus import VERDICTS, Corpus, bootstrap
from studies.corpus_study import PLAIN, SETTINGS, SKEWNESS_RULE
from studies.log_study import METRICS


def correlations(corpus: Corpus) -> Any:
    names, rows = {"skewness": "skewness", "power": "Box-Cox λ"}, []
    for predictor, setting in [*product(["skewness"], SETTINGS), ("power", PLAIN)]:
        estimates = (corpus.correlation(predictor, m, setting).written(2) for m in METRICS)
        rows.append(
            [names[predictor], setting, corpus.log_gains("rmse")[predictor].count(), *estimates]
        )
    columns = ["Predictor", "Skewed inputs logged", "Datasets", "With RMSE gain", "With MAE gain"]
    return tables.table(columns, rows)


def counts(corpus: Corpus, setting: str) -> Any:
    rows = []
    for metric, skewed, zeros in product(METRICS, (True, False), (False, True)):
        gains = corpus.log_gains(metric, setting)
        chosen = ((gains["skewness"] > SKEWNESS_RULE) == skewed) & ((gains["zeros"] > 0) == zeros)
        name = f"Skewness {'≤>'[skewed]} {SKEWNESS_RULE:g}, {'with' if zeros else 'no'} zeros"
        rows.append(
            [metric.upper(), name, *((gains["verdict"][chosen] == v).sum() for v in VERDICTS)]
        )
    return tables.table(["Error", "Targets", *map(str.capitalize, VERDICTS)], rows)


def policies(corpus: Corpus) -> Any:
    rows = {policy: [policy] for policy in corpus.regrets("rmse")}
    for metric in METRICS:
        for policy, values in corpus.regrets(metric).items():
            mean = bootstrap(np.mean, values).written(1)
            rows[policy] += [mean, fixed(values.median(), 1), fixed(values.max(), 0)]
    columns = ["Policy", "RMSE: mean", "Median", "Worst", "MAE: mean", "Median", "Worst"]
    return tables.table(columns, rows.values())


def intervals(corpus: Corpus) -> Any:
    parts = {
        "": "All rows",
        "_low": "Lowest third",
        "_middle": "Middle third",
        "_high": "Highest third",
    }
    means = [corpus.by_candidate(f"coverage{part}").mean() for part in parts]
    widths = corpus.by_candidate("width")
    rows = [
        [name, own.count(), *(share(m[name]) for m in means), fixed((own / widths["raw"]).median())]
        for name, own in widths.items()
        if "+smearing" not in name  # It leaves the intervals alone.
    ]
    return tables.table(["Candidate", "Datasets", *parts.values(), "Width ÷ raw"], rows)


def datasets(corpus: Corpus) -> Any:
    rows = [
        [d.Index.replace("_", " "), d.creators, f"{d.rows:,}", fixed(d.skewness, 1), fixed(d.power)]
        for d in corpus.datasets.itertuples()
    ]
    return tables.table(["Dataset", "Creators", "Rows", "Skewness", "λ"], rows)
