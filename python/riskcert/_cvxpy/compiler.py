"""CVXPY's canonical form as plain arrays, in which every number is linear in the parameters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cvxpy as cp
import numpy as np
import scipy.sparse
from cvxpy.reductions.solvers.conic_solvers.clarabel_conif import CLARABEL
from numpy.typing import NDArray

from .._errors import Error
from .._table import Floats, Rows
from .backend import CONIC, NONNEGATIVE, ZERO, Cone, ConeProgram, Sparse
from .statement import Node, Statement, rewriter, twin

#: The column of a row's constant, and the parameter of a term that has none.
NONE = -1


class _AnyCones(CLARABEL):
    """Clarabel's layout of the data, with integers allowed too. It is never asked to solve."""

    MIP_CAPABLE = True
    MI_SUPPORTED_CONSTRAINTS = CLARABEL.SUPPORTED_CONSTRAINTS

    def name(self) -> str:
        return "RISKCERT"


@dataclass(frozen=True)
class Compiled:
    """A term adds coefficient * parameter entry * variable entry to its row."""

    rows: Rows
    columns: Rows
    parameters: Rows
    coefficients: Floats
    #: For each row, its kind and the first row of its cone.
    kinds: Rows
    heads: Rows
    #: By their first rows.
    cones: dict[int, Cone]
    lower: Floats
    upper: Floats
    is_integer: NDArray[np.bool_]
    #: The column of each entry that was to be located, or NONE for one that is always 0.
    located: Rows
    P: Sparse
    q: Floats
    offset: float


