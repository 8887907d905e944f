"""`skewlab add --update`: a new table under a dataset's spec and chapter."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from analysis.api import compare
from analysis.clean.loading import SPEC_SUFFIXES
from analysis.clean.spec import load_spec
from analysis.comparison import Comparison
from analysis.errors import InputError
from analysis.files import write_atomically
from analysis.scaffold.copying import Copy, table_copy
from analysis.scaffold.writing import refuse_existing
from analysis.text import listed


def update_dataset(
    root: Path,
    name: str,
    file: Path,
    target: str | None,
    options: Mapping[str, Any],
    unit: str | None,
    **how: Any,
) -> tuple[Comparison, list[str]]:
    """Nothing is written unless the spec can read the new table."""
    path = root / "data" / f"{name}.yml"
    if not path.is_file():
        raise InputError(f"There is no data/{name}.yml to update. Name the dataset with --name.")
    spec = load_spec(path)
    if spec.source.urls or file.suffix.lower() in SPEC_SUFFIXES:
        raise InputError(f"--update replaces a table's file. For a spec, edit data/{name}.yml.")
    source = spec.source.model_dump() | {"file": str(file.resolve()), "sha256": None}
    # The new table has the columns that the copy leaves out.
    drop = [*(options.get("drop") or spec.options.get("drop", ())), *spec.source.omitted]
    in_force = {**options, "drop": list(dict.fromkeys(drop))}
    result = compare(path, target, spec={"source": source}, **in_force, **how)
    in_book = file.resolve().parent == path.parent.resolve()
    copy = (
        Copy(file.name, file, spec.source.omitted, {})
        if in_book
        else table_copy(name, file, result)
    )
    old, new = path.parent / spec.source.file, path.with_name(copy.name)
    if new != old and not in_book:
        refuse_existing(root, [f"data/{new.name}"], " Move it away first.")
    content = copy.content if isinstance(copy.content, bytes) else copy.content.read_bytes()

    changes: dict[tuple[str, ...], Any] = {}
    if new != old:
        changes["source", "file"] = new.name
    if spec.source.sha256:
        changes["source", "sha256"] = hashlib.sha256(content).hexdigest()
    if copy.omitted != spec.source.omitted:
        changes["source", "omitted"] = copy.omitted
    if target is not None and result.target != spec.target:
        changes["target",] = result.target
    if unit and unit != spec.unit:
        changes["unit",] = unit
    for key, value in options.items():
        if key in copy.options:
            if key in spec.options:
                raise InputError(f"Remove '{key}' from data/{name}.yml: the copy is written anew.")
        elif value is not None and getattr(result.options, key) != spec.options.get(key):
            changes["options", key] = getattr(result.options, key)
    try:
        text = path.read_bytes().decode()
        for keys, value in changes.items():
            text = _with_value(text, keys, value)
        writes = {} if in_book else {new: content}
        writes |= {path: text.encode()} if changes else {}
        for destination, content in writes.items():
            write_atomically(destination, content)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot update data/{name}.yml and its table: {error}.") from None
    wrote = listed(f"data/{destination.name}" for destination in writes) or "nothing"
    unused = f" The spec no longer uses {spec.source.file}." if new != old else ""
    return result, [f"Wrote {wrote}, and kept the chapter.{unused} Now run `quarto render`."]


def _with_value(text: str, keys: tuple[str, ...], value: Any) -> str:
    """The YAML with one value set, and its comments and layout as they were."""
    node: Any = yaml.compose(text)
    for depth, key in enumerate(keys):
        inner = next((child for name, child in node.value if name.value == key), None)
        if inner is None:
            for outer in reversed(keys[depth + 1 :]):
                value = {outer: value}
            start = node.value[0][0].start_mark if node.value else node.end_mark
            place = start.index - (not node.value)
            after = ", " if node.flow_style else "\n" + " " * start.column
            return f"{text[:place]}{key}: {_flow(value)}{after}{text[place:]}"
        node = inner
    is_block = isinstance(node, yaml.SequenceNode) and not node.flow_style
    end = (node.value[-1] if is_block else node).end_mark.index
    indent = "  " if is_block else ""
    return f"{text[: node.start_mark.index]}{indent}{_flow(value)}{text[end:]}"


def _flow(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
