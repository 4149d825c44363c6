"""Frames and series of pandas, Polars and Arrow. No other file tells them apart."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
from narwhals.dependencies import get_polars, get_pyarrow, is_pandas_dataframe, is_pandas_series
from numpy.typing import NDArray

from . import _core
from ._errors import Error

#: An array, a SciPy sparse matrix, a frame or a series, or nested lists.
Data: TypeAlias = Any

_SMALL_NUMBERS = (nw.Float64, nw.Float32, nw.Int64, nw.Int32, nw.Int16, nw.Int8, nw.UInt8)
_WITHOUT_NUMPY_TYPE = (nw.Int128, nw.UInt128, nw.Categorical, nw.Enum, nw.List, nw.Array, nw.Struct)


@dataclass(frozen=True)
class Series:
    """A column as NumPy holds it. A missing value is NaN, NaT or, among objects, None."""

    name: str
    values: NDArray[Any]
    is_category: bool = False


def _without_views(column: Data) -> Data:
    """Polars exports its text as Arrow's string views, from which Arrow cannot take rows."""
    pa, kind = get_pyarrow(), column.type
    if str(kind) == "string_view":
        return column.cast(pa.large_string())
    if pa.types.is_dictionary(kind) and str(kind.value_type) == "string_view":
        return column.cast(pa.dictionary(kind.index_type, pa.large_string(), kind.ordered))
    return column


def _unmasked(data: Data) -> NDArray[Any]:
    values, mask = np.asarray(data.data), np.ma.getmaskarray(data)
    if not mask.any():
        return values
    if values.dtype.kind in "mM":
        return np.where(mask, np.array("NaT", values.dtype), values)
    if values.dtype.kind in "biuf" and not is_beyond_doubles(values):
        return np.where(mask, np.nan, values)
    return np.where(mask, np.array(None), values.astype(object))


def eager(data: Data) -> Data:
    """The same data, with Arrow's as a table or a chunked array, and masked cells as missing.

    A lazy frame is refused.
    """
    if isinstance(data, np.ma.MaskedArray):
        return _unmasked(data)
    if pa := get_pyarrow():
        if isinstance(data, pa.Array | pa.ChunkedArray):
            return _without_views(pa.chunked_array([data]) if isinstance(data, pa.Array) else data)
        if isinstance(data, pa.Table | pa.RecordBatch):
            return pa.table([eager(column) for column in data.columns], names=data.schema.names)
    if not hasattr(data, "__array__") and isinstance(
        nw.from_native(data, pass_through=True), nw.LazyFrame
    ):
        raise Error(f"a {type(data).__name__} is lazy, and holds no rows yet; collect() it first")
    return data


def for_estimator(X: Data) -> Data:
    """As `eager`, but Arrow's series as NumPy's, since an estimator cannot read Arrow's scalars."""
    X, pa = eager(X), get_pyarrow()
    return as_array(X) if pa and isinstance(X, pa.ChunkedArray) else X


def _wrapped(data: Data) -> Any:  # noqa: ANN401
    """Narwhals' frame or series, or else the data as they are."""
    if is_pandas_dataframe(data) and not data.columns.is_unique:  # which Narwhals refuses
        data = data.set_axis(range(data.shape[1]), axis=1)
    return nw.from_native(eager(data), pass_through=True, eager_only=True, allow_series=True)


def is_frame(data: Data) -> bool:
    return isinstance(_wrapped(data), nw.DataFrame)


def is_series(data: Data) -> bool:
    return isinstance(_wrapped(data), nw.Series)


def names_in(data: Data) -> list[Any]:
    """The names of a frame's columns. Anything else has none."""
    if is_pandas_dataframe(data):
        return list(data.columns)
    return list(frame.columns) if isinstance(frame := _wrapped(data), nw.DataFrame) else []


def index_of(data: Data) -> Data:
    """pandas' labels for the rows. Anything else has None."""
    return data.index if is_pandas_dataframe(data) or is_pandas_series(data) else None


def heading(name: object) -> str:
    return name.strip() if isinstance(name, str) else ""


def name_of(data: Data) -> str:
    """The name of a series, if it has one."""
    return heading(getattr(data, "name", ""))


def _places_of(name: Hashable, present: list[Any]) -> list[int]:
    """Of the columns with this very name, or else of the only one that is spelled like it."""
    exact = [j for j, own in enumerate(present) if name == own or (name and name == heading(own))]
    if exact or not heading(name):
        return exact
    key = _core.key_of(heading(name))
    alike = [j for j, own in enumerate(present) if _core.key_of(heading(own)) == key]
    return alike if len(alike) == 1 else []


def select(frame: Data, names: Iterable[Hashable]) -> Data:
    """A frame of these columns, in this order."""
    present = names_in(frame)
    places = [j for name in names for j in _places_of(name, present)]
    return (
        frame.iloc[:, places] if hasattr(frame, "iloc") else _wrapped(frame)[:, places].to_native()
    )


def column_of(frame: Data, name: Hashable) -> Data:
    """The series of that name, or None."""
    found = _places_of(name, names_in(frame))
    return eager(frame)[names_in(frame)[found[0]]] if found else None


