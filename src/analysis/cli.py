"""The `skewlab` command. Heavy imports wait until a command needs them."""

import argparse
import contextlib
import io
import json
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.errors import InputError, VerdictWarning
from analysis.files import check_report_path
from analysis.options import Options, flag
from analysis.text import printable

if TYPE_CHECKING:
    from analysis.comparison import Comparison


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    parsed = build_parser().parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", VerdictWarning)  # They lead what is printed.
            parsed.run(parsed)
        sys.stdout.flush()
    except InputError as error:
        print(f"skewlab: {printable(str(error))}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os._exit(141)
    except OSError as error:
        what = printable(str(error.filename or "the output"))
        print(f"skewlab: Cannot use {what}: {error.strerror or error}.", file=sys.stderr)
        with contextlib.suppress(OSError):  # Or Python would try to flush it again, and complain.
            sys.stdout.close() if error.filename is None else None
        return 2
    except KeyboardInterrupt:
        print("skewlab: interrupted", file=sys.stderr, flush=True)
        os._exit(130)  # A normal exit would wait for the threads that are still fitting.
    return 0


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="skewlab",
        description="Should you transform the target of your regression, and how?",
        epilog="Example: skewlab compare sales.csv --target price",
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(name: str, run: Callable[..., None], summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        sub.set_defaults(run=run)
        if name != "init":
            _add_table_options(sub)
        return sub

    compare = command("compare", _compare, "print the verdict for a table")
    compare.add_argument("--json", action="store_true", help="print JSON and nothing else")
    compare.add_argument("--all", action="store_true", help="list every candidate")
    report = command("report", _report, "write a self-contained report")
    report.add_argument("-o", "--output", required=True, type=Path, help="an .html or .pdf file")
    init = command("init", _init, "start a book of your own, with one example")
    init.add_argument("folder", metavar="DIR", type=Path)
    add = command("add", _add, "add a table to the book in this folder")
    add.add_argument("--name", help="name of the new spec and chapter (default: the file's)")
    add.add_argument("--update", action="store_true", help="replace the table; keep the chapter")
    return parser


def _add_table_options(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE --target COL [options]"
    parser.add_argument("file", metavar="FILE", help="a table (CSV, Excel, Parquet…), or a spec")
    parser.add_argument("--target", metavar="COL", help="the column to predict")
    sections: dict[str, Any] = {}
    for option in fields(Options):
        about = option.metadata["about"]
        if option.default is False:
            keywords: dict[str, Any] = {"action": "store_true", "default": None}
        elif option.default == ():
            keywords = {"nargs": "+", "action": "extend", "metavar": about.value}
        else:
            kind = _row if option.name == "header" else int if about.between else str
            keywords = {"type": kind, "choices": about.choices, "metavar": about.value or None}
        default = f" (default: {option.default})" if option.default else ""
        if about.section not in sections:
            sections[about.section] = parser.add_argument_group(about.section)
        text = about.help.replace("%", "%%") + default
        sections[about.section].add_argument(flag(option.name), help=text, **keywords)
    parser.add_argument("--jobs", metavar="N", type=int, help="splits fitted at once; -1 for all")


def _row(text: str) -> int:
    if text.lower() == "none":
        return 0
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("give a row number, or 0 for no header")
    return int(text)


def _options(parsed: argparse.Namespace) -> dict[str, Any]:
    return {option.name: getattr(parsed, option.name) for option in fields(Options)}


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    with tqdm(desc="Reading", unit=" splits", leave=False, file=sys.stderr) as bar:

        def show(done: int, total: int) -> None:
            if done == 1:
                bar.set_description("Fitting", refresh=False)
                bar.reset(total)
            bar.update()

        yield show


def _compared(parsed: argparse.Namespace) -> "Comparison":
    from analysis.api import compare

    with _progress() as show:
        return compare(
            parsed.file, parsed.target, jobs=parsed.jobs, progress=show, **_options(parsed)
        )


def _verdict(result: "Comparison", everything: bool = False) -> str:
    from analysis.reporting.formats.terminal import to_terminal
    from analysis.reporting.verdict import verdict_blocks

    blocks = verdict_blocks(result.ranking, result.splits, result.findings, everything=everything)
    return to_terminal(blocks)


def _compare(parsed: argparse.Namespace) -> None:
    result = _compared(parsed)
    if parsed.json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False))
    else:
        print(_verdict(result, parsed.all))


def _report(parsed: argparse.Namespace) -> None:
    output = parsed.output.expanduser()
    check_report_path(output)
    if output.resolve() == Path(parsed.file).resolve():
        raise InputError("The report would replace the table itself. Choose another name.")
    result = _compared(parsed)

    from analysis.api import write_report

    write_report(result, output)
    print(f"{_verdict(result)}\n\nWrote {printable(str(output))}")


def _init(parsed: argparse.Namespace) -> None:
    from analysis.scaffold.init import init_book

    print(*map(printable, init_book(parsed.folder)), sep="\n\n")


def _add(parsed: argparse.Namespace) -> None:
    from analysis.scaffold.add import add_dataset

    with _progress() as show:
        result, messages = add_dataset(
            Path(parsed.file),
            parsed.target,
            parsed.name,
            parsed.update,
            _options(parsed),
            jobs=parsed.jobs,
            progress=show,
        )
    print(_verdict(result), "", *map(printable, messages), sep="\n")
