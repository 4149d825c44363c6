"""By how much any estimator fails on each row. A row fails if that is above 0."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import column_or_1d

from ._precision import as_compared
from ._table import Data, Floats

Violation = Callable[[BaseEstimator, Data, Data], Data]


def _signed(failed: NDArray[np.bool_], severity: Floats | None) -> Floats:
    """`predict` alone says whether a row fails. Scores only put the failures in order."""
    if severity is None:
        return np.where(failed, 1.0, -1.0)
    severity = np.nan_to_num(severity)
    return np.where(failed, np.maximum(severity, np.finfo(float).tiny), np.minimum(severity, 0))


def _scores_pairs(model: BaseEstimator) -> bool:
    """Three classes make three pairs, so the shape of the scores cannot tell."""
    settings = getattr(model, "best_estimator_", model).get_params().items()
    shapes = [value for name, value in settings if name.endswith("decision_function_shape")]
    return len(model.classes_) > 2 and "ovo" in shapes


def class_scores(model: BaseEstimator, X: Data) -> Floats | None:
    """A column for each of its classes: probabilities, or else decision values, if it has any."""
    method = getattr(model, "predict_proba", None) or getattr(model, "decision_function", None)
    if method is None or (not hasattr(model, "predict_proba") and _scores_pairs(model)):
        return None
    scores = np.asarray(method(X), dtype=np.float64)
    scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return scores if scores.shape[1:] == np.shape(model.classes_) else None


def _lost_by(model: BaseEstimator, X: Data, y: NDArray[Any]) -> Floats | None:
    """The best score of another class, less that of the true one, if there are scores."""
    scores = class_scores(model, X)
    if scores is None or scores.shape[1] < 2:
        return None
    is_own = y[:, np.newaxis] == model.classes_
    own, other = (scores.max(axis=1, initial=-np.inf, where=w) for w in (is_own, ~is_own))
    return other - own


def misclassification(model: BaseEstimator, X: Data, y: Data) -> Floats:
    y = np.asarray(y)
    return _signed(column_or_1d(model.predict(X)) != y, _lost_by(model, X, y))


def false_alarm(model: BaseEstimator, X: Data, y: Data) -> Floats:
    alarms = model.predict(X) != 1
    has_scores = hasattr(model, "decision_function")
    return _signed(alarms, -model.decision_function(X) if has_scores else None)


def _floats(values: Data) -> NDArray[Any]:
    values = np.asarray(values)
    return values if values.dtype.kind == "f" else values.astype(np.float64)


def outside_tube(epsilon: float) -> Violation:
    """A row fails where NumPy finds `abs(y - prediction) > epsilon`, in the arrays' precision."""

    def violation(model: BaseEstimator, X: Data, y: Data) -> Floats:
        errors = np.abs(_floats(y) - _floats(column_or_1d(model.predict(X))))
        return errors.astype(np.float64) - as_compared(errors, epsilon)

    return violation


def tube_around(predictions: Data, epsilon: float) -> Floats:
    """Two columns: ends that hold every target which `outside_tube` passes, however it rounds."""
    middle = _floats(column_or_1d(predictions))
    reach = epsilon * (1 + 2 * float(np.finfo(middle.dtype).eps))
    return middle.astype(np.float64)[:, np.newaxis] + [-reach, reach]
