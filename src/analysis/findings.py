"""What was done to a table, or noticed in it. `reporting/notes.py` has the words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

# A warning puts the verdict itself in doubt, and so comes before it.
Severity = Literal["warning", "note", "advice"]


@dataclass(frozen=True)
class Finding:
    """One fact for a reader. Code decides by these fields, never by the sentence."""

    code: str
    columns: tuple[str, ...]
    # As messages cite them: a text file's lines, or a sheet's rows.
    rows: tuple[int, ...]
    # The option that settles it, as a keyword.
    option: str
    severity: Severity
    facts: Mapping[str, Any]


def finding(
    code: str,
    *columns: str,
    rows: Iterable[int] = (),
    option: str = "",
    severity: Severity = "note",
    **facts: Any,
) -> Finding:
    return Finding(code, columns, tuple(map(int, rows)), option, severity, facts)
