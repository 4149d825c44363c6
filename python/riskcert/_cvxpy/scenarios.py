"""The samples as one matrix: a row a scenario, with the parameters flattened side by side."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import scipy.sparse

from .._alignment import check_row_order
from .._errors import Error
from .._frames import as_array, eager, is_frame, names_in, select
from .._table import Data, Floats
from .statement import Node, listed, name_of

# How far a sample may be from what its parameter declares, as a share of its size.
_ROUNDING = 1e-8


def _folded(name: object) -> str:
    """Case, Unicode form and kinds of space do not count."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def _matches(labels: Sequence[Any], parameters: Sequence[Node]) -> dict[str, Any]:
    """The label that names each parameter, where one does. An exact name wins."""
    names = [parameter.name() for parameter in parameters]
    found = {name: name for name in names if name in labels}
    for name in [name for name in names if name not in found]:
        alike = [own for own in labels if own not in names and _folded(own) == _folded(name)]
        if len(alike) > 1 or (alike and alike[0] in found.values()):
            raise Error(
                f'it is unclear if {listed(alike)} stands for the parameter "{name}"; spell each '
                "name as the problem does"
            )
        if alike:
            found[name] = alike[0]
    return found


def by_name(scenarios: Data, parameters: Sequence[Node]) -> dict[str, Any]:
    """The entries of a dict, the columns of a frame, or all of it if only one parameter fits."""
    if isinstance(scenarios, Mapping):
        if not scenarios:
            raise Error("the scenarios name no parameter")
        given = {name_of(key): samples for key, samples in scenarios.items()}
        check_row_order({f'"{key}"': samples for key, samples in given.items()})
        meant = {key: name for name, key in _matches(list(given), parameters).items()}
        return {meant.get(key, key): samples for key, samples in given.items()}
    columns = names_in(scenarios)
    if found := _matches(columns, parameters):
        return {name: eager(scenarios)[label] for name, label in found.items()}
    unset = [p for p in parameters if p.value is None] or parameters
    if len(unset) != 1 or (columns and unset[0].size != len(columns)):
        raise Error(
            "give the scenarios as {name: samples}, or as a frame with a column for each name; "
            f"the problem's parameters are {listed(p.name() for p in parameters)}"
        )
    return {unset[0].name(): scenarios}


def _holds_numbers(column: Data) -> bool:
    try:
        _numbers(column, "")
    except Error:
        return False
    return True


def check_ignored_columns(scenarios: Data, parameters: Sequence[Node]) -> None:
    """Refuses a frame whose unused numbers may be meant for a parameter that would stay fixed."""
    columns = names_in(scenarios)
    found = _matches(columns, parameters)
    fixed = [p.name() for p in parameters if p.name() not in found]
    unused = [label for label in columns if label not in found.values()]
    if found and fixed and (spare := [c for c in unused if _holds_numbers(eager(scenarios)[c])]):
        raise Error(
            f"no column is named for {listed(fixed)}, which would stay fixed, and no parameter is "
            f"named {listed(spare)}; rename a column that was meant for it, and drop the others"
        )


def column_names(samples: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {name: names_in(part) for name, part in samples.items() if is_frame(part)}


def _numbers(samples: Data, name: str) -> Floats:
    if scipy.sparse.issparse(samples):
        samples = samples.toarray()
    if np.ma.is_masked(samples):
        raise Error(f'the scenarios of "{name}" have masked entries; fill them or drop those rows')
    try:
        cells = as_array(samples)
        if cells.dtype == object:  # such as a column whose cells are arrays
            cells = np.array(cells.tolist())
    except ValueError:
        raise Error(f'the scenarios of "{name}" are ragged; they must have one shape') from None
    cause = f"they are of the type {cells.dtype}"
    if cells.dtype.kind not in "mMcV":
        try:
            return cells.astype(np.float64)
        except (TypeError, ValueError) as error:
            cause = str(error)
    raise Error(f'the scenarios of "{name}" must all be real numbers, with none missing: {cause}')


def _shaped(cells: Floats, parameter: Node) -> Floats:
    """Axes of length 1 may come and go, and a table's row may hold a whole array in C order."""
    long_axes = [length for length in parameter.shape if length != 1]
    found = [length for length in cells.shape[1:] if length != 1]
    if cells.ndim == 0 or found not in (long_axes, [parameter.size]):
        wanted = ", ".join(map(str, ("scenarios", *parameter.shape)))
        raise Error(
            f'the samples of "{parameter.name()}" have the shape {cells.shape}, but need '
            f"({wanted}{'' if parameter.shape else ','}): the scenarios go along the first axis"
        )
    return cells.reshape(len(cells), *parameter.shape)


def _faults(cells: Floats, parameter: Node) -> dict[str, Any]:
    """By what is declared, how far the samples break it. The program's convexity rests on these."""
    low, high = parameter.get_bounds()
    faults = {"within its declared sign and bounds": np.maximum(low - cells, cells - high)}
    if parameter.attributes["boolean"] is True or parameter.attributes["integer"] is True:
        faults["whole"] = np.abs(cells - cells.round())
    if parameter.ndim > 1 and parameter.size > 1 and parameter.is_symmetric():
        faults["symmetric"] = np.abs(cells - cells.swapaxes(-1, -2))
    if parameter.is_psd() or parameter.is_nsd():
        faults["semidefinite"] = np.linalg.eigvalsh(-cells if parameter.is_psd() else cells)
    if parameter.attributes["diag"]:
        faults["diagonal"] = np.abs(cells) * (1 - np.eye(parameter.shape[-1]))
    return faults


def _flat(samples: Data, parameter: Node) -> Floats:
    name = parameter.name()
    cells = _shaped(_numbers(samples, name), parameter)
    flat = cells.reshape(len(cells), parameter.size)
    if not (is_finite := np.isfinite(flat).all(axis=1)).all():
        raise Error(f'scenario {is_finite.argmin() + 1} of "{name}" holds NaN or an infinity')
    for quality, faults in _faults(cells, parameter).items():
        worst = faults.max(axis=tuple(range(1, faults.ndim)))
        if (is_bad := worst > _ROUNDING * np.abs(flat).max(axis=1)).any():
            raise Error(f'scenario {is_bad.argmax() + 1} of "{name}" is not {quality}')
    return flat


def as_cells(
    samples: Mapping[str, Any], parameters: Sequence[Node], columns: Mapping[str, list[Any]]
) -> Floats:
    """`columns` has those of the frames that were fitted on; later ones are put in their order."""
    names = [parameter.name() for parameter in parameters]
    if samples.keys() != set(names):
        raise Error(f"the scenarios are for {listed(samples)}, but must be for {listed(names)}")
    samples = dict(samples)
    for name, found in column_names(samples).items():
        wanted = columns.get(name, found)
        if missing := [column for column in wanted if column not in found]:
            raise Error(f'the scenarios of "{name}" have no column {listed(missing)}, as in fit')
        if found != wanted:
            samples[name] = select(samples[name], wanted)
    parts = [_flat(samples[parameter.name()], parameter) for parameter in parameters]
    for name, part in zip(names, parts, strict=True):
        if len(part) != len(parts[0]):
            raise Error(
                f'"{names[0]}" has {len(parts[0])} scenarios, but "{name}" has {len(part)}; each '
                "scenario needs a sample of both"
            )
    if len(parts[0]) == 0:
        raise Error("there are no scenarios")
    return np.ascontiguousarray(np.hstack(parts))
