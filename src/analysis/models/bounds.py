"""The caps on predictions, which keep a back-transform from exploding."""

from typing import NamedTuple

import numpy as np


class Bounds(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, y: np.ndarray, rule: str) -> "Bounds":
        """`range` is the training range; `wide` adds its width on each side."""
        low, high = float(y.min()), float(y.max())
        if rule == "range":
            return cls(low, high)
        width = high - low
        return cls(max(low - width, 0.0) if low >= 0 else low - width, high + width)
