"""Trees, forests and boosting."""

from collections.abc import Iterator
from functools import partial

from analysis import compare
from benchmarks import peers, tables
from benchmarks.loop import race
from benchmarks.timing import Row, medians

UNSMEARED = ["log1p", "log", "sqrt", "box-cox", "asinh", "tanh"]


def measure() -> Iterator[Row]:
    for model, rows in (("tree", 20_000), ("forest", 2000)):
        run = partial(compare, tables.numeric(rows, 9), "y", model=model, splits=4)
        times = medians([run, partial(run, candidates=UNSMEARED)], 3, warm_up=False)
        yield Row(f"`--model {model}`, against the same fits with no smearing", *times, 1.5)
    for rows in (1000, 30_000):
        peer = partial(peers.boosting, rows=int(0.8 * rows))
        times = race(tables.numeric(rows, 9), 1, peer=peer, model="boosting", splits=6)
        yield Row(f"`--model boosting` on {rows:,} rows, against the loop", *times, 1)
