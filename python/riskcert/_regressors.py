"""Regressors. The certified event is a target outside `predict_interval`."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import RegressorMixin

from ._base import CertifiedEstimator
from ._parameters import KernelParameters, LibsvmParameters
from ._settings import Settings
from ._support import SupportVectorEstimator
from ._table import Data, Floats, Table

_SKLEARN_EPSILON = 0.1


class CertifiedRegressor(RegressorMixin, CertifiedEstimator):
    def predict(self, X: Data) -> Floats:
        """The middle of each row's interval."""
        return self._predictions(X)[0]

    def predict_interval(self, X: Data) -> Floats:
        """Two columns: the lower and upper ends that the certificate is about."""
        return np.column_stack(self._predictions(X)[2:4])


@dataclass(kw_only=True, eq=False, repr=False)
class SVR(CertifiedRegressor, SupportVectorEstimator, LibsvmParameters):
    """Support vector regression, with a bound on how often new targets fall outside its tube.

    It stands in for `sklearn.svm.SVR`, but standardises dense X unless `scale="none"`. The
    certificate is about the intervals of `predict_interval`.

    Parameters
    ----------
    epsilon : float, optional
        The tube's half-width. Without it or `nu`, it is 0.1 as in scikit-learn.
    nu : float, optional
        In place of `epsilon`, the share of training rows that may fall outside a tube of optimised
        width.

    Attributes
    ----------
    tube_ : float
        The certified half-width, which includes the solver's error.

    Notes
    -----
    The other parameters and attributes are those of `SVC`, without the ones about classes.
    """

    _kind = "svr"

    C: float = 1.0
    epsilon: float | None = None
    nu: float | None = None

    @property
    def tube_(self) -> float:
        """The certified half-width: `epsilon` or the optimised one, plus the solver's error."""
        return self._training["model"]["tube"]

    def _library_settings(self, table: Table) -> Settings:
        settings = super()._library_settings(table)
        if settings["epsilon"] is None and settings["nu"] is None:
            settings["epsilon"] = _SKLEARN_EPSILON
        return settings


@dataclass(kw_only=True, eq=False, repr=False)
class IntervalPredictor(CertifiedRegressor, KernelParameters):
    """An interval whose width varies with X, and a bound on how often new targets fall outside.

    The certificate is about the intervals of `predict_interval`.

    Parameters
    ----------
    C : float
        The price of a target outside its interval. With `float("inf")`, no training row's is.
    nu : float, optional
        About this share of the training rows may fall outside. The default is 0.1.

    Notes
    -----
    The other parameters and the attributes are those of `SVC`, without the ones about classes,
    support vectors or coefficients.
    """

    _kind = "interval"

    C: float = 1.0
    nu: float | None = None
