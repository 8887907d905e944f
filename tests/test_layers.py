"""Each part of the package imports only from the parts below it."""

import re

import pytest

from tests.support import ROOT

LAYERS = ["data", "models", "evaluation", "reporting", "studies", "api", "book", "scaffold", "cli"]


@pytest.mark.parametrize("layer", LAYERS[:5])
def test_imports_point_one_way(layer):
    source = "".join(p.read_text("utf-8") for p in (ROOT / "src/analysis" / layer).rglob("*.py"))
    imported = set(re.findall(r"(?:from|import) analysis\.(\w+)", source))
    assert imported and not imported & set(LAYERS[LAYERS.index(layer) + 1 :])
    assert ("matplotlib" in source) == (layer in ("reporting", "studies"))
