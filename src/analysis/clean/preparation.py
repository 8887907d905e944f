"""From a raw table to a `Dataset`, with a note for every decision."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pandas as pd

from analysis.clean.columns.inference import Column, read_columns, reading_findings
from analysis.clean.columns.levels import merged_spellings
from analysis.clean.columns.readers import (
    CategoryReader,
    ColumnReader,
    DurationReader,
    Kind,
    OrdinalReader,
)
from analysis.clean.dataset import Dataset
from analysis.clean.inputs import screen, varies
from analysis.clean.marks import check_lost_values, mark_findings
from analysis.clean.numbers.apart import apart_values
from analysis.clean.numbers.gaps import Codes
from analysis.clean.roles import Roles
from analysis.clean.rows.codes import settle_codes
from analysis.clean.rows.removal import Rows
from analysis.clean.rows.totals import total_rows
from analysis.clean.rows.weighting import settle_amounts
from analysis.clean.target import cell_findings, check_target, find_target
from analysis.errors import InputError
from analysis.findings import Finding, Spelling
from analysis.options import Options
from analysis.read.cells import for_each_column
from analysis.read.header import match_column
from analysis.read.limits import MIN_ROWS
from analysis.read.raw_table import RawTable
from analysis.text import counted, listed, names, quoted

if TYPE_CHECKING:
    from analysis.clean.spec import Spec


@dataclass(frozen=True, kw_only=True)
class DroppedAsAsked(Finding):
    code = "asked-to-drop"
    columns: tuple[str, ...]

    def sentence(self, spell: Spelling) -> str:
        return f"Left out {self.named}, as asked."


@dataclass(frozen=True, kw_only=True)
class CodesAsAsked(Finding):
    code = "asked-missing"
    typed: tuple[str, ...]

    def sentence(self, spell: Spelling) -> str:
        return f"Took {listed(map(quoted, self.typed))} for a gap in every column, as asked."


def prepare(
    table: RawTable, target: str | None, options: Options, spec: "Spec | None" = None
) -> Dataset:
    _check_rows(len(table.frame), "The table has")
    target = find_target(table, target)
    if spec is not None and match_column(spec.target, table.frame) != target:
        spec = spec.model_copy(update={"unit": ""})
    roles = Roles.of(list(table.frame), target, options, spec)
    work = _Preparation(table, roles, options, spec)
    work.read_columns()
    work.choose_inputs()
    work.clean_rows()
    work.find_marks()
    return work.dataset()


class _Preparation:
    """A table on its way. Each step adds to `findings`."""

    def __init__(self, table: RawTable, roles: Roles, options: Options, spec: "Spec | None"):
        self.table, self.roles, self.options, self.spec = table, roles, options, spec
        self.raw, self.target = table.frame, roles.target
        self.inputs = roles.offered(list(self.raw))
        self.findings: list[Finding] = list(table.findings)
        if roles.dropped:
            self.findings.append(DroppedAsAsked(columns=tuple(dict.fromkeys(roles.dropped))))
        if options.missing:
            self.findings.append(CodesAsAsked(typed=options.missing))

    def read_columns(self) -> None:
        raw, roles = self.raw, self.roles
        # Unused columns are read as plain labels: they only help to tell duplicates apart.
        used = {*self.inputs, self.target, roles.order, *roles.amounts}
        labels = {name for name in raw if name not in used} | set(roles.categorical)
        kinds: dict[str, Kind] = {name: kind for name, (kind, _) in roles.declared.items()}
        # A rule takes its column as the spec has it, whatever the options make of it.
        kinds |= dict.fromkeys(labels - set(roles.ruled), "category")
        kinds |= dict.fromkeys((self.target, *roles.amounts), "number")
        self.columns = read_columns(self.table, kinds, self.options)

        missing = Codes.of(self.options.missing)
        for name, (_, levels) in roles.declared.items():
            if levels:
                self._read_again(OrdinalReader(name, missing, levels))
        self.ruled = {name: self._values(name) for name in roles.ruled if name}
        for name in labels:
            if self.columns[name].reader.kind != "category":
                self._read_again(CategoryReader(name, missing))

        check_target(self.columns[self.target], raw, self._all_values())
        self.findings += cell_findings(self.columns[self.target], raw[self.target], raw.index)

    def choose_inputs(self) -> None:
        roles = self.roles
        left_out = [] if roles.declared else self._screen_inputs()
        self.inputs = [name for name in self.inputs if name not in left_out]
        if not self.inputs:
            problem = f"No usable input is left to predict {quoted(self.target)}."
            if left_out:
                problem += (
                    f" Left out as empty, constant, unreadable or naming rows: {names(left_out)}."
                )
            raise InputError(problem)
        used = (self.target, *self.inputs, *roles.amounts)
        self.findings += reading_findings([self.columns[name] for name in used])
        if roles.order and self.columns[roles.order].reader.kind == "category":
            raise InputError(
                f"--order-by needs dates or numbers, but {quoted(roles.order)} holds text such as "
                f"{quoted(self.raw[roles.order].iloc[0])}. If these are dates, give their "
                "--date-format."
            )

    def clean_rows(self) -> None:
        roles, target, missing = self.roles, self.target, self.options.missing
        frame = self._all_values(with_marks=True)
        coded, findings = settle_codes(frame[target], missing, may_drop=True)
        self.findings += findings
        if coded.any():
            frame[target] = frame[target].mask(coded)

        rows = Rows(frame, self.findings)
        # A row with no target is still a part of the other columns' sums.
        totals = total_rows(frame, target, [name for name in self.columns if name != target])
        has_target = frame[target].notna().to_numpy()
        rows.drop_gaps(target, "target")
        rows.drop(totals[has_target], "Drop totals", "of totals")
        if roles.splitter:
            splitter = self.columns[roles.splitter]
            self.findings += cell_findings(splitter, self.raw[roles.splitter], rows.frame.index)
            rows.drop_gaps(roles.splitter, quoted(roles.splitter))
        rules = self.spec.cleaning if self.spec else []
        for rule, name in zip(rules, roles.ruled, strict=True):
            rows.apply(rule, self.ruled.get(name))
        for option, name in roles.weighing.items():
            settle_amounts(rows, option, self.raw[name], target, missing)
        rows.settle_duplicates(drop=self.options.drop_duplicates)
        self.frame, self.steps = rows.frame, tuple(rows.steps)

        _check_rows(len(self.frame), "After cleaning, the table has")
        y = self.frame[target].to_numpy()
        if not varies(y):
            raise InputError(
                f"The target {quoted(target)} is constant: it is {y[0]:g} in every row, so there "
                "is nothing to predict."
            )

    def find_marks(self) -> None:
        frame = self.frame
        marks = {name: frame[_marks_of(name)] for name in self.inputs if _marks_of(name) in frame}
        # A column's only words may have stood in rows that are gone.
        self.marks = {name: own for name, own in marks.items() if own.array.codes.max() >= 0}
        for name in self.inputs:
            reading = self.columns[name].reading
            self.findings += merged_spellings(name, reading.spellings)
            if name in self.marks:
                check_lost_values(name, reading.words, frame.index)
        apart = for_each_column(self._set_apart, self.inputs, len(frame))
        self.findings += mark_findings(frame[self.inputs], self.marks, apart, self.raw)

    def dataset(self) -> Dataset:
        frame, roles, target = self.frame, self.roles, self.target
        readers = {name: column.reader for name, column in self.columns.items()}
        inputs = {name: readers[name] for name in self.inputs}
        kept = dict.fromkeys(filter(None, [*inputs, target, *roles.amounts, roles.splitter]))
        return Dataset(
            frame=frame[list(kept)],
            target=target,
            readers=tuple(inputs.values()),
            marks=pd.DataFrame(self.marks, frame.index),
            pool_rare=not roles.declared,
            splitter=readers[roles.splitter] if roles.splitter else None,
            weighing={option: readers[name] for option, name in roles.weighing.items()},
            unused=self._unused(list(kept)),
            steps=self.steps,
            findings=tuple(self.findings),
            spellings={name: self.columns[name].reading.spellings for name in inputs},
            unit=self._unit(readers[target]),
            table_path=self.table.path,
            spec=self.spec,
        )

    def _set_apart(self, name: str) -> tuple[str, ...]:
        """Tells the column's reader which values lie apart, and returns them as text."""
        column = self.columns[name]
        if column.reader.kind in ("category", "ordinal") or name == self.roles.order:
            return ()
        apart = apart_values(self.frame[name].to_numpy())
        if name in self.roles.declared:  # The spec vouches for all but negative values.
            apart = tuple(value for value in apart if value < 0)
        self.columns[name] = replace(column, reader=replace(column.reader, apart=apart))
        return tuple(map(column.reader.spelled, apart))

    def _screen_inputs(self) -> list[str]:
        """Returns the names of those that are left out."""
        chosen = {*self.roles.categorical, self.roles.order}
        y = self._values(self.target).to_numpy()
        left_out = []
        for name in self.inputs:
            column, finding = screen(self.columns[name], self.raw[name], y, name in chosen)
            if finding is not None:
                self.findings.append(finding)
            if column is None:
                left_out.append(name)
            else:
                self.columns[name] = column
        return left_out

    def _unused(self, kept: list[str]) -> pd.DataFrame:
        """A spec that declares its inputs leaves the other columns out for good."""
        names = [] if self.roles.declared else [name for name in self.columns if name not in kept]
        unused, dated = self.frame[names], self.table.dated_index
        return unused if dated is None else unused.assign(**{str(dated.name): dated})

    def _read_again(self, reader: ColumnReader) -> None:
        self.columns[reader.name] = Column(reader, reader.read(self.raw[reader.name]))

    def _values(self, name: str) -> pd.Series:
        return pd.Series(self.columns[name].reading.values, self.raw.index, name=name, copy=False)

    def _all_values(self, with_marks: bool = False) -> pd.DataFrame:
        """Marks travel with their rows, under names that no column can have."""
        values = {name: column.reading.values for name, column in self.columns.items()}
        for name, column in self.columns.items() if with_marks else ():
            marks = column.reading.marks(self.raw.index)
            if marks is not None:
                values[_marks_of(name)] = marks
        return pd.DataFrame(values, self.raw.index, copy=False)

    def _unit(self, reader: ColumnReader) -> str:
        if self.spec and self.spec.unit:
            return self.spec.unit
        return "hours" if isinstance(reader, DurationReader) and reader.counts_hours else ""


def _marks_of(name: str) -> str:
    return f"{name}\tmarks"


def _check_rows(count: int, subject: str) -> None:
    if count < MIN_ROWS:
        raise InputError(
            f"{subject} {counted(count, 'row')}: too few. A comparison needs at least {MIN_ROWS}."
        )
