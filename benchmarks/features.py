"""Every feature on a table and on one with ten times the rows: as a command, then in Python."""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from analysis import compare, write_report
from benchmarks import tables
from benchmarks.timing import Row, medians

ROWS = 10_000
FEW = ["--candidates", "log+smearing", "--splits", "2"]
COMMANDS = [
    ["compare"],
    ["compare", "--weight", "x1"],
    ["predict", "-o", "out.csv"],
    ["explain"],
    ["report", "-o", "out.pdf"],
    ["add"],
    *(
        ["compare", "--model", model, *FEW]
        for model in ("ridge", "lasso", "tree", "forest", "boosting")
    ),
]


def table(rows: int) -> pd.DataFrame:
    return tables.categorical(rows, 2, 8).assign(extra=tables.numeric(rows, 2, seed=1)["x1"])


def measure() -> Iterator[Row]:
    skewlab = Path(sys.executable).with_name("skewlab")
    with tempfile.TemporaryDirectory() as scratch:
        run = partial(subprocess.run, cwd=scratch, check=True, capture_output=True)
        run([skewlab, "init", "."])
        frames = {f"t{rows}.csv": table(rows) for rows in (10 * ROWS, ROWS)}
        for name, frame in frames.items():
            frame.to_csv(Path(scratch) / name, index=False)
        for command, *options in COMMANDS:
            files = ([name] * (1 + (command == "predict")) for name in frames)
            jobs = [
                partial(run, [skewlab, command, *own, "--target", "y", *options]) for own in files
            ]
            shown = " ".join([command, *options[:2] * (command == "compare")])
            yield Row(f"Ten times the rows: `{shown}`", *medians(jobs, 1, warm_up=False), 11)

        with warnings.catch_warnings(action="ignore"):
            results = [(compare(frame, "y"), frame) for frame in frames.values()]
            calls: dict[str, Callable[..., object]] = {
                "effects()": lambda result, _: result.effects(),
                "fit().predict_interval": lambda result, rows: result.fit().predict_interval(rows),
                "write_report": lambda result, _: write_report(result, Path(scratch) / "out.html"),
            }
            for name, call in calls.items():
                times = medians([partial(call, *pair) for pair in results], 1, warm_up=False)
                yield Row(f"Ten times the rows: `{name}`", *times, 11)
