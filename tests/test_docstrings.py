"""Every public name has a docstring, and its example runs as printed."""

import doctest
import inspect
import re
from functools import cached_property

import pytest

import analysis
from analysis import Comparison, book, compare, figures, tables, text
from tests.support import sales

PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (analysis, book, figures, tables, text)
    for name in module.__all__
}
METHODS = {
    f"Comparison.{name}": method
    for name, method in inspect.getmembers(Comparison, inspect.isfunction)
    if not name.startswith("_") and name != "fingerprint"
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [*PUBLIC, *METHODS])
def test_the_example_runs(folder, name):
    own = (PUBLIC | METHODS)[name]
    example = doctest.DocTestParser().get_doctest(own.__doc__, {own.__name__: own}, name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert outcome.attempted > 0 and outcome.failed == 0


def test_every_public_name_has_a_docstring():
    names = list(PUBLIC.values())
    result = compare(sales(), "price", candidates=["log"], splits=2)
    names += map(type, [result.diagnostics, result.fit(), result.gain("log"), result.score("log")])
    for kind in [name for name in names if inspect.isclass(name)]:
        members = (member for key, member in vars(kind).items() if not key.startswith("_"))
        names += [m for m in members if callable(m) or isinstance(m, property | cached_property)]
    assert len(names) > 30
    # A dataclass with no docstring gets its signature as one.
    assert [n for n in names if not re.match(r"\s*(?!\w+\()\S", n.__doc__ or "")] == []
