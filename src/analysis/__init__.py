"""Should you transform the target of your regression, and how?

Names load on first use, so that `skewlab --help` and a cached chapter start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.api import compare, read_table, write_report
    from analysis.comparison import Comparison
    from analysis.errors import (
        ClippedPredictionWarning,
        InputError,
        InputWarning,
        UnavailableError,
        VerdictWarning,
    )
    from analysis.models.regressor import TargetRegressor
    from analysis.models.transformers import TanhScaler

__all__ = [
    "ClippedPredictionWarning",
    "Comparison",
    "InputError",
    "InputWarning",
    "TanhScaler",
    "TargetRegressor",
    "UnavailableError",
    "VerdictWarning",
    "compare",
    "read_table",
    "write_report",
]
_HOMES = {
    **{name: "errors" for name in __all__ if name.endswith(("Error", "Warning"))},
    "Comparison": "comparison",
    "TanhScaler": "models.transformers",
    "TargetRegressor": "models.regressor",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    return getattr(import_module(f"analysis.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
