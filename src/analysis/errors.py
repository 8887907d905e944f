"""The errors that a user can put right."""


class InputError(ValueError):
    """A file, table or option that cannot be used. The message says what to do."""


class UnavailableError(InputError):
    """A dataset that is neither on disk nor downloadable just now."""


class NotApplicableError(InputError):
    """A candidate that cannot be fitted to these rows. The message is the reason."""


class ClippedPredictionWarning(UserWarning):
    """A prediction hit the upper cap, so the model is being asked to extrapolate far."""
