"""The library's errors and warnings."""

import inspect
import warnings
from collections.abc import Iterable


class Error(ValueError):
    """Bad input or settings, or a program without a solution.

    It is a `ValueError`. Its message counts rows and columns from 1.
    """

    __module__ = "riskcert"


class CertificateWarning(UserWarning):
    """A note on the data, or on what the certificate is worth.

    Fitting warns when claims are withheld, which their `status` also shows. Predicting warns of
    rows that may not mean what the training rows did, such as a column that is mostly missing.
    """

    __module__ = "riskcert"


def warn_all(messages: Iterable[str]) -> None:
    """Attributes the warnings to the nearest caller outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "riskcert":
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, CertificateWarning, stacklevel=level)
