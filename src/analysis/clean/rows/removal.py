"""Removing rows, and keeping count of what each rule removed."""

import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.clean.rows.duplicates import repeated
from analysis.errors import InputError
from analysis.findings import Finding, Spelling, row_numbers
from analysis.text import counted, listed, quoted

if TYPE_CHECKING:
    from analysis.clean.spec import Rule

_LIMITS = {
    "above": (">", operator.gt),
    "at_least": ("≥", operator.ge),
    "below": ("<", operator.lt),
    "at_most": ("≤", operator.le),
}
DROP_DUPLICATES = "Drop duplicate rows"
CITED_ROWS = 3


@dataclass(frozen=True)
class Step:
    rule: str
    removed: int
    left: int
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Dropped(Finding):
    code = "dropped"
    leaves_out = True
    rows: tuple[int, ...]
    # To follow "Dropped 3 rows".
    which: str

    def sentence(self, spell: Spelling) -> str:
        where = listed(f"row {row}" for row in self.rows[:CITED_ROWS])
        if len(self.rows) > CITED_ROWS:
            where += ", among others"
        return f"Dropped {counted(len(self.rows), 'row')} {self.which} ({where})."


@dataclass(frozen=True, kw_only=True)
class RemovedByRule(Finding):
    code = "rule"
    leaves_out = True
    rows: tuple[int, ...]
    rule: str

    def sentence(self, spell: Spelling) -> str:
        return f"The rule '{self.rule}' removed {counted(len(self.rows), 'row')}."


@dataclass(frozen=True, kw_only=True)
class KeptDuplicates(Finding):
    code = "duplicates"
    option = "drop_duplicates"
    rows: tuple[int, ...]

    def sentence(self, spell: Spelling) -> str:
        return (
            f"Kept {counted(len(self.rows), 'duplicate row')}. If such rows are copies and not "
            f"separate cases, use {spell(self.option)}."
        )


class Rows:
    """A table whose rows are being removed. Each removal adds a step and a finding."""

    def __init__(self, frame: pd.DataFrame, findings: list[Finding]) -> None:
        self.frame = frame
        self.findings = findings
        self.steps: list[Step] = []

    def drop(self, gone: np.ndarray, rule: str, which: str) -> None:
        if gone.any():
            self.findings.append(Dropped(rows=row_numbers(self.frame.index[gone]), which=which))
            self._keep(~gone, rule)

    def drop_gaps(self, column: str, called: str) -> None:
        gaps = self.frame[column].array.isna()
        self.drop(gaps, f"Drop rows with no {called}", f"with no {called}")

    def apply(self, rule: "Rule", values: pd.Series | None) -> None:
        """Apply a spec's rule. `values` are those of its column, if it has one."""
        if values is None:
            keep, name = ~repeated(self.frame), DROP_DUPLICATES
        else:
            keep, name = _within_limits(rule, values.loc[self.frame.index])
        if not keep.all():
            rows = row_numbers(self.frame.index[~keep])
            self.findings.append(RemovedByRule(rows=rows, rule=name))
        self._keep(keep, name, rule.reason)

    def settle_duplicates(self, *, drop: bool) -> None:
        duplicates = repeated(self.frame)
        if drop:
            self.drop(duplicates, DROP_DUPLICATES, "that repeated an earlier one")
        elif duplicates.any():
            self.findings.append(KeptDuplicates(rows=row_numbers(self.frame.index[duplicates])))

    def _keep(self, keep: np.ndarray, rule: str, reason: str = "") -> None:
        self.steps.append(Step(rule, int((~keep).sum()), int(keep.sum()), reason))
        if not keep.all():
            self.frame = self.frame[keep]


def _within_limits(rule: "Rule", values: pd.Series) -> tuple[np.ndarray, str]:
    """The rows to keep, and the rule in words. A gap breaks no limit, so its row stays."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        raise InputError(
            f"The rule 'keep' needs numbers, but {quoted(values.name)} holds categories."
        )
    keep = np.ones(len(values), bool)
    conditions = []
    for key, limit in rule.limits.items():
        sign, holds = _LIMITS[key]
        keep &= (holds(values, limit) | values.isna()).to_numpy()
        conditions.append(f"{values.name} {sign} {limit:,.10g}")
    return keep, "Keep " + " and ".join(conditions)
