"""Text files of separated values, as rows of text with their line numbers."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet
import clevercsv

from analysis.data import limits
from analysis.errors import InputError
from analysis.text import quoted

SEPARATORS = ",;\t|"
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 50_000


def decode(path: Path, encoding: str | None) -> tuple[str, str]:
    """The file's text, and the encoding that gave it."""
    content = path.read_bytes()
    limits.check_shape(content.count(b"\n") - 1, 1)
    name = (
        encoding
        or chardet.detect(
            content, max_bytes=len(content), include_encodings=ENCODINGS, no_match_encoding=None
        )["encoding"]
    )
    if name is None:
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. If it is a CSV file, "
            "name its encoding with --encoding; Excel and Parquet files need their own extension."
        )
    try:
        return content.decode(name).removeprefix("\ufeff"), codecs.lookup(name).name
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"Cannot read the file as {quoted(name)}: {error}. Name its encoding with --encoding."
        ) from None


def find_separator(text: str) -> str:
    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):
        return declared[1]
    lines = islice(io.StringIO(text[:SAMPLE_CHARACTERS], newline=None), SAMPLE_LINES)
    dialect = clevercsv.Detector().detect("".join(lines), delimiters=list(SEPARATORS))
    return dialect.delimiter if dialect and dialect.delimiter else ","


def numbered_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    del text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, width = 1, 0
    try:
        for row in reader:
            if reader.line_num > line and _swallowed_rows(row, separator, width):
                raise InputError(
                    f'Line {line} opens a quotation mark (") that is not closed on that line, so '
                    "the rows after it cannot be told apart. Close or remove it."
                )
            yield line, row
            line, width = reader.line_num + 1, max(width, len(row))
    except csv.Error:
        raise InputError(
            f"Line {line} starts a cell of over {csv.field_size_limit():,} characters. If a "
            'quotation mark (") opens there, close it; otherwise remove that column.'
        ) from None


def _swallowed_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a cell that spans lines is really several rows behind a stray quotation mark."""
    for cell in row:
        first, *later = cell.splitlines() or [""]
        whole = sum(line.count(separator) == width - 1 for line in later)
        if later and width > 1 and (len(row) != width or whole > max(1, len(later) / 2)):
            return whole > 0 or separator in first
    return False
