"""What drives the target and what each input is worth, as users get it."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from analysis.effects.drivers import Drivers
from analysis.effects.effects import Effect, Effects
from analysis.effects.explainer import Explainer
from analysis.effects.profiles import Profile
from analysis.effects.rating import RatingTable
from analysis.effects.steps import Choices
from analysis.errors import NotApplicableError
from analysis.findings import Finding
from analysis.options import as_flag
from analysis.report import driver_blocks
from analysis.report.blocks import Block, Bullets, Heading, Paragraph
from analysis.report.effect_sentences import CAVEAT, STAR, sentence, step_text
from analysis.report.formats.terminal import to_terminal
from analysis.report.records import plain_rows
from analysis.text import names, quoted

COLUMNS = (
    *("input", "step", "effect", "low", "high"),
    *("percent", "percent_low", "percent_high"),
    *("per_unit", "per_unit_low", "per_unit_high"),
)
# Of more effects than this, so many are shown, and so many of each input.
FEW, SHOWN, SHOWN_OF_EACH = 20, 15, 3
_NO_INTERVALS = "This model's effects have no intervals, since those would not hold."
NAMED_SETS = 3


class Explanation:
    """Importance, profiles, and each input's or level's effect. It prints as in the terminal."""

    def __init__(self, explainer: Explainer, name: str | None, choices: Choices) -> None:
        self._explainer, self._name, self._choices = explainer, name, choices
        self._dataset, self._fit = explainer.ranking.dataset, explainer.for_effects(name)
        self.candidate = self._fit.candidate
        self.effects = Effects(self._dataset, self._fit, choices, self.drivers.followers)

    @property
    def drivers(self) -> Drivers:
        return self._explainer.drivers(self._name)

    @property
    def sentences(self) -> list[str]:
        """One for each row of `to_frame`."""
        return [sentence(effect, self._dataset.unit) for effect in self.effects.all]

    @property
    def findings(self) -> list[Finding]:
        """The `warnings` as data."""
        return self.drivers.collinear

    @property
    def warnings(self) -> list[str]:
        """Of inputs that move together so closely that one effect means little alone."""
        return [finding.sentence(as_flag) for finding in self.findings]

    def main(self, count: int, each: int | None = None, clear: bool = False) -> list[Effect]:
        """Those of the most important inputs, in that order: at most `each` of an input.

        Inputs that the user chose a step or a base for come first, and whole. One number speaks
        for those that follow it, and a curve's swing for an average step that would hide it.
        With `each`, only an input's first could be zero, and with `clear` none.
        """
        effects, chosen = self.effects, {**self._choices.steps, **self._choices.base}
        stand_ins = {effect.step.input: effect for effect in (*effects.swings, *effects.joint)}
        by_input: dict[str, list[Effect]] = {}
        for effect in sorted(effects.all, key=lambda effect: -effect.weight):
            name = effect.step.input
            shown = effect if effect.step.kind == "mark" else stand_ins.get(name, effect)
            if name in chosen:
                by_input.setdefault(name, []).extend({e.step: e for e in (effect, shown)}.values())
            elif self._is_worth_showing(shown, clear or bool(each and name in by_input)):
                by_input.setdefault(name, []).append(shown)
        wanted = [effect for name in chosen for effect in by_input.pop(name, [])]
        rest = [effect for name in self.drivers.leaders for effect in by_input.get(name, [])[:each]]
        return [*wanted, *rest][: max(count, len(wanted))]

    def _is_worth_showing(self, effect: Effect, only_clear: bool) -> bool:
        return self.effects.stands_out(effect) if only_clear else not effect.tied

    def starred(self, effects: Sequence[Effect]) -> list[str]:
        """Their sentences, with a star where an input moves with others."""
        tangled = {name for finding in self.findings for name in finding.columns}
        sentences = []
        for effect in effects:
            is_starred = effect.step.input in tangled and not effect.step.after.followers
            sentences.append(sentence(effect, self._dataset.unit) + f" {STAR}" * is_starred)
        return sentences

    def to_frame(self) -> pd.DataFrame:
        """The effects, largest first: as amounts, in percent and per unit, with 95% intervals."""
        return pd.DataFrame(map(_row, self.effects.all), columns=COLUMNS)

    def rating(self, most_rows: int | None = None) -> tuple[str, pd.DataFrame]:
        """The name of the candidate that the rating table is from, and that table.

        With `most_rows`, it has only as many of the most important inputs as fit in those.
        """
        fit = self._explainer.for_rating(self._name)
        table = RatingTable(self._dataset, fit, self._choices.base, self.drivers.followers)
        inputs = self._dataset.inputs
        if most_rows is not None:
            sizes = {name: len(table.levels[name]) for name in self.drivers.importance.added}
            short = {name: size for name, size in sizes.items() if size < most_rows}
            totals = accumulate(short.values())
            inputs = [name for name, total in zip(short, totals, strict=True) if total < most_rows]
        return fit.candidate.name, table.to_frame(inputs)

    def to_dict(self, profiles: Sequence[Profile] = ()) -> dict[str, Any]:
        """Plain values that make strict JSON. By default, with the main inputs' profiles."""

        def plain(effects: list[Effect]) -> list[dict[str, Any]]:
            frame = pd.DataFrame(map(_row, effects), columns=COLUMNS)
            sentences = [sentence(effect, self._dataset.unit) for effect in effects]
            return plain_rows(frame.assign(sentence=sentences))

        try:
            rated, table = self.rating()
        except NotApplicableError:
            rated, table = None, None
        drivers, pair = self.drivers, self.drivers.interaction
        return {
            "target": self._dataset.target,
            "candidate": self.candidate.name,
            "effects": plain(self.effects.all),
            "swings": plain(self.effects.swings),
            "joint": plain(self.effects.joint),
            "importance_candidate": drivers.candidate.name,
            "importance": plain_rows(drivers.importance.to_frame()),
            "interaction": pair and {"inputs": list(pair.inputs), "strength": pair.strength},
            "profiles": [
                {"input": p.along.name, "by": p.by and p.by.name, "rows": plain_rows(p.to_frame())}
                for p in profiles or drivers.main_profiles
            ],
            "rating_candidate": rated,
            "rating_table": None if table is None else plain_rows(table),
            "warnings": self.warnings,
            "notes": [CAVEAT, *self._left_out()],
        }

    def blocks(self, everything: bool = True) -> list[Block]:
        """Unless `everything`, only the inputs and effects that matter most."""
        drivers, target = self.drivers, quoted(self._dataset.target)
        return [
            Heading(f"What drives {target}"),
            driver_blocks.importance_table(drivers, everything),
            *driver_blocks.shapes(drivers),
            Heading("What each input is worth"),
            *self.effect_blocks(everything),
        ]

    def effect_blocks(self, everything: bool) -> list[Block]:
        effects, importance = self.effects, list(self.drivers.importance.added)
        if everything:
            places = {name: place for place, name in enumerate(importance)}
            every = [*effects.joint, *effects.swings, *effects.all]
            shown = sorted(every, key=lambda effect: places[effect.step.input])
        else:
            shown = self.main(FEW) if len(effects.all) <= FEW else self.main(SHOWN, SHOWN_OF_EACH)
        interval = ", with its 95% interval" if effects.has_intervals else ""
        model = self.candidate.model
        by = "" if model.is_linear or model.label else f" and the model {model.name}"
        lead = (
            f"The mean change in the predicted {quoted(self._dataset.target)}{interval}, under "
            f"{self.candidate.name} ({self.candidate.description}){by}:"
        )
        listing: list[Block] = [Paragraph(lead), Bullets(self.starred(shown))]
        return [*(listing if shown else []), Paragraph(" ".join(self._notes(shown)))]

    def _notes(self, shown: list[Effect]) -> list[str]:
        effects, inputs = self.effects, {name for effect in shown for name in effect.step.inputs}
        notes = []
        alone = {effect.step.input for effect in shown if not effect.step.after.followers}
        sets = [names(own.columns, 3) for own in self.findings if alone & set(own.columns)]
        if sets:
            notes.append(
                f"A star marks an input that moves so closely with others that its effect means "
                f"little alone: {'; '.join(sets[:NAMED_SETS])}."
            )
        tied = dict.fromkeys(own.step.input for own in effects.all if own.tied)
        unknown = [name for name in tied if name not in inputs]
        if unknown:
            notes.append(f"Other inputs fix {names(unknown, 3)}, whose own effect is unknown.")
        notes += [CAVEAT, *self._left_out()]
        bent = [name for name in effects.bent if name in inputs]
        if bent:
            notes.append(f"Where a curve bends, as for {names(bent, 3)}, a step is an average.")
        if not effects.has_intervals:
            notes.append(_NO_INTERVALS)
        if len(shown) < len(effects.all):
            notes.append(f"For {len(effects.all) - len(shown)} more, use explain --all.")
        return notes

    def _left_out(self) -> list[str]:
        """What the pick adds, where these effects come from a linear candidate in its place."""
        ranking, name = self._explainer.ranking, self.candidate.name
        if not self.candidate.is_linear or ranking.pick.is_linear or name not in ranking.ranked:
            return []
        gain = 100 * (1 - ranking.error(ranking.recommended) / ranking.error(name))
        return [
            f"They leave out how inputs act together. {ranking.recommended} includes that, and its "
            f"{ranking.metric.label} is {gain:.0f}% lower."
        ]

    def __str__(self) -> str:
        return to_terminal(self.blocks())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from analysis.report.formats.html import to_html_fragment

        return to_html_fragment(self.blocks(everything=False))


def _row(effect: Effect) -> list[Any]:
    found = *effect.amounts, *effect.percents, *effect.per_unit
    numbers = (np.nan if effect.tied else float(number) for number in found)
    return [effect.step.input, step_text(effect.step), *numbers]
