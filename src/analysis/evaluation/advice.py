"""Things about a table that its owner should know, and the options that address them."""

import re
from collections.abc import Iterator

import numpy as np

from analysis.data.dates import TIMES
from analysis.data.screening import is_time_index, is_whole
from analysis.evaluation.ranking import Ranking
from analysis.evaluation.run import Run
from analysis.findings import Finding, finding
from analysis.models.encoding import kept_levels
from analysis.models.scalers import gains_from_log

_CODE_NAME = re.compile(
    r"(^|[\W_])(hour|hr|month|mnth|mo|weekday|dow|day.?of.?week|season|quarter|zip(code)?|"
    r"postcode|code|type|class|category|region)($|[\W_])",
    re.IGNORECASE,
)
_POSTAL = re.compile("zip|post", re.IGNORECASE)
MAX_CODES = 60
OVERSHOOT = 0.5


def advice(run: Run, ranking: Ranking) -> Iterator[Finding]:
    dataset, options, experiment = run.dataset, run.options, run.experiment
    columns = experiment.sample.inputs
    pooled = {name: _rare_levels(columns.counts(name)) for name in columns.levels}
    if dataset.pool_rare and (pooled := {name: n for name, n in pooled.items() if n[0]}):
        yield finding("pooled", *pooled, severity="advice", counts=[*pooled.values()])

    dates = [r.name for r in dataset.readers if r.kind == "date" and r.date_form not in TIMES]
    dates += [name for name, values in columns.numbers.items() if is_time_index(name, values)]
    if dates and options.order_by is None:
        yield finding("time-order", dates[0], severity="advice", option="order_by")

    numbers = {r.name: columns.numbers[r.name] for r in dataset.readers if r.kind == "number"}
    amounts = [name for name in numbers if name not in (*dates, options.order_by)]
    if dataset.pool_rare and (codes := [n for n in amounts if _holds_codes(n, numbers[n])]):
        yield finding("codes", *codes, severity="advice", option="categorical")

    unscaled = options.scaler == "none" and not experiment.recipe.learner.ranks_inputs
    if unscaled and (skewed := [name for name in numbers if gains_from_log(numbers[name])]):
        yield finding("skewed-inputs", *skewed, severity="advice", option="scaler")

    if experiment.splits.kind == "distinct":
        yield finding("copies-together", severity="advice")
    for name, candidate in ranking.candidates.items():
        if candidate.smeared and ranking.bias(name) > OVERSHOOT:
            yield finding("overshoot", severity="advice", candidate=name, excess=ranking.bias(name))
            break


def _rare_levels(counts: np.ndarray) -> tuple[int, int]:
    """About how many levels are pooled, of how many. Four fifths of the rows decide it."""
    levels = int(np.count_nonzero(counts))
    return levels - len(kept_levels(np.floor(0.8 * counts).astype(int), True)), levels


def _holds_codes(name: str, values: np.ndarray) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    if not _CODE_NAME.search(words) or not is_whole(values):
        return False
    return 2 < len(np.unique(values)) <= (len(values) if _POSTAL.search(name) else MAX_CODES)
