"""Blocks as a PDF. Typst gets them as JSON, so no text is ever parsed as markup."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import matplotlib
import typst

from analysis.reporting.blocks import Block, Code, Download
from analysis.text import printable

TEMPLATE = Path(__file__).parents[1] / "templates" / "report.typ"


def to_pdf(title: str, subtitle: str, blocks: Sequence[Block]) -> bytes:
    content = [
        {"kind": type(block).__name__}
        | (asdict(block) if isinstance(block, Code) else _plain(asdict(block)))
        for block in blocks
        if not isinstance(block, Download)
    ]
    report = {"title": printable(title), "subtitle": printable(subtitle), "blocks": content}
    fonts: Any = [str(Path(matplotlib.get_data_path()) / "fonts" / "ttf")]
    return typst.compile(
        TEMPLATE.read_bytes(),
        font_paths=fonts,
        sys_inputs={"report": json.dumps(report)},
    )


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode()
    return printable(value) if isinstance(value, str) else value
