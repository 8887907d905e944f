"""The result of a comparison: what the terminal, the JSON, a report and a chapter all show."""

import warnings
from collections.abc import Container, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.checks import all_findings
from analysis.checks.evidence import Evidence
from analysis.diagnostics import Diagnostics
from analysis.errors import InputError, VerdictWarning, check_choice
from analysis.evaluation.boosted_rival import Boosted, boosted
from analysis.evaluation.engine import Progress
from analysis.evaluation.experiment import Experiment
from analysis.evaluation.gains import Gain, Score, paired_gain
from analysis.evaluation.metrics import shown_with
from analysis.evaluation.scores import CONSTANT, Scores
from analysis.evaluation.split_errors import SplitErrors, paired_with
from analysis.files import digest
from analysis.findings import Finding
from analysis.models.candidates import BASELINE, Candidate
from analysis.options import WEIGHING, as_flag, as_keyword, rerunnable
from analysis.report.blocks import Block
from analysis.report.formats.terminal import to_terminal
from analysis.report.records import candidate_record, candidates_frame, gain_record, splits_frame
from analysis.report.sentences import verdict_sentences
from analysis.report.verdict import verdict_blocks

if TYPE_CHECKING:
    from analysis.drawing.style import Picture
    from analysis.effects.drivers import Drivers
    from analysis.effects.explainer import Explainer
    from analysis.effects.steps import Choices
    from analysis.explanation import Explanation
    from analysis.predict.pipeline import TablePipeline


