"""Rules as NumPy applies them to single and half precision.

The library compares doubles. NumPy rounds a Python number to the array's type, so a float32 score
of 0.7 reaches the threshold 0.7, though as a double it is below. A claim must be about that rule.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._frames import Data, as_array
from ._results import Json


def narrow(data: Data) -> NDArray[Any] | None:
    """The values, if they are floats narrower than doubles."""
    values = None if data is None else as_array(data)
    return values if values is not None and values.dtype in (np.float16, np.float32) else None


def as_compared(values: NDArray[Any], limit: float) -> float:
    """What `limit` becomes when NumPy compares it with these values."""
    with np.errstate(over="ignore"):
        rounded = float(np.result_type(values.ravel(), limit).type(limit))
    return rounded if np.isfinite(rounded) else float(limit)


def rounded_up(values: NDArray[Any], limit: float) -> float:
    """The least number of the values' type that reaches `limit`: the same rule in any precision."""
    kind = values.dtype.type
    with np.errstate(over="ignore"):
        nearest = kind(limit)
        return float(nearest if float(nearest) >= limit else np.nextafter(nearest, kind(np.inf)))


def _sureness(scores: NDArray[Any], result: Json, threshold: float | None) -> float:
    """The sureness at which NumPy answers the same rows as the library did."""
    if threshold is None:
        return rounded_up(scores, result["sureness"])
    is_answered = np.abs(scores.astype(np.float64) - result["threshold"]) >= result["sureness"]
    distances = np.abs(scores - threshold)
    below = distances.max(where=~is_answered, initial=-np.inf)
    above = distances.min(where=is_answered, initial=np.inf)
    if below >= above:
        raise Error(
            f"{scores.dtype} is too coarse to tell the scores that are sure enough from the "
            "others; convert them to float64, here and wherever the rule is applied"
        )
    least = np.nextafter(below, above)
    return float(min(max(rounded_up(scores, result["sureness"]), float(least)), float(above)))


def _widened(predictions: NDArray[Any], half_width: float) -> float:
    """So that `predictions + half_width`, once rounded, still holds all that it did exactly."""
    farthest = float(np.abs(predictions).max()) + half_width
    return rounded_up(predictions, half_width + farthest * float(np.finfo(predictions.dtype).eps))


def _answers(rule: Json, scores: NDArray[Any]) -> NDArray[np.bool_]:
    """Which rows are positive, and which are answered, when NumPy applies the rule."""
    threshold, least = rule["threshold"], rule["sureness"]
    sureness = scores if threshold is None else np.abs(scores - threshold)
    with np.errstate(over="ignore"):
        return np.array([scores >= (threshold or 0.0), sureness >= (least or 0.0)])


def rule_for_numpy(result: Json, score: Data, prediction: Data) -> tuple[Json, list[str]]:
    """An assessment's rule for these arrays, and a sentence if the printed one would not do."""
    rule = {name: result[name] for name in ("threshold", "sureness", "half_width")}
    notes = []
    if (scores := narrow(score)) is not None:
        scores = scores.ravel()
        if rule["threshold"] is not None:
            rule["threshold"] = rounded_up(scores, rule["threshold"])
        if rule["sureness"] is not None:
            rule["sureness"] = _sureness(scores, result, rule["threshold"])
        if not np.array_equal(_answers(rule, scores), _answers(result, scores)):
            parts = [
                f"a {n} of {rule[n]!r}" for n in ("threshold", "sureness") if rule[n] is not None
            ]
            notes.append(f"With {scores.dtype} scores, which round, use {' and '.join(parts)}.")
    if (predictions := narrow(prediction)) is not None and rule["half_width"] is not None:
        rule["half_width"] = width = _widened(predictions, rule["half_width"])
        notes.append(f"With {predictions.dtype} predictions, use a half-width of {width!r}.")
    return rule, notes
