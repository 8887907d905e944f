"""How numbers are written in tables and sentences."""

import math

from analysis.evaluation.verdicts import Gain
from analysis.text import signed

NONE = "–"


def amount(value: float, like: float | None = None) -> str:
    """To four significant digits of `like`, so that a column shares its decimals."""
    size = abs(value if like is None else like)
    if not math.isfinite(value):
        return NONE
    if size and not 1e-5 <= size < 1e12:
        return f"{value:.3e}".replace("-", "−")
    return signed(value, max(0, 3 - math.floor(math.log10(size))) if size else 0)


def fixed(value: float | None, digits: int = 2) -> str:
    return NONE if value is None or not math.isfinite(value) else signed(value, digits)


def change(value: float | None, digits: int = 1) -> str:
    """With a sign either way."""
    text = fixed(value, digits)
    return f"+{text}" if value is not None and round(value, digits) > 0 else text


def share(value: float | None, digits: int = 1) -> str:
    return NONE if value is None or not math.isfinite(value) else f"{signed(100 * value, digits)}%"


def span(interval: tuple[float, float] | None, digits: int = 1) -> str:
    return NONE if interval is None else " to ".join(signed(end, digits) for end in interval)


def gain_with_interval(gain: Gain, digits: int = 1) -> str:
    if gain.percent is None:
        return NONE
    return f"{change(gain.percent, digits)} ({span(gain.interval, digits)})"
