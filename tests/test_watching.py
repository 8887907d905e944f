"""What skewlab sees an author's code depend on, and `book.cached`, which rests on that.

An audit hook lasts as long as its process, so each script runs in a new one.
"""

import json
import subprocess
import sys
import textwrap
from importlib import import_module
from inspect import isfunction

import numpy as np
import pytest

from analysis.freshness.dependencies import Dependency, first_change, state
from analysis.freshness.fingerprint import fingerprint
from analysis.freshness.kernel import doubts_about_chapter
from analysis.freshness.own_code import doubts_about
from tests.support import ROOT, edit, sales

READS = {
    "pd.read_csv('t.csv')": ("file", "t.csv"),
    "pd.read_excel('t.xlsx', engine='calamine')": ("file", "t.xlsx"),
    "np.loadtxt('n.txt')": ("file", "n.txt"),
    "analysis.read_table('t.parquet')": ("file", "t.parquet"),
    "analysis.read_table('t.xlsx')": ("file", "t.xlsx"),
    "try: analysis.read_table('later.csv')\nexcept ValueError: pass": ("file", "later.csv"),
    "import helper": ("file", "helper.py"),
    "book.variable('REGION')": ("variable", "REGION"),
    "book.each(np.loadtxt, ['m.txt'])": ("file", "m.txt"),
    "import shady": ("unknown", ""),
    "import socket; socket.getaddrinfo('127.0.0.1', 80)": ("unknown", ""),
}
WATCHING = """
import json, os, sys
from pathlib import Path
import numpy as np, pandas as pd
import analysis
from analysis import book
from analysis.freshness.watch import WATCH
untouched = os.stat, type(os.environ).__getitem__
WATCH.start()
assert untouched == (os.stat, type(os.environ).__getitem__)
seen = {}
for line in json.loads(sys.argv[1]):
    with WATCH.listening() as met:
        exec(compile(line, "cell.py", "exec"))
    seen[line] = [(n.kind, "" if n.kind == "unknown" else Path(n.name).name) for n in met]
print(json.dumps(seen))
"""


def run(folder, script, *arguments):
    command = [sys.executable, "-B", "-c", textwrap.dedent(script), *arguments]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("watched")
    for suffix, kind in (("csv", "csv"), ("xlsx", "excel"), ("parquet", "parquet")):
        getattr(sales(30), f"to_{kind}")(folder / f"t.{suffix}")
    (folder / "shady.py").write_text("import os")
    for name in ("n.txt", "m.txt", "helper.py"):
        (folder / name).write_text("1")
    return json.loads(run(folder, WATCHING, json.dumps(list(READS))))


@pytest.mark.slow
@pytest.mark.parametrize("line", READS)
def test_what_is_read_is_seen_or_known_to_be_unseen(seen, line):
    assert list(READS[line]) in seen[line]
    assert (["unknown", ""] in seen[line]) == (READS[line][0] == "unknown")


def test_the_socket_pair_that_asyncio_makes_on_windows_is_not_the_network(tmp_path):
    pair = "import socket; server = socket.create_server(('127.0.0.1', 0)); "
    pair += "socket.socket().connect(server.getsockname()); server.accept()"
    assert json.loads(run(tmp_path, WATCHING, json.dumps([pair]))) == {pair: []}


@pytest.mark.parametrize(
    "code",
    [
        "Path('later.csv').exists()",
        "import os.path\nos.path.exists('later.csv')",
        "list(Path('more').glob('*.csv'))",
        "Path('t.csv').stat().st_size",
        "import glob",
        "from os import getenv",
        "import pyarrow.csv",
        "import sqlite3",
        "import absent_so_far",
        "from joblib import Parallel",
        "from pandas import read_parquet as read",
        "def later():\n    import subprocess",
        "try:\n    np.loadtxt('n.txt')\nexcept:\n    pass",
        "!cat t.csv",
    ],
)
def test_code_that_could_read_unseen_is_doubted(code):
    assert doubts_about(code)


@pytest.mark.parametrize(
    "chapter", [ROOT / "index.qmd", *ROOT.glob("chapters/*.qmd")], ids=lambda path: path.name
)
def test_nothing_in_this_books_chapters_is(chapter):
    assert doubts_about_chapter([chapter]) == []


def test_nor_in_its_studies():
    imported = set(ROOT.glob("studies/*.py")) - {ROOT / "studies/__main__.py"}
    assert not any(doubts_about(path.read_text("utf-8")) for path in imported)


