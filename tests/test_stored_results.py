"""Scores, picks, intervals and predictions stay as they are stored. Wording is tested elsewhere."""

import json

import pytest

from tests.stored.cases import CASES, STORED, figures

RESULTS = json.loads(STORED.read_text("utf-8"))


def close_to(value):
    # Box-Cox's λ is rounded to five decimals, and the order of a sum can tip its last one.
    number = isinstance(value, float)
    return pytest.approx(value, rel=2e-5, abs=2e-5, nan_ok=True) if number else value


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_results_are_the_stored_ones(case):
    found = {f"{case} | {key}": values for key, values in figures(case).items()}
    stored = [key for key in RESULTS if key.startswith(f"{case} | ")]
    assert stored and [key for key in found if key in RESULTS] == stored
    assert [key for key in found if " | candidate " in key and key not in RESULTS] == []
    for key in stored:
        assert found[key] == [close_to(value) for value in RESULTS[key]], key
