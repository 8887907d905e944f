"""The examples in the README and the docs."""

import inspect
import re
import shlex
import shutil
from functools import cached_property

import pytest

import analysis
from analysis import book, compare, figures, tables, text
from analysis.cli import build_parser
from tests.support import DATA, ROOT, sales, squeezed

PUBLIC = [analysis, book, figures, tables, text]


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


def test_every_public_name_has_a_docstring():
    names = [getattr(module, name) for module in PUBLIC for name in module.__all__]
    result = compare(sales(), "price", splits=2)
    names += map(type, [result.diagnostics, result.fit(), result.gain("log"), result.score("log")])
    for kind in [name for name in names if inspect.isclass(name)]:
        members = (member for key, member in vars(kind).items() if not key.startswith("_"))
        names += [m for m in members if callable(m) or isinstance(m, property | cached_property)]
    assert len(names) > 30
    # A dataclass with no docstring gets its signature as one.
    assert [n for n in names if not re.match(r"\s*(?!\w+\()\S", n.__doc__ or "")] == []
