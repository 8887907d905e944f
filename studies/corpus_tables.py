"""The tables about the corpus."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analysis import tables
from analysis.text import fixed, listed
from studies.corpus import LARGE, SMALL, Corpus, bootstrap
from studies.corpus_study import LINES, LOGGED, MODELS
from studies.log_study import METRICS


def gains(heading: str, rows: Mapping[str, pd.Series]) -> Any:
    """For each set of gains: its median and mean with their intervals, and counts of datasets."""
    cells = [
        [
            name,
            *(bootstrap(statistic, own).written() for statistic in (np.median, np.mean)),
            *(found.sum() for found in (own > SMALL, own < -SMALL, own < -LARGE)),
        ]
        for name, own in rows.items()
    ]
    columns = ["Median gain %", "Mean gain %", "Helps", "Hurts", f"By over {LARGE}%"]
    return tables.table([heading, *columns], cells)


def correlations(corpus: Corpus) -> Any:
    rows = [
        [name, model, *(corpus.correlation(predictor, model, m).written(2) for m in METRICS)]
        for predictor, name in {"skewness": "Skewness", "power": "Box-Cox λ"}.items()
        for model in (LINES, LOGGED, *MODELS[1:])
    ]
    return tables.table(["Predictor", "Model", "With gain in RMSE", "With gain in MAE"], rows)


def policies(corpus: Corpus) -> Any:
    rows = {policy: [policy] for policy in corpus.regrets("rmse")}
    for metric in METRICS:
        for policy, values in corpus.regrets(metric).items():
            rows[policy] += [bootstrap(s, values).written(1, fixed) for s in (np.median, np.mean)]
    heads = [f"{metric.upper()}: {name}" for metric in METRICS for name in ("median", "mean")]
    return tables.table(["Policy", *heads], rows.values())


def datasets(corpus: Corpus) -> Any:
    rows = [
        [
            d.Index.replace("/", " / "),
            d.creators,
            d.target.replace("_", "_\u200b"),
            listed(d.inputs.split(", "), 3),
            f"{d.all_rows:,}",
            fixed(d.skewness, 1),
        ]
        for d in corpus.datasets.sort_index(key=lambda names: names.str.lower()).itertuples()
    ]
    return tables.table(["Table", "Credit", "Target", "Inputs", "Rows", "Skewness"], rows)
