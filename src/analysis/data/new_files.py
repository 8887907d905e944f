"""A file of new rows, which may have been saved otherwise than the table that was compared."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.data import dates
from analysis.data.cells import filled_text
from analysis.data.columns import ColumnReader, is_numeric
from analysis.data.dataset import Dataset
from analysis.data.header import match_column
from analysis.data.numbers import decimal_marks, split_numbers
from analysis.data.reading import read_file
from analysis.data.rows import RawTable
from analysis.errors import InputError, hint
from analysis.options import Options
from analysis.text import names


def read_new(path: Path, dataset: Dataset, options: Options, sheet: str | None) -> RawTable:
    """With the table's own encoding, sheet and header if those give every input, else without."""
    exposure = dataset.weighing.get("exposure")
    needed = dataset.inputs + ([exposure.name] if exposure else [])

    def read(own: Options) -> RawTable:
        table = read_file(path, own, needed[0])
        if missing := [name for name in needed if not match_column(name, table.frame)]:
            raise InputError(
                f"{path.name} lacks {names(missing, 10)}, which the model needs."
                f"{hint(missing[0], set(table.frame) - set(needed))} Its columns are "
                f"{names(table.frame, 30)}. To do without an input, pass it to --drop."
            )
        if table.frame.empty:
            raise InputError(f"{path.name} has no rows.")
        return table

    if options.encoding or options.sheet or options.header is not None:
        with suppress(InputError):
            return read(replace(options, sheet=sheet or options.sheet))
    return read(Options(sheet=sheet))


def own_readers(
    table: RawTable, readers: Sequence[ColumnReader], options: Options
) -> list[ColumnReader]:
    """The readers, with the decimal mark of this file, and its form of dates if theirs fails."""
    frame = pd.DataFrame({r.name: table.frame[match_column(r.name, table.frame)] for r in readers})
    # A cell in another unit gets a warning on its row, and must not stop the others.
    amounts = {
        r.name: split_numbers(filled_text(frame[r.name]).drop_duplicates())
        for r in readers
        if r.kind == "number" and not is_numeric(frame[r.name])
    }
    marks = decimal_marks(amounts, set(), options.decimal, table.separator)
    found = []
    for reader in readers:
        if reader.kind == "date" and reader.date_form not in (*dates.TIMES, dates.QUARTERS):
            form = dates.date_form(reader.name, filled_text(frame[reader.name]), reader.date_form)
            reader = replace(reader, date_form=form or reader.date_form)
        found.append(replace(reader, decimal=marks.get(reader.name, reader.decimal)[0]))
    return found
