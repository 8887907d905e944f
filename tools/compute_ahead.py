"""During a full render, compute the tanh study on the core that Quarto leaves idle.

This only fills the cache. The chapter computes whatever is not there by the time that it runs.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

PATIENCE_SECONDS = 600


def has_run(page: str) -> bool:
    return Path("_freeze", page, "execute-results").is_dir()


def compute() -> None:
    for _ in range(PATIENCE_SECONDS):
        if has_run("index"):  # Until then, the corpus takes every core.
            from studies import tanh_data, tanh_study

            for case in tanh_data.available().values():
                tanh_study.measure(case)
            return
        time.sleep(1)


if __name__ == "__main__":
    if sys.argv[1:] == ["now"]:
        compute()
    elif os.environ.get("QUARTO_PROJECT_RENDER_ALL") and not has_run("chapters/tanh"):
        subprocess.Popen(
            [sys.executable, "-m", "tools.compute_ahead", "now"],
            env=os.environ | {"LOKY_MAX_CPU_COUNT": str(max(1, (os.cpu_count() or 1) - 1))},
            # Quarto would wait for its output to end.
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
