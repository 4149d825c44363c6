"""Times ScenarioProgram on CVXPY problems (solving and certifying) against CVXPY itself (solving
alone), on the same program with every scenario written out in vectorised constraints."""

import math
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cvxpy as cp
import numpy as np
import riskcert
from harness import Timing, Work, measure, print_header, print_row, ratio
from scipy.linalg import expm

# The peer is cut off after this many seconds.
LIMIT = 10


@dataclass
class Case:
    #: Builds the problem: with parameters if given None, and otherwise for these samples.
    build: Callable[[np.ndarray | None], cp.Problem]
    samples: np.ndarray
    solvers: tuple[str, ...] = (cp.HIGHS, cp.CLARABEL)
    recourse: list[str] = field(default_factory=list)


def control(horizon: int) -> Case:
    """Six coupled masses, whose states must stay in a box despite correlated errors."""
    flow = np.zeros((18, 18))
    flow[:6, 6:12] = flow[6:12, 12:] = np.eye(6)
    flow[6:12, :6] = np.eye(6, k=1) + np.eye(6, k=-1) - 2 * np.eye(6)
    A, B = np.split(expm(flow / 2)[:12], [12], axis=1)
    random, errors = np.random.default_rng(0), np.zeros((1000, horizon + 1, 12))
    for t in range(horizon):
        errors[:, t + 1] = 0.7 * errors[:, t] @ A.T + 0.05 * random.normal(size=(1000, 12))
    target = np.tile(np.repeat([3.0, 0.0], 6), (horizon + 1, 1))

    def build(samples: np.ndarray | None) -> cp.Problem:
        z, u = cp.Variable((horizon + 1, 12)), cp.Variable((horizon, 6), bounds=[-2, 2])
        if samples is None:
            state = z[1:] + cp.Parameter((horizon, 12), name="w")
        else:
            state = cp.reshape(z[1:], (1, -1), order="C") + samples.reshape(len(samples), -1)
        cost = cp.sum_squares(z - target) + 0.1 * cp.sum_squares(u)
        dynamics = [z[0] == 0, z[1:] == z[:-1] @ A.T + u @ B.T]
        return cp.Problem(cp.Minimize(cost), [*dynamics, state <= 2, state >= -2])

    return Case(build, errors[:, 1:], (cp.CLARABEL,))


def demands(count: int, hours: int, mean: float) -> np.ndarray:
    random = np.random.default_rng(1)
    day = 1 + 0.25 * np.sin(np.arange(hours) * 2 * np.pi / 24)
    noise = random.normal(size=(count, 1)) + random.normal(size=(count, hours))
    return mean * (day + 0.03 * noise)


def dispatch() -> Case:
    """104 generators for 24 hours, with ramps."""
    random = np.random.default_rng(0)
    price, size = random.uniform(10, 60, 104), random.uniform(50, 150, 104)

    def build(samples: np.ndarray | None) -> cp.Problem:
        p = cp.Variable((24, 104), bounds=[0, np.tile(size, (24, 1))])
        demand = cp.Parameter((1, 24), name="w") if samples is None else samples
        ramps = cp.abs(p[1:] - p[:-1]) <= np.tile(0.2 * size, (23, 1))
        supply = cp.reshape(cp.sum(p, axis=1), (1, 24), order="C")
        return cp.Problem(cp.Minimize(cp.sum(p @ price)), [ramps, supply >= demand])

    return Case(build, demands(1000, 24, 6000))


def ellipsoid() -> Case:
    """The least one around 2,000 points in five dimensions."""
    random = np.random.default_rng(0)

    def build(samples: np.ndarray | None) -> cp.Problem:
        A, b = cp.Variable((5, 5), PSD=True), cp.Variable((5, 1))
        points = cp.Parameter((5, 1), name="w") if samples is None else samples.T
        return cp.Problem(cp.Maximize(cp.log_det(A)), [cp.norm(A @ points + b, axis=0) <= 1])

    return Case(build, random.normal(size=(2000, 5)) @ random.normal(size=(5, 5)), (cp.CLARABEL,))


def commitment(units: int) -> Case:
    """24 hours, with costs of running and of starting."""
    random = np.random.default_rng(0)
    price, idle, start = random.uniform([[10], [100], [200]], [[60], [500], [900]], (3, units))
    size = np.tile(random.uniform(50, 150, units), (24, 1))

    def build(samples: np.ndarray | None) -> cp.Problem:
        on, p = cp.Variable((24, units), boolean=True), cp.Variable((24, units))
        demand = cp.Parameter((1, 24), name="w") if samples is None else samples
        cost = cp.sum(p @ price + on @ idle) + cp.sum(cp.pos(on[1:] - on[:-1]) @ start)
        limits = [p >= 0.3 * cp.multiply(size, on), p <= cp.multiply(size, on)]
        supply = cp.reshape(cp.sum(p, axis=1), (1, 24), order="C")
        return cp.Problem(cp.Minimize(cost), [*limits, supply >= demand])

    return Case(build, demands(1000, 24, 60 * units), (cp.HIGHS,))


