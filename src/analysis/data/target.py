"""Finding the target column and checking that it can be predicted."""

from difflib import get_close_matches

import pandas as pd

from analysis.data import screening
from analysis.data.cells import filled_text
from analysis.data.columns import ColumnReader
from analysis.data.header import match_column
from analysis.data.numbers import split_numbers
from analysis.data.reading import RawTable
from analysis.errors import InputError
from analysis.text import listed, names, quoted


def find_target(table: RawTable, target: str | None) -> str:
    raw = table.frame
    if target is not None and (match := match_column(target, raw)):
        if f"{match} (2)" in raw and any(quoted(f"{match} (2)") in note for note in table.notes):
            raise InputError(f"Two columns are named {quoted(match)}. Rename one of them.")
        return match
    numeric = []
    for name, cells in raw.head(200).items():
        text = filled_text(cells)
        is_numbers = len(split_numbers(text).text) > 0.8 * len(text) and text.nunique() > 2
        if is_numbers and not screening.is_named_as_counter(name):
            numeric.append(name)
    if target is None:
        problem = "Name the column to predict with --target."
    else:
        near = get_close_matches(str(target).casefold(), [name.casefold() for name in raw])
        near = [name for name in raw if name.casefold() in near]
        hint = f" Did you mean {listed(map(quoted, near), last='or')}?" if near else ""
        problem = f"There is no column {quoted(target)}.{hint}"
    if numeric:
        problem += f" Likely targets, being numeric, are {names(numeric, 30)}."
    else:
        problem += f" The columns are {names(raw, 30)}."
    if table.guessed_encoding:
        problem += " If these names look garbled, give the file's --encoding."
    raise InputError(problem)


def check_numeric_target(cells: pd.Series, values: pd.Series, reader: ColumnReader) -> None:
    if reader.kind == "date":
        raise InputError(f"The target {quoted(reader.name)} is not numeric: it holds dates.")
    if not values.hasnans:
        return
    unread = filled_text(cells[values.isna()])
    if len(unread) > values.count() / 4:
        raise InputError(
            f"The target {quoted(reader.name)} is not numeric: row {unread.index[0]} holds "
            f"{quoted(unread.iloc[0])}. skewlab compares regressions, which predict numbers."
        )
    if not values.count():
        raise InputError(f"The target {quoted(reader.name)} is empty in every row.")
