"""The bytes that reach the worker processes of a Dask cluster on this machine."""

from collections.abc import Iterator

import joblib
import psutil
from distributed import Client, LocalCluster

from analysis import compare
from benchmarks import tables
from benchmarks.timing import Row

WORKERS = 2


def measure() -> Iterator[Row]:
    frame = tables.numeric(200_000, 12)
    cluster = LocalCluster(
        n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster), joblib.parallel_config("dask"):
        before = psutil.net_io_counters(pernic=True)["lo"].bytes_sent
        compare(frame, "y", candidates=["log"])
        sent = psutil.net_io_counters(pernic=True)["lo"].bytes_sent - before
    size = frame.memory_usage().sum()
    # The table goes to the scheduler, and from there to each worker.
    work = f"Traffic of a Dask cluster with {WORKERS} workers, against the table"
    yield Row(work, sent / 1e6, size / 1e6, 1.25 * (WORKERS + 1), unit="MB")
