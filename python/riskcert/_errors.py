"""The library's errors and warnings."""

import warnings
from collections.abc import Iterable


class Error(ValueError):
    """Bad input or settings, or a program without a solution."""

    __module__ = "riskcert"


class CertificateWarning(UserWarning):
    """A doubt about the data, or about what the certificate is worth. It changes neither."""

    __module__ = "riskcert"


def warn_all(messages: Iterable[str]) -> None:
    """Attributes the warnings to the caller of the public function that calls this."""
    for message in messages:
        warnings.warn(message, CertificateWarning, stacklevel=3)
