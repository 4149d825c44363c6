"""Estimators that need no settings: the command's `fit`."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

import numpy as np

from . import _core, _settings
from ._base import CertifiedEstimator, keep_parameters, refuse_weights
from ._classifiers import CertifiedClassifier
from ._errors import warn_all
from ._regressors import CertifiedRegressor
from ._results import Requirement, requirements_in
from ._roles import read_roles
from ._settings import Seed
from ._table import Data, Floats

Self = TypeVar("Self", bound="AutoEstimator")
Names = str | Iterable[str] | None


class AutoEstimator(CertifiedEstimator):
    """Learns its own kernel on the pilot. docs/fit.md describes the parameters.

    Attributes
    ----------
    requirements_ : for each of `require`, whether it was shown.
    passed_ : whether all of them were.
    """

    #: It is also the name of its task.
    _kind: ClassVar[str]
    requirements_: list[Requirement]

    def fit(
        self: Self,
        X: Data,
        y: Data = None,
        *,
        groups: Data = None,
        time: Data = None,
        block: int | None = None,
        by: Data = None,
        **unsupported: object,
    ) -> Self:
        """Chooses, trains and certifies a model, all from these rows.

        Rows with the same value in `groups` count as one independent draw. With `time`, so do
        `block` consecutive rows. Each claim is also made for each value in `by`.
        """
        refuse_weights(unsupported)
        table = self._start_fit(X, y, read_roles(group=groups, time=time, by=by))
        parameters = self.get_params() | {"task": self._kind, "block": block}
        if (positive := parameters.get("positive")) is not None:
            equals = {label: label for label in getattr(self, "classes_", ())}  # True names 1
            parameters["positive"] = equals.get(positive, positive)
        settings = _settings.checked(parameters)
        model = _core.fit(table, settings, _settings.threads(self.n_jobs))
        self._finish_fit(model, X)
        warn_all(model.warnings() + [each.text for each in self.requirements_ if not each.met])
        return self

    def _finish_fit(self, model: _core.Model, X: Data = None) -> None:
        super()._finish_fit(model, X)
        self.requirements_ = requirements_in(self.report_)
        self.passed_: bool = self.report_["passed"]


class AutoClassifier(AutoEstimator, CertifiedClassifier):
    """The classifier with the lowest certified error that the rows allow.

    >>> model = AutoClassifier().fit(X, y)
    >>> print(model.certificate_)
    """

    _kind = "classify"

    def __init__(
        self,
        *,
        method: str | None = None,
        metrics: Names = None,
        require: Names = None,
        positive: object = None,
        threshold: float | None = None,
        abstain: bool = False,
        prevalence: float | None = None,
        subgroups: Iterable[object] | None = None,
        beta: float = 0.01,
        pilot: float | None = None,
        candidates: int = 1,
        max_picks: int | None = None,
        bound: str | None = None,
        time_limit: float | None = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        keep_parameters(self, locals())

    @property
    def threshold_(self) -> float | None:
        """The probability from which the answer is the positive class, if one was set or chosen."""
        return self.report_["threshold"]

    def predict_proba(self, X: Data) -> Floats:
        """A column for each of `classes_`. They are calibrated on the pilot, and not certified."""
        return np.ascontiguousarray(self._predictions(X)[4][:, self._places])


class AutoRegressor(AutoEstimator, CertifiedRegressor):
    """Intervals that follow the noise, and that at most a share `risk` of new targets miss.

    >>> model = AutoRegressor(risk=0.05).fit(X, y)
    >>> model.predict_interval(X_new)
    """

    _kind = "regress"

    def __init__(
        self,
        *,
        risk: float | None = None,
        metrics: Names = None,
        require: Names = None,
        loss_max: float | None = None,
        subgroups: Iterable[object] | None = None,
        beta: float = 0.01,
        pilot: float | None = None,
        candidates: int = 1,
        time_limit: float | None = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        keep_parameters(self, locals())
