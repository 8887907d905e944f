"""From a raw table to a `Dataset`, with a note for every decision."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.data import cleaning, dates, gaps, screening, structure, weighting
from analysis.data.columns import ColumnReader, Kind, Reading
from analysis.data.dataset import Dataset
from analysis.data.header import check_repeated_headers, find_column, find_columns, match_column
from analysis.data.inference import choose_readers, with_plain_numbers
from analysis.data.limits import MIN_ROWS
from analysis.data.notes import cell_findings, gap_findings, reading_findings
from analysis.data.repeats import copy_columns, repeated
from analysis.data.rows import RawTable
from analysis.data.selection import usable_inputs
from analysis.data.target import check_numeric_target, find_target
from analysis.data.totals import total_rows
from analysis.errors import InputError
from analysis.findings import Finding, Severity, finding
from analysis.options import WEIGHING, Options, flag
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
    omitted = [name for name in (spec.source.omitted if spec else ()) if name not in raw]
    dropped = find_columns(options.drop, [*raw, *omitted], "--drop")
    categorical = find_columns(options.categorical, raw, "--categorical")
    group, order = (
        None if name is None else find_column(name, raw, role)
        for name, role in ((options.group, "--group"), (options.order_by, "--order-by"))
    )
    weighing = {
        option: find_column(name, raw, flag(option))
        for option in WEIGHING
        if (name := getattr(options, option)) is not None
    }
    amounts = [*weighing.values()]
    for name in amounts:
        if [*amounts, *categorical, group, order].count(name) > 1:
            raise InputError(f"{quoted(name)} weighs the rows, so no other option can name it.")
    if target in (*dropped, *categorical, group, order, *amounts):
        raise InputError(f"{quoted(target)} is the target, so no other option can name it.")
    if order in categorical:
        raise InputError(f"{quoted(order)} cannot be both --order-by and --categorical.")
    if dropped or omitted:
        findings.append(finding("asked-to-drop", *dict.fromkeys([*dropped, *omitted])))

    declared = _declared_readers(spec, raw, target)
    wanted = dict.fromkeys([*declared, *categorical]) if declared else raw
    offered = [name for name in wanted if name not in (target, group, *dropped, *amounts)]
    ruled = [
        find_column(rule.column, raw, "a cleaning rule") if rule.column else ""
        for rule in (spec.cleaning if spec else ())
    ]
    # Unused columns are read as plain labels: they only help to tell duplicates apart.
    unused = [name for name in raw if name not in (*offered, target, order, *amounts)]
    fixed: dict[str, Kind] = {name: kind for name, (kind, _) in declared.items()}
    labels: dict[str, Kind] = dict.fromkeys((*unused, *categorical), "category")
    # A rule takes its column as the spec has it, whatever the options make of it.
    kinds = fixed | {name: kind for name, kind in labels.items() if name not in ruled}
    kinds |= dict.fromkeys((target, *amounts), "number")
    typed, proven = with_plain_numbers(raw, kinds, options)
    readers = choose_readers(typed, kinds, options, table.separator, proven)
    for name, (_, levels) in declared.items():
        if levels and (name not in labels or name in ruled):
            readers[name] = ColumnReader(name, "ordinal", levels=levels)
    limited = [
        pd.Series(readers[n].read(raw[n]).values, raw.index, name=n) if n else None for n in ruled
    ]
    readers |= {name: ColumnReader(name, "category") for name in labels}

    readings = {n: r.read((typed if r.kind == "number" else raw)[n]) for n, r in readers.items()}
    for name in (
        name for name in readers if readers[name].kind == "number" and name not in amounts
    ):
        as_declared = name in declared or (name == target and bool(declared))
        findings += _settle_numbers(typed[name], readers, readings, as_declared, name == target)
    columns = {name: reading.values for name, reading in readings.items()}
    frame = pd.DataFrame(columns, index=raw.index, copy=False)
    check_numeric_target(raw[target], frame[target], readers[target])
    check_repeated_headers(raw, readings[target].unreadable)
    findings += cell_findings(readers[target], readings[target], frame.index)
    gaps.check_words(
        target, readings[target].unreadable, _data_rows(frame, readings, target), is_target=True
    )

    if not declared:
        offered = usable_inputs(frame, raw, readers, offered, {*categorical, order}, findings)
    if not offered:
        useless = [
            found.columns[0] for found in findings if found.code in ("left-out", "unknown-form")
        ]
        why = (
            f" Left out as empty, constant, unreadable or naming rows: {names(useless)}."
            if useless
            else ""
        )
        raise InputError(f"No usable input is left to predict {quoted(target)}.{why}")
    findings += reading_findings([readers[name] for name in (target, *offered, *amounts)])

    splitter = group if group is not None else order
    if order is not None and readers[order].kind == "category":
        raise InputError(
            f"--order-by needs dates or numbers, but {quoted(order)} holds text such as "
            f"{quoted(raw[order].iloc[0])}. If these are dates, give their --date-format."
        )

    rows = cleaning.Rows(frame, findings)
    rows.drop_gaps(target, "target")
    rows.drop(total_rows(rows.frame, readings, target), "Drop totals", "of totals")
    if splitter is not None:
        findings += cell_findings(readers[splitter], readings[splitter], rows.frame.index)
        rows.drop_gaps(splitter, quoted(splitter))
    for rule, values in zip(spec.cleaning if spec else (), limited, strict=True):
        rows.apply(rule, values)
    for option, name in weighing.items():
        weighting.settle(rows, name, option, raw[name], target)
    repeats = rows.settle_duplicates(drop=options.drop_duplicates)
    frame = rows.frame

    _check_rows(len(frame), "After cleaning, the table has")
    if screening.lacks_variation(frame[target]):
        raise InputError(
            f"The target {quoted(target)} is constant: it is {frame[target].iloc[0]:g} in every "
            "row, so there is nothing to predict."
        )
    for name in offered:
        if readers[name].kind == "number":
            gaps.check_words(name, readings[name].unreadable, frame.index, is_target=False)
        if name != splitter:
            findings += cell_findings(readers[name], readings[name], frame.index)
    findings += gap_findings(frame, offered)
    numbers = frame[[name for name in offered if readers[name].kind == "number"]]
    findings += weighting.misplaced(
        numbers, frame[target], [o for o in WEIGHING if o not in weighing]
    )
    kept = list(
        dict.fromkeys([*offered, target, *amounts, *([] if splitter is None else [splitter])])
    )
    alike = copy_columns(frame, offered, target) + amounts
    if len(alike) + 1 < frame.shape[1]:
        repeats = int(repeated(frame[[*alike, target]]).sum())
    others = [name for name in frame if name != target and (name in offered or not declared)]
    hinted, hints = structure.hints(
        frame[others], {n: readers[n] for n in offered}, table.dated_index
    )
    return Dataset(
        frame=frame[kept],
        target=target,
        readers=tuple(readers[name] for name in offered),
        pool_rare=not declared,
        splitter=None if splitter is None else readers[splitter],
        weighing={option: readers[name] for option, name in weighing.items()},
        structure=hinted,
        structure_options=hints if splitter is None else {},
        copy_columns=tuple(alike),
        repeated_share=repeats / len(frame),
        steps=tuple(rows.steps),
        findings=tuple(findings),
        spellings={name: readings[name].spellings for name in offered},
        unit=(spec.unit if spec else "") or "hours" * (readers[target].kind == "date"),
        table_path=table.path,
        spec=spec,
    )


def _settle_numbers(
    cells: pd.Series,
    readers: dict[str, ColumnReader],
    readings: dict[str, Reading],
    declared: bool,
    is_target: bool,
) -> list[Finding]:
    """Read a column of numbers again if they are dates, or if some are codes for a gap."""
    name, found = str(cells.name), []
    values = np.asarray(readings[name].values)
    codes = gaps.missing_codes(values, only_negative=declared)
    coded = np.isin(values, codes) if codes else False
    if not (declared or is_target) and dates.are_compact_dates(
        np.where(coded, np.nan, values) if codes else values
    ):
        readers[name] = ColumnReader(name, "date", date_form=dates.COMPACT)
    elif codes:
        readers[name] = replace(readers[name], codes=codes)
        # If a high target were real after all, the largest cases would be lost.
        severity: Severity = "warning" if is_target and max(codes) > 0 else "note"
        rows = cells.index[coded]
        found.append(finding("missing-code", name, rows=rows, severity=severity, codes=codes))
    else:
        return []
    readings[name] = readers[name].read(cells)
    return found


def _data_rows(frame: pd.DataFrame, readings: dict[str, Reading], target: str) -> pd.Index:
    """Not a row of units, a repeated header or a footnote, which have no numbers at all."""
    if (words := readings[target].unreadable) is None or words.empty:
        return frame.index
    others = frame.drop(columns=target)
    numbers = others.select_dtypes("number")
    filled = (numbers if numbers.shape[1] else others).notna().mean(axis=1) >= 0.5
    return frame.index[filled]


def _declared_readers(
    spec: "Spec | None", raw: pd.DataFrame, target: str
) -> dict[str, tuple[Kind, tuple[str, ...]]]:
    if spec is None:
        return {}
    columns = {*raw, *spec.source.omitted}
    found = {name: find_column(name, columns, "named in the spec") for name in spec.columns}
    return {
        found[name]: (_DECLARED.get(column.encoding, "category"), tuple(column.levels))
        for name, column in spec.declared.items()
        if found[name] != target and found[name] in raw
    }


def _check_rows(count: int, subject: str) -> None:
    if count < MIN_ROWS:
        raise InputError(
            f"{subject} {counted(count, 'row')}: too few. A comparison needs at least {MIN_ROWS}."
        )
