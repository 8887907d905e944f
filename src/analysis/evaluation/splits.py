"""The train/test splits of a comparison. Rows are produced on demand, one split at a time."""

import threading
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np

from analysis.data.dataset import Dataset
from analysis.errors import InputError
from analysis.models.folds import Fold, Structure, expanding_windows, window_rows
from analysis.options import Options
from analysis.text import counted, quoted

TEST_SHARE = 0.2
RANDOM_SPLITS = 20
WINDOWS = 10
MIN_GROUPS = 5
MEMORISING = ("tree", "forest")


class _Random(threading.local):
    """One generator per thread: seeding one again is fifty times quicker than making one."""

    def __init__(self) -> None:
        self.state = np.random.RandomState()


_RANDOM = _Random()


@dataclass(frozen=True, eq=False)
class Splits:
    kind: Literal["random", "distinct", "group", "order"]
    count: int
    rows: int
    seed: int
    structure: Structure
    windows: tuple[tuple[float, float], ...] = ()

    @property
    def inner(self) -> Structure:
        """What shapes the folds inside training rows. A learner finds identical rows itself."""
        return Structure() if self.kind == "distinct" else self.structure

    def __getitem__(self, index: int) -> Fold:
        """Training and test rows, each in the table's order."""
        groups, times = self.structure.groups, self.structure.times
        if times is not None:
            return window_rows(times, *self.windows[index])
        # The draw of scikit-learn's train_test_split and GroupShuffleSplit for this seed.
        units = self.rows if groups is None else int(groups.max()) + 1
        _RANDOM.state.seed(self.seed + index)
        drawn = _RANDOM.state.permutation(units)
        tested = np.zeros(units, bool)
        tested[drawn[: ceil(TEST_SHARE * units)]] = True
        if groups is not None:
            tested = tested[groups]
        return np.flatnonzero(~tested), np.flatnonzero(tested)


def plan_splits(dataset: Dataset, options: Options) -> Splits:
    count = options.splits or RANDOM_SPLITS
    if dataset.splitter is None:
        if isinstance(options.model, str) and options.model not in MEMORISING:
            return Splits("random", count, dataset.rows, options.seed, Structure())
        return _for_flexible_model(dataset, count, options)

    name, column = quoted(dataset.splitter.name), dataset.frame[dataset.splitter.name]
    if options.group is not None:
        found, groups = np.unique(column.array.codes, return_inverse=True)
        if len(found) < MIN_GROUPS:
            raise InputError(
                f"{name} has {counted(len(found), 'group')}; --group needs at least {MIN_GROUPS}."
            )
        return Splits("group", count, dataset.rows, options.seed, Structure(groups=groups))

    times = column.to_numpy()
    windows = expanding_windows(times, options.splits or min(WINDOWS, max(2, dataset.rows // 10)))
    if len(windows) < 2:
        raise InputError(
            f"The later half of the rows has too few distinct values of {name}: --order-by needs "
            "two periods to test on."
        )
    structure = Structure(times=times)
    return Splits("order", len(windows), dataset.rows, options.seed, structure, tuple(windows))


def _for_flexible_model(dataset: Dataset, count: int, options: Options) -> Splits:
    """A tree would score on a test row by remembering its copy, so copies stay together."""
    if _can_memorise(options.model):
        frame = dataset.frame
        groups = frame.groupby(list(frame), dropna=False, sort=False).ngroup().to_numpy()
        if MIN_GROUPS <= groups.max() + 1 < dataset.rows:
            return Splits("distinct", count, dataset.rows, options.seed, Structure(groups=groups))
    return Splits("random", count, dataset.rows, options.seed, Structure())


def _can_memorise(model: object) -> bool:
    final = model.steps[-1][1] if hasattr(model, "steps") else model
    return not type(final).__module__.startswith(("sklearn.linear_model", "sklearn.dummy"))
