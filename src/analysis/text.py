"""Small helpers for the sentences in notes, errors and reports."""

import unicodedata
from collections.abc import Iterable


def quoted(value: object, limit: int = 60) -> str:
    """A name or cell in quotes, on one line and of bounded length."""
    return f"'{shortened(' '.join(str(value).split()), limit)}'"


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], limit: int | None = None, last: str = "and") -> str:
    """'a, b and c'. Items past `limit` are counted instead of named."""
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


def signed(value: float, digits: int = 1) -> str:
    """With a real minus sign, and none on a value that rounds to zero."""
    return f"{value:z,.{digits}f}".replace("-", "−")


def brief(value: float) -> str:
    """At most four significant digits, or a whole number if it is large."""
    return signed(value, 0) if 1000 <= abs(value) < 1e12 else f"{value:z.4g}".replace("-", "−")
