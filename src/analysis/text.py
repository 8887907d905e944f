"""Numbers and names as they are written in tables and sentences."""

import math
import unicodedata
from collections.abc import Iterable
from typing import TextIO

import numpy as np

__all__ = ["amount", "brief", "change", "counted", "fixed", "listed", "share", "span"]
NONE = "–"
PLAIN_SIGNS = {"−": "-", "–": "-", "×": "x", "±": "+/-", "≥": ">=", "≤": "<=", "…": "...", "’": "'"}
PLAIN_SIGNS |= {"λ": "lambda", "²": "2"}


def quoted(value: object, limit: int = 60) -> str:
    """A name or cell in quotes, on one line and of bounded length."""
    return f"'{shortened(' '.join(str(value).split()), limit)}'"


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def abridged(text: str, limit: int) -> str:
    """Without its middle, since labels that are alike differ at either end."""
    end = limit // 3
    return text if len(text) <= limit else f"{text[: limit - end - 1]}…{text[len(text) - end :]}"


def counted(count: int, noun: str) -> str:
    """'1 row' or '1,200 rows'.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Iterable[str], limit: int | None = None, last: str = "and") -> str:
    """'a, b and c'. Items past `limit` are counted instead of named.

    >>> listed(["a", "b", "c", "d"], limit=2)
    'a, b and 2 more'
    """
    words = list(items)
    if limit is not None and len(words) > limit + 1:
        words = [*words[:limit], f"{len(words) - limit:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def names(columns: Iterable[object], limit: int | None = None) -> str:
    return listed(map(quoted, columns), limit)


def printable(text: str) -> str:
    """The text on one line, with control and direction-changing characters spelled out."""

    def safe(character: str) -> str:
        if character in "\n\r\t\u2028\u2029":
            return " "
        hidden = unicodedata.category(character) in {"Cc", "Cs", "Cn"}
        reorders = "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
        return ascii(character)[1:-1] if hidden or reorders else character

    return text if text.isprintable() else "".join(map(safe, text))


def for_stream(text: str, stream: TextIO | None) -> str:
    """What the stream's encoding lacks becomes a plainer sign, or else is spelled out."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    for sign, plain in PLAIN_SIGNS.items():
        if not sign.encode(encoding, "ignore"):
            text = text.replace(sign, plain)
    return text.encode(encoding, "backslashreplace").decode(encoding)


def signed(value: float, digits: int = 1) -> str:
    """With a real minus sign, and none on a value that rounds to zero."""
    return f"{value:z,.{digits}f}".replace("-", "−")


def brief(value: float) -> str:
    """At most four significant digits, or a whole number if it is large.

    >>> brief(0.123456), brief(123456.7)
    ('0.1235', '123,457')
    """
    return signed(value, 0) if 1000 <= abs(value) < 1e12 else f"{value:z.4g}".replace("-", "−")


def exact(value: float) -> str:
    """A value from the table, as it would be typed."""
    text = f"{value:z.0f}" if float(value).is_integer() and abs(value) < 1e15 else f"{value:z.7g}"
    return text.replace("-", "−")


def amount(value: float, like: float | None = None) -> str:
    """To four significant digits of `like`, or of itself, so that a column shares its decimals.

    >>> amount(12.3456), amount(12.3456, like=1500)
    ('12.35', '12')
    """
    size = abs(value if like is None else like)
    if not math.isfinite(value):
        return NONE
    if size and not 1e-5 <= size < 1e12:
        return f"{value:.3e}".replace("-", "−")
    return signed(value, max(0, 3 - math.floor(math.log10(size))) if size else 0)


def about(value: float, unit: str = "", digits: int = 2) -> str:
    """To a few significant digits, with a currency sign before it or any other unit after it."""
    size = abs(float(f"{value:.{digits}g}"))
    text = f"{size:,.{max(0, digits - 1 - math.floor(math.log10(size or 1)))}f}" if size else "0"
    text = text if not size or 1e-9 < size < 1e15 else f"{size:.{digits - 1}e}"
    is_sign = len(unit) == 1 and unicodedata.category(unit) == "Sc"
    if is_sign and text[-2:-1] == ".":  # Money has cents, or none.
        text = f"{abs(value):,.2f}"
    text = unit + text if is_sign else f"{text} {unit}".strip()
    return f"−{text}" if value < 0 < size else text


def day(days: float) -> str:
    """A count of days since 1970, as a date."""
    return str(np.datetime64(int(days // 1), "D"))


def fixed(value: float | None, digits: int = 2) -> str:
    """To so many decimals, or a dash for no value.

    >>> fixed(3.14159), fixed(None)
    ('3.14', '–')
    """
    return NONE if value is None or not math.isfinite(value) else signed(value, digits)


def change(value: float | None, digits: int = 1) -> str:
    """With a sign either way.

    >>> change(2.04), change(-2.04)
    ('+2.0', '−2.0')
    """
    is_gain = value is not None and round(value, digits) > 0
    return f"+{fixed(value, digits)}" if is_gain else fixed(value, digits)


def share(value: float | None, digits: int = 1) -> str:
    """A fraction as a percentage.

    >>> share(0.256)
    '25.6%'
    """
    return NONE if value is None or not math.isfinite(value) else f"{signed(100 * value, digits)}%"


def span(interval: Iterable[float] | None, digits: int = 1) -> str:
    """'1.2 to 3.4'.

    >>> span((-1.23, 3.45))
    '−1.2 to 3.5'
    """
    return NONE if interval is None else " to ".join(signed(end, digits) for end in interval)
