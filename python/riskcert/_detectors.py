"""Anomaly detectors. The certified event is a false alarm: -1 for a new normal row."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.base import OutlierMixin

from ._parameters import KernelParameters, LibsvmParameters
from ._support import SupportVectorEstimator
from ._table import Data, Floats


class CertifiedDetector(OutlierMixin, SupportVectorEstimator):
    def predict(self, X: Data) -> NDArray[np.intp]:
        """1 for a normal row, and -1 for an alarm."""
        return self._predictions(X)[0].astype(np.intp)

    def decision_function(self, X: Data) -> Floats:
        """Negative for an alarm."""
        return self._predictions(X)[1][:, 0]

    def score_samples(self, X: Data) -> Floats:
        """The decision function before `offset_` is subtracted."""
        return self.decision_function(X) + self.offset_

    @property
    def offset_(self) -> Floats:
        """The score below which a row raises an alarm."""
        return -self.intercept_

    def _target(self, y: Data, is_training: bool) -> None:
        return None

    def _offset(self, offsets: list[float], widening: float) -> float:
        return offsets[0] + widening


@dataclass(kw_only=True, eq=False, repr=False)
class OneClassSVM(CertifiedDetector, LibsvmParameters):
    """The one-class SVM, with a bound on how often a new normal row raises an alarm.

    It stands in for `sklearn.svm.OneClassSVM`, but standardises dense X unless `scale="none"`. Fit
    it on normal rows. Nothing is claimed about the anomalies that it misses.

    Parameters
    ----------
    nu : float
        The share of training rows that may raise an alarm. The bound is a little above it, so
        scikit-learn's default of 0.5 is rarely what is wanted.

    Attributes
    ----------
    offset_ : ndarray
        The value of `score_samples` below which `predict` gives -1, an alarm.

    Notes
    -----
    The other parameters and attributes are those of `SVC`, without the ones about classes.
    """

    _kind = "one-class"

    nu: float = 0.5


@dataclass(kw_only=True, eq=False, repr=False)
class SVDD(CertifiedDetector, KernelParameters):
    """The smallest ball in feature space around most rows, as an anomaly detector.

    Fit it on normal rows. Its certificate bounds how often a new normal row falls outside, and so
    raises an alarm. Nothing is claimed about the anomalies that it misses.

    Parameters
    ----------
    nu : float
        The share of training rows that may fall outside.

    Attributes
    ----------
    offset_ : ndarray
        The value of `score_samples` below which `predict` gives -1, an alarm.

    Notes
    -----
    The other parameters and attributes are those of `SVC`, without `coef_` and the ones about
    classes.
    """

    _kind = "svdd"

    nu: float = 0.05

    @property
    def coef_(self) -> Floats:
        raise AttributeError("an SVDD's score is not linear in X, so it has no coef_")

    @property
    def intercept_(self) -> Floats:
        """The constant in the decision function."""
        return self._offsets
