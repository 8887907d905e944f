"""From a raw table to a `Dataset`, with a note for every decision."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.data import cleaning, screening
from analysis.data.columns import ColumnReader, Kind
from analysis.data.dataset import Dataset
from analysis.data.header import check_repeated_headers, find_column, find_columns, match_column
from analysis.data.inference import choose_readers
from analysis.data.limits import MIN_ROWS
from analysis.data.notes import cell_findings, gap_findings, reading_findings
from analysis.data.reading import RawTable
from analysis.data.selection import usable_inputs
from analysis.data.target import check_numeric_target, find_target
from analysis.errors import InputError
from analysis.findings import finding
from analysis.options import Options
from analysis.text import counted, names, quoted

if TYPE_CHECKING:
    from analysis.data.spec import Spec

_DECLARED: dict[str | None, Kind] = {"number": "number", "date": "date"}


def prepare(
    table: RawTable, target: str | None, options: Options, spec: "Spec | None" = None
) -> Dataset:
    raw, findings = table.frame, list(table.findings)
    _check_rows(len(raw), "The table has")
    target = find_target(table, target)
    if spec is not None and match_column(spec.target, raw) != target:
        spec = spec.model_copy(update={"unit": ""})
    dropped = find_columns(options.drop, raw, "--drop")
    categorical = find_columns(options.categorical, raw, "--categorical")
    group, order = (
        None if name is None else find_column(name, raw, role)
        for name, role in ((options.group, "--group"), (options.order_by, "--order-by"))
    )
    if target in (*dropped, *categorical, group, order):
        raise InputError(f"{quoted(target)} is the target, so no other option can name it.")
    if order in categorical:
        raise InputError(f"{quoted(order)} cannot be both --order-by and --categorical.")
    if dropped:
        findings.append(finding("asked-to-drop", *dropped))

    declared = _declared_readers(spec, raw, target)
    offered = [name for name in declared or raw if name not in (target, group, *dropped)]
    ruled = [
        find_column(rule.column, raw, "a cleaning rule") if rule.column else ""
        for rule in (spec.cleaning if spec else ())
    ]
    # Unused columns are read as plain labels: they only help to tell duplicates apart.
    unused = [name for name in raw if name not in (*offered, target, order, *ruled)]
    fixed: dict[str, Kind] = {name: kind for name, (kind, _) in declared.items()}
    fixed |= dict.fromkeys((*unused, *categorical), "category")
    fixed[target] = "number"
    readers = choose_readers(raw, fixed, options, table.separator)
    for name, (_, levels) in declared.items():
        if levels and name not in categorical:
            readers[name] = ColumnReader(name, "ordinal", levels=levels)

    readings = {name: reader.read(raw[name]) for name, reader in readers.items()}
    columns = {name: reading.values for name, reading in readings.items()}
    frame = pd.DataFrame(columns, index=raw.index, copy=False)
    check_numeric_target(raw[target], frame[target], readers[target])
    check_repeated_headers(raw, readings[target].unreadable)
    findings += cell_findings(readers[target], readings[target], frame.index)

    if not declared:
        offered = usable_inputs(frame, raw, readers, offered, {*categorical, order}, findings)
    if not offered:
        useless = [found.columns[0] for found in findings if found.code == "left-out"]
        why = f" Left out as empty, constant or naming rows: {names(useless)}." if useless else ""
        raise InputError(f"No usable input is left to predict {quoted(target)}.{why}")
    findings += reading_findings([readers[name] for name in (target, *offered)])

    splitter = group if group is not None else order
    if order is not None and readers[order].kind == "category":
        raise InputError(
            f"--order-by needs dates or numbers, but {quoted(order)} holds text such as "
            f"{quoted(raw[order].iloc[0])}. If these are dates, give their --date-format."
        )

    rows = cleaning.Rows(frame, findings)
    rows.drop_gaps(target, "target")
    if footer := screening.summary_rows(raw, rows.frame, target):
        rows.drop(np.arange(len(rows.frame))[::-1] < footer, "Drop totals", "of totals")
    if splitter is not None:
        findings += cell_findings(readers[splitter], readings[splitter], rows.frame.index)
        rows.drop_gaps(splitter, quoted(splitter))
    for rule, column in zip(spec.cleaning if spec else (), ruled, strict=True):
        rows.apply(rule, column)
    rows.settle_duplicates(drop=options.drop_duplicates)
    frame = rows.frame

    _check_rows(len(frame), "After cleaning, the table has")
    if screening.lacks_variation(frame[target]):
        raise InputError(
            f"The target {quoted(target)} is constant: it is {frame[target].iloc[0]:g} in every "
            "row, so there is nothing to predict."
        )
    for name in offered:
        if name != splitter:
            findings += cell_findings(readers[name], readings[name], frame.index)
    findings += gap_findings(frame, offered)
    kept = list(dict.fromkeys([*offered, target, *([] if splitter is None else [splitter])]))
    return Dataset(
        frame=frame[kept],
        target=target,
        readers=tuple(readers[name] for name in offered),
        pool_rare=not declared,
        splitter=None if splitter is None else readers[splitter],
        steps=tuple(rows.steps),
        findings=tuple(findings),
        spec=spec,
    )


def _declared_readers(
    spec: "Spec | None", raw: pd.DataFrame, target: str
) -> dict[str, tuple[Kind, tuple[str, ...]]]:
    if spec is None:
        return {}
    found = {name: find_column(name, raw, "named in the spec") for name in spec.columns}
    return {
        found[name]: (_DECLARED.get(column.encoding, "category"), tuple(column.levels))
        for name, column in spec.declared.items()
        if found[name] != target
    }


def _check_rows(count: int, subject: str) -> None:
    if count < MIN_ROWS:
        raise InputError(
            f"{subject} {counted(count, 'row')}: too few. A comparison needs at least {MIN_ROWS}."
        )
