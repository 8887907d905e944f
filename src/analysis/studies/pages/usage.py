"""The example in the chapter on using skewlab."""

from analysis.data.loading import load
from analysis.evaluation.running import run_comparison
from analysis.reporting import verdict
from analysis.reporting.blocks import Bullets
from analysis.studies.shelf import Sections, Shelf


def sections(shelf: Shelf) -> Sections:
    few = ("log", "sqrt", "poisson", "gamma")
    result = run_comparison(*load(shelf.data / "diamonds.csv", "price", candidates=few))
    notes = [verdict.inputs_text(result), *result.dataset.notes, *result.advice]
    return {"example": [*verdict.answer(result), verdict.ranked_table(result), Bullets(notes)]}
