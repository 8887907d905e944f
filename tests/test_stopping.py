"""A run that is stopped, or runs out of memory, says one line and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from analysis.cli import commands
from analysis.scaffold import add
from tests.support import edit, posix_only, sales


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    ("send", "number", "said"),
    [
        ("killpg", "SIGINT", "skewlab: interrupted\n"),
        ("kill", "SIGTERM", "skewlab: interrupted\n"),
        ("kill", "SIGKILL", ""),
    ],
)
def test_no_worker_outlives_the_command(tmp_path, send, number, said):
    sales(5000).to_csv(tmp_path / "t.csv", index=False)
    command = [sys.executable, "-m", "analysis", "compare", tmp_path / "t.csv", "--target", "price"]
    command += ["--model", "boosting", "--jobs", "2", "--splits", "500"]
    how = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, **how) as run:
        parent = psutil.Process(run.pid)
        wait_until(lambda: sum(child.cpu_times().user > 0.3 for child in parent.children()) >= 2)
        workers = parent.children()
        getattr(os, send)(run.pid, getattr(signal, number))
        assert run.communicate(timeout=60)[1] == said
    wait_until(lambda: not any(map(is_alive, workers)))


def test_running_out_of_memory_is_one_line(skewlab, sales_file, monkeypatch):
    monkeypatch.setattr(commands, "compared", lambda *_: bytearray(2**60))
    status, _, error = skewlab("compare", sales_file, "--target", "price")
    assert status == 2 and error.startswith("skewlab: Out of memory") and error.count("\n") == 1


def test_add_keeps_an_edit_made_while_it_compares(folder, skewlab, sales_file, monkeypatch):
    compare = add.compare

    def slow(*arguments, **keywords):
        edit(folder / "_quarto.yml", "book:", "# Added meanwhile.\nbook:")
        return compare(*arguments, **keywords)

    monkeypatch.setattr(add, "compare", slow)
    assert skewlab("add", sales_file, "--target", "price", "--splits", 2)[0] == 0
    settings = (folder / "_quarto.yml").read_text()
    assert "# Added meanwhile." in settings and "chapters/sales.qmd" in settings


@pytest.mark.slow
def test_adds_that_run_at_once_all_survive(folder, sales_file):
    def run(name):
        command = [sys.executable, "-m", "analysis", "add", sales_file, "--target", "price"]
        subprocess.run([*command, "--name", name, "--splits", "2"], check=True, capture_output=True)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, "abc"))
    settings = (folder / "_quarto.yml").read_text()
    assert all(f"chapters/{name}.qmd" in settings for name in "abc")
