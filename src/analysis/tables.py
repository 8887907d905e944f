"""Tables of results. In a chapter, each takes its label and caption from the cell's options.

Those about one table take a `Comparison`; those across tables take a mapping from titles to them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from analysis.clean.columns.readers import ColumnReader, DurationReader, NumberReader, OrdinalReader
from analysis.comparison import Comparison
from analysis.diagnostics import PARTS
from analysis.errors import NotApplicableError
from analysis.evaluation.metrics import METRICS, STANDARD
from analysis.evaluation.rivals import best_forms
from analysis.features.forms import FORMS
from analysis.features.scalers import SCALERS
from analysis.models.candidates import BASELINE
from analysis.models.methods import all_methods
from analysis.read.header import match_column
from analysis.report.blocks import Table
from analysis.report.verdict import ranked_table
from analysis.targets.caps import CLIPS
from analysis.text import (
    NONE,
    amount,
    brief,
    change,
    day,
    fixed,
    listed,
    share,
    shortened,
    span,
)

__all__ = [
    *("candidates", "cleaning", "columns", "forms", "gains", "intervals", "picks"),
    *("preprocessing", "ranking", "scores", "table", "winners"),
]


def table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> Table:
    """A table of your own. Each cell is shown as its `str`.

    >>> from analysis import tables
    >>> print(tables.table(["Town", "Flats"], [["Leeds", 12]]))
     Town Flats
    Leeds    12
    """
    return Table([*map(str, columns)], [[*map(str, row)] for row in rows])


def candidates() -> Table:
    """The built-in remedies, with the targets that each takes and what it aims at.

    >>> from analysis import tables
    >>> [row[0] for row in tables.candidates().rows[:3]]
    ['raw', 'log1p', 'log']
    """
    rows = []
    for name, method in all_methods().items():
        if not method.smeared:
            what = method.description[0].upper() + method.description[1:]
            rows.append([name, what, method.remedy.domain.value, method.aim])
    return Table(["Name", "What it is", "Targets", "Aims at"], rows)


def columns(result: Comparison) -> Table:
    """The target and the inputs, with their meanings from the spec and their values.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> print(tables.columns(result))
      Column   Role                       Values
        rent Target                 329 to 4,190
        area  Input                    25 to 160
         age  Input                      0 to 79
    district  Input centre, outskirts and suburb
    """
    dataset = result.dataset
    described = dataset.spec.columns if dataset.spec else {}
    meanings = {match_column(name, dataset.frame): c.description for name, c in described.items()}
    explained = any(meanings.get(name) for name in dataset.inputs)
    rows = [
        [
            r.name,
            meanings.get(r.name, "") if explained else "Input",
            _values(r, dataset.frame[r.name]),
        ]
        for r in (NumberReader(dataset.target), *dataset.readers)
    ]
    rows[0][1] = ": ".join(filter(None, ["Target", meanings.get(dataset.target)]))
    rows[0][1] += f" ({dataset.unit})" if dataset.unit else ""
    return Table(["Column", "Meaning" if explained else "Role", "Values"], rows, sides="lll")


def preprocessing(result: Comparison) -> Table:
    """How each input is encoded, and how predictions are capped.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> tables.preprocessing(result).rows[0]
    ['area and age', 'Used as numbers']
    """
    dataset, treated = result.dataset, dict[str, list[str]]()
    for reader in dataset.readers:
        treated.setdefault(_treatment(reader, dataset.pool_rare), []).append(reader.name)
    rows = [[listed(names), treatment] for treatment, names in treated.items()]
    marked = list(dataset.model_inputs.marks)
    if marked:
        treatment = "Gaps and other marks get 0/1 columns; a missing number takes the median"
        rows.append([listed(marked), treatment])
    with_gaps = [name for name in dataset.inputs_of("category") if dataset.frame[name].hasnans]
    if with_gaps:
        rows.append([listed(with_gaps), "Gaps form their own category"])
    for option, reader in dataset.weighing.items():
        uses = {
            "weight": "Weighs every fit and score",
            "exposure": "Divides the target, and weighs every fit",
        }
        rows.append([reader.name, uses[option]])
    scaling = SCALERS[result.options.scaler].description
    if scaling:
        rows.append(["Numeric inputs", scaling])
    if any(candidate.form.richness for candidate in result.candidates.values()):
        rows.append(["Numeric inputs", "Also tried logged, and with curves"])
    if any(candidate.form.trees for candidate in result.candidates.values()):
        rows.append(["All inputs", "Also given to boosted trees, on what the curves leave"])
    capped = "Predicted rates" if "exposure" in dataset.weighing else "Predictions"
    rows.append([capped, f"Capped at {CLIPS[result.options.clip]}"])
    return Table(["Applies to", "Treatment"], rows, sides="ll")


def cleaning(result: Comparison) -> Table:
    """The rows that each rule removed, in the order applied.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> print(tables.cleaning(result))
       Rule Removed Left
    As read          600
    """
    steps, spec = result.dataset.steps, result.dataset.spec
    start = result.dataset.rows + sum(step.removed for step in steps)
    rows = [["Rule", "Why", "Removed", "Left"]]
    rows.append(
        ["As published" if spec and spec.source.creators else "As read", "", "", f"{start:,}"]
    )
    rows += [[step.rule, step.reason, f"{step.removed:,}", f"{step.left:,}"] for step in steps]
    if not any(step.reason for step in steps):
        rows = [[rule, *counts] for rule, _, *counts in rows]
    return Table(rows[0], rows[1:])


def scores(result: Comparison) -> Table:
    """The test scores of the baseline and the focus, as mean ± standard deviation.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> print(tables.scores(result))
    Model            R²         RMSE          MAE
      raw 0.828 ± 0.016 278.5 ± 19.1 214.8 ± 12.6
      log 0.897 ± 0.017 214.6 ± 16.1 155.8 ± 13.5
    """
    rows = []
    for name in (result.baseline, result.focus):
        r2 = result.score(name, "r2")
        rows.append([name, f"{fixed(r2.mean, 3)} ± {fixed(r2.std, 3)}"])
        for metric in result.metrics:
            error, like = (result.score(n, metric.name) for n in (name, result.baseline))
            rows[-1].append(f"{amount(error.mean, like.mean)} ± {amount(error.std, like.mean)}")
    return Table(["Model", "R²", *(metric.label for metric in result.metrics)], rows)


def gains(result: Comparison) -> Table:
    """The paired gain of the focus over the baseline, by each metric.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> print(tables.gains(result))
    Error Gain %   95% interval Splits won Verdict
     RMSE +22.94 16.34 to 29.54   20 of 20  better
      MAE +27.47 23.12 to 31.82   20 of 20  better
    """
    rows = []
    for metric in result.metrics:
        gain = result.pair_gain(metric.name)
        own, other = result.ranking.scores.paired(result.focus, result.baseline, metric.name)
        won = f"{(own < other).sum()} of {len(own)}"
        rows.append(
            [metric.label, change(gain.percent, 2), span(gain.interval, 2), won, gain.verdict]
        )
    return Table(["Error", "Gain %", "95% interval", "Splits won", "Verdict"], rows)


def ranking(result: Comparison) -> Table:
    """Each remedy in its best form, best first, with the recommended candidate marked.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> tables.ranking(result).rows[0][0]
    'log'
    """
    return replace(ranked_table(result.ranking, best_forms(result.ranking)), label="", caption="")


def forms(result: Comparison) -> Table:
    """The gain over raw in percent, by remedy and by form of the inputs. The pick is starred.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log", "log~curved"])
    >>> tables.forms(result).columns
    ['Remedy', 'Plain', 'Curved']
    """
    ran = result.candidates.values()
    shown = [form for form in FORMS.values() if any(c.form == form for c in ran)]
    rows = {c.treatment: [c.treatment, *[NONE] * len(shown)] for c in ran}
    for name, candidate in result.candidates.items():
        star = " *" if name == result.recommended else ""
        rows[candidate.treatment][1 + shown.index(candidate.form)] = (
            change(result.gain(name).percent) + star
        )
    marked = [[*rows].index(result.candidate(result.recommended).treatment)]
    return Table(["Remedy", *(form.name.capitalize() for form in shown)], [*rows.values()], marked)


def intervals(result: Comparison) -> Table:
    """Coverage · mean width of the 90% prediction intervals, overall and by third.

    >>> from analysis import compare, example_table, tables
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> print(tables.intervals(result))
    Candidate    All rows Lowest third Middle third Highest third
          raw 91% · 788.7  92% · 538.9  90% · 725.9 90% · 1,101.4
          log 91% · 655.5  92% · 382.2  92% · 643.4   88% · 940.8
    """
    checks = coverage(result)
    like = checks["width"].max() / 3
    rows = [
        [name, *(f"{share(c['coverage' + p], 0)} · {amount(c['width' + p], like)}" for p in PARTS)]
        for name, c in checks.iterrows()
    ]
    return Table(["Candidate", "All rows", "Lowest third", "Middle third", "Highest third"], rows)


def winners(results: Mapping[str, Comparison]) -> Table:
    """Which of the pair has the better mean score on each table, and the verdict on the focus.

    >>> from analysis import compare, example_table, tables
    >>> districts = example_table().groupby("district")
    >>> results = {name: compare(own, "rent", inputs="plain") for name, own in districts}
    >>> tables.winners(results).columns[:3]
    ['Dataset', 'Skewness', 'R² winner']
    """
    (results, first), rows = with_pair(results), []
    pair = (first.baseline, first.focus)
    for title, result in results.items():
        old, new = (result.score(name, "r2").mean for name in pair)
        rows.append([title, fixed(result.diagnostics.skewness()), pair[new > old]])
        for gain in map(result.pair_gain, STANDARD):
            rows[-1] += [pair[(gain.percent or 0) > 0], gain.verdict]
    heads = [h for m in STANDARD for h in (f"{m.upper()} winner", f"Verdict on {first.focus}")]
    return Table(["Dataset", "Skewness", "R² winner", *heads], rows)


def picks(results: Mapping[str, Comparison]) -> Table:
    """Each table's recommendations for means and for typical cases, with their gains over raw.

    >>> from analysis import compare, example_table, tables
    >>> districts = example_table().groupby("district")
    >>> results = {name: compare(own, "rent", inputs="plain") for name, own in districts}
    >>> [row[0] for row in tables.picks(results).rows]
    ['centre', 'outskirts', 'suburb']
    """
    rows = [[title] for title in results]
    for row, result in zip(rows, results.values(), strict=True):
        for view in map(result.under, STANDARD):
            pick = view.recommended
            row += [pick, NONE if pick == BASELINE else view.recommended_gain.brief()]
    heads = [h for m in STANDARD for h in (f"For {METRICS[m].purpose}", f"{m.upper()} gain %")]
    return Table(["Dataset", *heads], rows)


def coverage(result: Comparison) -> pd.DataFrame:
    """Of raw, the pair, and each remedy in the pick's form. Smearing hardly moves an interval."""
    pick = result.candidate(result.recommended)
    shown = {c.base.name: n for n, c in reversed(result.candidates.items()) if c.form == pick.form}
    shown |= {
        result.candidate(n).base.name: n
        for n in (result.baseline, result.focus, BASELINE, pick.name)
    }
    return result.diagnostics.to_frame(shown.values()).rename(
        {n: base for base, n in shown.items()}
    )


