"""Time and memory as rows grow. Each size runs in a process of its own."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import ROOT, Row, medians

INPUTS = 30
MEGABYTE = 1e6


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / MEGABYTE


def run(rows: int) -> dict[str, float]:
    import numpy as np
    import pandas as pd

    from analysis import compare, write_report

    def table(size: int) -> pd.DataFrame:
        random = np.random.default_rng(0)
        columns = {f"x{n}": random.normal(size=size) for n in range(INPUTS)}
        signal = sum(0.1 * values for values in columns.values())
        columns["y"] = np.exp(5 + signal + random.normal(0, 0.4, size))
        return pd.DataFrame(columns, copy=False)

    compare(table(200), "y")  # Loads every library, so that the floor includes them.
    floor, frame = peak_megabytes(), table(rows)
    results = []
    [seconds] = medians([lambda: results.append(compare(frame, "y"))], 3, warm_up=False)
    memory = peak_megabytes() - floor
    with tempfile.TemporaryDirectory() as folder:
        size = write_report(results[0], Path(folder) / "report.html").stat().st_size
    return {"seconds": seconds, "memory": memory, "report": size / MEGABYTE}


def measure() -> Iterator[Row]:
    small, large = (
        json.loads(subprocess.check_output([sys.executable, "-m", __name__, str(rows)], cwd=ROOT))
        for rows in (100_000, 1_000_000)
    )
    table = 1_000_000 * (INPUTS + 1) * 8 / MEGABYTE
    yield Row("1,000,000 × 30, against 100,000 × 30", large["seconds"], small["seconds"], 12)
    yield Row("Its peak memory, against the table", large["memory"], table, 6, unit="MB")
    yield Row("Its HTML report, against the limit", large["report"], 3, 1, unit="MB")


if __name__ == "__main__":
    print(json.dumps(run(int(sys.argv[1]))))
