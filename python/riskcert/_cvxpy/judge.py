"""By how much a decision fails in each scenario, as a function of those two alone.

With recourse that is the optimum of a small program, solved alone and from cold, and 0 if it is
below half the tolerance. Most scenarios are spared that solve by a witness: recourse that plain
arithmetic shows to fail by under a tenth of the tolerance, which proves the answer 0. So it does
not matter that witnesses come from earlier decisions, or from solving many scenarios together.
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
                for place in self._unproved(recourse, stencil, rows[places]):
                    columns[-1][places[place]] = self._alone(recourse, place, rows[places[place]])
        residuals = np.ascontiguousarray(np.hstack(columns) if len(columns) > 1 else columns[0])
        residuals[np.isnan(residuals)] = np.inf
        return residuals

    def worst(self, decision: Floats) -> Floats:
        """For each scenario, its largest residual."""
        parts = _stretches(np.arange(len(self._cells)), _SCORED_SCENARIOS)
        return np.concatenate([self.residuals(decision, rows).max(axis=1) for rows in parts])

    def _unproved(self, recourse: _Recourse, stencil: Stencil, rows: Rows) -> Rows:
        """The places of the scenarios for which no witness is found."""
        is_proved, enough = np.zeros(len(rows), dtype=bool), self._tolerance / 10
        known = np.flatnonzero([row in self._witnesses for row in rows.tolist()])
        for places in _stretches(known, 1 + _CHECKED_ROWS // stencil.height):
            witnesses = np.array([self._witnesses[row] for row in rows[places].tolist()])
            is_proved[places] = _worst_misses(recourse.program(places), witnesses) <= enough
        if stencil.has_integers or len(rows) == 1:
            return np.flatnonzero(~is_proved)
        for places in _stretches(np.flatnonzero(~is_proved), 1 + _SOLVED_ROWS // stencil.height):
            program = recourse.program(places)
            if program.is_checkable and (answer := Backend().solve(program)).status == "optimal":
                witnesses = answer.x[: -len(places)].reshape(len(places), -1)
                self._witnesses.update(zip(rows[places].tolist(), witnesses, strict=True))
                is_proved[places] = _worst_misses(program, witnesses) <= enough
        return np.flatnonzero(~is_proved)

    def _alone(self, recourse: _Recourse, place: int, row: int) -> float:
        answer = Backend().solve(recourse.program(np.array([place])))
        if answer.status == "infeasible":  # a domain or an attribute, which no slack loosens
            return np.inf
        if answer.status != "optimal":
            raise answer.failure(f"the recourse of scenario {row + 1}")
        self._witnesses[int(row)] = answer.x[:-1]
        return answer.x[-1] if answer.x[-1] > self._tolerance / 2 else 0
