"""The measure of lopsidedness that the whole project uses."""

import numpy as np


def skewness(values: np.ndarray) -> float:
    """Bias-corrected sample skewness, as in pandas and spreadsheets. 0 for a constant."""
    count = len(values)
    centred = values - values.mean()
    squares = centred * centred
    variance = squares.mean()
    if count < 3 or variance == 0:
        return 0.0
    moment = float(squares @ centred) / count / variance**1.5
    return float(moment * np.sqrt(count * (count - 1)) / (count - 2))


def gains_from_log(values: np.ndarray) -> bool:
    """Whether the `log` scaler takes this input: non-negative, skewed, and not just two values."""
    low, high = values.min(), values.max()
    return bool(low >= 0 and skewness(values) > 1 and ((values > low) & (values < high)).any())
