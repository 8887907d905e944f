"""Text files of separated values, as rows of text with their line numbers."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import charset_normalizer
import clevercsv

from analysis.data import limits
from analysis.errors import InputError
from analysis.text import quoted

SEPARATORS = ",;\t|"
# The first that decodes is taken. Ranking by how natural the text looks fails on tables: a
# Western header passes for Cyrillic, and a column of UTF-8 minus signs for Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAMPLE_LINES = 60
SAMPLE_CHARACTERS = 50_000


def decode(path: Path, encoding: str | None) -> tuple[str, str]:
    """The file's text, and the encoding that gave it."""
    content = path.read_bytes()
    limits.check_shape(content.count(b"\n") - 1, 1)
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff"), encoding
        except (LookupError, UnicodeError) as error:
            raise InputError(f"Cannot read the file as {quoted(encoding)}: {error}.") from None
    matches = charset_normalizer.from_bytes(
        content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda found: ENCODINGS.index(found.encoding), default=None)
    if match is None or "\0" in (text := str(match))[:200]:
        raise InputError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. If it is a CSV file, "
            "name its encoding with --encoding; Excel and Parquet files need their own extension."
        )
    return text.removeprefix("\ufeff"), match.encoding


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
                raise csv.Error
            yield line, row
            line, width = reader.line_num + 1, max(width, len(row))
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"Line {line} starts a cell of over {csv.field_size_limit():,} characters. If a "
                'quotation mark (") opens there, close it; otherwise remove that column.'
            ) from None
        raise InputError(
            f'Line {line} opens a quotation mark (") that is not closed on that line, so the '
            "rows after it cannot be told apart. Close or remove it."
        ) from None


def _swallowed_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a cell that spans lines is really several rows behind a stray quotation mark."""
    for cell in row:
        first, *later = cell.splitlines() or [""]
        whole = sum(line.count(separator) == width - 1 for line in later)
        if later and width > 1 and (len(row) != width or whole > max(1, len(later) / 2)):
            return whole > 0 or separator in first
    return False
