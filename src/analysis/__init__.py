"""Should you transform the target of your regression, and how?

Names load on first use, so that `skewlab --help` and a cached chapter start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.api import compare, load, read_table, write_report
    from analysis.clean.dataset import Dataset
    from analysis.comparison import Comparison
    from analysis.errors import (
        ClippedPredictionWarning,
        InputError,
        InputWarning,
        UnavailableError,
        VerdictWarning,
    )
    from analysis.example import example_table
    from analysis.features.transformers import TanhScaler
    from analysis.predict.regressor import TargetRegressor

__all__ = [
    "ClippedPredictionWarning",
    "Comparison",
    "Dataset",
    "InputError",
    "InputWarning",
    "TanhScaler",
    "TargetRegressor",
    "UnavailableError",
    "VerdictWarning",
    "compare",
    "example_table",
    "load",
    "read_table",
    "write_report",
]
_HOMES = {
    "ClippedPredictionWarning": "errors",
    "Comparison": "comparison",
    "Dataset": "clean.dataset",
    "InputError": "errors",
    "InputWarning": "errors",
    "TanhScaler": "features.transformers",
    "TargetRegressor": "predict.regressor",
    "UnavailableError": "errors",
    "VerdictWarning": "errors",
    "compare": "api",
    "example_table": "example",
    "load": "api",
    "read_table": "api",
    "write_report": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    return getattr(import_module(f"analysis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
