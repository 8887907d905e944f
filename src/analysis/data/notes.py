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
    strays = reading.unreadable
    if strays is None or (strays := strays[strays.index.isin(rows)]).empty:
        return []
    several = len(strays) > 1
    return [
        f"In {quoted(reader.name)}, {counted(len(strays), 'value')} could not be read as a "
        f"{reader.kind} and became {'gaps' if several else 'a gap'}: {quoted(strays.iloc[0])} "
        f"in row {strays.index[0]}{' is the first' if several else ''}."
    ]


def reading_notes(readers: list[ColumnReader]) -> list[str]:
    notes = []
    for reader in readers:
        name = quoted(reader.name)
        if reader.kind == "date" and reader.date_form == dates.CLOCK:
            notes.append(f"{name} holds times of day, which are used as hours.")
        elif reader.kind == "date":
            form = "" if reader.date_form == dates.ISO else f" written {reader.date_form}"
            notes.append(f"{name} holds dates{form}, which are used as a count of days.")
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
