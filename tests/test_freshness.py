"""Real renders of a small book: only what a change can affect runs, and nothing is stale."""

import json
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import pandas as pd
import pytest

from analysis.scaffold.init import init_book
from tests.support import ROOT, edit, html_text, quarto, render, sales

pytestmark = pytest.mark.render
CHAPTERS = {
    "a": ('page = book.dataset("a")', 'page.result.score("raw").mean'),
    "b": ('page = book.dataset("b")', "page.result.splits.count"),
    "all": ("page = book.summary()", '" ".join(page.results)'),
    # It never imports skewlab.
    "own": ("import mine\noutside = open('../outside.txt').read()", "mine.WORD + outside"),
}


class Book:
    def __init__(self, folder):
        self.root, self.outside = folder / "book", folder / "outside.txt"
        self.package = folder / "package"
        shutil.copytree(ROOT / "src/analysis", self.package / "analysis")
        self.environment = {"PYTHONPATH": str(self.package)}
        init_book(self.root)
        self.outside.write_text("one")
        (self.root / "mine.py").write_text("WORD = 'first'")
        for name in "ab":
            sales(60).to_csv(self.root / f"data/{name}.csv", index=False)
            (self.root / f"data/{name}.yml").write_text(
                f"version: 1\ntitle: {name.upper()}\ntarget: price\nsource: {{file: {name}.csv}}\n"
                "options: {splits: 2, candidates: [log]}\n"
            )
        for name, (code, value) in CHAPTERS.items():
            self.write(name, code if name == "own" else f"from analysis import book\n{code}", value)
        self.list(*CHAPTERS)

    def write(self, name, code, value):
        text = f"# {name}\n\n```{{python}}\n{code}\n```\n\nValue `{{python}} {value}` ends.\n"
        (self.root / f"chapters/{name}.qmd").write_text(text)

    def list(self, *names):
        config = self.root / "_quarto.yml"
        entries = "".join(f"    - chapters/{name}.qmd\n" for name in names)
        config.write_text(config.read_text().partition("index.qmd\n")[0] + f"index.qmd\n{entries}")

    def ran(self):
        printed = render(self.root, "--to", "html", **self.environment)
        assert "without encryption" not in printed
        names = re.findall(r"Executing '(\w+)\.", printed)
        assert len(names) == printed.count("kernel...")
        return set(names)

    def value(self, name):
        return re.search("Value (.*) ends", html_text(self.root / f"_site/chapters/{name}.html"))[1]

    def double_prices(self):
        table = pd.read_csv(self.root / "data/a.csv")
        table.assign(price=2 * table.price).to_csv(self.root / "data/a.csv", index=False)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    book = Book(tmp_path_factory.mktemp("fresh"))
    assert book.ran() == set(CHAPTERS)
    return book


def number(text):
    return float(text.replace(",", ""))


