"""Unpenalised Poisson and gamma regression with a log link, by Newton's method."""

import numpy as np

from analysis.errors import NotApplicableError
from analysis.models.least_squares import LeastSquares

MAX_STEPS = 100
# Convergence is quadratic, so the step taken after this test leaves an error near its square.
TOLERANCE = 1e-11


def fit_glm(linear: LeastSquares, y: np.ndarray, variance_power: int) -> np.ndarray:
    """The fit to log E[y], in the coordinates of `linear`."""
    scale = linear.mean(y)
    if scale == 0:
        raise NotApplicableError("the target is zero in every training row")
    y = y / scale

    def evaluate(scores: np.ndarray) -> tuple[float, np.ndarray]:
        """The mean negative log-likelihood, and its curvature on each row."""
        if variance_power == 1:
            means = np.exp(scores)
            return linear.mean(means) - linear.inner(y, scores) / len(y), means
        ratios = y * np.exp(-scores)
        return linear.mean(ratios) + linear.mean(scores), ratios

    # Start from least squares on the log, moved so that it is unbiased for the mean.
    solution = linear.solve(np.log(y if y.min() > 1e-4 else y + 0.1))
    scores = linear.fitted(solution)
    shift = np.log(linear.mean(evaluate(scores)[1])) * (-1 if variance_power == 1 else 1)
    solution[0] += shift
    scores += shift
    loss, weights = evaluate(scores)

    for _ in range(MAX_STEPS):
        slope = linear.gradient(y - weights if variance_power == 1 else weights - 1)
        step = linear.weighted_solver(weights) @ slope
        decrease = float(slope @ step) / len(y)
        if abs(decrease) < TOLERANCE:
            solution += step
            solution[0] += np.log(scale)
            return solution
        change = linear.fitted(step)
        for length in 0.5 ** np.arange(60):
            trial = scores + length * change
            trial_loss, weights = evaluate(trial)
            if trial_loss <= loss - 1e-4 * length * decrease:
                break
        else:
            break
        solution, scores, loss = solution + length * step, trial, trial_loss
    raise NotApplicableError("the fit did not converge")
