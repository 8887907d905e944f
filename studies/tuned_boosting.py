"""Gradient boosting whose settings are searched for, as a check on that with fixed ones."""

from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import RandomizedSearchCV, ShuffleSplit

TRIALS = 6
SETTINGS = {
    "learning_rate": [0.03, 0.06, 0.1, 0.2],
    "max_leaf_nodes": [4, 8, 16, 31],
    "min_samples_leaf": [3, 10, 20, 40],
    "max_features": [0.3, 0.6, 1.0],
}


def tuned_boosting() -> RandomizedSearchCV:
    """Each trial is judged on a quarter of the training rows, on the scale that is fitted."""
    return RandomizedSearchCV(
        HistGradientBoostingRegressor(early_stopping=False, random_state=0),
        SETTINGS,
        n_iter=TRIALS,
        cv=ShuffleSplit(1, test_size=0.25, random_state=0),
        random_state=0,
    )
