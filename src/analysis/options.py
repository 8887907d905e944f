"""Every option of a comparison. The command line, `compare()` and dataset specs share them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from numbers import Integral
from typing import Any

from analysis.errors import InputError
from analysis.text import listed, quoted

METRICS = ("rmse", "mae")
MODELS = ("linear", "ridge", "lasso", "tree", "forest")
SCALERS = ("none", "standard", "minmax", "robust", "power", "tanh", "log")
CLIPS = ("wide", "range")
MAX_SPLITS = 1000


@dataclass(frozen=True)
class Options:
    metric: str = "rmse"
    candidates: tuple[str, ...] = ()
    model: Any = "linear"
    scaler: str = "none"
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    group: str | None = None
    order_by: str | None = None
    drop_duplicates: bool = False
    clip: str = "wide"
    splits: int | None = None
    seed: int = 0
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    header: int | None = None
    date_format: str | None = None

    def __post_init__(self) -> None:
        for name in ("candidates", "drop", "categorical"):
            value = getattr(self, name)
            if isinstance(value, str) or not isinstance(value, Iterable):
                value = [value]
            object.__setattr__(self, name, tuple(map(str, value)))
        check_choice("metric", self.metric, METRICS)
        check_choice("scaler", self.scaler, SCALERS)
        check_choice("clip", self.clip, CLIPS)
        if isinstance(self.model, type) or not hasattr(self.model, "get_params"):
            check_choice("model", self.model, MODELS)
        if self.decimal is not None:
            check_choice("decimal", self.decimal, (".", ","))
        self._check_whole("splits", 2, MAX_SPLITS)
        self._check_whole("seed", 0, 2**31)
        self._check_whole("header", 0, 1000)
        if self.group is not None and self.order_by is not None:
            raise InputError(
                "--group and --order-by cannot be combined. Use --order-by to forecast, "
                "or --group to predict for groups that the model has not seen."
            )

    def _check_whole(self, name: str, low: int, high: int) -> None:
        value = getattr(self, name)
        if value is None:
            return
        if not isinstance(value, Integral) or not low <= int(value) <= high:
            raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value}.")
        object.__setattr__(self, name, int(value))

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Options":
        """Options from a mapping in which None means the default."""
        for name in keywords:
            check_choice("option", name, [field.name for field in fields(cls)])
        return cls(**{name: value for name, value in keywords.items() if value is not None})

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults, as plain values."""
        values = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, (value, default) in values.items()
            if value != default
        }


def check_choice(what: str, value: object, choices: Iterable[str]) -> None:
    choices = list(choices)
    if value not in choices:
        near = get_close_matches(str(value), choices, n=1)
        hint = f" Did you mean '{near[0]}'?" if near else ""
        known = listed(map(quoted, choices), last="or")
        raise InputError(f"Unknown {what} {quoted(value)}.{hint} Choose {known}.")
