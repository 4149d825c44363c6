"""From arrays, sparse matrices and data frames to the library's table."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite, check_array, column_or_1d

from ._errors import Error
from ._results import Json

#: An array, a SciPy sparse matrix, a pandas frame or series, or nested lists.
Data: TypeAlias = Any
Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.int64]

# As the command reads them, so that a file gives the same table by either road.
MISSING_WORDS = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "-nan"}
    | {"null", "NULL", "\\N"}
)
_MAX_SPARSE_COLUMNS = 2**31 - 1


@dataclass(frozen=True)
class Column:
    name: str = ""
    #: A text column's cells are positions in these.
    words: list[str] | None = None
    #: Whether it was its cells that made it text. The pilot must then bear that out.
    is_guessed: bool = False


@dataclass(frozen=True)
class Target:
    column: Column
    cells: Floats


@dataclass(frozen=True)
class Table:
    #: C-ordered doubles, or compressed rows with ascending columns. NaN is a missing cell.
    cells: Data
    columns: Sequence[Column] = ()
    target: Target | None = None
    source: str = "X"
    #: Columns that are no features, by the name of the command's option for each.
    roles: dict[str, Target] = field(default_factory=dict)


def is_frame(X: Data) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(X, pandas.DataFrame)


def name_of(data: Data) -> str:
    """The name of a series, if it has one."""
    name = getattr(data, "name", "")
    return name.strip() if isinstance(name, str) else ""


def _read_words(series: Data, is_guessed: bool) -> tuple[Column, Floats]:
    codes, values = series.factorize()
    words = [str(value) for value in values]
    # The last entry answers pandas' code for a missing value, -1.
    places = [np.nan if w.strip() in MISSING_WORDS else k for k, w in enumerate(words)] + [np.nan]
    return Column(name_of(series), words, is_guessed), np.array(places, dtype=np.float64)[codes]


def read_column(series: Data) -> tuple[Column, Floats]:
    if series.dtype.name == "category":
        return _read_words(series, is_guessed=False)
    if series.dtype.kind in "biuf":
        return Column(name_of(series)), series.to_numpy(dtype=np.float64, na_value=np.nan)
    if series.dtype.kind not in "OSU":
        raise Error(f"X, column {series.name!r}: {series.dtype} is neither numbers nor text")
    try:
        present = series.astype(object).mask(series.isna() | series.isin(MISSING_WORDS))
        numbers = present.to_numpy(dtype=np.float64)
    except (TypeError, ValueError):
        return _read_words(series, is_guessed=True)
    if any(isinstance(cell, str) and "_" in cell for cell in present):  # float() skips these
        return _read_words(series, is_guessed=True)
    return Column(name_of(series)), numbers


def _as_categories(column: Column, cells: Floats, categories: list[str]) -> Column:
    """Booleans that have become 0 and 1, for a model from the command that knows them as text."""
    spellings = {category.lower(): category for category in categories if category}
    if column.words is None and spellings.keys() <= {"false", "true"}:
        is_boolean = np.isin(cells[~np.isnan(cells)], (0, 1)).all()
        words = [spellings.get(word, word) for word in ("false", "true")]
        return Column(column.name, words) if is_boolean else column
    return column


def _read_known_text(series: Data, categories: list[str]) -> tuple[Column, Floats]:
    """A cell means what it meant in training, whatever the other cells of its batch look like."""
    if series.dtype.kind in "iuf":
        return read_column(series)
    column, cells = _read_words(series, is_guessed=False)
    # Pandas reads "true" and "FALSE" as booleans, which a model from the command knows as text.
    spellings = {word.capitalize(): word for word in categories if word} | {
        word: word for word in categories
    }
    words = [spellings.get(w, w) if w in ("True", "False") else w for w in column.words or ()]
    return Column(column.name, words), cells


def _read_frame(frame: Data, known_text: dict[int, list[str]]) -> Table:
    is_numeric = all(isinstance(t, np.dtype) and t.kind in "biuf" for t in frame.dtypes)
    if frame.empty or (is_numeric and not known_text):
        names = (name.strip() if isinstance(name, str) else "" for name in frame.columns)
        return Table(_read_array(frame).cells, [Column(name) for name in names])
    cells = np.empty(frame.shape)
    columns = []
    for j, (_, series) in enumerate(frame.items()):
        column, cells[:, j] = (
            _read_known_text(series, known_text[j]) if j in known_text else read_column(series)
        )
        columns.append(column)
    return Table(cells, columns)


def _read_array(X: Data) -> Table:
    cells = check_array(
        X, accept_sparse="csr", dtype=np.float64, order="C", ensure_all_finite=False, input_name="X"
    )
    if not scipy.sparse.issparse(cells):
        return Table(np.require(cells, requirements="A"))
    if cells.shape[1] > _MAX_SPARSE_COLUMNS:
        raise Error(f"X has {cells.shape[1]} columns, over the limit of {_MAX_SPARSE_COLUMNS}")
    if not cells.has_canonical_format:
        cells = cells.copy()
        cells.sum_duplicates()
    return Table(cells)


def read_features(X: Data, trained_on: Sequence[Json] = ()) -> Table:
    """`trained_on` is the "columns" of a model's preprocessing, if X is for that model."""
    known_text = {j: c["categories"] for j, c in enumerate(trained_on) if c["kind"] == "text"}
    is_dense_frame = is_frame(X) and not hasattr(X, "sparse")
    table = _read_frame(X, known_text) if is_dense_frame else _read_array(X)
    is_sparse = scipy.sparse.issparse(table.cells)
    if not known_text or is_sparse or table.cells.shape[1] != len(trained_on):
        return table
    columns = list(table.columns) or [Column()] * len(trained_on)
    for j, categories in known_text.items():
        columns[j] = _as_categories(columns[j], table.cells[:, j], categories)
    return Table(table.cells, columns)


def read_labels(y: Data) -> tuple[NDArray[Any], Target]:
    """The different labels in NumPy's order, and the target that spells them as `str` does."""
    labels = column_or_1d(y, warn=True)
    assert_all_finite(labels, input_name="y")
    if labels.dtype == object and any(label is None for label in labels):
        raise Error("y has a missing label")
    classes, codes = np.unique(labels, return_inverse=True)
    column = Column(name_of(y), [str(label) for label in classes])
    return classes, Target(column, codes.astype(np.float64))
