"""Results kept on disk under a key made of everything that they depend on."""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from analysis.files import write_atomically

Value = TypeVar("Value")
PACKAGE = Path(__file__).parents[1]
COMPUTING = ("options.py", "data/*.py", "models/*.py", "evaluation/*.py")
LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "pyarrow")


def cache_folder(default: Path | None = None) -> Path | None:
    moved = os.environ.get("SKEWLAB_CACHE")
    return Path(moved).expanduser() if moved else default


@cache
def code_fingerprint(
    patterns: tuple[str, ...] = COMPUTING, libraries: tuple[str, ...] = LIBRARIES
) -> str:
    """A hash of the package's files that match, and of the libraries' versions."""
    paths = sorted({path for pattern in patterns for path in PACKAGE.glob(pattern)})
    sources = [path.read_bytes() for path in paths]
    return digest([*sources, sys.version_info[:2], *map(version, libraries)])


def digest(parts: Iterable[Any]) -> str:
    """A hash of byte buffers, and of the `repr` of anything else."""
    total = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes | memoryview) else repr(part).encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()


def cached(folder: Path | None, key: Iterable[Any], compute: Callable[[], Value]) -> Value:
    """The stored value, or a new one. An entry is signed with its key, so damage is a miss."""
    if folder is None:
        return compute()
    name = digest(key)
    path = folder / f"{name}.pickle"
    with contextlib.suppress(OSError):
        signature, _, payload = path.read_bytes().partition(b"\n")
        if signature == digest([name, payload]).encode():
            return pickle.loads(payload)
    value = compute()
    payload = pickle.dumps(value)
    with contextlib.suppress(OSError):  # A full or read-only disk costs time, not the result.
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, digest([name, payload]).encode() + b"\n" + payload)
    return value
