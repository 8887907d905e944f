"""The sizes of table that skewlab takes. docs/commands.md states them."""

from analysis.errors import InputError

MIN_ROWS = 20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 100_000_000
MAX_ENCODED_COLUMNS = 2_000
MAX_ENCODED_CELLS = 250_000_000
MAX_FILE_BYTES = 1_000_000_000
MAX_WORKBOOK_BYTES = 50_000_000
# Squares of larger numbers overflow when they are summed.
MAX_MAGNITUDE = 1e100


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has more than {limit:,} {what}, which is skewlab's limit. "
                "Use a sample of its rows, or fewer columns."
            )
