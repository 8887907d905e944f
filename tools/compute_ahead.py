"""During a full render, compute the tanh study on the core that Quarto leaves idle.

This only fills the cache. The chapter computes whatever is not there by the time that it runs.
"""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

PATIENCE_SECONDS = 600
# Written as the chapter starts.
RECORD = Path(".skewlab/needs/chapters/tanh.jsonl")


def has_run(page: str) -> bool:
    return Path("_freeze", page, "execute-results").is_dir()


def study() -> None:
    from studies import tanh_data, tanh_study

    for case in tanh_data.available().values():
        tanh_study.measure(case)


def study_between_chapters() -> None:
    """The corpus on the first page takes every core, and so does the study's own chapter."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not has_run("index"):
        if time.monotonic() > deadline:
            return
        time.sleep(1)
    (work := threading.Thread(target=study, daemon=True)).start()
    while work.is_alive() and not RECORD.exists():
        time.sleep(0.5)


if __name__ == "__main__":
    if sys.argv[1:] == ["now"]:
        study_between_chapters()
    elif os.environ.get("QUARTO_PROJECT_RENDER_ALL") and not has_run("chapters/tanh"):
        subprocess.Popen(
            [sys.executable, "-m", "tools.compute_ahead", "now"],
            env=os.environ | {"LOKY_MAX_CPU_COUNT": str(max(1, (os.cpu_count() or 1) - 1))},
            # Quarto would wait for its output to end.
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