def test_output_from_another_day_is_stale():
    assert first_change({Dependency("date"): "2020-01-01"})
    assert not first_change({Dependency("date"): state(Dependency("date"))})


CHAPTER = """
from pathlib import Path
from analysis import book
import helper
import pandas as pd

FACTOR = 2
TABLE = pd.DataFrame({"text": ["a"], "day": pd.to_datetime(["2020-01-01"], utc=True)})

class Shift:
    amount = 0

def scaled(value):
    return len(TABLE) * value * FACTOR + Shift.amount

@book.cached
def total(start):
    print("computed", end=" ")
    return scaled(start + int(Path("n.txt").read_text()) + helper.extra())

print(total(100))
"""


@pytest.mark.slow
def test_a_cached_function_runs_again_only_when_something_that_it_rests_on_changes(tmp_path):
    files = {"_quarto.yml": "", "n.txt": "1", "m.txt": "10", "cell.txt": CHAPTER}
    files["helper.py"] = "BASE = int(open('m.txt').read())\ndef extra():\n    return BASE + 0\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def printed(name=None, old="", new=""):
        if name:
            edit(tmp_path / name, old, new)
        # As in a kernel, the cell's file has a new name each time, and is not on disk.
        cell = f"compile({(tmp_path / 'cell.txt').read_text()!r}, f'{{os.getpid()}}.py', 'exec')"
        return run(tmp_path, f"import os; exec({cell})").strip()

    assert [printed(), printed("cell.txt", "FACTOR = 2", "\n# A remark\nFACTOR = 2")] == [
        "computed 222",
        "222",
    ]
    assert printed("cell.txt", "total(100)", "total(200)") == "computed 422"
    assert printed("cell.txt", "FACTOR = 2", "FACTOR = 3") == "computed 633"
    assert printed("cell.txt", "amount = 0", "amount = 1") == "computed 634"
    assert printed("cell.txt", "+ Shift", "- Shift") == "computed 632"
    assert printed("n.txt", "1", "2") == "computed 635"
    assert printed("m.txt", "10", "20") == "computed 665"
    assert printed("helper.py", "+ 0", "+ 1") == "computed 668"
    unseen = printed("cell.txt", "    print(", "    import sqlite3\n    print(")
    assert unseen == printed() == "computed 668"


@pytest.mark.slow
def test_a_cached_function_that_draws_from_a_generator_or_names_a_value_in_a_query(tmp_path):
    (tmp_path / "_quarto.yml").touch()
    cell = """
import numpy as np, pandas as pd, sys
from analysis import book
rng, cutoff = np.random.default_rng(0), int(sys.argv[1])
draw = book.cached(lambda: int(rng.integers(1000)))
count = book.cached(lambda frame: len(frame.query("x < @cutoff")))
print(draw(), draw(), count(pd.DataFrame({"x": range(9)})))
"""
    script = f"exec(compile({cell!r}, 'cell.py', 'exec'))"
    first, second = np.random.default_rng(0).integers(1000, size=2)
    for cutoff in "35":
        assert run(tmp_path, script, cutoff) == f"{first} {second} {cutoff}\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "cell",
    [
        "Path('made.txt').write_text(value); f = lambda: Path('made.txt').read_text()",
        "rate = lambda: rate.own; rate.own = value; f = lambda: rate()",
        "f = lambda: eval('value')",
        "own = compare(sales, 'price', splits=2).in_unit(value); f = lambda: own.dataset.unit",
    ],
)
def test_a_cached_function_is_never_stale(tmp_path, cell):
    (tmp_path / "_quarto.yml").touch()
    sales().to_csv(tmp_path / "t.csv", index=False)
    start = "import sys; from pathlib import Path; from analysis import book, compare\n"
    cell = f"{start}sales, value = 't.csv', sys.argv[1]\n{cell}\nprint(book.cached(f)())"
    for value in "ab":
        assert run(tmp_path, f"exec(compile({cell!r}, 'cell.py', 'exec'))", value) == f"{value}\n"


def test_this_books_cached_functions_can_be_kept():
    modules = [import_module(f"studies.{path.stem}") for path in ROOT.glob("studies/[a-z]*.py")]
    values = [value for module in modules for value in vars(module).values()]
    functions = [value for value in values if isfunction(value) and hasattr(value, "__wrapped__")]
    functions = [own for own in functions if own.__module__.startswith("studies.")]
    assert functions and not any(fingerprint(own.__wrapped__)[1] for own in functions)
