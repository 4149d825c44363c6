"""Hands a CVXPY problem to the library's driver."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import cvxpy as cp
import numpy as np

from .. import _core
from .._errors import Error
from .._results import Json
from .._settings import Settings
from .._table import Data, Floats, Table
from .backend import Backend
from .judge import Judge
from .scenarios import as_cells, by_name, check_ignored_columns, column_names
from .solver import Model, Solver
from .statement import Node, Statement, listed, name_of, read_problem

# As the built-in solver's.
_BOX = 1e9
_LARGE = 1e7


@dataclass(frozen=True)
class Fitted:
    """Later changes to the user's problem do not reach it."""

    statement: Statement
    values: Floats
    tolerance: float
    columns: dict[str, list[Any]]

    def violations(self, scenarios: Data) -> Floats:
        parameters = self.statement.parameters
        cells = as_cells(by_name(scenarios, parameters), parameters, self.columns)
        judge = Judge(self.statement, cells, self.tolerance)
        return judge.worst(self.values)


def _names(recourse: object) -> list[str]:
    if isinstance(recourse, str | cp.Expression):
        recourse = [recourse]
    if not isinstance(recourse, Iterable):
        raise Error(f"recourse is {recourse!r}, but must list variables or their names")
    return [name_of(variable) for variable in recourse]


def _recourse_hint(names: list[str]) -> str:
    return (
        f"One value of {listed(names)} must meet an equality in every scenario. If a variable is "
        "chosen once the scenario is known, list it in recourse=[...]"
    )


def fit_problem(
    problem: Node, recourse: object, scenarios: Data, settings: Settings
) -> tuple[Fitted, Json]:
    """Like `problem.solve`, it gives the decision's variables their values."""
    samples = by_name(scenarios, problem.parameters())
    statement = read_problem(problem, samples, [] if recourse is None else _names(recourse))
    check_ignored_columns(scenarios, problem.parameters())
    cells = as_cells(samples, statement.parameters, {})
    tolerance, box = settings["tolerance"], settings["box"] or _BOX
    is_soft = bool(settings["penalty"])
    model = Model(statement, cells, tolerance, box, is_soft)
    models = {is_soft: model}

    def new_solver(is_soft: bool) -> Solver:
        """A target risk may go on with soft constraints."""
        if is_soft not in models:
            models[is_soft] = Model(statement, cells, tolerance, box, is_soft)
        return Solver(models[is_soft])

    try:
        result = _core.solve_external(
            Table(cells, source="the scenarios"),
            statement.entry_names(),
            is_maximised=statement.is_maximised,
            has_integers=model.has_integers,
            takes_penalty=True,
            new_solver=new_solver,
            violations=model.judge.residuals,
            settings=settings,
        )
    except Error as error:
        for used in models.values():
            if used.failure is not None:
                raise used.failure from error
        if "is infeasible" not in str(error):
            raise
        if Backend().solve(replace(model.certain, q=0 * model.certain.q)).status == "infeasible":
            raise Error(
                "the problem is infeasible without any scenario: its other constraints and the "
                "variables' bounds contradict each other"
            ) from None
        if names := statement.pinned():
            raise Error(f"{str(error).rstrip('.')}. {_recourse_hint(names)}") from None
        if (size := np.abs(cells).max()) > _LARGE:
            raise Error(
                f"{str(error).rstrip('.')}. But numbers as large as {size:.0e} can make a feasible "
                "program seem infeasible, so first rescale the data and variables to be near 1"
            ) from None
        raise
    warnings = result.warnings()
    if recourse is None and (names := statement.pinned()):
        warnings.append(f"no recourse is declared. {_recourse_hint(names)}; [] says that none is")
    if statement.has_uncertain_cost:
        warnings.append(
            "the objective depends on the scenario, so the cost is its worst case and not its "
            "mean; a scenario in which it is worse counts as violated"
        )
    report = json.loads(result.json())
    values = np.array(list(report["decision"].values()), dtype=np.float64)
    report["warnings"] = warnings
    decision = statement.decision(values)
    for variable in problem.variables():
        value = decision.get(variable.name())
        variable.save_value(None if value is None else np.array(value))
    return Fitted(statement, values, tolerance, column_names(samples)), report
