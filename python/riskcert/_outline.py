"""What a wrapper remembers of its rows, to warn of later ones as the library's own models do."""

from dataclasses import dataclass, replace

import numpy as np

from . import _core
from ._frames import is_frame
from ._procedure import take
from ._reading import Reading
from ._table import Data, Table
from ._values import values_of

_MOST_ROWS = 1000
# Each prediction reads the outline again, which must cost little beside it.
_MOST_COLUMNS = 1000


def _is_table(X: Data) -> bool:
    is_matrix = isinstance(X, np.ndarray) and X.ndim == 2
    return (is_matrix or is_frame(X)) and X.shape[0] > 0 and 0 < X.shape[1] <= _MOST_COLUMNS


def _comparable(table: Table) -> Table:
    """Free text, identifiers and columns with many gaps would always warn, so they become blank."""
    cells = np.where(np.isfinite(table.cells), table.cells, np.nan)
    for j, column in enumerate(table.columns):
        is_often_missing = column.words is None and np.isnan(cells[:, j]).mean() > 0.25
        if is_often_missing or 2 * len(column.words or ()) > len(cells):
            cells[:, j] = np.nan
    return Table(cells, [replace(column, is_guessed=False) for column in table.columns])


@dataclass(frozen=True)
class Outline:
    #: The library's centres, spreads and categories, as JSON.
    text: str

    @classmethod
    def of(cls, X: Data) -> "Outline | None":
        if not _is_table(X):
            return None
        rows = np.arange(0, X.shape[0], 1 + X.shape[0] // _MOST_ROWS)
        text = _core.outline(_comparable(values_of(take(X, rows))))
        return cls(text)

    def review(self, X: Data, reading: Reading) -> list[str]:
        if not _is_table(X):
            return []
        first = take(X, np.arange(min(X.shape[0], _MOST_ROWS)))
        try:
            table = values_of(first)
            doubts = _core.review(self.text, replace(table, reading=Reading(allow_shift=True)))
        except ValueError:  # other columns, which are the estimator's to accept or refuse
            return []
        return _core.review(self.text, replace(table, reading=reading)) if doubts else []
