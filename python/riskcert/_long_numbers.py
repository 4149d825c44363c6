"""Groups and times with more digits than a double has. The library would merge them."""

from decimal import Decimal, InvalidOperation
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._frames import is_beyond_doubles


def seconds(values: NDArray[Any]) -> NDArray[np.float64]:
    """Timestamps or durations."""
    spans = values - np.datetime64(0, "s") if values.dtype.kind == "M" else values
    return spans / np.timedelta64(1, "s")


def has_lost_digits(values: NDArray[Any]) -> bool:
    """Whether these are floats so large that not every whole number has its own."""
    if values.dtype.kind != "f":
        return False
    return bool((np.abs(values) >= 2.0 ** (np.finfo(values.dtype).nmant + 1)).any())


def _exact(cell: object) -> Decimal | None:
    text = str(cell)
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() and "_" not in text else None  # Decimal skips those


def _group_name(cell: object) -> object:
    """A word for a number that a double cannot hold, the same in every table and type."""
    number = _exact(cell)
    if number is None or (number.copy_abs() < 2**53 and Decimal(repr(float(number))) == number):
        return cell
    if 0 <= number.adjusted() < 40 and number == int(number):
        return f"id {int(number)}"  # which the library matches with the same digits in a file
    # Not spelled out in full, since an id such as "1e999999" may be a hash.
    sign, digits, exponent = number.as_tuple()
    text = "".join(map(str, digits))
    short = text.rstrip("0")
    return f"id {'-' * sign}{short}e{int(exponent) + len(text) - len(short)}"


def _are_merged(times: NDArray[Any]) -> bool:
    different = np.unique(times[~np.isnat(times)])
    return len(np.unique(seconds(different))) < len(different)


def groups_apart(values: NDArray[Any]) -> NDArray[Any]:
    is_mixed = values.dtype == object
    floats = np.array([cell for cell in values if isinstance(cell, float)]) if is_mixed else values
    if has_lost_digits(floats):
        raise Error(
            f"groups holds {floats.dtype} numbers as large as {np.nanmax(np.abs(floats)):.0e}, so "
            "different ids may have been rounded to one; read them as text or integers"
        )
    if values.dtype.kind in "mM":
        return values.astype(str) if _are_merged(values) else values
    if values.dtype.kind not in "OU" and not is_beyond_doubles(values):
        return values
    cells = [None if cell is None else str(cell) for cell in values.tolist()]
    names = {cell: _group_name(cell) for cell in set(cells)}
    return np.array([names[cell] for cell in cells], dtype=object)


def times_apart(values: NDArray[Any]) -> NDArray[Any]:
    """Their ranks, if two would become one double. Only their order is used."""
    if values.dtype.kind in "mM":
        if np.isnat(values).any() or not _are_merged(values):
            return values
        return np.unique(values, return_inverse=True)[1]
    if values.dtype.kind not in "OU" and not is_beyond_doubles(values):
        return values
    numbers: list[Any] = list(takewhile(lambda n: n is not None, map(_exact, values.tolist())))
    if len(numbers) < len(values) or len(set(map(float, numbers))) == len(set(numbers)):
        return values
    return np.unique(np.array(numbers, dtype=object), return_inverse=True)[1]
