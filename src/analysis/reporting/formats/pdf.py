"""Blocks as a PDF. Typst gets them as JSON, so no text is ever parsed as markup."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import typst

from analysis.reporting.blocks import Block, Code, Download, Figure, Table
from analysis.text import printable

TEMPLATE = Path(__file__).parents[1] / "templates" / "report.typ"


def to_pdf(title: str, subtitle: str, blocks: Sequence[Block], author: str = "") -> bytes:
    content = [_content(block) for block in blocks if not isinstance(block, Download)]
    head = {"title": title, "subtitle": subtitle, "author": author}
    report = {key: printable(text) for key, text in head.items()} | {"blocks": content}
    fonts: Any = [str(Path(matplotlib.get_data_path()) / "fonts" / "ttf")]
    return typst.compile(
        TEMPLATE.read_bytes(),
        font_paths=fonts,
        sys_inputs={"report": json.dumps(report)},
    )


def _content(block: Block) -> dict[str, Any]:
    content: dict[str, Any] = {"kind": type(block).__name__} | vars(block)
    if isinstance(block, Figure):
        content["svg"] = content.pop("draw")("svg").decode()
    elif isinstance(block, Table):
        content["align"] = block.align
    verbatim = "text" if isinstance(block, Code) else "svg"
    return {key: value if key == verbatim else _plain(value) for key, value in content.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return printable(value) if isinstance(value, str) else value
