"""A clean table: what every comparison starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.clean.columns.readers import ColumnReader, Kind
from analysis.clean.marks import ModelInputs, model_inputs
from analysis.clean.rows.removal import Step
from analysis.findings import Finding
from analysis.options import as_keyword
from analysis.weights import Weights, effective_rows, mean

if TYPE_CHECKING:
    from analysis.clean.spec import Spec


@dataclass(frozen=True, eq=False)
class Dataset:
    """Floats and categories, a target with no gaps, and the record of how they came about.

    >>> from analysis import example_table, load
    >>> dataset = load(example_table(), "rent")
    >>> dataset.rows, dataset.inputs_of("category")
    (600, ['district'])
    """

    frame: pd.DataFrame
    target: str
    readers: tuple[ColumnReader, ...]
    # For each numeric input that has any, the text in its cells beside or in place of a number.
    marks: pd.DataFrame
    # The columns that are no inputs, but may yet show how rows depend on each other.
    unused: pd.DataFrame
    pool_rare: bool = False
    # The reader of the column that --group or --order-by names, which `frame` holds too.
    splitter: ColumnReader | None = None
    # Likewise those of --weight and --exposure, by the option's keyword.
    weighing: Mapping[str, ColumnReader] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    findings: tuple[Finding, ...] = ()
    # How each category's levels were written, where `frame` has them in lower case.
    spellings: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    unit: str = ""
    path: str | None = None
    # The file of the table itself, where `path` is that of a spec.
    table_path: Path | None = None
    spec: "Spec | None" = None
    # The keys of a spec that were given in Python.
    keys: Mapping[str, Any] | None = None

    @property
    def inputs(self) -> list[str]:
        """The names of the columns that models are given."""
        return [reader.name for reader in self.readers]

    @property
    def notes(self) -> list[str]:
        """What was done to the table, in words."""
        return [finding.sentence(as_keyword) for finding in self.findings]

    def inputs_of(self, *kinds: Kind) -> list[str]:
        """Those that hold a "number", "date", "duration", "category" or "ordinal"."""
        return [reader.name for reader in self.readers if reader.kind in kinds]

    @cached_property
    def model_inputs(self) -> ModelInputs:
        """Each input as a number or a level, and the marks of those that have any."""
        return model_inputs(self.readers, self.frame, self.marks)

    @property
    def rows(self) -> int:
        """How many there are."""
        return len(self.frame)

    @cached_property
    def y(self) -> np.ndarray:
        """The target's values."""
        return np.ascontiguousarray(self.frame[self.target].to_numpy())

    @property
    def weights(self) -> Weights:
        """Those of `weight`, or None."""
        return self._weighing("weight")

    @property
    def exposure(self) -> Weights:
        """That of `exposure`, or None."""
        return self._weighing("exposure")

    @property
    def effective_rows(self) -> float:
        """How many rows of equal weight would be as informative."""
        return self.rows if self.weights is None else effective_rows(self.weights)

    @property
    def zero_share(self) -> float:
        """The share of the targets that are zero."""
        return mean(self.y == 0, self.weights)

    @property
    def is_mostly_zero(self) -> bool:
        """Whether the typical target is zero."""
        return self.zero_share > 0.5

    @property
    def modelled(self) -> str:
        """What the models are fitted to: the target, or its rate."""
        per = self.weighing.get("exposure")
        return self.target if per is None else f"{self.target} ÷ {per.name}"

    def take(self, rows: np.ndarray) -> "Dataset":
        """With only the rows at these positions."""
        return replace(
            self,
            frame=self.frame.iloc[rows],
            marks=self.marks.iloc[rows],
            unused=self.unused.iloc[rows],
        )

    def _weighing(self, option: str) -> Weights:
        reader = self.weighing.get(option)
        return None if reader is None else np.ascontiguousarray(self.frame[reader.name].to_numpy())
