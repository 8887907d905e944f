"""Which columns tell whether two rows are copies of one case."""

import numpy as np
import pandas as pd

PAIRS = 1000


def copy_columns(frame: pd.DataFrame, inputs: list[str], target: str) -> list[str]:
    """The inputs, less any that only tell copies apart, such as a batch or the time of an export.

    Those show among rows that share a target: all the other inputs then agree too.
    """
    codes, values = pd.factorize(frame[target])
    firsts = np.empty(len(values), int)
    firsts[codes[::-1]] = np.arange(len(frame))[::-1]
    later = np.flatnonzero(firsts[codes] != np.arange(len(frame)))
    if len(later) < max(10, len(frame) / 50):
        return inputs
    later = later[:: len(later) // PAIRS + 1]
    one, other = (
        frame[inputs].iloc[r].reset_index(drop=True) for r in (later, firsts[codes[later]])
    )

    def agree(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        return (first == second) | (first.isna() & second.isna())

    shared = [name for name, share in agree(one, other).mean().items() if share >= 0.9]
    strangers = other.sample(frac=1, random_state=0, ignore_index=True)
    telling = agree(one[shared], strangers[shared]).all(axis=1).mean() < 0.2
    return shared if telling and 2 * len(shared) > len(inputs) else inputs
