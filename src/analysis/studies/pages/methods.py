"""The worked examples of the methods chapter, on the insurance data."""

import numpy as np

from analysis.evaluation.verdicts import MARGIN, split_gains, standard_error
from analysis.models.candidates import catalogue
from analysis.reporting.blocks import Table
from analysis.reporting.numbers import amount, fixed, share
from analysis.sections import results as result_sections
from analysis.studies.shelf import Sections, Shelf


def sections(shelf: Shelf) -> Sections:
    result = shelf.entry("insurance").full
    y, ratio = result.dataset.y, result.ranking.scores.test_ratio
    gains = split_gains(result.errors("raw", "rmse"), result.errors("log1p", "rmse"))
    rows = [
        [name, c.description[0].upper() + c.description[1:], c.remedy.domain.value, c.aim]
        for name, c in catalogue().items()
        if not c.smeared
    ]
    return {
        "mean": amount(y.mean()),
        "median": amount(float(np.median(y))),
        "largest": amount(y.max()),
        "below_mean": share(float(np.mean(y < y.mean())), 0),
        "shape": result_sections.shape(result),
        "splits": str(result.splits.count),
        "widening": fixed(standard_error(gains, ratio) / standard_error(gains, 0), 1),
        "margin": f"{MARGIN:g}%",
        "candidates": [
            Table(
                "candidates",
                "The candidates. Every transform but tanh also comes with smearing, which aims it "
                "at the mean.",
                ["Name", "What it is", "Targets", "Aims at"],
                rows,
                "llll",
            )
        ],
    }