class Comparison:
    """Every candidate's held-out scores on one table, and the recommendation that follows.

    `compare` makes one. It prints as in the terminal, and is a table in a notebook.

    Attributes
    ----------
    target, metric : the column that was predicted, and the error that the pick is judged by.
    recommended : the name of the pick.
    candidates, ranked : those that have scores, by name; their names, best first.
    baseline, focus : the pair that `figures` and `tables` set side by side.
    skipped : why each of the others has none.
    dataset, options, splits : the clean table, the options in force, and the rows of each split.
    diagnostics : interval coverage, held-out predictions and the Box-Cox profile.

    Examples
    --------
    >>> from analysis import compare, example_table
    >>> result = compare(example_table(), "rent", candidates=["log"])
    >>> result
    <Comparison of 'rent' by rmse: use 'log'>
    >>> result.ranked
    ['log', 'raw']
    """

    def __init__(
        self, experiment: Experiment, progress: Progress | None = None, known: Scores | None = None
    ):
        self.baseline = experiment.baseline or BASELINE
        if experiment.focus == self.baseline:
            raise InputError(
                f"The baseline and the focus must differ, but both are '{self.baseline}'."
            )
        self._experiment = experiment
        self.dataset, self.options = experiment.dataset, experiment.options
        self.transforms, self.models = experiment.transforms, experiment.models
        self.target, self.metric = self.dataset.target, self.options.metric
        self.metrics = shown_with(self.metric)
        self.model_name = experiment.catalogue.model.name
        self.splits = experiment.validation.splits

        self.ranking = experiment.ranking(progress, known)
        self.candidates, self.skipped = self.ranking.candidates, self.ranking.skipped
        self.ranked, self.recommended = self.ranking.ranked, self.ranking.recommended
        scored = dict(self.candidates)
        scored |= {name: own for name, own in experiment.pair.items() if not self.obstacle(name)}
        self.focus = experiment.focus or self._usual_focus(scored)
        self.diagnostics = Diagnostics(experiment, list(scored.values()))
        self._views: dict[tuple[str | None, ...], Comparison] = {}
        self._explanations: dict[str, Explanation] = {}

    def _usual_focus(self, scored: Container[str]) -> str:
        usual = [BASELINE] if self.baseline == "log1p" else ["log1p", "asinh", *self.ranked]
        return next((name for name in usual if name != self.baseline and name in scored), "log1p")

    def candidate(self, name: str) -> Candidate:
        """A candidate's `description`, `aim` and `transform`, whether or not it ran.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.candidate("log+smearing").aim
        'mean'
        """
        return self._experiment.candidate(name)

    def obstacle(self, *names: str) -> str | None:
        """Why one of these candidates has no scores, if any has none. By default, of the pair.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.obstacle("sqrt")
        'sqrt has no score: it was not run.'
        """
        scores = self.ranking.scores
        for name in names or (self.baseline, self.focus):
            if name.removesuffix("~plain") not in scores.rows:
                return f"{name} has no score: {scores.skipped.get(name, 'it was not run')}."
        return None

    @cached_property
    def findings(self) -> list[Finding]:
        """The `notes` as data: each one's code, severity, columns, rows and option."""
        return all_findings(Evidence(self._experiment, self.ranking))

    @property
    def notes(self) -> list[str]:
        """Warnings, then what was done to the data, then suggestions, as in the JSON."""
        return [finding.sentence(as_flag) for finding in self.findings]

    @property
    def warnings(self) -> tuple[str, ...]:
        """The notes that put the verdict itself in doubt."""
        return tuple(
            finding.sentence(as_flag) for finding in self.findings if finding.severity == "warning"
        )

    def errors(self, name: str, metric: str | None = None) -> SplitErrors:
        """The error on each split of a candidate, or of "constant". `metric` may also be "r2".

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> len(result.errors("log", "mae"))
        20
        """
        metric = self._measure(metric)
        scores, name = self.ranking.scores, self._spelled(name)
        origins = tuple(self._origins[split] for split in scores.values(name, "split"))
        return SplitErrors.of(scores.values(name, metric), metric, origins)

    def _measure(self, metric: str | None) -> str:
        measures = [*(shown.name for shown in self.metrics), "r2"]
        return check_choice("metric", metric or self.metric, measures)

    def _spelled(self, name: str) -> str:
        """Without the run's own model before it."""
        return str(name).removeprefix(f"{self.model_name}:")

    @cached_property
    def _origins(self) -> tuple[str, ...]:
        return self.splits.origins(self.dataset.y, self.dataset.weights)

    def score(self, name: str, metric: str | None = None) -> Score:
        """The `mean` and `std` of `errors`. A boosted one's mean is an estimate for all splits.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> round(result.score("log").mean)
        215
        """
        return self.ranking.scores.score(self._spelled(name), self._measure(metric))

    def gain(
        self, name: str, over: str | np.ndarray | None = None, metric: str | None = None
    ) -> Gain:
        """The paired gain of one candidate over another, or over "constant". By default, over raw.

        Where a scaler makes raw worse, the default is raw without it.
        `over` may also be the `errors` of another comparison, if that had the same splits.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> gain = result.gain("log", metric="mae")
        >>> round(gain.percent), gain.verdict
        (27, 'better')
        """
        metric = check_choice("metric", metric or self.metric, (m.name for m in self.metrics))
        scores, name = self.ranking.scores, self._spelled(name)
        if over is None or isinstance(over, str):
            return scores.gain(name, self._spelled(over or self.ranking.reference), metric)
        reference, errors = paired_with(self.errors(name, metric), over, self._origins)
        return paired_gain(reference, errors, scores.test_ratio, scores.noise_in(metric))

    @property
    def recommended_gain(self) -> Gain:
        """The pick's gain as the verdict quotes it: less what the best of many owes to luck."""
        return self.ranking.quoted_gain()

    def pair_gain(self, metric: str | None = None) -> Gain:
        """The gain of `focus` over `baseline`.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.under(focus="log").pair_gain().verdict
        'better'
        """
        return self.gain(self.focus, self.baseline, metric)

    def under(
        self, metric: str | None = None, *, baseline: str | None = None, focus: str | None = None
    ) -> "Comparison":
        """The same fits, judged by another metric or with another pair.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.under("mae")
        <Comparison of 'rent' by mae: use 'log'>
        """
        experiment = self._experiment
        key = metric or self.metric, baseline or experiment.baseline, focus or experiment.focus
        if key == (self.metric, experiment.baseline, experiment.focus):
            return self
        if key not in self._views:
            options = replace(self.options, metric=key[0])
            experiment = replace(experiment, options=options, baseline=key[1], focus=key[2])
            self._views[key] = view = Comparison(experiment, known=self.ranking.scores)
            if view.metric == self.metric and "findings" in vars(self):
                view.findings = self.findings  # No check looks at the pair, and some fit again.
        return self._views[key]

    def rerun(self, rows: np.ndarray | None = None, **options: Any) -> "Comparison":
        """The comparison on the rows at these positions of the clean table, or with other options.

        The table is not read again, so options that choose or read columns cannot change.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.rerun(range(300), splits=5).dataset.rows
        300
        """
        for name in options:
            check_choice("option of rerun", name, ("jobs", *rerunnable()))
        try:
            dataset = self.dataset if rows is None else self.dataset.take(rows)
        except IndexError:
            raise InputError(f"rows must be positions below {self.dataset.rows:,}.") from None
        experiment = replace(
            self._experiment, dataset=dataset, jobs=options.pop("jobs", self._experiment.jobs)
        )
        return Comparison(replace(experiment, options=replace(self.options, **options)))

    def explain(
        self,
        candidate: str | None = None,
        *,
        steps: Mapping[str, float] | None = None,
        base: Mapping[str, Any] | None = None,
    ) -> "Explanation":
        """What drives the target, and what each input is worth to the best linear candidate.

        `steps` gives a numeric input the size of its step, and `base` a category its reference.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> print(result.explain(steps={"area": 10}).sentences[0])
        district (outskirts instead of centre): −45.2% (−46.8% to −43.5%), about −730
        """
        from analysis.explanation import Explanation

        choices = self._choices(steps, base)
        key = repr((candidate, choices))
        if key not in self._explanations:
            self._explanations[key] = Explanation(self._explainer, candidate, choices)
        return self._explanations[key]

    def effects(
        self,
        candidate: str | None = None,
        *,
        steps: Mapping[str, float] | None = None,
        base: Mapping[str, Any] | None = None,
    ) -> pd.DataFrame:
        """The effects of `explain` as a table: one row per input or level, largest first.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.effects(steps={"area": 10})[["input", "step", "percent"]].round()
              input                      step  percent
        0  district  outskirts against centre    -45.0
        1  district     suburb against centre    -26.0
        2      area                   10 more     12.0
        3       age                  10% more     -2.0
        """
        explanation = self.explain(candidate, steps=steps, base=base)
        for text in explanation.warnings:
            warnings.warn(text, VerdictWarning, stacklevel=2)
        return explanation.to_frame()

    def importance(self, candidate: str | None = None) -> pd.DataFrame:
        """For each whole input, largest first: what shuffling it adds to the held-out error.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.importance()["input"].tolist()
        ['area', 'district', 'age']
        """
        return self.drivers(candidate).importance.to_frame()

    def profile(
        self, name: str, by: str | None = None, candidate: str | None = None
    ) -> pd.DataFrame:
        """The pick's mean prediction along an input, alone or for each value of a second.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.profile("district").round()
            district  prediction
        0     centre      1625.0
        1  outskirts       891.0
        2     suburb      1202.0
        """
        return self.drivers(candidate).profile(name, by).to_frame()

    def rating_table(
        self, candidate: str | None = None, *, base: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """A base value, and a factor for each level of each input. Their product is the prediction
        of the best candidate that multiplies.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> rates = result.rating_table(base={"district": "suburb"}).set_index("input")
        >>> rates.loc["district", ["level", "relativity"]].round(2)
                      level  relativity
        input
        district     centre        1.35
        district  outskirts        0.74
        district     suburb        1.00
        """
        from analysis.effects.rating import RatingTable

        values = self._choices(None, base).base
        fit, followers = self._explainer.for_rating(candidate), self.drivers(candidate).followers
        return RatingTable(self.dataset, fit, values, followers).to_frame(self.dataset.inputs)

    def drivers(self, candidate: str | None = None) -> "Drivers":
        """The pick's `importance`, its strongest `interaction`, and its profiles.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> print(result.drivers().interaction)
        None
        """
        return self._explainer.drivers(candidate)

    def plot(self) -> "Picture":
        """The verdict as a Matplotlib figure: the gains of the pick and its main rivals.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.plot().savefig("verdict.png")
        """
        from analysis.drawing.verdict import verdict_figure

        return verdict_figure(self.ranking)

    @cached_property
    def _explainer(self) -> "Explainer":
        from analysis.effects.explainer import Explainer

        return Explainer(self._experiment, self.ranking)

    def _choices(
        self, steps: Mapping[str, Any] | None, base: Mapping[str, Any] | None
    ) -> "Choices":
        from analysis.effects.steps import Choices

        return Choices.checked(self.dataset, self._experiment.validation.sample, steps, base)

    @cached_property
    def boosted(self) -> Boosted | None:
        """Beside a linear model: the `gain` of boosted trees over the pick, on the same splits."""
        flexible = self.ranking.pick.model.memorises
        return None if flexible else boosted(self._experiment, self.ranking)

    def in_unit(self, unit: str) -> "Comparison":
        """The same result, with this unit for the target in its figures and sentences.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.in_unit("€").dataset.unit
        '€'
        """
        experiment = replace(self._experiment, dataset=replace(self.dataset, unit=unit))
        view = Comparison(experiment, known=self.ranking.scores)
        view.findings = self.findings
        return view

    def fit(self, candidate: str | None = None) -> "TablePipeline":
        """The recommended candidate, or the one named, fitted on all rows.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.fit().predict(example_table().head(2)).round()
        array([ 923., 1179.])
        """
        from analysis.predict.pipeline import fitted_pipeline

        return fitted_pipeline(
            self._explainer.experiment(candidate), candidate or self.recommended, self.skipped
        )

    def to_frame(self) -> pd.DataFrame:
        """One row per candidate, best first.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.to_frame()["rmse"].round()
        candidate
        log    215.0
        raw    278.0
        Name: rmse, dtype: float64
        """
        return candidates_frame(self.ranking)

    def per_split(self) -> pd.DataFrame:
        """One row per candidate and split.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> len(result.per_split())
        40
        """
        return splits_frame(self.ranking)

    def to_dict(self) -> dict[str, Any]:
        """Plain values that make strict JSON.

        >>> from analysis import compare, example_table
        >>> result = compare(example_table(), "rent", candidates=["log"])
        >>> result.to_dict()["recommended"]
        'log'
        """
        return {
            "target": self.target,
            "rows": self.dataset.rows,
            "inputs": self.dataset.inputs,
            "metric": self.metric,
            "recommended": self.recommended,
            "recommended_gain": gain_record(self.recommended_gain),
            "summary": " ".join([*self.warnings, *verdict_sentences(self.ranking)]),
            "model": self.model_name,
            **{key: getattr(self.dataset.weighing.get(key), "name", None) for key in WEIGHING},
            "scaler": self.options.scaler,
            "clip": self.options.clip,
            "splits": {"kind": self.splits.kind, "count": self.splits.count},
            "candidates": {name: candidate_record(self.ranking, name) for name in self.ranked},
            "constant": {m.name: self.ranking.error(CONSTANT, m) for m in self.metrics},
            "skipped": dict(self.skipped),
            "warnings": list(self.warnings),
            "notes": self.notes,
        }

    def fingerprint(self) -> str:
        """A hash of the clean table, the options and the pair."""
        named = replace(self._experiment, options=replace(self.options, model="linear"))
        return digest(named.key([self.metric, self.model_name, self.baseline, self.focus]))

    def __getstate__(self) -> dict[str, Any]:
        """Explanations are made again when they are next asked for."""
        state = {name: value for name, value in vars(self).items() if name != "_explainer"}
        return state | {"_explanations": {}}

    def _blocks(self) -> list[Block]:
        return verdict_blocks(self.ranking, self.splits, self.findings, as_keyword)

    def __str__(self) -> str:
        return to_terminal(self._blocks())

    def _repr_html_(self) -> str:
        from analysis.report.formats.html import to_html_fragment

        return to_html_fragment(self._blocks())

    def __repr__(self) -> str:
        return f"<Comparison of {self.target!r} by {self.metric}: use {self.recommended!r}>"
