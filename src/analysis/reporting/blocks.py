"""What a report is made of. All text here is literal: no format may interpret it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Callout:
    """A paragraph set apart: an answer, or a warning."""

    text: str
    warning: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True)
class Table:
    """`align` has an l or an r for each column. `marked` is the row to emphasise."""

    label: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    marked: int | None = None


@dataclass(frozen=True)
class Figure:
    """`alt` ends up in attributes that Quarto expands, so it never holds a user's text."""

    label: str
    caption: str
    alt: str
    svg: bytes


@dataclass(frozen=True)
class Download:
    label: str
    text: str
    csv: bytes


Block = Heading | Paragraph | Callout | Bullets | Code | Link | Table | Figure | Download
