"""From a file or DataFrame to a table of named columns whose cells are not yet interpreted."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from analysis.data import limits
from analysis.data.header import folded, header_position, tidy, unique_names
from analysis.errors import InputError
from analysis.findings import Finding, finding
from analysis.options import Options
from analysis.text import names, quoted

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
HEAD_ROWS = 60
CHUNK_CELLS = 50_000
NumberedRow = tuple[int, Sequence[Any]]


@dataclass(frozen=True)
class RawTable:
    """Cells as they were saved. The index holds the row numbers that messages cite."""

    frame: pd.DataFrame
    findings: tuple[Finding, ...] = ()
    separator: str | None = None


def from_frame(frame: pd.DataFrame, wanted: Iterable[str | None] = ()) -> RawTable:
    """The index becomes a column only where `wanted` names it."""
    limits.check_shape(*frame.shape)
    named = plain_columns(frame, wanted)
    unused = [name for name in frame.index.names if name is not None and tidy(name) not in named]
    index = [finding("unused-index", *unused)] if unused else []
    return RawTable(named, (*_renamings(frame.columns), *index))


def plain_columns(frame: pd.DataFrame, wanted: Iterable[str | None] = ()) -> pd.DataFrame:
    """With tidy names, rows numbered from 1, and cells of the kinds that a reader takes."""
    asked = {folded(name) for name in wanted if name is not None} - set(map(folded, frame.columns))
    if levels := [name for name in frame.index.names if name and folded(name) in asked]:
        frame = frame.reset_index(levels)
    frame = frame.set_axis(unique_names(frame.columns), axis=1)
    frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    for name, kind in frame.dtypes.items():
        if isinstance(kind, pd.PeriodDtype):
            frame[name] = frame[name].dt.to_timestamp()
        elif types.is_object_dtype(kind) or isinstance(kind, pd.ArrowDtype):
            cells = frame[name].dropna().head(100).tolist()
            if any(isinstance(cell, bytes) or not types.is_scalar(cell) for cell in cells):
                frame[name] = frame[name].astype(object).map(repr, na_action="ignore").astype("str")
    return frame


def read_file(path: Path, options: Options, target: str | None = None) -> RawTable:
    """Read a CSV, TSV, Excel or Parquet file. The target's name helps to find the header."""
    suffix = path.suffix.lower()
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a table.")
        size = path.stat().st_size
        limit = limits.MAX_WORKBOOK_BYTES if suffix in WORKBOOKS else limits.MAX_FILE_BYTES
        if size > limit:
            raise InputError(
                f"{path.name} is larger than {limit // 10**6:,} MB, which is skewlab's limit for "
                "this kind of file. Use a sample of its rows, or fewer columns."
            )
        if size == 0 and path.is_file():
            raise InputError(f"{path.name} is empty.")
        if suffix in WORKBOOKS:
            return _read_workbook(path, options, target)
        if suffix in PARQUET:
            return _read_parquet(path)
        return _read_delimited(path, options, target)
    except FileNotFoundError:
        raise InputError(f"The file {path} does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None


def _read_delimited(path: Path, options: Options, target: str | None) -> RawTable:
    from analysis.data import delimited

    text, encoding = delimited.decode(path, options.encoding)
    separator = delimited.find_separator(text)
    limits.check_shape(1, text.count(separator, 0, max(text.find("\n"), 0)))
    limits.check_shape(text.count("\n") - 1, text.count(separator) // max(text.count("\n"), 1) + 1)
    rows = delimited.numbered_rows(text, separator)
    del text
    table = _assemble(rows, options.header, target, text_only=True)
    guessed = options.encoding is None and encoding == "cp1252"
    found = [finding("encoding", option="encoding")] if guessed else []
    return RawTable(table.frame, (*found, *table.findings), separator)


def _read_parquet(path: Path) -> RawTable:
    import pyarrow.parquet

    try:
        with path.open("rb") as file:  # Python opens it, so that a book sees what was read.
            metadata = pyarrow.parquet.read_metadata(file)
            limits.check_shape(metadata.num_rows, metadata.num_columns)
            frame = pd.read_parquet(file)
    except pa.ArrowException as error:
        raise InputError(f"{path.name} is not a readable Parquet file: {error}") from None
    stored_index = any(frame.index.names) or not types.is_integer_dtype(frame.index)
    return from_frame(frame.reset_index(allow_duplicates=True) if stored_index else frame)


def _read_workbook(path: Path, options: Options, target: str | None) -> RawTable:
    import python_calamine

    try:
        with path.open("rb") as file, python_calamine.load_workbook(file) as workbook:
            sheets = {name: workbook.get_sheet_by_name(name) for name in workbook.sheet_names}
    except python_calamine.CalamineError as error:
        raise InputError(f"{path.name} is not a readable workbook: {error}.") from None
    name = _chosen_sheet(sheets, options.sheet, target)
    limits.check_shape(sheets[name].total_height, sheets[name].total_width)
    rows = enumerate(sheets[name].to_python(skip_empty_area=False), 1)
    table = _assemble(rows, options.header, target, text_only=False)
    if len(sheets) > 1 and name != options.sheet:
        return RawTable(table.frame, (finding("sheet", option="sheet", name=name), *table.findings))
    return table


def _chosen_sheet(sheets: dict[str, Any], wanted: str | None, target: str | None) -> str:
    if wanted is not None:
        for place, name in enumerate(sheets, 1):
            if folded(wanted) == folded(name) or (
                str(wanted) == str(place) and wanted not in sheets
            ):
                return name
        raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are {names(sheets)}.")
    tables = [name for name, sheet in sheets.items() if sheet.height > limits.MIN_ROWS]
    tables = tables or [name for name, sheet in sheets.items() if sheet.height] or [*sheets][:1]
    with_target = [
        name
        for name in tables
        if target is not None
        and folded(target) in map(folded, chain(*sheets[name].to_python(nrows=HEAD_ROWS)))
    ]
    choices = with_target or tables
    if len(choices) > 1:
        raise InputError(f"The workbook has tables in {names(choices)}. Choose one with --sheet.")
    return choices[0]


def _assemble(
    rows: Iterable[NumberedRow], header: int | None, target: str | None, *, text_only: bool
) -> RawTable:
    """Split off the header, and gather the rows below it into columns."""
    if text_only:
        rows = (row for row in rows if "".join(row[1]).strip())
    else:
        rows = (row for row in rows if any(str(cell).strip() for cell in row[1]))
    head = list(islice(rows, HEAD_ROWS + (header or 0)))
    if not head:
        raise InputError("The file is empty.")
    cells = [[_label(cell) for cell in row] for _, row in head]
    limits.check_shape(1, max(map(len, cells)))
    if header == 0:
        place, labels = -1, [""] * max(map(len, cells))
    else:
        numbers = [number for number, _ in head]
        if header is not None and header not in numbers:
            raise InputError(f"Row {header}, which --header names, is empty.")
        place = header_position(cells, target) if header is None else numbers.index(header)
        labels = cells[place]

    found = _renamings(labels)
    if place > 0:
        found.append(finding("titles", count=place, first=" ".join(cells[0])))
    frame, short = _columns(chain(head[place + 1 :], rows), len(labels), text_only)
    if short:
        found.append(finding("short-rows", rows=short))
    frame.columns = unique_names(labels)
    unnamed = [name for name, label in zip(frame, labels, strict=True) if not tidy(label)]
    blank = [name for name in unnamed if (frame[name].isna() | (frame[name] == "")).all()]
    return RawTable(frame.drop(columns=blank), tuple(found))


def _columns(
    rows: Iterator[NumberedRow], width: int, text_only: bool
) -> tuple[pd.DataFrame, list[int]]:
    """The rows as a frame, and the numbers of those that were too short."""
    numbers: list[int] = []
    short = []
    parts: list[list[Any]] = [[] for _ in range(width)]
    while chunk := list(islice(rows, CHUNK_CELLS // width)):
        for place, (number, row) in enumerate(chunk):
            if len(row) == width:
                continue
            if extra := [cell for cell in row[width:] if cell.strip()]:
                raise InputError(
                    f"Row {number} has {len(row)} cells but the header has {width}; the first "
                    f"extra one is {quoted(extra[0])}. A value that holds the separator needs "
                    "quotation marks. If the header is another row, name it with --header."
                )
            if len(row) < width:
                short.append(number)
            chunk[place] = number, [*row[:width], *[""] * (width - len(row))]
        numbers.extend(number for number, _ in chunk)
        limits.check_shape(len(numbers), width)
        for part, cells in zip(parts, zip(*(row for _, row in chunk), strict=True), strict=True):
            part.append(pa.array(cells, pa.large_string()) if text_only else cells)
    columns = [
        pd.Series(pa.chunked_array(part, pa.large_string()), dtype="str")
        if text_only
        else pd.Series([None if cell == "" else cell for cell in chain(*part)])
        for part in parts
    ]
    return pd.concat(columns, axis=1).set_axis(np.array(numbers, dtype=int)), short


def _label(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)


def _renamings(labels: Iterable[object]) -> list[Finding]:
    labels = list(labels)
    return [
        finding("renamed", tidy(label), name)
        for label, name in zip(labels, unique_names(labels), strict=True)
        if tidy(label) and tidy(label) != name
    ]