def _cones(dims: Any) -> list[tuple[int, Cone]]:  # noqa: ANN401
    """Those after the linear rows, with their sizes."""
    return [
        *((size, ("SecondOrderConeT", (size,))) for size in dims.soc),
        *((side * (side + 1) // 2, ("PSDTriangleConeT", (side,))) for side in dims.psd),
        *[(3, ("ExponentialConeT", ()))] * dims.exp,
        *((3, ("PowerConeT", (power,))) for power in dims.p3d),
        *((len(powers) + 1, ("GenPowerConeT", (powers, 1))) for powers in dims.pnd),
    ]


def compile_problem(
    cost: Node,
    constraints: list[Node],
    wanted: Sequence[Node],
    parameters: Sequence[Node] = (),
    bounds_wanted: bool = True,
) -> Compiled:
    """Locates the entries of `wanted`. Those and the parameters' are numbered in C order.

    Without `bounds_wanted`, an inequality in one such entry stays a row.
    """
    # CVXPY replaces variables as it goes. An equality to a marker shows what became of each.
    marker = cp.Variable(sum(part.size for part in wanted))
    entries = cp.hstack([cp.vec(part, order="C") for part in wanted])
    problem = cp.Problem(cp.Minimize(cost), [marker == entries, *constraints])
    data, _, _ = problem.get_problem_data(_AnyCones(), canon_backend="COO")
    form, dims, (height, width) = data[cp.settings.PARAM_PROB], data["dims"], data["A"].shape

    tensor = scipy.sparse.coo_array(form.A)
    tensor.eliminate_zeros()
    if np.isnan(tensor.data).any():
        raise Error("a constant of the problem is NaN")
    columns, rows = np.divmod(tensor.row.astype(np.int64), height)
    columns[columns == width] = NONE
    numbers, start = np.full(tensor.shape[1], NONE), 0
    for parameter in parameters:
        if (first := form.param_id_to_col.get(parameter.id)) is not None:
            own = np.arange(start, start + parameter.size).reshape(parameter.shape)
            numbers[first : first + parameter.size] = own.ravel(order="F")
        start += parameter.size
    uses, coefficients = numbers[tensor.col], tensor.data

    first = form.var_id_to_col[marker.id]
    is_marker = (columns >= first) & (columns < first + marker.size)
    marked = np.full(height, NONE)
    marked[rows[is_marker]] = columns[is_marker] - first
    is_column = np.ones(width, dtype=bool)
    is_column[first : first + marker.size] = False
    columns[columns >= first] -= marker.size
    located = np.full(marker.size, NONE)
    is_entry = (marked[rows] != NONE) & ~is_marker
    located[marked[rows[is_entry]]] = columns[is_entry]

    cones = _cones(dims)
    sizes = [1] * (dims.zero + dims.nonneg) + [size for size, _ in cones]
    starts = np.cumsum(sizes) - sizes
    kinds = np.full(height, CONIC)
    kinds[: dims.zero], kinds[dims.zero : dims.zero + dims.nonneg] = ZERO, NONNEGATIVE

    # An inequality in one variable, without parameters, is a bound.
    is_bound = (kinds == NONNEGATIVE) & (np.bincount(rows[columns != NONE], minlength=height) == 1)
    is_bound[rows[uses != NONE]] = False
    if not bounds_wanted:
        is_bound[rows[np.isin(columns, located[located != NONE])]] = False
    constants = np.bincount(rows[columns == NONE], coefficients[columns == NONE], height)
    lower, upper = np.full(is_column.sum(), -np.inf), np.full(is_column.sum(), np.inf)
    for limits, tighten, sign in ((lower, np.maximum, 1), (upper, np.minimum, -1)):
        terms = is_bound[rows] & (columns != NONE) & (sign * coefficients > 0)
        tighten.at(limits, columns[terms], 0 - constants[rows[terms]] / coefficients[terms])
    is_boolean, is_integer = np.zeros((2, width), dtype=bool)
    is_boolean[np.array(form.x.boolean_idx, dtype=int)] = True
    is_integer[np.array(form.x.integer_idx, dtype=int)] = True
    is_boolean, is_integer = is_boolean[is_column], is_integer[is_column]

    is_row = (marked == NONE) & ~is_bound
    renumbered, kept = np.cumsum(is_row) - 1, is_row[rows]
    P = scipy.sparse.csc_array(data.get("P", (width, width)))[is_column][:, is_column]
    return Compiled(
        renumbered[rows[kept]],
        columns[kept],
        uses[kept],
        coefficients[kept],
        kinds[is_row],
        renumbered[np.repeat(starts, sizes)[is_row]],
        {
            renumbered[start]: cone
            for start, (_, cone) in zip(starts[len(starts) - len(cones) :], cones, strict=True)
        },
        np.where(is_boolean, np.maximum(lower, 0), lower),
        np.where(is_boolean, np.minimum(upper, 1), upper),
        is_boolean | is_integer,
        located,
        scipy.sparse.triu(P, format="csc") if P.count_nonzero() else None,
        data["c"][is_column],
        float(form.q.tocsr()[[-1]].sum()),
    )


def matrices(
    rows: Rows, columns: Rows, values: Floats, shape: tuple[int, int]
) -> tuple[Sparse, Floats]:
    """A and b from their terms."""
    is_constant = columns == NONE
    places = rows[~is_constant], columns[~is_constant]
    b = np.bincount(rows[is_constant], values[is_constant], shape[0]).astype(np.float64)
    return scipy.sparse.csr_array((values[~is_constant], places), shape), b


def compile_certain(statement: Statement) -> tuple[ConeProgram, Rows, float]:
    """The program without scenarios, the columns of the decision's entries, and a constant cost."""
    twins = {id(variable): twin(variable) for variable in statement.variables}
    rewrite = rewriter(lambda node: twins.get(id(node)))
    constraints = [rewrite(constraint) for constraint in statement.certain]
    form = compile_problem(rewrite(statement.cost), constraints, list(twins.values()))
    height, width = len(form.kinds), len(form.q)
    program = ConeProgram(
        *matrices(form.rows, form.columns, form.coefficients, (height, width)),
        form.kinds,
        list(form.cones.values()),
        form.lower,
        form.upper,
        form.is_integer,
        form.q,
        -1 - np.arange(height),
        -1 - np.arange(width),
        form.P,
    )
    return program, form.located, form.offset
