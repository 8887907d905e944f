"""Target transforms. To add one, write a class and list it in `TRANSFORMS`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from analysis.models import box_cox
from analysis.models.bounds import Bounds
from analysis.models.least_squares import LeastSquares
from analysis.models.smearing import Affine, ExpectedSinh, ExpectedSquare, Smearing, Tabulated

Domain = Literal["any", "non-negative", "positive"]
# The linear model on the training inputs. It is built only if a transform asks for it.
LinearModel = Callable[[], LeastSquares]


class Transform(ABC):
    """An increasing function of the target, with whatever it learned from training rows."""

    domain: ClassVar[Domain] = "any"
    smears: ClassVar[bool] = True

    @classmethod
    def fit(cls, y: np.ndarray, linear: LinearModel) -> Self:
        return cls()

    @abstractmethod
    def forward(self, y: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def inverse(self, z: np.ndarray) -> np.ndarray:
        """Back to the target's scale. Values that no target maps to give −inf or +inf."""

    def smearing(self, residuals: np.ndarray, y: np.ndarray, bounds: Bounds) -> Smearing:
        """The function z → mean of inverse(z + residual) (Duan 1983)."""
        grid = np.linspace(y.min(), y.max(), Tabulated.POINTS)
        return Tabulated.build(self.inverse, residuals, self.forward(grid), bounds)


class Raw(Transform):
    smears = False

    def forward(self, y: np.ndarray) -> np.ndarray:
        return y

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return z


class Log(Transform):
    domain = "positive"

    def forward(self, y: np.ndarray) -> np.ndarray:
        return np.log(y)

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return np.exp(z)

    def smearing(self, residuals: np.ndarray, y: np.ndarray, bounds: Bounds) -> Smearing:
        return Affine(self.inverse, float(np.exp(residuals).mean()), 0.0)


class Log1p(Transform):
    domain = "non-negative"

    def forward(self, y: np.ndarray) -> np.ndarray:
        return np.log1p(y)

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return np.expm1(z)

    def smearing(self, residuals: np.ndarray, y: np.ndarray, bounds: Bounds) -> Smearing:
        # The multiplier belongs on 1 + y: k·exp(z) − 1 = k·expm1(z) + (k − 1).
        excess = float(np.expm1(residuals).mean())
        return Affine(self.inverse, 1 + excess, excess)


class Sqrt(Transform):
    domain = "non-negative"

    def forward(self, y: np.ndarray) -> np.ndarray:
        return np.sqrt(y)

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return np.where(z < 0, -np.inf, z * z)

    def smearing(self, residuals: np.ndarray, y: np.ndarray, bounds: Bounds) -> Smearing:
        return ExpectedSquare.build(residuals, bounds.low)


@dataclass(frozen=True)
class BoxCox(Transform):
    """Of y over its geometric mean, which keeps powers of large values from overflowing."""

    domain = "positive"
    power: float
    scale: float

    @classmethod
    def fit(cls, y: np.ndarray, linear: LinearModel) -> Self:
        profile = box_cox.Profile(y, linear())
        return cls(profile.best_power(), profile.scale)

    def forward(self, y: np.ndarray) -> np.ndarray:
        return box_cox.of_logs(np.log(y / self.scale), self.power)

    def inverse(self, z: np.ndarray) -> np.ndarray:
        if self.power == 0:
            return self.scale * np.exp(z)
        base = self.power * z
        values = self.scale * np.exp(np.log1p(np.maximum(base, -1)) / self.power)
        return np.where(base < -1, -np.copysign(np.inf, self.power), values)

    def smearing(self, residuals: np.ndarray, y: np.ndarray, bounds: Bounds) -> Smearing:
        grid = self.forward(np.geomspace(y.min(), y.max(), Tabulated.POINTS))
        # With a negative power the inverse has a pole, and a term near it would swamp the mean.
        # The steep approach to that pole also needs a finer summary.
        bins = 48 if self.power > -0.25 else 600
        return Tabulated.build(self.inverse, residuals, grid, bounds, self.power < 0, bins)


@dataclass(frozen=True)
class Asinh(Transform):
    scale: float

    @classmethod
    def fit(cls, y: np.ndarray, linear: LinearModel) -> Self:
        return cls.of(y)

    @classmethod
    def of(cls, y: np.ndarray) -> Self:
        sizes = np.abs(y[y != 0])
        return cls(float(np.median(sizes)) if len(sizes) else 1.0)

    def forward(self, y: np.ndarray) -> np.ndarray:
        return np.arcsinh(y / self.scale)

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return self.scale * np.sinh(z)

    def smearing(self, residuals: np.ndarray, y: np.ndarray, bounds: Bounds) -> Smearing:
        growth = np.exp(residuals)
        return ExpectedSinh(self.scale, float(growth.mean()), float((1 / growth).mean()))


@dataclass(frozen=True)
class Tanh(Transform):
    # Residuals would push terms past ±1, where the inverse does not exist.
    smears = False
    scale: float

    @classmethod
    def fit(cls, y: np.ndarray, linear: LinearModel) -> Self:
        return cls(float(np.abs(y).mean()) or 1.0)

    def forward(self, y: np.ndarray) -> np.ndarray:
        return np.tanh(y / self.scale)

    def inverse(self, z: np.ndarray) -> np.ndarray:
        return self.scale * np.arctanh(np.clip(z, -1, 1))


TRANSFORMS: dict[str, type[Transform]] = {
    "raw": Raw,
    "log1p": Log1p,
    "log": Log,
    "sqrt": Sqrt,
    "box-cox": BoxCox,
    "asinh": Asinh,
    "tanh": Tanh,
}
