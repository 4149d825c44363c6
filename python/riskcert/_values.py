"""The values of any rows: as a table, from which the library seeds the pilot, and in order."""

import datetime
import struct
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from numbers import Real
from typing import Any

import joblib
import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from ._frames import Series, as_array, is_beyond_doubles, is_frame, numbers_in, series_in
from ._table import (
    Column,
    Data,
    Floats,
    Rows,
    Table,
    Target,
    columns_of,
    read_column,
    read_features,
)

_PLAIN = (str, Real, Decimal, datetime.date, np.generic, type(None))


def _plain(values: NDArray[Any]) -> NDArray[Any]:
    """Numbers and text as they are, dates as a file spells them, and anything else by its hash."""
    if values.dtype.kind == "M":
        return np.where(np.isnat(values), np.array(None), np.datetime_as_string(values, "auto"))
    if values.dtype.kind == "m":
        return values / np.timedelta64(1, "s")
    if values.dtype.kind in "biuf":
        return values
    cells = (cell if isinstance(cell, _PLAIN) else joblib.hash(cell) for cell in values.tolist())
    return np.fromiter(cells, dtype=object, count=len(values))


def _column(series: Series) -> tuple[Column, Floats]:
    return read_column(replace(series, values=_plain(series.values)), takes_units=False)


def _cells(data: Data) -> NDArray[Any]:
    values = as_array(data)
    return values.reshape(len(values), -1)


def _features(X: Data) -> Table:
    if scipy.sparse.issparse(X):
        return read_features(X)
    cells = numbers_in(X) if is_frame(X) else _cells(X)
    if cells is not None and cells.dtype.kind in "biuf":
        return Table(np.require(cells, np.float64, ["C", "A"]), columns_of(X))
    listed = series_in(X) if cells is None else (Series("", values) for values in cells.T)
    columns, parts = zip(*map(_column, listed), strict=True)
    return Table(np.column_stack(parts), columns)


def values_of(X: Data, y: Data = None) -> Table:
    """The command's table, if the command could read these rows. Nothing is refused."""
    table = _features(X)
    if y is None:
        return table
    labels = _cells(y)
    if labels.shape[1] != 1:
        labels = np.array([[joblib.hash(row)] for row in labels.tolist()])
    return replace(table, target=Target(*_column(Series("", labels[:, 0]))))


def _sort_key(cell: Any) -> tuple[bytes, Any]:  # noqa: ANN401
    """It orders numbers as `_ranks_of_numbers` does, and then tells long ones apart."""
    if cell is None or cell != cell:
        return struct.pack("d", np.nan), 0
    if isinstance(cell, Real | Decimal):
        return struct.pack("d", float(cell)), cell
    return b"", str(cell)


def _ranks_of_keys(keys: list[Any]) -> Rows:
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    return np.array([places[key] for key in keys])


def _ranks_of_numbers(cells: NDArray[Any]) -> Rows:
    doubles = np.ascontiguousarray(np.where(np.isnan(cells), np.nan, cells), dtype=np.float64)
    return np.unique(doubles.view(f"V{8 * cells.shape[1]}")[:, 0], return_inverse=True)[1]


def _ranks_of(data: Data) -> Rows:
    if is_frame(data):
        return ranks(*(series.values for series in series_in(data)))
    if scipy.sparse.issparse(data):
        spans = (slice(*span) for span in pairwise(data.indptr))
        keys = [joblib.hash((data.indices[s].tolist(), data.data[s].tolist())) for s in spans]
        return _ranks_of_keys(keys)
    cells = _cells(data)
    cells = _plain(cells.ravel()).reshape(cells.shape)
    if cells.dtype != object and not is_beyond_doubles(cells):
        return _ranks_of_numbers(cells)
    return _ranks_of_keys([tuple(map(_sort_key, row)) for row in cells.tolist()])


def ranks(*parts: Data) -> Rows:
    """Orders the rows by their values alone, whatever holds them. Equal rows get equal ranks."""
    columns = np.column_stack([_ranks_of(part) for part in parts if part is not None])
    return np.unique(columns, axis=0, return_inverse=True)[1].ravel()
