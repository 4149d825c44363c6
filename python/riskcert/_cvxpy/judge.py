"""By how much a decision fails in each scenario, as a function of those two alone.

With recourse that is the optimum of a small program, solved alone and from cold. It is rounded to
single precision, and is 0 if it is below half the tolerance. Most scenarios are spared that solve,
since one of two things shows what it would give:

- a witness: recourse that plain arithmetic shows to fail by under a tenth of the tolerance. It does
  not matter that witnesses come from earlier decisions, or from solving many scenarios together;
- a simplex solution for many together, if its error is too small to change the rounded value.
"""

from dataclasses import replace

import numpy as np

from .._table import Floats, Rows
from .backend import Backend, ConeProgram
from .batch import Batch, excess
from .statement import Statement
from .stencil import Stencil, Stencils, key_of

# About this many rows are solved together, and checked together.
_SOLVED_ROWS = 4000
_CHECKED_ROWS = 200_000
_SCORED_SCENARIOS = 4096
# As a share of the recourse's size.
_SIMPLEX_ERROR = 1e-12


class _Recourse:
    """Scenarios that share a stencil, under one decision."""

    def __init__(self, stencil: Stencil, numbers: Floats, decision: Floats) -> None:
        self._stencil, self._numbers, self._decision = stencil, numbers, decision

    def program(self, places: Rows) -> ConeProgram:
        """Minimises the sum of their violations, which are the last columns."""
        count, size = len(places), len(self._decision)
        pairs = np.arange(count), np.full(count, -1)
        copies = self._stencil.copies(self._numbers[places], places, pairs, np.arange(size), size)
        own = copies.program
        fixed = replace(own, A=own.A[:, size:], b=own.b + own.A[:, :size] @ self._decision)
        return fixed.loosened(copies.room, copies.places, 1, key_of(places))


def _worst_misses(program: ConeProgram, recourse: Floats) -> Floats:
    """`recourse` has a row for each of the program's scenarios."""
    count = len(recourse)
    misses = program.misses(np.append(recourse, np.zeros(count)))
    return misses.reshape(count, -1).max(axis=1, initial=0)


def _stretches(places: Rows, length: int) -> list[Rows]:
    return [places[start : start + length] for start in range(0, len(places), length)]


class Judge:
    def __init__(self, statement: Statement, cells: Floats, tolerance: float) -> None:
        self._statement, self._cells, self._tolerance = statement, cells, tolerance
        self._batch = Batch(statement, [c.expr for c in statement.direct], tolerance)
        self._stencils = Stencils(statement, cells, is_soft=True) if statement.adaptive else None
        self._witnesses: dict[int, Floats] = {}

    def residuals(self, decision: Floats, rows: Rows) -> Floats:
        """A row a scenario and a column a measure. What is undefined fails by infinity."""
        columns = []
        if constraints := self._statement.direct:
            parts = self._batch.parts(decision, self._cells[rows])
            columns.append(np.vstack([np.hstack([*map(excess, constraints, p)]) for p in parts]))
        if self._stencils is not None:
            columns.append(np.zeros((len(rows), 1)))
            for stencil, places, numbers in self._stencils.groups(rows):
                recourse = _Recourse(stencil, numbers, decision)
                columns[-1][places, 0] = self._least_violations(recourse, stencil, rows[places])
        residuals = np.ascontiguousarray(np.hstack(columns) if len(columns) > 1 else columns[0])
        residuals[np.isnan(residuals)] = np.inf
        return residuals

    def worst(self, decision: Floats) -> Floats:
        """For each scenario, its largest residual."""
        parts = _stretches(np.arange(len(self._cells)), _SCORED_SCENARIOS)
        return np.concatenate([self.residuals(decision, rows).max(axis=1) for rows in parts])

    def _least_violations(self, recourse: _Recourse, stencil: Stencil, rows: Rows) -> Floats:
        amounts, enough = np.full(len(rows), np.nan), self._tolerance / 10
        known = np.flatnonzero([row in self._witnesses for row in rows.tolist()])
        for places in _stretches(known, 1 + _CHECKED_ROWS // stencil.height):
            witnesses = np.array([self._witnesses[row] for row in rows[places].tolist()])
            amounts[places[_worst_misses(recourse.program(places), witnesses) <= enough]] = 0
        for together in () if stencil.has_integers else (self._by_interior_point, self._by_simplex):
            unknown = np.flatnonzero(np.isnan(amounts))
            for places in _stretches(unknown, 1 + _SOLVED_ROWS // stencil.height):
                if len(places) > 1:
                    amounts[places] = together(recourse.program(places), rows[places])
        for place in np.flatnonzero(np.isnan(amounts)):
            amounts[place] = self._alone(recourse.program(np.array([place])), int(rows[place]))
        return amounts

    def _rounded(self, amounts: Floats) -> Floats:
        return np.where(amounts > self._tolerance / 2, amounts.astype(np.float32), 0)

    def _by_interior_point(self, program: ConeProgram, rows: Rows) -> Floats:
        """0 or NaN. Its witnesses have room to spare, so most outlast a change of the decision."""
        if (
            not program.is_checkable
            or (answer := Backend().by_clarabel(program)).status != "optimal"
        ):
            return np.full(len(rows), np.nan)
        witnesses = answer.x[: -len(rows)].reshape(len(rows), -1)
        self._witnesses.update(zip(rows.tolist(), witnesses, strict=True))
        return np.where(_worst_misses(program, witnesses) <= self._tolerance / 10, 0, np.nan)

    def _by_simplex(self, program: ConeProgram, rows: Rows) -> Floats:
        """NaN for a scenario that has to be solved alone."""
        backend = Backend(presolves=False)  # on many small programs it costs more than it saves
        if not program.is_linear or (answer := backend.solve(program)).status != "optimal":
            return np.full(len(rows), np.nan)
        recourse, slacks = answer.x[: -len(rows)].reshape(len(rows), -1), answer.x[-len(rows) :]
        error = _SIMPLEX_ERROR * np.abs(recourse).max(axis=1, initial=1)
        low, high = self._rounded(slacks - error), self._rounded(slacks + error)
        return np.where(low == high, low, np.nan)

    def _alone(self, program: ConeProgram, row: int) -> float:
        answer = Backend().solve(program)
        if answer.status == "infeasible":  # a domain or an attribute, which no slack loosens
            return np.inf
        if answer.status != "optimal":
            raise answer.failure(f"the recourse of scenario {row + 1}")
        self._witnesses[row] = answer.x[:-1]
        return self._rounded(answer.x[-1:])[0]
