"""An author's own computations: kept between renders, and spread over the cores."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from analysis.comparison import Comparison
from analysis.evaluation import cache
from analysis.evaluation.parallel import run_tasks
from analysis.freshness.fingerprint import essence, fingerprint
from analysis.freshness.needs import Need, first_change, state
from analysis.freshness.watch import WATCH
from analysis.quarto import book_root

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Needs = dict[Need, str]
# A value may rest on what was read before the call, such as a module's table. It cannot rest on a
# chapter's prose, and what the chapter learned out of sight reaches it only as a hashed value.
_INHERITED = ("file", "path", "folder", "variable", "date")


@essence.register
def _(result: Comparison) -> Any:
    dataset = result.dataset
    described = dataset.spec and dataset.spec.model_dump(), dataset.steps, dataset.findings
    return result.fingerprint(), result.options.model, dict(result.transforms), repr(described)


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Decorates a function whose result is kept until anything that it rests on changes.

    That is its arguments, its code, the code and values that it names, the files that were read,
    and the libraries. Where any of those is unknown, it runs every time.
    """
    WATCH.start()

    @wraps(function)
    def remembered(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        call = function, list(keywords), *arguments, *keywords.values()
        with WATCH.paused():
            key, in_code = fingerprint(*call)
            unseen = any(need.kind == "unknown" for need in in_code)
            parts = [key, state(Need("software")), *map(state, sorted(in_code))]
        with cache.in_book(book_root()):
            folder = None if unseen else cache.cache_folder()

        def compute() -> tuple[Value, Needs, bool]:
            with WATCH.listening() as met:
                value = function(*arguments, **keywords)
            known = list(WATCH.needs.items())
            # A stored value could not repeat an effect, such as drawing from a generator.
            with WATCH.paused():
                pure = fingerprint(*call)[0] == key
            return value, {n: was for n, was in known if n in met or n.kind in _INHERITED}, pure

        def holds(entry: tuple[Value, Needs, bool]) -> bool:
            with WATCH.paused():
                return entry[2] and first_change(entry[1]) is None

        value, needs, _ = cache.cached(folder, parts, compute, holds)
        WATCH.adopt(needs)
        return value

    return remembered


def each(function: Callable[[Any], Value], items: Iterable[Any]) -> list[Value]:
    """`[function(item) for item in items]`, in a process per core. What they read is watched."""
    values = []
    for value, needs in run_tasks(_watched, ((function, item) for item in items), -1, "processes"):
        WATCH.adopt(needs)
        values.append(value)
    return values


def _watched(function: Callable[[Any], Value], item: Any) -> tuple[Value, Needs]:
    WATCH.start()
    return function(item), dict(WATCH.needs)
