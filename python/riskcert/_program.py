"""Decisions that must hold in scenarios, with a bound on how often a new one violates them."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from . import _core, _settings
from ._base import forget_fit, keep_parameters
from ._errors import Error, warn_all
from ._procedure import Procedure, as_rows
from ._results import Json, certificate_in, claims_in
from ._settings import Seed, Settings
from ._table import Column, Data, Floats, Table, is_frame, read_features

# As the built-in solver's: picks that later go slack still count, and a pilot makes those few.
_CALLBACK_PILOT = 0.2


def _as_json(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise Error(f"the program holds {value!r}, which is not JSON")


def _named_table(scenarios: Data, names: list[str]) -> Table:
    if not is_frame(scenarios) and not isinstance(scenarios, Mapping):
        raise Error(f"the scenarios must be a frame, or a dict of the columns {', '.join(names)}")
    if missing := [name for name in names if name not in scenarios]:
        raise Error(f'the scenarios have no column "{missing[0]}", which the program names')
    if is_frame(scenarios):
        table = read_features(scenarios[names])
    else:
        cells = read_features(np.column_stack([scenarios[name] for name in names])).cells
        table = Table(cells, [Column(name) for name in names])
    return replace(table, source="the scenarios")


class ScenarioProgram(BaseEstimator):
    """Solves a program on sampled scenarios, and bounds how often a new one violates the decision.

    Give either `program`, for the built-in linear and quadratic solver, or your own `solver` and
    `violation`. docs/programs.md describes the program and the other parameters.

    Parameters
    ----------
    program : a program file's path, or the dict in one. The scenarios are then a frame, or a dict
        of columns.
    solver : `solver(some_scenarios)` returns a decision of any type. It must be deterministic,
        and may look at no other scenarios. They are rows of an array or frame.
    violation : `violation(decision, some_scenarios)` returns, for each, by how much it fails.
    tolerance : a scenario is violated when it fails by more than this.

    Attributes
    ----------
    decision_ : the solver's, or a dict of the variables' values.
    cost_, support_ : for `program`, its cost and the rows that hold the decision in place.
    pilot_, picks_ : for `solver`, the rows that it was last given.
    certificate_, report_ : the claim, and the command's whole JSON result.
    """

    program: Mapping[str, Any] | str | os.PathLike[str] | None
    solver: Callable[[Data], Any] | None
    violation: Callable[[Any, Data], Data] | None
    decision_: Any
    report_: Json

    def __init__(
        self,
        program: Mapping[str, Any] | str | os.PathLike[str] | None = None,
        *,
        solver: Callable[[Data], Any] | None = None,
        violation: Callable[[Any, Data], Data] | None = None,
        tolerance: float = 1e-7,
        penalty: float | Sequence[float] | None = None,
        discard: int = 0,
        box: float | None = None,
        method: str = "pick-to-learn",
        beta: float = 0.01,
        pilot: float | None = None,
        candidates: int = 1,
        max_picks: int | None = None,
        bound: str | None = None,
        random_state: Seed = None,
    ) -> None:
        keep_parameters(self, locals())

    def fit(self, scenarios: Data) -> "ScenarioProgram":
        """Makes the decision, and certifies it from the same scenarios."""
        forget_fit(self)
        settings = _settings.checked(self.get_params(deep=False))
        if self.program is not None and self.solver is None and self.violation is None:
            warnings = self._solve_program(self.program, scenarios, settings)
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
            return np.asarray(self.violation(self.decision_, as_rows(scenarios)), dtype=np.float64)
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
            self._text = (json.dumps(dict(given), default=_as_json), "the program")
        else:
            self._text = (Path(given).read_text(encoding="utf-8"), os.fspath(given))
        program = _core.Program(*self._text)
        text, warnings = program.solve(_named_table(scenarios, program.columns()), settings)
        self.report_ = json.loads(text)
        self.decision_ = {name: float(value) for name, value in self.report_["decision"].items()}
        self.cost_ = float(self.report_["cost"])
        self.support_ = np.array(self.report_["scenarios"]["supporting"], dtype=np.int64) - 1
        return warnings

    def _solve_callbacks(
        self,
        solver: Callable[[Data], Any],
        violation: Callable[[Any, Data], Data],
        scenarios: Data,
        settings: Settings,
    ) -> None:
        for name in ("penalty", "discard", "box"):
            if settings.pop(name):
                raise Error(f"{name} belongs to the built-in solver; build it into your own")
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
        self.decision_, self.pilot_, self.picks_ = outcome.decision, outcome.pilot, outcome.picks
        self.report_ = outcome.result
        self.report_["certificate"]["tolerance"] = tolerance
        if 0 < np.max(np.abs(outcome.violations + tolerance)) < 1000 * tolerance:
            self.report_["warnings"] += [
                f"the tolerance {tolerance} is coarse beside these violations; set it to about "
                "1e-9 of their size"
            ]
