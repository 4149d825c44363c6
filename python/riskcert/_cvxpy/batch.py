"""Evaluates expressions for many scenarios at once.

Every value has a leading axis, of scenarios or of length 1. No operation mixes scenarios, nor lets
their number change the order of a sum: a product is a stack of small ones, never one large one.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

import cvxpy as cp
import numpy as np
import scipy.sparse
import scipy.special
from cvxpy.atoms.affine import binary_operators, index, wraps
from cvxpy.atoms.atom import Atom
from cvxpy.atoms.elementwise.elementwise import Elementwise

from .._errors import Error
from .._table import Floats
from .statement import Node, Statement, split

Rule = Callable[..., Floats]

# The doubles that one pass may hold; more scenarios are taken in parts.
_ROOM = 2**21

_ENTRYWISE = (
    Elementwise,
    cp.AddExpression,
    cp.atoms.affine.unary_operators.NegExpression,
    binary_operators.multiply,
    binary_operators.DivExpression,
    wraps.Wrap,
)
_REARRANGING = (
    index.index,
    index.special_index,
    cp.reshape,
    cp.transpose,
    cp.broadcast_to,
    cp.upper_tri,
    cp.atoms.affine.promote.Promote,
    cp.atoms.affine.hstack.Hstack,
    cp.atoms.affine.vstack.Vstack,
    cp.atoms.affine.concatenate.Concatenate,
    cp.atoms.affine.diag.diag_vec,
    cp.atoms.affine.diag.diag_mat,
)
# Each takes the atom and its arguments, and reduces the last axis of the first.
_REDUCTIONS: dict[type, Rule] = {
    cp.Sum: lambda _, x: x.sum(-1),
    cp.max: lambda _, x: x.max(-1),
    cp.min: lambda _, x: x.min(-1),
    cp.norm1: lambda _, x: np.abs(x).sum(-1),
    cp.norm_inf: lambda _, x: np.abs(x).max(-1),
    cp.Pnorm: lambda atom, x: np.linalg.norm(x, float(atom.p), axis=-1),
    cp.log_sum_exp: lambda _, x: scipy.special.logsumexp(x, axis=-1),
    cp.sum_largest: lambda atom, x: (
        np.sort(x) * np.clip(atom.k - np.arange(x.shape[-1])[::-1], 0, 1)
    ).sum(-1),
    cp.quad_over_lin: lambda _, x, y: np.square(x).sum(-1) / y.reshape(-1, *[1] * (x.ndim - 2)),
}
_ON_MATRICES: dict[type, Rule] = {
    cp.Trace: lambda x: np.einsum("...ii->...i", x).copy().sum(-1),
    cp.QuadForm: lambda x, p: (x.reshape(len(x), 1, -1) @ p) @ x.reshape(len(x), -1, 1),
    cp.lambda_max: lambda x: eigenvalues(x)[..., -1],
}


def _dense(value: Any) -> Floats:  # noqa: ANN401
    return np.asarray(value.toarray() if scipy.sparse.issparse(value) else value, np.float64)


def eigenvalues(matrices: Floats) -> Floats:
    """Those of the symmetric parts, ascending; NaN for a matrix that is not finite."""
    is_finite = np.expand_dims(np.isfinite(matrices).all(axis=(-1, -2)), -1)
    safe = np.where(is_finite[..., np.newaxis], matrices, 0)
    return np.where(is_finite, np.linalg.eigvalsh((safe + safe.swapaxes(-1, -2)) / 2), np.nan)


def _entrywise(atom: Node) -> Rule:
    def aligned(x: Floats) -> Floats:
        return x.reshape(len(x), *[1] * (atom.ndim + 1 - x.ndim), *x.shape[1:])

    if isinstance(atom, cp.maximum | cp.minimum):
        extreme = np.maximum if isinstance(atom, cp.maximum) else np.minimum
        return lambda *args: reduce(extreme, map(aligned, args))
    if isinstance(atom, cp.AddExpression):
        return lambda *args: reduce(np.add, map(aligned, args))
    # Flat, since some atoms' own formulas expect at most two axes.
    return lambda *args: atom.numeric(
        [x.reshape(len(x), -1) for x in np.broadcast_arrays(*map(aligned, args))]
    )


def _rearranging(atom: Node) -> Rule:
    """Applied to the entries' own numbers, the atom shows where it puts each."""
    numbers = split(np.arange(1.0, 1 + sum(arg.size for arg in atom.args))[np.newaxis], atom.args)
    sources = _dense(atom.numeric([part[0] for part in numbers])).astype(np.intp).ravel() - 1

    def gather(*args: Floats) -> Floats:
        count = max(map(len, args))
        parts = [np.broadcast_to(x.reshape(len(x), -1), (count, x[0].size)) for x in args]
        if sources.min(initial=0) < 0:
            parts.append(np.zeros((count, 1)))
        return (np.hstack(parts) if len(parts) > 1 else parts[0]).take(sources, axis=1)

    return gather


