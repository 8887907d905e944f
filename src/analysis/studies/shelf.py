"""A book's datasets, with their comparisons served from the cache."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from analysis.comparison import Comparison
from analysis.data.dataset import Dataset
from analysis.data.loading import load
from analysis.data.spec import Spec, load_spec
from analysis.errors import UnavailableError
from analysis.evaluation.cache import COMPUTING, cached, code_fingerprint
from analysis.evaluation.run import Run
from analysis.options import Options
from analysis.reporting.blocks import Block
from analysis.text import counted, listed

Value = TypeVar("Value")
# What a page is built from: blocks for a cell to show, or text for an inline expression.
Sections = dict[str, list[Block] | str]
BOTH = ("rmse", "mae")
LOG_STUDY = ("insurance", "diamonds", "california", "airfoil", "concrete", "housing")


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    spec: Spec
    options: Options
    by_metric: dict[str, Comparison]

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def full(self) -> Comparison:
        """The comparison under MAE, which has every candidate."""
        return self.by_metric["mae"]


class Shelf:
    def __init__(self, root: Path, cache: Path | None) -> None:
        self.data = root / "data"
        self.cache = cache
        self._entries: dict[str, Entry] = {}

    @cached_property
    def specs(self) -> dict[str, Spec]:
        """The log study's datasets in its order, then the others by name."""
        paths = {path.stem: path for path in sorted(self.data.glob("*.yml"))}
        order = [name for name in (*LOG_STUDY, *paths) if name in paths]
        return {name: load_spec(paths[name]) for name in dict.fromkeys(order)}

    def path(self, name: str) -> Path:
        return self.data / f"{name}.yml"

    def entry(self, name: str) -> Entry:
        if name not in self._entries:
            dataset, options = load(self.path(name))
            assert dataset.spec is not None
            full = Comparison(Run(dataset, replace(options, metric="mae"), cache=self.cache))
            results = {
                metric: full.under(metric) for metric in dict.fromkeys([*BOTH, options.metric])
            }
            self._entries[name] = Entry(name, dataset.spec, options, results)
        return self._entries[name]

    def entries(self, names: Iterable[str] | None = None) -> tuple[list[Entry], list[str]]:
        """The available datasets, and the titles of the missing ones. By default, the summary's."""
        if names is None:
            names = [name for name, spec in self.specs.items() if spec.summary]
        found, missing = [], []
        for name in names:
            try:
                found.append(self.entry(name))
            except UnavailableError:
                missing.append(self.specs[name].title)
        return found, missing

    def remember(
        self, module: str, datasets: Iterable[Dataset], key: Any, compute: Callable[[], Value]
    ) -> Value:
        """Cache what `studies/<module>.py` computes from these datasets."""
        code = code_fingerprint((*COMPUTING, f"studies/{module}.py"))
        parts = [part for dataset in datasets for part in Run(dataset, Options())._key(None)]
        return cached(self.cache, [code, key, *parts], compute)


def coverage_text(found: int, missing: list[str]) -> str:
    """How many datasets a summary covers, to follow the word "covers"."""
    if not missing:
        return counted(found, "dataset")
    verb = "is" if len(missing) == 1 else "are"
    return f"{found} of {found + len(missing)} datasets ({listed(missing)} {verb} missing)"
