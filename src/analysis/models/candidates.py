"""The names of the remedies that are compared, and where each one applies."""

from collections.abc import Iterable

import numpy as np

from analysis.models.glm import VARIANCE_POWERS
from analysis.models.transforms import TRANSFORMS, Domain
from analysis.options import check_choice
from analysis.text import counted

SMEARING = "+smearing"
# These change the loss, not the target, so they exist only as linear models.
LINEAR_ONLY: dict[str, Domain] = {"poisson": "non-negative", "gamma": "positive", "median": "any"}
CANDIDATES = (
    *(
        name + suffix
        for name, transform in TRANSFORMS.items()
        for suffix in (("", SMEARING) if transform.smears else ("",))
    ),
    *VARIANCE_POWERS,
    "median",
)


def base_of(name: str) -> str:
    return name.removesuffix(SMEARING)


def domain_of(name: str) -> Domain:
    return LINEAR_ONLY.get(name) or TRANSFORMS[base_of(name)].domain


def chosen_candidates(wanted: Iterable[str], metric: str) -> list[str]:
    """The candidates to run, in their standard order. `raw` is always among them."""
    # Names may come joined by commas, as on the command line.
    names = [name.strip() for item in wanted for name in item.split(",")]
    for name in names:
        check_choice("candidate", name, CANDIDATES)
    if names:
        return [name for name in CANDIDATES if name == "raw" or name in names]
    return [name for name in CANDIDATES if name != "median" or metric == "mae"]


def obstacles(names: Iterable[str], y: np.ndarray, *, linear: bool) -> dict[str, str]:
    """The candidates that cannot take this target or model, each with its reason."""
    negatives, zeros = (0, 0) if y.min() > 0 else (int((y < 0).sum()), int((y == 0).sum()))
    reasons = {}
    for name in names:
        domain = domain_of(name)
        if name in LINEAR_ONLY and not linear:
            reasons[name] = "it is a linear model of its own, so it runs only beside 'linear'"
        elif negatives and domain != "any":
            reasons[name] = f"the target has {counted(negatives, 'negative value')}"
        elif zeros and domain == "positive":
            reasons[name] = f"the target has {counted(zeros, 'zero')}"
    return reasons
