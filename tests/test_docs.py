"""The examples in the README and the docs."""

import re
import shlex
import shutil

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


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples_run(clone, page):
    scope = {}
    for code in blocks(page, "python"):
        exec(code, scope)
    assert hasattr(scope["model"], "predict_interval")


def test_the_readmes_session_is_real(clone, skewlab):
    command, printed = blocks("README.md", "console")[0].split("\n", 1)
    assert squeezed(skewlab(*shlex.split(command)[2:])[1]) == squeezed(printed)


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
