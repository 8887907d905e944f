"""What each command does. Each returns the text to print."""

import contextlib
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from analysis.api import compared, planned, write_report
from analysis.comparison import Comparison
from analysis.evaluation.experiment import Experiment
from analysis.files import PAGES, output_path, save
from analysis.options import Options, as_flag
from analysis.report import verdict
from analysis.report.blocks import Block, Callout, Paragraph
from analysis.report.formats.terminal import to_terminal
from analysis.report.sentences import uselessness
from analysis.text import counted, names, printable


def compare(parsed: Namespace) -> str:
    result = _compared(_planned(parsed))
    return _json(result.to_dict()) if parsed.json else _verdict(result, parsed.all)


def predict(parsed: Namespace) -> str:
    from analysis.predict.new_files import read_new
    from analysis.predict.output import ADDED, predicted, with_own_cells
    from analysis.report.for_managers import miss_sentence

    output = output_path(parsed.output, [".csv"], parsed.file, parsed.new)
    experiment = _planned(parsed)
    output_path(output, [".csv"], experiment.dataset.table_path)
    new = read_new(
        Path(parsed.new).expanduser(), experiment.dataset, experiment.options, parsed.new_sheet
    )
    result = _compared(experiment)
    added, reading = predicted(result.fit(parsed.use), experiment, new, parsed.level)
    content, columns = with_own_cells(new, added)
    save(output, content)
    used = result.candidate(parsed.use or result.recommended)
    warned = (added["warning"] != "").sum() or "none"
    rows = f"{counted(len(added), 'row')} with {100 * parsed.level:g}% ranges"
    renamed = f" The added columns are {names(columns)}." if columns != [*ADDED] else ""
    texts = [
        f"Used {used.name} ({used.description}). {miss_sentence(result.ranking, used.name)}",
        *_left_out(result),
        *(f"{Path(parsed.new).name}: {note.sentence(as_flag)}" for note in reading),
        f"Wrote {output}: {rows}, {warned} with a warning.{renamed}",
    ]
    return to_terminal([*_doubts(result), *map(Paragraph, texts)])


def explain(parsed: Namespace) -> str:
    from analysis.cli.explaining import Request

    suffixes = [*PAGES, ".csv"]
    output = parsed.output and output_path(parsed.output, suffixes, parsed.file)
    experiment = _planned(parsed)
    output = output and output_path(output, suffixes, experiment.dataset.table_path)
    request = Request(parsed, experiment)
    result = _compared(experiment)
    written = [request.write(result, output)] if output else []
    if parsed.json:
        return _json(request.record(result))
    return to_terminal([*_doubts(result), *request.blocks(result), *written])


def report(parsed: Namespace) -> str:
    output = output_path(parsed.output, PAGES, parsed.file)
    result = _compared(_planned(parsed))
    write_report(result, output, title=parsed.title, author=parsed.author)
    return f"{_verdict(result)}\n\nWrote {printable(str(output))}"


def init(parsed: Namespace) -> str:
    from analysis.scaffold.init import init_book

    return "\n\n".join(map(printable, init_book(parsed.folder)))


def add(parsed: Namespace) -> str:
    from analysis.scaffold.add import add_dataset

    table = Path(parsed.file), parsed.target, parsed.name, parsed.update, _options(parsed)
    with _progress() as show:
        result, messages = add_dataset(*table, parsed.unit, jobs=parsed.jobs, progress=show)
    return "\n".join([_verdict(result), "", *map(printable, messages)])


COMMANDS = {command.__name__: command for command in (compare, predict, explain, report, init, add)}


def _options(parsed: Namespace) -> dict[str, Any]:
    return {option.name: getattr(parsed, option.name) for option in fields(Options)}


def _planned(parsed: Namespace) -> Experiment:
    experiment = planned(parsed.file, parsed.target, None, parsed.jobs, _options(parsed))
    unit = getattr(parsed, "unit", None)
    if unit:
        experiment = replace(experiment, dataset=replace(experiment.dataset, unit=unit))
    use = getattr(parsed, "use", None)
    if use:  # Nothing is left to choose, so little need be fitted.
        experiment = replace(
            experiment,
            options=replace(
                experiment.options, candidates=(experiment.candidate(use).name,), inputs=()
            ),
        )
    return experiment


def _compared(experiment: Experiment) -> Comparison:
    with _progress() as show:
        return compared(experiment, show)


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(desc="Fitting", unit=" splits", leave=False, file=sys.stderr) as bar:

        def show(done: int, total: int) -> None:
            if done == 1:
                bar.reset(total)
            bar.update()

        yield show


def _verdict(result: Comparison, everything: bool = False) -> str:
    parts = result.ranking, result.splits, result.findings
    return to_terminal(verdict.verdict_blocks(*parts, everything=everything))


def _doubts(result: Comparison) -> list[Block]:
    """For a command that does not print the verdict."""
    useless = (Callout(text, warning=True) for text in uselessness(result.ranking))
    return [*verdict.warnings(result.findings), *useless]


def _left_out(result: Comparison) -> list[str]:
    """The rows and columns of the table that took no part in the fit."""
    dataset = result.dataset
    sentences = [finding.sentence(as_flag) for finding in dataset.findings if finding.leaves_out]
    return [" ".join([f"Trained on {counted(dataset.rows, 'row')}.", *sentences])]


def _json(values: dict[str, Any]) -> str:
    return json.dumps(values, indent=2, allow_nan=False)
