"""Everything about a comparison that its reader should know."""

from analysis.evaluation.advice import advice, doubts
from analysis.evaluation.decisive import decisive_rows
from analysis.evaluation.dependence import dependence
from analysis.evaluation.engine import Progress
from analysis.evaluation.leaks import leaks
from analysis.evaluation.ranking import Ranking
from analysis.evaluation.run import Run
from analysis.findings import Finding


def all_findings(run: Run, ranking: Ranking, progress: Progress | None = None) -> list[Finding]:
    """Warnings, then what was done to the data, then advice."""
    found = [
        *doubts(run, ranking),
        *run.dataset.findings,
        *leaks(run.dataset, run.experiment),
        *advice(run, ranking),
        *dependence(run, ranking, progress),
        *decisive_rows(run, ranking, progress),
    ]
    return sorted(found, key=lambda finding: finding.severity != "warning")
