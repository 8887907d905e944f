"""The ways of treating a target that are compared, and where each one applies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.errors import check_choice
from analysis.models.learners import Learner
from analysis.models.losses import LOSSES, SQUARED, Loss
from analysis.models.metrics import Metric
from analysis.models.own_transforms import own_transforms
from analysis.models.transforms import TRANSFORMS, Transform

BASELINE = "raw"


@dataclass(frozen=True)
class Candidate:
    """A transform with or without its correction, or else a loss."""

    transform: Transform
    smeared: bool = False
    loss: Loss = SQUARED

    @classmethod
    def named(cls, name: str, own: Mapping[str, Any] | None = None) -> "Candidate":
        known = catalogue(own)
        return known[check_choice("candidate", name, known)]

    @property
    def transforms(self) -> bool:
        """Whether its transform is put on the target. That of a loss is a link, put on the mean."""
        return self.loss == SQUARED

    @property
    def remedy(self) -> Transform | Loss:
        """The part that gives the candidate its name, description, domain and colour."""
        return self.transform if self.transforms else self.loss

    @property
    def name(self) -> str:
        return self.remedy.name + "+smearing" * self.smeared

    @property
    def description(self) -> str:
        return self.remedy.description + ", and correct the result to a mean" * self.smeared

    @property
    def aim(self) -> str:
        return "mean" if self.smeared else self.remedy.aim

    @property
    def base(self) -> "Candidate":
        """The candidate whose fit this one shares: smearing only moves the prediction."""
        return replace(self, smeared=False)

    def obstacle(self, y: np.ndarray, learner: Learner) -> str | None:
        """Why the candidate cannot run on this target with this model, if it cannot."""
        if self.loss not in learner.losses:
            return "it is a linear model of its own, so it runs only beside 'linear'"
        return self.remedy.domain.obstacle(y)


def catalogue(own: Mapping[str, Any] | None = None) -> dict[str, Candidate]:
    """Every candidate by name, in the standard order. `own` holds a user's own transformers."""
    taken = ["constant", *TRANSFORMS, *(loss.name for loss in LOSSES)]
    candidates = [
        Candidate(transform, smeared)
        for transform in (*TRANSFORMS.values(), *own_transforms(own or {}, taken))
        for smeared in (False, True)[: 1 + transform.smears]
    ]
    candidates += [Candidate(loss.link, loss=loss) for loss in LOSSES]
    return {candidate.name: candidate for candidate in candidates}


def chosen_candidates(
    wanted: Iterable[str], metric: Metric, own: Mapping[str, Any]
) -> dict[str, Candidate]:
    """Those named, beside the baseline. By default all, but for losses made for another metric."""
    known = catalogue(own)
    # Names may come joined by commas, as on the command line.
    names = [name.strip() for item in wanted for name in item.split(",")]
    names = [check_choice("candidate", name, known) for name in names] or [
        name for name, candidate in known.items() if candidate.loss.aim in ("mean", metric.aim)
    ]
    unnamed = set(own) - {known[name].base.name for name in names}
    return {name: known[name] for name in known if name in (BASELINE, *names, *unnamed)}
