"""What a wrapper passes on to the `fit` of the estimator inside it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Number

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.utils.metadata_routing import get_routing_for_object, process_routing

from ._errors import Error
from ._frames import as_array, eager
from ._overlap import shares_rows
from ._procedure import as_rows, len_of
from ._table import Data


def _length(value: Data) -> int | None:
    """None for what has no rows."""
    if isinstance(value, str | bytes | Mapping) or getattr(value, "shape", None) == ():
        return None
    is_listed = isinstance(value, list | tuple | range) or hasattr(value, "__array__")
    return len_of(value) if is_listed or hasattr(value, "shape") else None


def _holders(value: object) -> Iterator[Data]:
    """The arrays, frames and other objects in a parameter, which might hold rows."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        if _is_plain_table(value):
            yield value
        else:
            yield from (holder for item in value for holder in _holders(item))
    elif not (value is None or isinstance(value, str | Number | np.generic) or callable(value)):
        yield value


def _is_plain_table(listed: Sequence[object]) -> bool:
    """Whether it is a list of texts, or of lists of numbers and texts."""
    return len(listed) > 0 and all(
        isinstance(row, str)
        or (isinstance(row, list | tuple) and all(isinstance(c, str | Number) for c in row))
        for row in listed
    )


def _check_weights(name: str, weights: Data, rows: int) -> None:
    """The estimator would check only those of the rows that it gets."""
    if (length := _length(weights)) is None:
        return
    if length != rows:
        raise Error(f"{name} has {length} values, but X has {rows} rows")
    if not (is_finite := np.isfinite(as_array(weights).astype(np.float64))).all():
        raise Error(f"{name} is missing or infinite in row {np.argwhere(~is_finite)[0, 0] + 1}")


def _takes_groups(estimator: BaseEstimator) -> bool:
    if get_config()["enable_metadata_routing"]:
        return bool(get_routing_for_object(estimator).consumes("fit", ["groups"]))
    splitter = get_routing_for_object(getattr(estimator, "cv", None))
    return bool(splitter.consumes("split", ["groups"]))


@dataclass(frozen=True)
class FitParameters:
    #: Those with one value for each row of X. They are part of the row, and are cut with it.
    of_rows: dict[str, Data]
    #: The others, which every fit gets as they are.
    whole: dict[str, Data]

    @classmethod
    def routed(
        cls, wrapper: BaseEstimator, given: dict[str, Data], groups: Data, rows: int
    ) -> "FitParameters":
        given = {n: eager(v) for n, v in given.items() if n != "sample_weight" or v is not None}
        if get_config()["enable_metadata_routing"]:
            given = dict(process_routing(wrapper, "fit", **given)["estimator"]["fit"])
        if groups is not None and _takes_groups(wrapper.estimator):
            given.setdefault("groups", groups)
        for name in given:
            if name.split("__")[-1] == "sample_weight":
                _check_weights(name, given[name], rows)
        of_rows = {name: as_rows(value) for name, value in given.items() if _length(value) == rows}
        return cls(of_rows, {name: v for name, v in given.items() if name not in of_rows})

    def leak(self, X: Data) -> str | None:
        """Why a parameter that every fit gets whole may show it the certified rows."""
        for name, value in self.whole.items():
            for holder in _holders(value):
                if _length(holder) is None and not hasattr(holder, "shape"):
                    kind = type(holder).__name__
                    return f"each fit gets the {kind} in {name}, which may have seen these rows"
                rows = as_rows(holder) if _length(holder) else None
                if rows is not None and rows.shape[1:] == X.shape[1:] and shares_rows(X, rows):
                    return f"each fit gets all of {name}, which holds rows of X; keep them apart"
        return None
