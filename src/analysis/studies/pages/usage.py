"""The example in the chapter on using skewlab."""

from analysis.api import compare
from analysis.reporting import verdict
from analysis.studies.shelf import Sections, Shelf


def sections(shelf: Shelf) -> Sections:
    few = ("log", "sqrt", "poisson", "gamma")
    result = compare(shelf.data / "diamonds.csv", "price", candidates=few)
    ranking, findings = result.ranking, result.findings
    answer, notes = verdict.answer(ranking, findings), verdict.notes(ranking, findings)
    return {"example": [*answer, verdict.ranked_table(ranking), notes]}
