"""A table's copy in a book, without the columns that were dropped: git would publish them."""

import io
import re
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from analysis.clean.columns.levels import read_categories
from analysis.comparison import Comparison
from analysis.read.cells import TEXT
from analysis.read.header import find_columns, match_column
from analysis.read.tables import read_file

# These no longer apply to a table that has been written anew.
_LAYOUT = {"encoding": None, "sheet": None, "header": None}


class Copy(NamedTuple):
    name: str
    content: bytes | Path
    # The columns that are not in it, and the options that it needs.
    omitted: list[str]
    options: dict[str, Any]


def table_copy(name: str, table: Path, result: Comparison) -> Copy:
    options, spec = result.options, result.dataset.spec
    omitted = list(spec.source.omitted) if spec else []
    if not options.drop and not omitted:
        suffix = re.search(r"(\.\w+)?\.(gz|bz2|xz|zst|lz4)$|\.\w+$", table.name.lower())
        return Copy(name + (suffix[0] if suffix else ".csv"), table, [], {})

    raw = read_file(table, options, result.target)
    frame, rules = raw.frame.copy(), spec.cleaning if spec else []
    dropped = find_columns([*options.drop, *omitted], {*frame, *omitted}, "--drop")
    named = options.order_by, options.weight, options.exposure, *(rule.column for rule in rules)
    needed = {match_column(column, frame) for column in named if column}
    private = [column for column in frame if column in dropped and column not in needed]
    group = options.group and match_column(options.group, private)
    deduplicates = options.drop_duplicates or any(rule.rule == "drop-duplicates" for rule in rules)
    # Where the result rests on which cells are equal, a column stays as numbers in their order.
    kept = private if deduplicates else [group] if group else []
    for column in kept:
        codes = pd.Series(read_categories(frame[column])[0].codes, frame.index)
        frame[column] = codes.astype(TEXT).str.zfill(7).radd("#").where(codes >= 0)
    gone = [column for column in private if column not in kept]
    frame, omitted = frame.drop(columns=gone), list(dict.fromkeys([*gone, *omitted]))

    output = io.BytesIO()
    if raw.separator:
        frame.to_csv(output, index=False, sep=raw.separator, lineterminator="\n")
    else:  # A workbook's column may mix numbers with text, which Parquet cannot.
        frame.astype(dict.fromkeys(frame.columns[frame.dtypes == "object"], TEXT)).to_parquet(
            output, index=False
        )
    return Copy(
        name + (".csv" if raw.separator else ".parquet"), output.getvalue(), omitted, _LAYOUT
    )