def _product(atom: Node) -> Rule | None:
    left, right = atom.args
    if not (1 <= left.ndim <= 2 and 1 <= right.ndim <= 2):
        return None
    inner = right.shape[0]
    return lambda x, y: (
        np.ascontiguousarray(x).reshape(len(x), -1, inner)
        @ np.ascontiguousarray(y).reshape(len(y), inner, -1)
    )


def _sparse_product(matrix: Any, is_left: bool) -> Rule:  # noqa: ANN401
    """Takes the other factor alone."""
    rows = scipy.sparse.csr_array(matrix if is_left else matrix.T)
    axis = 1 if is_left else -1

    def multiply(x: Floats) -> Floats:
        x = np.moveaxis(x, axis, 0)
        return np.moveaxis((rows @ x.reshape(len(x), -1)).reshape(-1, *x.shape[1:]), 0, axis)

    return multiply


def _reduction(atom: Node, formula: Rule) -> Rule:
    ndim = atom.args[0].ndim
    axes = [1 + a % ndim for a in (range(ndim) if atom.axis is None else np.atleast_1d(atom.axis))]

    def apply(x: Floats, *others: Floats) -> Floats:
        x = np.ascontiguousarray(np.moveaxis(x, axes, range(-len(axes), 0)))
        return formula(atom, x.reshape(*x.shape[: x.ndim - len(axes)], -1), *others)

    return apply


def _one_by_one(atom: Node) -> Rule:
    def apply(*args: Floats) -> Floats:
        values = np.full((max(map(len, args)), atom.size), np.nan)
        for i in range(len(values)):
            own = [x[i % len(x)] for x in args]
            if all(np.isfinite(x).all() for x in own):
                values[i] = _dense(atom.numeric(own)).ravel()
        return values

    return apply


def _rule(atom: Node) -> Rule:
    if isinstance(atom, _ENTRYWISE):
        return _entrywise(atom)
    if isinstance(atom, _REARRANGING):
        return _rearranging(atom)
    if isinstance(atom, binary_operators.MulExpression):
        return _product(atom) or _one_by_one(atom)
    if isinstance(atom, cp.cumsum) and atom.axis is not None and atom.ndim > 0:
        return lambda x: x.cumsum(1 + atom.axis % atom.ndim)
    if isinstance(atom, cp.GeoMean) and atom.args[0].shape == (len(atom.w),):
        return lambda x: (np.maximum(x, 0) ** np.array(atom.w, dtype=np.float64)).prod(-1)
    # A subclass may be another function altogether, as lambda_sum_largest is of lambda_max.
    kind = next(kind for kind in type(atom).__mro__ if "numeric" in vars(kind))
    if kind in _REDUCTIONS:
        return _reduction(atom, _REDUCTIONS[kind])
    if kind in _ON_MATRICES and atom.args[-1].ndim == 2:
        return _ON_MATRICES[kind]
    return _one_by_one(atom)