def test_with_nothing_changed_no_kernel_starts_and_nothing_frozen_is_committed(made):
    (made.root / "data/a.csv").touch()
    assert made.ran() == set()
    assert made.value("all") == "A B"
    subprocess.run(["git", "init", "-q"], cwd=made.root, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-standard"]
    tracked = subprocess.check_output(listing, cwd=made.root, text=True)
    assert (made.root / "_freeze/chapters/a").is_dir() and "_environment\n" in tracked
    assert not re.search(r"freeze|\.skewlab|generated|_site|_files|\.local|pyc", tracked)


def test_an_edit_to_a_chapter_or_to_a_file_outside_the_book_runs_that_chapter(made):
    edit(made.root / "chapters/b.qmd", "Value", "New prose. Value")
    made.outside.write_text("two")
    assert made.ran() == {"b", "own"}
    assert made.value("own") == "firsttwo"


def test_an_edit_to_a_table_or_to_an_authors_module_runs_those_that_read_it(made):
    before = number(made.value("a"))
    made.double_prices()
    edit(made.root / "mine.py", "first", "second")
    assert made.ran() == {"a", "all", "own"}
    assert number(made.value("a")) == pytest.approx(2 * before, rel=1e-3)
    assert made.value("own").startswith("second")


def test_an_edit_to_a_spec_runs_those_that_depend_on_it(made):
    edit(made.root / "data/b.yml", "splits: 2", "splits: 3")
    assert made.ran() == {"b", "all"}
    assert made.value("b") == "3"


def test_the_summary_follows_the_list_and_unknown_needs_run_every_time(made):
    made.write("shell", "import subprocess", "subprocess.getoutput('echo unseen')")
    made.list("b", "all", "own", "shell")
    assert made.ran() == {"all", "shell"}
    assert made.value("all") == "B"
    made.list("b", "a", "all", "own", "shell")
    assert made.ran() == {"all", "shell"}
    assert made.value("all") == "B A"
    made.list(*CHAPTERS)


def test_a_chapter_that_starts_writing_a_later_ones_input_runs_that_too(made):
    made.write("writer", "_ = open('../outside.txt', 'w').write('written')", "1")
    made.list("writer", "own")
    assert made.ran() == {"writer", "own"}
    assert made.value("own").endswith("written") and made.ran() == set()


def test_new_code_a_new_library_or_a_new_setting_runs_the_chapter(made):
    made.list("a")
    made.ran()
    before = number(made.value("a"))
    with (made.package / "analysis/evaluation/metrics.py").open("a", encoding="utf-8") as source:
        source.write("import dataclasses\ntripled = lambda y, p: 9 * (y - p) ** 2\n")
        source.write("METRICS['rmse'] = dataclasses.replace(METRICS['rmse'], errors=tripled)\n")
    assert made.ran() == {"a"}
    assert number(made.value("a")) == pytest.approx(3 * before, rel=1e-3)

    (made.package / "helper-2.0.dist-info").mkdir()
    (made.package / "helper-2.0.dist-info/METADATA").write_text("Name: helper\nVersion: 2.0\n")
    assert made.ran() == {"a"}

    assert "book.dataset" not in html_text(made.root / "_site/chapters/a.html")
    edit(made.root / "_quarto.yml", "\nbook:", "\nexecute:\n  echo: true\n\nbook:")
    assert made.ran() == {"a"}
    assert "book.dataset" in html_text(made.root / "_site/chapters/a.html")


def test_a_users_own_kernel_runs_a_chapter_only_if_it_is_named(made, tmp_path):
    # This kernel's Python stands for one that lacks skewlab, and wins over any other `python3`.
    kernel = {"language": "python", "display_name": "Mine", "env": {"WHOSE": "theirs"}}
    launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}"]
    for name, python in (("python3", str(tmp_path / "absent")), ("mine", sys.executable)):
        (tmp_path / "kernels" / name).mkdir(parents=True)
        content = json.dumps(kernel | {"argv": [python, *launch]})
        (tmp_path / "kernels" / name / "kernel.json").write_text(content)
    for name in ("unnamed", "named"):
        made.write(name, "import os", "os.environ.get('WHOSE', 'ours')")
    edit(made.root / "chapters/named.qmd", "# named", "---\njupyter: mine\n---\n\n# named")
    made.list("unnamed", "named")
    render(made.root, "--to", "html", JUPYTER_PATH=str(tmp_path), **made.environment)
    assert (made.value("unnamed"), made.value("named")) == ("ours", "theirs")


def test_a_new_preview_is_fresh_and_a_running_one_after_the_next_save(made):
    made.list("own")
    made.ran()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def page():
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            time.sleep(0.5)
            try:
                with opener.open(
                    f"http://127.0.0.1:{port}/chapters/own.html", timeout=120
                ) as reply:
                    yield reply.read().decode()
            except OSError:
                continue

    made.outside.write_text("-before-the-preview")
    arguments = ["preview", "--no-browser", "--host", "127.0.0.1", "--port", str(port)]
    with quarto(made.root, *arguments, **made.environment):
        assert "-before-the-preview" in next(page())
        made.outside.write_text("-during-the-preview")
        edit(made.root / "index.qmd", "Introduction", "Opening")
        assert any("-during-the-preview" in text for text in page())
