"""A program in unusual units gets the answer that it would in ordinary ones, or is refused."""

import pickle

import cvxpy as cp
import numpy as np
import pytest
import riskcert
from riskcert import Error, ScenarioProgram
from sklearn.base import clone

DEMANDS = np.random.default_rng(0).exponential(size=(2, 500))


def program(variables, cost, *constraints):
    stated = {"minimize": cost, "scenario_constraints": constraints}
    return {"version": 1, "variables": variables} | stated


STOCK = program({"x": {}}, "x", "x >= w")


def stock_problem(has_recourse=False):
    x, w, used = cp.Variable(name="x"), cp.Parameter(name="w"), cp.Variable(name="used")
    constraints = [x >= used, used >= w] if has_recourse else [x >= w]
    return cp.Problem(cp.Minimize(x), constraints)


def own_solver(**given):
    return ScenarioProgram(solver=np.max, violation=lambda x, rows: rows - x, **given)


@pytest.mark.parametrize("unit", [1e-15, 1e-9, 1e-6, 1, 1e6, 1e12])
@pytest.mark.parametrize("given", [{}, {"risk": 0.1}, {"method": "hold-out"}])
def test_the_built_in_solver_scales_its_tolerance(unit, given):
    demands = unit * DEMANDS[0]
    model = ScenarioProgram(STOCK, box=max(1e9, 1e3 * unit), **given).fit({"w": demands})
    assert model.decision_["x"] == pytest.approx(demands[model.support_[0]], rel=1e-9, abs=0)
    assert np.exp(-model.decision_["x"] / unit) <= model.certificate_.upper < 0.11
    tolerance = model.certificate_.tolerance
    assert tolerance == model.report_["options"]["tolerance"]
    assert tolerance == 1e-7 if 1 <= unit <= 1e6 else 1e-14 < tolerance / unit < 1e-5


@pytest.mark.parametrize(
    ("stated", "units"),
    [
        (program({"x": {}, "y": {}}, "1e9*x + y", "x >= w", "y >= v"), (1e-9, 1)),
        (program({"x": {}, "y": {}}, "x + y", "1e-9*x >= 1e-9*w", "y >= v"), (1, 1)),
        (program({"x": {}, "y": {"min": 1, "max": 1}}, "x", "x >= w*y"), (1e-9, 1)),
    ],
)
def test_one_small_constraint_is_enough(stated, units):
    model = ScenarioProgram(stated).fit({"w": units[0] * DEMANDS[0], "v": units[1] * DEMANDS[1]})
    assert model.decision_["x"] / units[0] == pytest.approx(DEMANDS[0].max())


def test_only_the_pilot_sets_the_tolerance():
    tolerances = set()
    demands = np.append(1e-9 * DEMANDS[0, :49], 1e-6)
    for seed in range(30):
        model = ScenarioProgram(STOCK, random_state=seed).fit({"w": demands})
        # The outlier is picked unless it is in the pilot, and only there may it set the scale.
        assert (model.certificate_.tolerance > 1e-14) == (model.certificate_.support == 0)
        tolerances.add(model.certificate_.tolerance)
    assert len(tolerances) > 1


@pytest.mark.parametrize(
    "model",
    [
        ScenarioProgram(STOCK, pilot=0),
        ScenarioProgram(program({"x": {}}, "x^2", "x >= w"), method="scenario"),
        ScenarioProgram(stock_problem()),
        ScenarioProgram(stock_problem(has_recourse=True), recourse=["used"]),
        clone(own_solver()),
        pickle.loads(pickle.dumps(ScenarioProgram(STOCK, pilot=0))),
        own_solver(risk=0.1),
        ScenarioProgram(solver=np.mean, violation=lambda x, rows: np.maximum(rows - x, 0)),
    ],
)
def test_a_default_that_cannot_be_scaled_is_refused(model):
    demands = 1e-9 * np.random.default_rng(1).exponential(size=500)
    with pytest.raises(Error, match=r"coarse.*units near 1"):
        model.fit(demands if model.solver else {"w": demands})


def test_cvxpy_gets_a_wider_tolerance_in_huge_units():
    model = ScenarioProgram(stock_problem(), box=1e15).fit({"w": 1e11 * DEMANDS[0]})
    assert model.decision_["x"] == pytest.approx(1e11 * DEMANDS[0].max())
    assert 1e-3 < model.certificate_.tolerance < 1


@pytest.mark.parametrize("stated", [STOCK, stock_problem(), None])
def test_a_given_tolerance_is_kept_with_a_warning(stated):
    model = ScenarioProgram(stated, tolerance=1e-7) if stated else own_solver(tolerance=1e-7)
    demands = 1e-9 * np.random.default_rng(1).exponential(size=500)
    with pytest.warns(riskcert.CertificateWarning, match="coarse"):
        model.fit({"w": demands} if stated else demands)
    assert model.certificate_.tolerance == 1e-7
    assert str(model.certificate_).endswith("by more than 1e-07.")
