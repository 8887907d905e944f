"""Blocks as plain text."""

import shutil
import textwrap
from collections.abc import Iterable

from analysis.reporting.blocks import Block, Bullets, Callout, Heading, Paragraph, Table
from analysis.text import printable


def to_terminal(blocks: Iterable[Block]) -> str:
    width = min(max(shutil.get_terminal_size((100, 24)).columns, 40), 100)

    def wrapped(text: str, first: str = "") -> str:
        return textwrap.fill(
            printable(text),
            width,
            initial_indent=first,
            subsequent_indent=" " * len(first),
            break_long_words=False,
            break_on_hyphens=False,
        )

    parts = []
    for block in blocks:
        match block:
            case Callout(text, warning=True):
                parts.append(wrapped(text, "! "))
            case Heading(text) | Paragraph(text) | Callout(text):
                parts.append(wrapped(text))
            case Bullets(items):
                parts.append("\n".join(wrapped(item, "- ") for item in items))
            case Table():
                parts += [_table(block), wrapped(block.caption)]
    return "\n\n".join(parts)


def _table(table: Table) -> str:
    rows = [[printable(cell) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines, align = [], table.align
    for place, row in enumerate(rows, -1):
        cells = [
            cell.ljust(width) if side == "l" else cell.rjust(width)
            for cell, width, side in zip(row, widths, align, strict=True)
        ]
        lines.append(("* " if place in table.marked else "  ") + "  ".join(cells).rstrip())
    return "\n".join(lines)
