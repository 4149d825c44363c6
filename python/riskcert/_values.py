"""The values of any rows as a table, from which the library seeds the pilot and warns."""

from dataclasses import replace

import joblib
import numpy as np
import scipy.sparse

from ._table import (
    Column,
    Data,
    Floats,
    Table,
    Target,
    is_frame,
    name_of,
    read_column,
    read_features,
)


def _column(cells: Data, name: str = "") -> tuple[Column, Floats]:
    """Numbers as they are, text as words, and anything else by its hash."""
    cells = np.asarray(cells)
    if cells.dtype.kind in "biufmM":
        return Column(name), cells.astype(np.float64)
    is_plain = (str, int, float, np.generic)
    words = [str(cell) if isinstance(cell, is_plain) else joblib.hash(cell) for cell in cells]
    codes = {word: code for code, word in enumerate(dict.fromkeys(words))}
    return Column(name, list(codes)), np.array([codes[word] for word in words], dtype=np.float64)


def _frame_column(series: Data) -> tuple[Column, Floats]:
    try:
        return read_column(series)
    except (TypeError, ValueError):
        return _column(series, name_of(series))


def _features(X: Data) -> Table:
    if scipy.sparse.issparse(X):
        return read_features(X)
    if is_frame(X):
        parts = [_frame_column(series) for _, series in X.items()]
    else:
        rows = np.asarray(X).reshape(X.shape[0], -1)
        if rows.dtype.kind in "biuf":
            return Table(np.require(rows, np.float64, ["C", "A"]))
        parts = [_column(cells) for cells in rows.T]
    columns, cells = zip(*parts, strict=True)
    return Table(np.column_stack(cells), columns)


def values_of(X: Data, y: Data = None) -> Table:
    """The command's table, if the command could read these rows. Nothing is refused."""
    table = _features(X)
    if y is None:
        return table
    labels = np.asarray(y).reshape(X.shape[0], -1)
    column = labels[:, 0] if labels.shape[1] == 1 else [joblib.hash(row) for row in labels.tolist()]
    return replace(table, target=Target(*_column(column)))
