"""Samples of the size that a plan or a requirement asks for, put through `assess`."""

import numpy as np
import pytest
import riskcert

pytestmark = pytest.mark.filterwarnings("ignore::riskcert.CertificateWarning")


def test_the_planned_rows_pass_nine_times_in_ten():
    plan = riskcert.plan(require="recall>=0.95", expect=0.97)
    assert (plan.samples, plan.power, plan.counts) == (1279, 0.9, "positive rows")
    random = np.random.default_rng(0)
    passes = []
    for _ in range(600):
        y = random.permutation([1] * plan.samples + [0] * 200)
        answers = np.where(random.random(len(y)) < 0.97, y, 1 - y)
        passes.append(riskcert.assess(y, prediction=answers, require="recall>=0.95").passed)
    assert np.mean(passes) == pytest.approx(0.906, abs=0.035)


def test_the_planned_groups_pass_at_least_as_often():
    plan = riskcert.plan(require="loss<=0.2", expect=0.1, power=0.8, group="patient")
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(plan.samples), 3)
    passes = [
        riskcert.assess(
            loss=(random.random(plan.samples) < 0.1)[groups], groups=groups, require="loss<=0.2"
        ).passed
        for _ in range(300)
    ]
    assert np.mean(passes) == pytest.approx(0.81, abs=0.07)


@pytest.mark.parametrize("shape", [0.01, 0.3, 5])
def test_the_rows_that_a_mean_loss_needs_pass_nine_times_in_ten(shape):
    def requirement(losses):
        return riskcert.assess(loss=losses, require="loss<=0.13").report_["requirements"][0]

    random = np.random.default_rng(0)
    first = random.beta(shape, 9 * shape, 10_000)
    first = min(first.reshape(-1, 100), key=lambda losses: abs(losses.mean() - 0.1))
    needed = requirement(first)["needed"]
    passes = [requirement(random.choice(first, needed))["met"] for _ in range(100)]
    assert np.mean(passes) >= 0.85


def test_the_rows_that_a_requirement_needs_are_those_of_its_plan():
    y = np.ones(200, dtype=int)
    answers = np.random.default_rng(0).permutation([0] * 6 + [1] * 194)
    result = riskcert.assess(y, prediction=answers, require="accuracy>=0.95")
    assert result.report_["requirements"][0]["needed"] == 1279


@pytest.mark.parametrize("most", [np.inf, 4])
def test_the_scenarios_that_a_risk_needs_pass_nine_times_in_ten(most):
    """A stock of at most 4 conflicts with 1.8% of the scenarios."""
    program = {
        "version": 1,
        "variables": {"x": {"max": most}},
        "minimize": "x",
        "scenario_constraints": ["x >= w"],
    }

    def requirement(demands):
        fitted = riskcert.ScenarioProgram(program, risk=0.05).fit({"w": demands})
        return fitted.report_["requirements"][0]

    random = np.random.default_rng(0)
    count = 60 if most == np.inf else 220
    like_the_source = -np.log((np.arange(count) + 0.5) / count)
    needed = requirement(random.permutation(like_the_source))["needed"]
    assert np.mean([requirement(random.exponential(size=needed))["met"] for _ in range(200)]) > 0.87
