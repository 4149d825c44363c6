"""Whether something around an estimator saw its rows first, which would make its claims false.

scikit-learn tells an estimator nothing of what holds it, so this reads the call stack. Of
scikit-learn's and imbalanced-learn's meta-estimators, only those known to be harmless keep the
claim. Other people's code is trusted, unless it is a search: the certificate lists that as the
assumption `inputs-not-fitted-on-these-rows`.
"""

import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any, TypeAlias
from weakref import WeakSet

from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from ._errors import warn_all
from ._settings import Settings
from ._steps import Step, first_that_learns

#: A meta-estimator whose `fit` is running.
Owner: TypeAlias = Any

_LIBRARIES = ("sklearn", "imblearn")
#: The names of methods that fit, and of the functions that do it for them in a worker.
_FITS = re.compile(r"_?fit(_|$)|_parallel_(build|fit)_|_rfe_single_fit")
#: Cross-validation's functions. They fit a copy on a fold, and only score it.
_FOLD_FITS = (
    *("_fit_and_score", "_fit_and_predict"),
    *("_fit_and_score_over_thresholds", "_rfe_single_fit"),
)
#: They hand on rows as they came, and choose nothing by what they see.
_HARMLESS = {
    *("VotingClassifier", "VotingRegressor", "MultiOutputClassifier", "MultiOutputRegressor"),
    *("OneVsRestClassifier", "OneVsOneClassifier", "OutputCodeClassifier"),
    *("FeatureUnion", "ColumnTransformer", "SelectFromModel"),
}
_HOLD_OUT = "inside riskcert.HoldOut"
_UNSEEN_OWNER = (
    "a meta-estimator fitted this one in a parallel worker, which hides what was done to the rows "
    f"before; put the whole model {_HOLD_OUT}"
)
#: An ensemble fits many copies, and one warning is enough.
_warned: WeakSet[Owner] = WeakSet()


@dataclass(frozen=True)
class Surroundings:
    #: What saw the rows, and the way on.
    leak: str | None = None
    #: Whether nobody will read this fit's certificate.
    is_inner: bool = False
    #: Under a leak, the outermost meta-estimator that may fit many copies.
    ensemble: Owner = None

    def settings(self) -> Settings:
        return {"leak": self.leak}

    def warn(self, messages: Iterable[str]) -> None:
        if self.is_inner or self.ensemble in _warned:
            return
        warn_all(messages)
        if self.ensemble is not None:
            _warned.add(self.ensemble)


def _package(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "").partition(".")[0]


def _fitting_frames() -> Iterator[FrameType]:
    """From the innermost outwards."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if _FITS.match(frame.f_code.co_name):
            yield frame


def _is_a(owner: Owner, *names: str) -> bool:
    """By name, so that no optional package is imported."""
    return any(kind.__name__ in names for kind in type(owner).__mro__)


def _is_search(owner: Owner) -> bool:
    return any(kind.__name__.endswith("SearchCV") for kind in type(owner).__mro__)


def _leak_by_steps(steps: Iterable[Step]) -> str | None:
    if (step := first_that_learns(steps)) is None:
        return None
    if isinstance(step, FrozenEstimator):
        return (
            f"the frozen {type(step.estimator).__name__} before this estimator may have been "
            f"fitted on these rows; unfreeze it, and put the whole pipeline {_HOLD_OUT}"
        )
    did = "resampled" if hasattr(step, "fit_resample") else "was fitted on"
    return (
        f"{type(step).__name__} {did} these rows before this estimator; put the whole pipeline "
        f"{_HOLD_OUT}"
    )


def _leak_by_wrapper(owner: Owner, frame: FrameType) -> str | None:
    """Only a plain hold-out gives the estimator inside it independent rows."""
    has_units = any(frame.f_locals.get(name) is not None for name in ("groups", "time"))
    if _is_a(owner, "HoldOut") and not has_units:
        return None
    return f"{type(owner).__name__} chose this estimator's rows; read that wrapper's certificate_"


def _leak_by(owner: Owner, frame: FrameType, inner: object) -> str | None:
    """`inner` is the estimator that `owner` is fitting."""
    name = type(owner).__name__
    if isinstance(owner, Pipeline):
        place = frame.f_locals.get("step_idx", len(owner.steps) - 1)
        return _leak_by_steps(step for _, step in owner.steps[:place])
    if _is_a(owner, "AnyEstimator"):
        return _leak_by_wrapper(owner, frame)
    if _is_search(owner):
        return (
            f"{name} chose this estimator's settings on these rows; use riskcert.CertifiedSearch, "
            f"or put the whole search {_HOLD_OUT}"
        )
    if _is_a(owner, "TransformedTargetRegressor"):
        if first_that_learns([owner.transformer_]) is None:
            return None
    elif _is_a(owner, "StackingClassifier", "StackingRegressor"):
        if inner is not getattr(owner, "final_estimator_", None):
            return None
    elif _package(frame) not in _LIBRARIES or _is_a(owner, *_HARMLESS):
        return None
    return (
        f"{name} resamples or learns from these rows, or changes this estimator's answers; put "
        f"the whole {name} {_HOLD_OUT}"
    )


def surroundings_of(estimator: BaseEstimator) -> Surroundings:
    """Call it from the estimator's `fit`."""
    leak, ensemble, is_inner = None, None, False
    inner, lacks_owner = estimator, False
    for frame in _fitting_frames():
        if frame.f_code.co_name in _FOLD_FITS:
            if frame.f_locals.get("return_estimator"):
                continue
            return Surroundings(leak, is_inner=True)
        owner = frame.f_locals.get("self")
        if owner is inner:
            continue
        if not isinstance(owner, BaseEstimator):
            lacks_owner = lacks_owner or (owner is None and _package(frame) in _LIBRARIES)
            continue
        is_inner = is_inner or _is_a(owner, "AnyEstimator")
        leak = leak or _leak_by(owner, frame, inner)
        if _package(frame) in _LIBRARIES and not (isinstance(owner, Pipeline) or _is_search(owner)):
            ensemble = owner
        inner, lacks_owner = owner, False
    leak = leak or (_UNSEEN_OWNER if lacks_owner else None)
    return Surroundings(leak, is_inner, ensemble if leak else None)
