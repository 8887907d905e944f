"""An author's own computations: kept between renders, and spread over the cores."""

import os
import time
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from analysis.comparison import Comparison
from analysis.evaluation import cache
from analysis.evaluation.parallel import run_tasks
from analysis.freshness.dependencies import Dependency, first_change, state
from analysis.freshness.fingerprint import essence, fingerprint
from analysis.freshness.watch import WATCH
from analysis.quarto import book_root, running_chapter

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
States = dict[Dependency, str]
# A value may rest on what was read before the call, such as a module's table. It cannot rest on a
# chapter's prose, and what the chapter learned out of sight reaches it only as a hashed value.
_READ_BY_CODE = ("file", "variable")
PROGRESS_SECONDS = 15


@essence.register
def _(result: Comparison) -> Any:
    dataset = result.dataset
    spec = dataset.spec and dataset.spec.model_dump()
    described = spec, dataset.steps, dataset.findings, dataset.unit
    estimators = result.options.model, dict(result.transforms), dict(result.models)
    return result.fingerprint(), estimators, repr(described)


def cached(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Decorates a function whose result is kept until anything that it rests on changes.

    That is its arguments, its code, the code and values that it names, the files that were read,
    and the libraries. Where any of those is unknown, it runs every time.

    In a book that `skewlab init` made:

    >>> from analysis import book, compare, example_table
    >>> @book.cached
    ... def pick(seed):
    ...     return compare(example_table(), "rent", candidates=["log"], seed=seed).recommended
    >>> pick(1)
    'log'
    """
    WATCH.start()

    @wraps(function)
    def remembered(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        call = function, list(keywords), *arguments, *keywords.values()
        with WATCH.paused():
            key, in_code = fingerprint(*call)
            unseen = any(dependency.kind == "unknown" for dependency in in_code)
            parts = [key, state(Dependency("software")), *map(state, sorted(in_code))]
        with cache.in_book(book_root()):
            folder = None if unseen else cache.cache_folder()

        def compute() -> tuple[Value, States, bool]:
            with WATCH.listening() as met:
                value = function(*arguments, **keywords)
            known = list(WATCH.states.items())
            # A stored value could not repeat an effect, such as drawing from a generator.
            with WATCH.paused():
                pure = fingerprint(*call)[0] == key
            kept = {
                dependency: was
                for dependency, was in known
                if dependency in met or dependency.kind in _READ_BY_CODE
            }
            return value, kept, pure

        def holds(entry: tuple[Value, States, bool]) -> bool:
            with WATCH.paused():
                return entry[2] and first_change(entry[1]) is None

        value, states, _ = cache.cached(folder, parts, compute, holds)
        WATCH.adopt(states)
        return value

    return remembered


def variable(name: str) -> str | None:
    """An environment variable's value. The chapter runs again when that changes.

    >>> from analysis import book
    >>> book.variable("STUDY_REGION") or "all regions"
    'all regions'
    """
    WATCH.note(Dependency("variable", name))
    return os.environ.get(name)


def each(function: Callable[[Any], Value], items: Iterable[Any]) -> list[Value]:
    """`[function(item) for item in items]`, in a process per core. What they read is watched.

    >>> from analysis import book
    >>> book.each(abs, [-1, 2, -3])
    [1, 2, 3]
    """
    values, tasks, started = [], [(function, item) for item in items], time.monotonic()
    for value, states in run_tasks(_watched, tasks, -1, "processes"):
        WATCH.adopt(states)
        values.append(value)
        if running_chapter() and time.monotonic() - started > PROGRESS_SECONDS:
            # The kernel's own stream goes to Quarto's terminal.
            os.write(2, f" {len(values)}/{len(tasks)}".encode())
            started = time.monotonic()
    return values


def _watched(function: Callable[[Any], Value], item: Any) -> tuple[Value, States]:
    WATCH.start()
    return function(item), dict(WATCH.states)
