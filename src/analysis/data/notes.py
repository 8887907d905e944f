"""The sentences that tell a user how their columns were read."""

import pandas as pd

from analysis.data import dates
from analysis.data.columns import ColumnReader, Reading
from analysis.text import counted, listed, names, quoted


def cell_notes(reader: ColumnReader, reading: Reading, rows: pd.Index) -> list[str]:
    """Notes on the cells in `rows` that were merged or could not be read."""
    if reading.merged:
        return [
            f"In {quoted(reader.name)}, spellings that differ only in case, spacing or a final "
            f"point are one category, such as {names(reading.merged[0], 3)}."
        ]
    notes = []
    for cells, fate in (
        (reading.unreadable, f"could not be read as a {reader.kind} and counted as missing"),
        (reading.limits, "gave only a limit, which stands in for the number"),
    ):
        if cells is not None and len(cells := cells[cells.index.isin(rows)]):
            notes.append(
                f"In {quoted(reader.name)}, {counted(len(cells), 'value')} {fate}: "
                f"{quoted(cells.iloc[0])} in row {cells.index[0]}"
                f"{' is the first' if len(cells) > 1 else ''}."
            )
    return notes


def reading_notes(readers: list[ColumnReader]) -> list[str]:
    notes = []
    for reader in readers:
        name = quoted(reader.name)
        if reader.kind == "date" and reader.date_form in dates.TIMES:
            notes.append(f"{name} holds times ({reader.date_form}), which are used as hours.")
        elif reader.kind == "date":
            form = "" if reader.date_form == dates.ISO else f" written as {reader.date_form}"
            notes.append(f"{name} holds dates{form}, which are used as a count of days.")
        elif reader.inferred_from:
            role = "the decimal mark" if reader.decimal in reader.inferred_from else "thousands"
            notes.append(
                f"In {name}, the mark in {quoted(reader.inferred_from)} was taken for {role}. "
                "If that is wrong, use --decimal."
            )
    if with_unit := [reader.name for reader in readers if reader.unit]:
        notes.append(f"Read {names(with_unit)} as numbers, without the unit or currency sign.")
    return notes


def gap_notes(frame: pd.DataFrame, inputs: list[str]) -> list[str]:
    gaps = {name: count for name in inputs if (count := int(frame[name].array.isna().sum()))}
    notes = []
    for categorical, text in (
        (False, "Gaps are filled with the median of the training rows: {}."),
        (True, "Gaps form a category of their own: {}."),
    ):
        counts = [
            f"{count:,} in {quoted(name)}"
            for name, count in gaps.items()
            if isinstance(frame[name].dtype, pd.CategoricalDtype) == categorical
        ]
        if counts:
            notes.append(text.format(listed(counts)))
    return notes
