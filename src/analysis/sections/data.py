"""The blocks that describe a table: its source, its columns and what was done to them."""

import numpy as np
import pandas as pd

from analysis.comparison import Comparison
from analysis.data.columns import ColumnReader
from analysis.data.dataset import Dataset
from analysis.data.dates import TIMES
from analysis.data.header import match_column
from analysis.models.scalers import SCALERS
from analysis.models.targets import CLIPS
from analysis.reporting.blocks import Block, Link, Paragraph, Table
from analysis.text import brief, counted, listed, shortened


def source(dataset: Dataset) -> list[Block]:
    if dataset.spec is None:
        return []
    origin = dataset.spec.source
    facts = [
        ("Created by", origin.creators),
        ("Source:", origin.origin),
        ("Licence:", origin.licence),
    ]
    text = " ".join(f"{lead} {fact.rstrip('.')}." for lead, fact in facts if fact)
    blocks: list[Block] = [Paragraph(text or f"Source: the file {origin.file}.")]
    return [*blocks, Link("About this dataset", origin.link)] if origin.link else blocks


def columns_table(dataset: Dataset) -> Table:
    described = dataset.spec.columns if dataset.spec else {}
    meanings = {match_column(name, dataset.frame): c.description for name, c in described.items()}
    target = meanings.get(dataset.target, "")
    meanings[dataset.target] = f"Target{': ' if target else ''}{target}" + (
        f" ({dataset.unit})" if dataset.unit else ""
    )
    readers = [ColumnReader(dataset.target, "number"), *dataset.readers]
    rows = [[r.name, meanings.get(r.name, ""), _values(r, dataset.frame[r.name])] for r in readers]
    caption = f"The target and {counted(len(dataset.readers), 'input')}, after cleaning."
    if not any(row[1] for row in rows[1:]):
        roles = [
            [name, "Input" if place else "Target", values]
            for place, (name, _, values) in enumerate(rows)
        ]
        return Table("columns", caption, ["Column", "Role", "Values"], roles, "lll")
    return Table("columns", caption, ["Column", "Meaning", "Values"], rows, "lll")


def preprocessing_table(result: Comparison) -> Table:
    dataset, treated = result.dataset, dict[str, list[str]]()
    for reader in dataset.readers:
        treated.setdefault(_treatment(reader, dataset.pool_rare), []).append(reader.name)
    rows = [[listed(names), treatment] for treatment, names in treated.items()]
    if gaps := [name for name in dataset.inputs if dataset.frame[name].hasnans]:
        rows.append([listed(gaps), "Gaps take the training median, or form their own category"])
    if scaling := SCALERS[result.options.scaler].description:
        rows.append(["Numeric inputs", scaling])
    rows.append(["Predictions", f"Capped at {CLIPS[result.options.clip]}"])
    caption = (
        "Preprocessing. Whatever has to be learned is learned from each split’s training rows."
    )
    return Table("preprocessing", caption, ["Applies to", "Treatment"], rows, "ll")


def cleaning(dataset: Dataset) -> list[Block]:
    if not dataset.steps:
        return [Paragraph(f"No rule removes any of the {dataset.rows:,} rows.")]
    start = dataset.steps[0].left + dataset.steps[0].removed
    rows = [
        [
            "As published" if dataset.spec and dataset.spec.source.creators else "As read",
            "",
            "",
            f"{start:,}",
        ]
    ]
    rows += [[s.rule, s.reason, f"{s.removed:,}", f"{s.left:,}"] for s in dataset.steps]
    caption = "Rows removed by each rule, in the order applied."
    if any(step.reason for step in dataset.steps):
        return [Table("cleaning", caption, ["Rule", "Why", "Removed", "Left"], rows, "llrr")]
    rows = [[rule, *counts] for rule, _, *counts in rows]
    return [Table("cleaning", caption, ["Rule", "Removed", "Left"], rows, "lrr")]


def _treatment(reader: ColumnReader, pool_rare: bool) -> str:
    match reader.kind:
        case "ordinal" if len(reader.levels) == 2:
            return f"0 for {reader.levels[0]}, 1 for {reader.levels[1]}"
        case "ordinal":
            return f"Ranked from 0: {', '.join(reader.levels)}"
        case "category":
            return "One 0/1 column per category" + (", rare ones pooled" if pool_rare else "")
        case "date":
            return "Hours" if reader.date_form in TIMES else "Days since 1970"
    return "Used as numbers"


def _values(reader: ColumnReader, column: pd.Series) -> str:
    if reader.kind == "ordinal":
        return counted(len(reader.levels), "level")
    if reader.kind == "category":
        common = column.value_counts().loc[lambda counts: counts > 0]
        return listed((shortened(level, 20) for level in common.index), 3)
    ends = column.min(), column.max()
    if column.isna().all():
        return "none"
    if reader.kind == "date" and reader.date_form not in TIMES:
        return " to ".join(str(np.datetime64(int(end // 1), "D")) for end in ends)
    years = ends[0] >= 1000 and ends[1] <= 2100
    return " to ".join(f"{end:.0f}" if years else brief(end) for end in ends)