def network() -> Case:
    """Capacity at 10 plants, shipped to 20 towns once their demands are known."""
    random = np.random.default_rng(0)
    price, routes = random.uniform(1, 2, 10), 60
    sources = np.eye(10)[random.integers(10, size=routes)]
    sinks = np.eye(20)[np.arange(routes) % 20]

    def build(samples: np.ndarray | None) -> cp.Problem:
        demand = cp.Parameter((1, 20), name="w") if samples is None else samples
        capacity = cp.Variable((1, 10), nonneg=True)
        flow = cp.Variable((demand.shape[0], routes), nonneg=True, name="flow")
        rules = [flow @ sources <= capacity, flow @ sinks == demand]
        return cp.Problem(cp.Minimize(cp.sum(capacity @ price)), rules)

    return Case(build, random.gamma(8, size=(1000, 20)), recourse=["flow"])


def dense(size: int, count: int) -> Case:
    """Every coefficient is uncertain, and many scenarios bind."""
    random = np.random.default_rng(0)
    price = random.normal(size=size)

    def build(samples: np.ndarray | None) -> cp.Problem:
        x = cp.Variable(size)
        rows = cp.Parameter(size, name="w") if samples is None else samples
        return cp.Problem(cp.Minimize(price @ x), [rows @ x <= 1])

    return Case(build, random.normal(size=(count, size)))


CASES: dict[str, Callable[[], Case]] = {
    "control, horizon 30": lambda: control(30),
    "control, horizon 50": lambda: control(50),
    "dispatch": dispatch,
    "ellipsoid": ellipsoid,
    "unit commitment, 10 units": lambda: commitment(10),
    "unit commitment, 30 units": lambda: commitment(30),
    "network with recourse": network,
    "dense linear": lambda: dense(50, 1000),
    "small linear": lambda: dense(5, 100),
}


def certified(case: Case) -> riskcert.ScenarioProgram:
    program = riskcert.ScenarioProgram(case.build(None), recourse=case.recourse, independent=True)
    return program.fit({"w": case.samples})


def written_out(case: Case, solver: str, rows: Any = slice(None)) -> Work:  # noqa: ANN401
    return Work(lambda: case.build(case.samples[rows]).solve(solver), float, warm_up)


def warm_up() -> None:
    """Loads what both sides import on first use."""
    small = Case(ellipsoid().build, ellipsoid().samples[:30])
    certified(small)
    small.build(small.samples).solve(cp.CLARABEL)


def compare(case: Case) -> tuple[Timing, Timing]:
    """Our timing, and that of CVXPY with the faster of the case's solvers."""

    def summary(model: riskcert.ScenarioProgram) -> tuple[Any, ...]:
        worst = model.violations({"w": case.samples}).max()
        return model.cost_, worst, model.support_, model.certificate_

    # Nothing is solved in this process: once HiGHS has started its threads, a fork of it hangs.
    ours = measure(Work(lambda: certified(case), summary, warm_up), repeats=1)
    peers = [measure(written_out(case, solver), LIMIT, repeats=1) for solver in case.solvers]
    peer = min(peers, key=lambda timing: timing.seconds)
    cost, worst, support, _ = ours.summary
    # A decision that meets every scenario, at the optimal cost for some, is optimal for all.
    few = written_out(case, case.solvers[0], support)
    optimum = (measure(few, repeats=1) if peer.was_cut_off else peer).summary
    gap = 1e-4 if case.build(None).is_mixed_integer() else 1e-6
    if worst > 1e-7 or not math.isclose(cost, optimum, rel_tol=gap):
        raise SystemExit(f"the cost {cost}, failing by {worst}, is not CVXPY's {optimum}")
    return ours, peer


def main() -> None:
    warnings.simplefilter("ignore")
    names = "variables", "scenarios", "riskcert", "CVXPY", "ratio", "support", "picks"
    print_header("CVXPY problems", "program", *names)
    for name in sys.argv[1:] or CASES:
        case = CASES[name]()
        ours, peer = compare(case)
        size = sum(variable.size for variable in case.build(None).variables())
        *_, support, certificate = ours.summary
        times = ours, peer, ratio(peer, ours)
        print_row([name, size, len(case.samples), *times, len(support), certificate.support])


if __name__ == "__main__":
    main()
