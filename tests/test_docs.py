"""The examples in the README and the docs."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from analysis import compare
from analysis.cli import build_parser
from tests.support import DATA, ROOT, squeezed


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(DATA, tmp_path / "data")
    (tmp_path / "_quarto.yml").touch()
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples_run(clone, page):
    scope = {}
    for code in blocks(page, "python"):
        exec(code, scope)
    assert hasattr(scope["model"], "predict_interval")


def run_sessions(page, skewlab):
    """Each command of a page prints what is shown. A line with only … stands for any text."""
    sessions = blocks(page, "console")
    for session in sessions:
        command, shown = session.split("\n", 1)
        status, printed, _ = skewlab(*shlex.split(command)[2:])
        parts = (re.escape(squeezed(part)) for part in re.split(r"(?m)^…$", shown))
        assert status == 0 and re.fullmatch(".*".join(parts), squeezed(printed)), printed
    return len(sessions)


@pytest.mark.slow
@pytest.mark.parametrize(("page", "count"), [("README.md", 1), ("docs/method.md", 2)])
def test_the_printed_sessions_are_real(clone, skewlab, page, count):
    assert run_sessions(page, skewlab) == count


@pytest.mark.slow
def test_the_tutorial(clone, skewlab):
    page = "docs/tutorial.md"
    Path("new.csv").write_text(blocks(page, "csv")[0], "utf-8")
    assert run_sessions(page, skewlab) == 5
    assert Path("report.pdf").read_bytes().startswith(b"%PDF")
    for row in pd.read_csv("priced.csv").fillna("").itertuples():
        shown = f"| {row.prediction:,.0f} | {row.low:,.0f} | {row.high:,.0f} | {row.warning} |"
        assert squeezed(shown) in squeezed((ROOT / page).read_text("utf-8"))


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.slow
def test_the_example_spec_works(clone, tmp_path):
    (tmp_path / "data/mine.yml").write_text(blocks("docs/specs.md", "yaml")[0], "utf-8")
    assert compare("data/mine.yml", splits=2).dataset.inputs == ["carat", "cut", "color"]


@pytest.mark.parametrize("command", ["compare", "predict", "explain", "report", "add"])
def test_every_option_is_documented(capsys, command):
    with pytest.raises(SystemExit):
        build_parser().parse_args([command, "--help"])
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) - {"--help"}
    documented = set(re.findall(r"--[a-z-]+", (ROOT / "docs/commands.md").read_text("utf-8")))
    assert len(options) > 15 and options - documented == set()
