"""Whole processes, against one that only imports the usual libraries."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import ROOT, Row, medians


def measure() -> Iterator[Row]:
    skewlab = Path(sys.executable).with_name("skewlab")
    commands = [
        [sys.executable, "-c", "import pandas, sklearn.linear_model"],
        [skewlab, "compare", ROOT / "data/insurance.csv", "--target", "charges"],
        [skewlab, "--help"],
    ]
    jobs = [partial(subprocess.check_output, command) for command in commands]
    imports, compare, usage = medians(jobs, 9)
    yield Row("`skewlab compare` on insurance, against the imports", compare, imports, 1.2)
    yield Row("`skewlab --help`, against the imports", usage, imports, 0.3)