def excess(constraint: Node, value: Floats) -> Floats:
    """By how much each entry fails, from the value of `constraint.expr`. An LMI is one entry."""
    if isinstance(constraint, cp.constraints.PSD):
        return -eigenvalues(value).reshape(len(value), -1).min(axis=1, keepdims=True)
    flat = value.reshape(len(value), -1)
    return np.abs(flat) if isinstance(constraint, cp.constraints.Equality) else flat


class Batch:
    """More than `tolerance` outside an atom's domain, a scenario's value is NaN."""

    def __init__(self, statement: Statement, outputs: Sequence[Node], tolerance: float) -> None:
        self._statement, self._tolerance = statement, tolerance
        leaves = statement.variables + statement.parameters
        self._places = {id(leaf): (leaf, place) for place, leaf in enumerate(leaves)}
        self._steps: list[tuple[Rule, list[int], tuple[int, ...]]] = []
        self._width = 1
        self._outputs = [self._place(output) for output in outputs]

    def _place(self, node: Node) -> int:
        """Plans the node's steps. Its value will be at this place of the list of all values."""
        if id(node) not in self._places:
            rule, args = self._plan(node)
            self._steps.append((rule, [self._place(arg) for arg in args], node.shape))
            self._places[id(node)] = node, len(self._places)
            self._width += node.size if node.parameters() else 0
        return self._places[id(node)][1]

    def _plan(self, node: Node) -> tuple[Rule, list[Node]]:
        if not node.variables() and not node.parameters():
            value = _dense(node.value)[np.newaxis]
            return lambda: value, []
        if not isinstance(node, Atom):
            raise Error(f"a scenario constraint cannot hold {type(node).__name__}; write it out")
        if type(node) is binary_operators.MulExpression and max(a.ndim for a in node.args) == 2:
            for side, factor in enumerate(node.args):
                if isinstance(factor, cp.Constant) and scipy.sparse.issparse(factor.value):
                    return _sparse_product(factor.value, side == 0), [node.args[1 - side]]
        # CVXPY holds only variables to a domain: a cube of parameters may be negative.
        domain = node._domain() if node.variables() else []
        if not domain:
            return _rule(node), node.args
        return self._within(node, domain), node.args + [limit.expr for limit in domain]

    def _within(self, atom: Node, domain: list[Node]) -> Rule:
        rule, count = _rule(atom), len(atom.args)
        floors = {
            id(limit.args[1]): limit.args[0].value
            for limit in domain
            if isinstance(limit, cp.constraints.Inequality) and limit.args[0].is_constant()
        }

        def apply(*values: Floats) -> Floats:
            args = [
                np.maximum(x, floors[id(arg)]) if id(arg) in floors else x
                for arg, x in zip(atom.args, values, strict=False)
            ]
            misses = (
                excess(*pair).max(axis=1) for pair in zip(domain, values[count:], strict=True)
            )
            is_inside = reduce(np.maximum, misses) <= self._tolerance
            return np.where(is_inside[:, np.newaxis], rule(*args).reshape(-1, atom.size), np.nan)

        return apply

    def parts(self, decision: Floats, cells: Floats) -> Iterator[list[Floats]]:
        """The outputs, for one stretch of the scenarios after another."""
        variables = split(decision[np.newaxis], self._statement.variables)
        length = 1 + _ROOM // self._width
        for start in range(0, len(cells), length):
            part = cells[start : start + length]
            values = variables + split(part, self._statement.parameters)
            with np.errstate(all="ignore"):
                for rule, args, shape in self._steps:
                    values.append(rule(*(values[place] for place in args)).reshape(-1, *shape))
            outputs = (values[place] for place in self._outputs)
            yield [np.broadcast_to(x, (len(part), *x.shape[1:])) for x in outputs]