def with_gain(results: Mapping[str, Comparison]) -> dict[str, Comparison]:
    """The results in which the pair has a gain to show."""
    return {
        title: result
        for title, result in results.items()
        if not result.obstacle() and result.pair_gain().percent is not None
    }


def with_pair(results: Mapping[str, Comparison]) -> tuple[dict[str, Comparison], Comparison]:
    """`with_gain`, and the first of those. They must share one pair."""
    kept = with_gain(results)
    if len({(result.baseline, result.focus) for result in kept.values()}) != 1:
        raise NotApplicableError(
            "The results need one baseline and focus, which must apply to at least one of them. "
            "Take them from book.summary(...).results."
        )
    return kept, next(iter(kept.values()))


def _treatment(reader: ColumnReader, pool_rare: bool) -> str:
    if isinstance(reader, OrdinalReader):
        if len(reader.levels) == 2:
            return f"0 for {reader.levels[0]}, 1 for {reader.levels[1]}"
        return f"Ranked from 0: {', '.join(reader.levels)}"
    if isinstance(reader, DurationReader):
        return "Hours" if reader.counts_hours else "In the unit of the time’s first part"
    if reader.kind == "category":
        return "One 0/1 column per category" + (", rare ones pooled" if pool_rare else "")
    return "Days since 1970" if reader.kind == "date" else "Used as numbers"


def _values(reader: ColumnReader, column: pd.Series) -> str:
    if isinstance(reader, OrdinalReader):
        return listed(reader.levels) if len(reader.levels) < 3 else f"{len(reader.levels)} grades"
    if reader.kind == "category":
        common = column.value_counts().loc[lambda counts: counts > 0]
        return listed((shortened(level, 20) for level in common.index), 3)
    ends = column.min(), column.max()
    if column.isna().all():
        return "none"
    if reader.kind == "date":
        return " to ".join(map(day, ends))
    years = ends[0] >= 1000 and ends[1] <= 2100
    return " to ".join(f"{end:.0f}" if years else brief(end) for end in ends)
