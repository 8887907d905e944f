"""What a report is made of. All text here is literal: no format may interpret it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

_NUMBER = re.compile(r"[▲▼★ ]*[-+−<]?\d[\d.,e+−]*%?([ ·±(].*|)")


@dataclass(frozen=True)
class Heading:
    text: str
    # Whether it opens a part of the document, on a new page.
    major: bool = False
    off_first_page: bool = False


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
    """Cells of text. `marked` holds the rows to emphasise."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    marked: Sequence[int] = ()
    label: str = ""
    caption: str = ""
    # An l or an r for each column, where the cells cannot tell.
    sides: str = ""

    @property
    def align(self) -> str:
        """For each column, r if it holds mostly numbers, or else l. The first names the rows."""
        if self.sides:
            return self.sides
        filled = ([c for c in cells if c not in "–"] for cells in zip(*self.rows, strict=True))
        numeric = [2 * sum(bool(_NUMBER.fullmatch(c)) for c in cs) >= len(cs) for cs in filled]
        return "".join("lr"[side] for side in [False, *numeric[1:]]).ljust(len(self.columns), "l")

    def captioned(self, label: str, caption: str) -> "Table":
        return replace(self, label=label, caption=caption)

    def __str__(self) -> str:
        return pd.DataFrame(self.rows, columns=self.columns).to_string(index=False)


@dataclass(frozen=True)
class Figure:
    """`alt` ends up in attributes that Quarto expands, so it never holds a user's text.

    `draw` gives the image in a format: "svg" or "png".
    """

    label: str
    caption: str
    alt: str
    draw: Callable[[str], bytes]


@dataclass(frozen=True)
class Download:
    label: str
    text: str
    csv: bytes


@dataclass(frozen=True)
class Folded:
    """What a web page offers behind a click, and a PDF does without."""

    title: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Callout | Bullets | Code | Link | Table | Figure | Download | Folded