def rows_of(data: Data, rows: NDArray[Any]) -> Data:
    """Some rows of a frame or series, in its own library."""
    return data.iloc[rows] if hasattr(data, "iloc") else _wrapped(data)[rows].to_native()


def is_beyond_doubles(values: NDArray[Any]) -> bool:
    """Whether these are whole numbers of which two could become one double."""
    return values.dtype.kind in "iu" and bool((np.abs(values.astype(np.float64)) >= 2**53).any())


def _values(series: nw.Series[Any]) -> NDArray[Any]:
    is_missing = series.is_null().to_numpy().astype(bool)
    present = series.drop_nulls() if is_missing.any() else series
    if series.dtype in _WITHOUT_NUMPY_TYPE:
        values = np.fromiter(present.to_list(), dtype=object, count=len(present))
    else:
        values = present.to_numpy()
    if values.dtype.kind == "U":
        values = values.astype(object)
    if series.dtype == nw.Date:
        values = values.astype("datetime64[D]")
    if not is_missing.any():
        return values
    if values.dtype.kind in "mM":
        filled = np.full(len(series), "NaT", dtype=values.dtype)
    elif values.dtype.kind in "iuf" and not is_beyond_doubles(values):
        filled = np.full(len(series), np.nan, values.dtype if values.dtype.kind == "f" else float)
    else:
        filled = np.full(len(series), None, dtype=object)
    filled[~is_missing] = values
    return filled


def series_in(frame: Data) -> Iterator[Series]:
    for name, series in zip(names_in(frame), _wrapped(frame).iter_columns(), strict=True):
        yield Series(heading(name), _values(series), series.dtype in (nw.Categorical, nw.Enum))


def numbers_in(frame: Data) -> NDArray[Any] | None:
    """All cells at once, if they are plain numbers. It is much quicker than a column at a time."""
    wrapped = _wrapped(frame)
    if 0 in wrapped.shape:
        return np.empty(wrapped.shape)
    if not all(kind in _SMALL_NUMBERS for kind in set(wrapped.schema.dtypes())):
        return None
    cells = wrapped.to_numpy()
    return cells if cells.dtype.kind in "iuf" else None


def as_array(data: Data) -> NDArray[Any]:
    """With NaN, NaT or None for a null or masked cell. Booleans and categories get NumPy's type."""
    wrapped = _wrapped(data)
    if isinstance(wrapped, nw.DataFrame) and 0 not in wrapped.shape:
        columns = [as_array(series) for series in wrapped.iter_columns()]
        kinds = {column.dtype.kind for column in columns}
        is_alike = len(kinds) == 1 or kinds <= set("biuf")
        return np.column_stack([c if is_alike else c.astype(object) for c in columns])
    if not isinstance(wrapped, nw.Series):
        values = np.asarray(wrapped)
    elif wrapped.dtype in (nw.Categorical, nw.Enum) and not wrapped.null_count():
        values = _values(wrapped)
        if not any(isinstance(value, str | tuple) for value in values):
            values = np.array(values.tolist())
    else:
        values = _values(wrapped)
    if values.dtype == object and all(isinstance(v, bool | np.bool_) for v in values.flat):
        return values.astype(bool)
    return values


def _with_used_categories(series: nw.Series[Any]) -> Data:
    native = series.to_native()
    if series.implementation.is_pyarrow():
        import pyarrow.compute as pc

        pa, plain = get_pyarrow(), native.cast(native.type.value_type).combine_chunks()
        listed = native.combine_chunks().dictionary
        used = listed.filter(pc.is_in(listed, plain)).drop_null().to_pylist()
        # Made anew, because XGBoost refuses a dictionary that has a mask, as a filtered one may.
        used = pa.array(used if native.type.ordered else sorted(used), listed.type)
        codes = pc.index_in(plain, used).cast(native.type.index_type)
        encoded = pa.DictionaryArray.from_arrays(codes, used, ordered=native.type.ordered)
        return pa.chunked_array([encoded])
    if not series.implementation.is_polars():
        return native.cat.remove_unused_categories()
    pl, words = get_polars(), series.cast(nw.String).to_native()
    if series.dtype == nw.Enum:
        used = set(words)
        return words.cast(pl.Enum([word for word in native.dtype.categories if word in used]))
    # Since version 1.32, columns share one list unless they are given their own.
    own = pl.Categorical(pl.Categories.random()) if hasattr(pl, "Categories") else pl.Categorical
    return words.cast(own)


def without_unused_categories(data: Data) -> Data:
    """A list of categories was usually read from all rows, and would show a fit the others."""
    wrapped, kinds = _wrapped(data), (nw.Categorical, nw.Enum)
    if isinstance(wrapped, nw.Series):
        return _with_used_categories(wrapped) if wrapped.dtype in kinds else data
    if not isinstance(wrapped, nw.DataFrame):
        return data
    for j in [j for j, kind in enumerate(wrapped.schema.dtypes()) if kind in kinds]:
        column = _with_used_categories(wrapped[:, j])
        if wrapped.implementation.is_pyarrow():
            data = data.set_column(j, wrapped.columns[j], column)
        elif wrapped.implementation.is_polars():
            data = data.with_columns(column)
        else:
            data.isetitem(j, column)
    return data
