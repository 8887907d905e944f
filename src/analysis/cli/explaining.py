"""What `skewlab explain` was asked for, and its answer as text, as JSON and as a file."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from analysis.comparison import Comparison
from analysis.effects.drivers import profiled
from analysis.effects.profiles import Profile
from analysis.effects.steps import Choices
from analysis.errors import InputError, NotApplicableError
from analysis.evaluation.experiment import Experiment
from analysis.explanation import Explanation
from analysis.files import save
from analysis.read.header import match_column
from analysis.report import driver_blocks
from analysis.report.blocks import Block, Heading, Paragraph
from analysis.report.formats.spreadsheet import to_csv
from analysis.text import counted, quoted


class Request:
    """It is checked against the table before anything is fitted."""

    def __init__(self, parsed: Namespace, experiment: Experiment) -> None:
        self._parsed, dataset = parsed, experiment.dataset
        self._steps = _pairs(parsed.step, dataset.inputs, "--step takes COL=SIZE")
        self._base = _pairs(parsed.base, dataset.inputs, "--base takes COL=LEVEL")
        Choices.checked(dataset, experiment.validation.sample, self._steps, self._base)
        if parsed.profile:
            profiled(experiment, parsed.profile, parsed.by)
        elif parsed.by:
            raise InputError("--by splits a profile, so it needs --profile COL.")

    def _explanation(self, result: Comparison) -> Explanation:
        return result.explain(self._parsed.use, steps=self._steps, base=self._base)

    def _profiles(self, result: Comparison) -> list[Profile]:
        name, by = self._parsed.profile, self._parsed.by
        return [result.drivers(self._parsed.use).profile(name, by)] if name else []

    def record(self, result: Comparison) -> dict[str, Any]:
        record = self._explanation(result).to_dict(self._profiles(result))
        return record | {"warnings": [*result.warnings, *record["warnings"]]}

    def blocks(self, result: Comparison) -> list[Block]:
        """A profile that was asked for is the whole answer, unless more was asked."""
        parsed, blocks = self._parsed, list[Block]()
        if not parsed.profile or parsed.all or self._steps or self._base:
            blocks += self._explanation(result).blocks(parsed.all)
        for profile in self._profiles(result):
            blocks.append(driver_blocks.profile_table(profile, result.drivers(parsed.use)))
        if parsed.all:
            with suppress(NotApplicableError):
                table = driver_blocks.rating_table(
                    *self._explanation(result).rating(), result.dataset
                )
                blocks += [Heading("The rating table"), table]
        return blocks

    def write(self, result: Comparison, path: Path) -> Paragraph:
        """Returns what to tell the user."""
        explanation = self._explanation(result)
        if path.suffix.lower() == ".csv":
            name, table = explanation.rating()
            save(path, to_csv(table))
            rows = counted(len(table), "row")
            return Paragraph(f"Wrote {path}: a rating table of {rows}, from {name}.")
        from analysis.report.sections.document import save_explanation

        save_explanation(result, explanation, self._profiles(result), path)
        return Paragraph(f"Wrote {path}")


def _pairs(typed: Sequence[str], inputs: list[str], usage: str) -> dict[str, Any]:
    """Either side may hold a = too, so each is cut where it gives an input's name."""
    pairs = {}
    for text in typed:
        cuts = [place for place, character in enumerate(text) if character == "="]
        if not cuts:
            raise InputError(f"{usage}, with = and no spaces. {quoted(text)} has no =.")
        cut = next((cut for cut in cuts if match_column(text[:cut], inputs)), cuts[0])
        pairs[text[:cut]] = text[cut + 1 :]
    return pairs
