"""Decisions that must hold in scenarios, with a bound on how often a new one violates them."""

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from . import _core, _settings
from ._alignment import check_row_order, in_trained_order
from ._base import forget_fit
from ._errors import Error, warn_all
from ._frames import as_array, column_of, is_frame, names_in, select
from ._parameters import ProtocolParameters
from ._pickles import Pickled
from ._procedure import Procedure, as_rows, check_tolerance
from ._results import certificate_in, claims_in
from ._settings import Settings
from ._table import Column, Data, Floats, Table, read_features

if TYPE_CHECKING:
    from ._cvxpy.fit import Fitted

#: A `cvxpy.Problem`. CVXPY is an extra, and slow to import.
Problem: TypeAlias = Any

# As the built-in solver's: picks that later go slack still count, and a pilot makes those few.
_CALLBACK_PILOT = 0.2
_SCALARS = (
    "In a program's file or dict each name is one number: give each entry a name of its own, or "
    "give ScenarioProgram a cvxpy.Problem, whose variables and parameters may be arrays"
)


class _Default(float):
    """A number that the user did not give. Unlike identity, its type survives cloning."""


_TOLERANCE = _Default(1e-7)


def _as_json(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise Error(f"the program holds {value!r}, which is not JSON")


def _is_problem(program: object) -> bool:
    cvxpy = sys.modules.get("cvxpy")
    return cvxpy is not None and isinstance(program, cvxpy.Problem)


def _program_text(program: Mapping[str, Any]) -> str:
    """JSON has no infinity, and an infinite bound is one left out."""
    plain = json.loads(json.dumps(dict(program), default=_as_json))
    variables = plain.get("variables")
    for name, bounds in variables.items() if isinstance(variables, dict) else ():
        for key, absent in (("min", -np.inf), ("max", np.inf)):
            bound = bounds.get(key) if isinstance(bounds, dict) else None
            if bound == absent:
                del bounds[key]
            elif isinstance(bound, float) and not np.isfinite(bound):
                raise Error(f'the "{key}" of "{name}" is {bound}; give a number, or leave it out')
    return json.dumps(plain)


def _column(values: Data, name: str) -> Data:
    try:
        column = as_array(values)
        shape = np.shape(column.tolist()) if column.dtype == object else column.shape
    except ValueError:
        raise Error(f'the column "{name}" holds lists of several lengths. {_SCALARS}') from None
    if not shape:
        raise Error(f'the column "{name}" is one value, but needs one for each scenario')
    if np.prod(shape) != shape[0] or shape != column.shape:
        raise Error(f'the column "{name}" has the shape {shape}. {_SCALARS}')
    return column.ravel()


def _named_table(scenarios: Data, names: list[str]) -> Table:
    is_dict = isinstance(scenarios, Mapping)
    if not is_dict and not is_frame(scenarios):
        raise Error(f"the scenarios must be a frame, or a dict of the columns {', '.join(names)}")
    if missing := [
        n for n in names if (n not in scenarios if is_dict else column_of(scenarios, n) is None)
    ]:
        raise Error(f'the scenarios have no column "{missing[0]}", which the program names')
    if is_dict:
        check_row_order({f'"{name}"': scenarios[name] for name in names})
    columns = [_column(scenarios[n] if is_dict else column_of(scenarios, n), n) for n in names]
    for name, column in zip(names, columns, strict=True):
        if len(column) != len(columns[0]):
            raise Error(
                f'the column "{names[0]}" has {len(columns[0])} values, but "{name}" has '
                f"{len(column)}; each scenario needs a value in every column"
            )
    if not is_dict:
        table = read_features(select(scenarios, names))
    else:
        cells = read_features(np.column_stack(columns)).cells
        table = Table(cells, [Column(name) for name in names])
    return replace(table, source="the scenarios")


@dataclass(eq=False, repr=False)
class ScenarioProgram(Pickled, ProtocolParameters):
    """Solves a program on sampled scenarios, and bounds how often a new one violates the decision.

    It is `riskcert solve`. Give either `program`, or your own `solver` and `violation`. It has no
    model file, so pickle it.

    Parameters
    ----------
    program : cvxpy.Problem, dict or path, optional
        A CVXPY problem, or for the built-in solver a program file or the dict in one. In a dict, an
        infinite bound is one left out.
    solver : callable, optional
        `solver(some_scenarios)` gets rows of an array or frame, and returns a decision of any type.
        It need be neither convex nor exact, but must be deterministic and read no other scenarios.
    violation : callable, optional
        `violation(decision, some_scenarios)` returns, for each scenario alone, by how much the
        decision fails. What either callback raises passes through unchanged.
    tolerance : float
        A scenario is violated when it fails by more than this. If the default does not suit the
        program's units, it is scaled from the pilot, or else the program is refused.
    penalty : float or list of float, optional
        Makes the constraints soft: each scenario adds this many times its worst violation to the
        cost. Several values give a sweep in `report_`.
    discard : int
        Give up this many scenarios, to improve the cost.
    box : float, optional
        Stands in for the bounds that variables lack. The default is 1e9.
    method : str
        "pick-to-learn", "scenario" or "hold-out".
    pilot : float, optional
        The share of scenarios that are solved for but not certified. The default is 0.2, or 0.5 for
        hold-out. Any solver but the built-in one gets at least one scenario.
    beta, candidates, max_picks, bound, random_state, independent : object
        As for `SVC`.
    risk : float or list of float, optional
        Find a cheaper decision that at most this share of new scenarios violate. Several values
        give a curve in `report_`. A risk that is not shown gives a warning.
    recourse : list, optional
        The variables of a CVXPY problem, or their names, that are chosen once the scenario is
        known.
    time_limit : float, optional
        Stop picking and discarding after this many seconds, and certify the decision reached.
    small_sample : bool
        Choose a pilot and a bound that suit up to about 1,000 scenarios.

    Attributes
    ----------
    decision_ : object
        A dict of the variables' values, or what your solver returned.
    cost_ : float
        With `program`, the decision's cost.
    support_ : ndarray
        With `program`, the positions of the scenarios that hold the decision in place.
    pilot_ : ndarray
        With `solver`, the positions of the scenarios of its first call.
    picks_ : ndarray
        With `solver`, those that were added later.
    certificate_ : Certificate
        As for `SVC`, as are `claims_` and `report_`.

    Notes
    -----
    Your own solver takes no `penalty`, `discard`, `box`, `time_limit` or `small_sample`. It takes
    one `risk`, if the scenarios are numbers. It is then called without more and more of the
    tightest scenarios, and the last decision that passed is returned.

    Examples
    --------
    >>> import numpy as np
    >>> demand = np.random.default_rng(0).gamma(4, size=1000)
    >>> plan = riskcert.ScenarioProgram(solver=np.max, violation=lambda stock, rows: rows - stock)
    >>> print(plan.fit(demand).certificate_)
    With 99% confidence, this decision violates at most ...
    """

    program: Mapping[str, Any] | str | os.PathLike[str] | Problem | None = None
    _: KW_ONLY
    solver: Callable[[Data], Any] | None = None
    violation: Callable[[Any, Data], Data] | None = None
    tolerance: float = _TOLERANCE
    penalty: float | Sequence[float] | None = None
    discard: int = 0
    box: float | None = None
    method: str = "pick-to-learn"
    max_picks: int | None = None
    bound: str | None = None
    risk: float | Sequence[float] | None = None
    recourse: Sequence[Any] | None = None
    time_limit: float | None = None
    small_sample: bool = False

    def __sklearn_clone__(self) -> "ScenarioProgram":
        """Shares a problem, so that the user's variables remain those of the clone."""
        if _is_problem(self.program):
            return type(self)(**self.get_params(deep=False))
        return super().__sklearn_clone__()

    def __getstate__(self) -> dict[str, Any]:
        """A problem that was once solved holds its solver, which does not pickle."""
        state = dict(super().__getstate__())
        if _is_problem(problem := state["program"]):
            state["program"] = type(problem)(problem.objective, problem.constraints)
        return state

    def fit(self, scenarios: Data) -> "ScenarioProgram":
        """Makes the decision, and certifies it from the same scenarios.

        Parameters
        ----------
        scenarios : frame, dict or array
            A pandas, Polars or Arrow frame with a row for each scenario. Or a dict from each
            column's or CVXPY parameter's name to its samples, with the scenarios along the first
            axis. Your own solver takes an array or a frame.

        Returns
        -------
        ScenarioProgram
            Itself, fitted.
        """
        forget_fit(self)
        self._problem: Fitted | None = None
        settings = _settings.checked(self.get_params(deep=False), lists=["risk"])
        if self.recourse is not None and not _is_problem(self.program):
            raise Error("recourse needs the program to be a cvxpy.Problem")
        if self.program is not None and self.solver is None and self.violation is None:
            if isinstance(self.tolerance, _Default):
                settings["default_tolerance"] = True
            solve = self._solve_problem if _is_problem(self.program) else self._solve_program
            warnings = solve(self.program, scenarios, settings)
            self.cost_ = float(self.report_["cost"])
            self.support_ = np.array(self.report_["scenarios"]["supporting"], dtype=np.int64) - 1
        elif self.program is None and self.solver and self.violation:
            self._solve_callbacks(self.solver, self.violation, scenarios, settings)
            warnings = self.report_["warnings"]
        else:
            raise Error("give either a program, or both solver and violation")
        self.claims_ = claims_in(self.report_)
        self.certificate_ = certificate_in(self.report_)
        warn_all(warnings)
        return self

    def violations(self, scenarios: Data) -> Floats:
        """For each scenario, by how much the decision fails; negative if it has room to spare."""
        check_is_fitted(self)
        if self.violation is not None:
            if set(names_in(scenarios)) == set(self._column_labels):  # it may read by position
                scenarios = in_trained_order(scenarios, self._column_labels)
            return np.asarray(self.violation(self.decision_, as_rows(scenarios)), dtype=np.float64)
        if self._problem is not None:
            return self._problem.violations(scenarios)
        program = _core.Program(*self._text)
        values = list(self.decision_.values())
        return program.violations(values, _named_table(scenarios, program.columns()))

    def failures(self, scenarios: Data) -> NDArray[np.bool_]:
        """For each scenario, whether the event that the certificate bounds happens."""
        return ~(self.violations(scenarios) <= self.report_["certificate"]["tolerance"])

    def _solve_program(
        self, given: Mapping[str, Any] | str | os.PathLike[str], scenarios: Data, settings: Settings
    ) -> list[str]:
        if isinstance(given, Mapping):
            self._text = (_program_text(given), "the program")
        elif not isinstance(given, str | os.PathLike):
            raise Error(f"program is {given!r}, but must be a cvxpy.Problem, a dict or a path")
        else:
            self._text = (Path(given).read_text(encoding="utf-8"), os.fspath(given))
        program = _core.Program(*self._text)
        result = program.solve(_named_table(scenarios, program.columns()), settings)
        self.report_ = json.loads(result.json())
        self.decision_ = {name: float(value) for name, value in self.report_["decision"].items()}
        return result.warnings()

    def _solve_problem(self, given: Problem, scenarios: Data, settings: Settings) -> list[str]:
        try:
            from ._cvxpy.fit import fit_problem
        except (ImportError, AttributeError) as error:  # an older CVXPY lacks some of its classes
            raise Error("this needs CVXPY 1.9 or 1.10: pip install 'riskcert[cvxpy]'") from error

        self._problem, self.report_ = fit_problem(given, self.recourse, scenarios, settings)
        self.decision_ = self._problem.statement.decision(self._problem.values.copy())
        return self.report_["warnings"]

    def _solve_callbacks(
        self,
        solver: Callable[[Data], Any],
        violation: Callable[[Any, Data], Data],
        scenarios: Data,
        settings: Settings,
    ) -> None:
        for name in ("penalty", "discard", "box", "time_limit", "small_sample"):
            if settings.pop(name):
                raise Error(f"{name} belongs to the built-in solver and CVXPY, not to your own")
        tolerance = settings["tolerance"]
        if not 0 <= tolerance < np.inf:
            raise Error(f"tolerance is {tolerance}, but must be finite, and 0 or more")
        if settings["pilot"] is None and settings["method"] != "hold-out":
            settings["pilot"] = _CALLBACK_PILOT

        def excess(decision: object, rows: Data) -> Floats:
            return np.asarray(violation(decision, rows), dtype=np.float64) - tolerance

        outcome = Procedure((as_rows(scenarios),), solver, excess, tolerance=tolerance).certify(
            settings
        )
        is_given = not isinstance(self.tolerance, _Default)
        warnings = check_tolerance(tolerance, is_given, outcome.violations + tolerance, scenarios)
        self._column_labels = names_in(scenarios)
        self.decision_, self.pilot_, self.picks_ = outcome.decision, outcome.pilot, outcome.picks
        self.report_ = outcome.result
        self.report_["options"]["tolerance"] = tolerance
        self.report_["warnings"] += warnings
