"""From a raw table to a `Dataset`, with a note for every decision."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.data import cleaning, screening
from analysis.data.cells import read_categories
from analysis.data.columns import ColumnReader, Kind
from analysis.data.dataset import Dataset
from analysis.data.header import find_column, find_columns, match_column
from analysis.data.inference import choose_readers
from analysis.data.limits import MIN_ROWS
from analysis.data.notes import cell_notes, gap_notes, reading_notes
from analysis.data.reading import RawTable
from analysis.data.target import check_numeric_target, find_target
from analysis.errors import InputError
from analysis.options import Options
from analysis.text import counted, listed, names, quoted

if TYPE_CHECKING:
    from analysis.data.spec import Spec

_DECLARED: dict[str | None, Kind] = {"number": "number", "date": "date"}


def prepare(
    table: RawTable, target: str | None, options: Options, spec: "Spec | None" = None
) -> Dataset:
    raw, notes = table.frame, list(table.notes)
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
    if dropped:
        notes.append(f"Left out {names(dropped)}, as asked.")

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
    notes += cell_notes(readers[target], readings[target], frame.index)

    if not declared:
        offered = _usable_inputs(frame, raw, readers, offered, {*categorical, order}, notes)
    if not offered:
        raise InputError(
            " ".join([f"No usable input is left to predict {quoted(target)}.", *notes])
        )
    notes += reading_notes([readers[name] for name in (target, *offered)])

    steps = []

    def remove(gone: np.ndarray, rule: str, note: str) -> None:
        nonlocal frame
        if gone.any():
            where = listed(f"row {row}" for row in frame.index[gone][:3])
            more = ", among others" if gone.sum() > 3 else ""
            notes.append(f"Dropped {counted(int(gone.sum()), 'row')} {note} ({where}{more}).")
            frame, step = cleaning.filtered(frame, ~gone, rule)
            steps.append(step)

    remove(np.isnan(frame[target].to_numpy()), "Drop rows with no target", "with no target")
    if screening.is_total(raw.loc[frame.index[-1]], frame, target):
        remove(frame.index == frame.index[-1], "Drop the row of totals", "of totals")
    splitter = group if group is not None else order
    if splitter is not None:
        if order is not None and readers[order].kind == "category":
            raise InputError(
                f"--order-by needs dates or numbers, but {quoted(order)} holds text such as "
                f"{quoted(raw[order].iloc[0])}. If these are dates, give their --date-format."
            )
        lacking = f"with no {quoted(splitter)}"
        remove(frame[splitter].isna().to_numpy(), f"Drop rows {lacking}", lacking)
    for rule, column in zip(spec.cleaning if spec else (), ruled, strict=True):
        frame, step = cleaning.apply_rule(frame, rule, column)
        steps.append(step)
        if step.removed:
            notes.append(f"The rule '{step.rule}' removed {counted(step.removed, 'row')}.")
    repeats = cleaning.repeats(frame)
    if options.drop_duplicates:
        remove(repeats, cleaning.DROP_DUPLICATES, "that repeated an earlier one")
    elif repeats.any():
        notes.append(
            f"Kept {counted(int(repeats.sum()), 'duplicate row')}. If they are copies and not "
            "separate cases, use --drop-duplicates."
        )

    _check_rows(len(frame), "After cleaning, the table has")
    if screening.lacks_variation(frame[target]):
        raise InputError(
            f"The target {quoted(target)} is constant: it is {frame[target].iloc[0]:g} in every "
            "row, so there is nothing to predict."
        )
    for name in offered:
        notes += cell_notes(readers[name], readings[name], frame.index)
    notes += gap_notes(frame, offered)
    kept = list(dict.fromkeys([*offered, target, *([] if splitter is None else [splitter])]))
    return Dataset(
        frame=frame[kept],
        target=target,
        readers=tuple(readers[name] for name in offered),
        pool_rare=not declared,
        splitter=None if splitter is None else readers[splitter],
        steps=tuple(steps),
        notes=tuple(notes),
        duplicates=0 if options.drop_duplicates else int(repeats.sum()),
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


def _usable_inputs(
    frame: pd.DataFrame,
    raw: pd.DataFrame,
    readers: dict[str, ColumnReader],
    offered: list[str],
    chosen: set[str | None],
    notes: list[str],
) -> list[str]:
    """The columns worth modelling. Numeric ids that repeat become categories, in place."""
    reasons = {}
    for name in offered:
        reasons[name] = screening.lacks_variation(frame[name])
        if reasons[name] or name in chosen or readers[name].kind == "date":
            continue
        reasons[name] = screening.identifies_rows(name, frame[name])
        numeric_id = readers[name].kind == "number" and screening.is_named_as_id(name)
        if not reasons[name] and numeric_id and screening.is_whole(frame[name].to_numpy()):
            readers[name] = ColumnReader(name, "category")
            frame[name] = read_categories(raw[name])[0]
            notes.append(
                f"{quoted(name)} is named like an id, so its numbers are categories. To predict "
                "for ids that the model has not seen, pass it to --group."
            )
    if all(reasons.values()):
        # 1, 2, 3… is a real input when it is the only one and is not named like a counter.
        for name, reason in reasons.items():
            if reason == screening.COUNTER and not screening.is_named_as_counter(name):
                reasons[name] = None
    notes += [f"Left out {quoted(name)}: {reason}." for name, reason in reasons.items() if reason]
    return [name for name in offered if not reasons[name]]


def _check_rows(count: int, subject: str) -> None:
    if count < MIN_ROWS:
        raise InputError(
            f"{subject} {counted(count, 'row')}: too few. A comparison needs at least {MIN_ROWS}."
        )
