"""The errors that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from analysis.text import listed, quoted


class InputError(ValueError):
    """A file, table or option that cannot be used. The message says what to do.

    >>> from analysis import InputError, example_table, load
    >>> try:
    ...     load(example_table().head(5), "rent")
    ... except InputError as error:
    ...     print(error)
    The table has 5 rows: too few. A comparison needs at least 20.
    """


class UnavailableError(InputError):
    """A dataset that is neither on disk nor downloadable just now.

    In a book that `skewlab init` made:

    >>> from analysis import UnavailableError, compare
    >>> try:
    ...     result = compare("data/example.yml", candidates=["log"])
    ... except UnavailableError as error:
    ...     print(f"Left out for now. {error}")
    """


class NotApplicableError(InputError):
    """A candidate that cannot be fitted to these rows. The message is the reason."""


class ClippedPredictionWarning(UserWarning):
    """A prediction hit a cap, so the model is being asked to extrapolate far.

    >>> import warnings
    >>> from analysis import compare, example_table
    >>> model = compare(example_table(), "rent", candidates=["log"]).fit()
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     rent = model.predict(example_table().head(1).assign(area=900))
    >>> caught[-1].category.__name__
    'ClippedPredictionWarning'
    """


class InputWarning(UserWarning):
    """A new row is unlike all training rows, or a PDF has no font for some of a table's text.

    >>> import warnings
    >>> from analysis import compare, example_table
    >>> model = compare(example_table(), "rent", candidates=["log"]).fit()
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     rent = model.predict(example_table().head(1).assign(district="harbour"))
    >>> caught[-1].category.__name__
    'InputWarning'
    """


class VerdictWarning(UserWarning):
    """Something puts a comparison's verdict in doubt. The result's `warnings` has them all.

    >>> import warnings
    >>> from analysis import compare, example_table
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     result = compare(example_table().head(40), "rent", candidates=["log"])
    >>> caught[-1].category.__name__
    'VerdictWarning'
    """


def check_choice(what: str, value: Any, choices: Iterable[str]) -> str:
    """The value, if it is one of the choices."""
    choices = list(choices)
    if value not in choices:
        known = listed(map(quoted, choices), last="or")
        raise InputError(
            f"Unknown {what} {quoted(value)}.{hint(value, choices, 1)} Choose {known}."
        )
    return value


def hint(value: object, choices: Iterable[str], most: int = 3) -> str:
    """A sentence that offers the choices nearest to a mistyped value, if any is near."""
    by_letters = {choice.casefold(): choice for choice in choices}
    near = [by_letters[key] for key in get_close_matches(str(value).casefold(), by_letters, most)]
    return f" Did you mean {listed(map(quoted, near), last='or')}?" if near else ""
