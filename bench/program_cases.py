"""Seeded scenario programs of several kinds, and their optimum by another solver."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import clarabel
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.linalg import expm
from scipy.optimize import linprog

# A sum of terms (coefficient, variable, column), where -1 stands for no variable or no column.
Sum = list[tuple[float, int, int]]


def linear(coefficients: Iterable[float], variables: Iterable[int], constant: float = 0) -> Sum:
    terms = [(float(a), int(j), -1) for a, j in zip(coefficients, variables, strict=True) if a]
    return [*terms, (float(constant), -1, -1)]


def negated(terms: Sum) -> Sum:
    return [(-a, j, k) for a, j, k in terms]


def within(terms: Sum, limit: float) -> list[Sum]:
    return [[*side, (-float(limit), -1, -1)] for side in (terms, negated(terms))]


def text_of(terms: Sum) -> str:
    return " ".join(f"{a:+}" + f"*x{j}" * int(j >= 0) + f"*c{k}" * int(k >= 0) for a, j, k in terms)


@dataclass
class Case:
    """Minimises `cost` plus the `squares`, with `equalities` at 0 and the rest at most 0."""

    cells: np.ndarray
    penalty: float | None = None
    bounds: list[tuple[float, float]] = field(default_factory=list)
    cost: Sum = field(default_factory=list)
    squares: list[Sum] = field(default_factory=list)
    equalities: list[Sum] = field(default_factory=list)
    fixed: list[Sum] = field(default_factory=list)
    uncertain: list[Sum] = field(default_factory=list)

    def variables(
        self,
        shape: int | tuple[int, int],
        low: ArrayLike = -np.inf,
        high: ArrayLike = np.inf,
        price: ArrayLike = 0,
    ) -> np.ndarray:
        index = len(self.bounds) + np.arange(np.prod(shape)).reshape(shape)
        low, high, price = (np.broadcast_to(v, index.shape).ravel() for v in (low, high, price))
        self.bounds += zip(low.tolist(), high.tolist(), strict=True)
        self.cost += linear(price, index.ravel())
        return index

    def write(self, folder: Path) -> list[str]:
        """The arguments of `riskcert solve`."""
        program = {
            "version": 1,
            "variables": {
                f"x{j}": {k: v for k, v in (("min", low), ("max", high)) if np.isfinite(v)}
                for j, (low, high) in enumerate(self.bounds)
            },
            "minimize": text_of(self.cost) + "".join(f" + ({text_of(s)})^2" for s in self.squares),
            "constraints": [f"{text_of(s)} == 0" for s in self.equalities]
            + [f"{text_of(s)} <= 0" for s in self.fixed],
            "scenario_constraints": [f"{text_of(s)} <= 0" for s in self.uncertain],
        }
        (folder / "program.json").write_text(json.dumps(program))
        header = ",".join(f"c{k}" for k in range(self.cells.shape[1]))
        np.savetxt(folder / "rows.csv", self.cells, "%.15g", ",", header=header, comments="")
        penalty = ["--penalty", str(self.penalty)] if self.penalty else []
        return [str(folder / "program.json"), str(folder / "rows.csv"), *penalty]

    def _rows(
        self, sums: list[Sum], is_uncertain: bool = False
    ) -> tuple[sparse.csc_matrix, np.ndarray]:
        """A and b of Ax <= b. Of hard rows that differ only in b, just the tightest is kept."""
        count, size = len(self.cells), len(self.bounds)
        cells = np.c_[self.cells, np.ones(count)][: count if is_uncertain else 1]
        rows, columns, values, limits = [], [], [], []
        for terms in sums:
            a, j, k = (np.array(part) for part in zip(*terms, strict=True))
            products = a * cells[:, k]
            limit = -products[:, j < 0].sum(axis=1)
            if not self.penalty and (k[j >= 0] < 0).all():
                products, limit = products[:1], limit.min(keepdims=True)
            places = len(limits) + np.arange(len(limit))
            rows.append(np.repeat(places, (j >= 0).sum()))
            columns.append(np.tile(j[j >= 0], len(limit)))
            values.append(products[:, j >= 0].ravel())
            if self.penalty and is_uncertain:
                rows.append(places)
                columns.append(size + np.arange(count))
                values.append(-np.ones(count))
            limits += limit.tolist()
        values, rows, columns = (np.concatenate([[], *part]) for part in (values, rows, columns))
        shape = (len(limits), size + count * bool(self.penalty))
        return sparse.csc_matrix((values, (rows, columns)), shape), np.array(limits)

    def optimum(self) -> tuple[str, float, float | str]:
        """The peer, its seconds, and its objective or "infeasible", "unbounded" or "failed"."""
        slacks = len(self.cells) * bool(self.penalty)
        bounds = np.array(self.bounds + [(0, np.inf)] * slacks)
        cost, constant = self._rows([self.cost])
        cost = cost.toarray()[0] + np.r_[np.zeros(len(self.bounds)), [self.penalty] * slacks]
        equal, levels = self._rows(self.equalities)
        fixed, uncertain = self._rows(self.fixed), self._rows(self.uncertain, True)
        matrix, limits = sparse.vstack([fixed[0], uncertain[0]]), np.r_[fixed[1], uncertain[1]]
        if not self.squares:
            start = time.perf_counter()
            answer = linprog(cost, matrix, limits, equal, levels, bounds)
            trouble = {2: "infeasible", 3: "unbounded"}.get(answer.status, "failed")
            value = answer.fun - constant[0] if answer.success else trouble
            return "HiGHS", time.perf_counter() - start, value
        roots, targets = self._rows(self.squares)
        axes = sparse.eye(len(bounds))
        limits = np.r_[levels, limits, -bounds[:, 0], bounds[:, 1]]
        kept = np.isfinite(limits)
        matrix = sparse.vstack([equal, matrix, -axes, axes], format="csr")[kept].tocsc()
        cones = [
            clarabel.ZeroConeT(len(levels)),
            clarabel.NonnegativeConeT(kept.sum() - len(levels)),
        ]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads = False, 1
        hessian, slope = (
            sparse.triu(2 * roots.T @ roots, format="csc"),
            cost - 2 * roots.T @ targets,
        )
        start = time.perf_counter()
        answer = clarabel.DefaultSolver(
            hessian, slope, matrix, limits[kept], cones, settings
        ).solve()
        value = {
            "Solved": answer.obj_val + targets @ targets - constant[0],
            "PrimalInfeasible": "infeasible",
            "DualInfeasible": "unbounded",
        }.get(str(answer.status), "failed")
        return "Clarabel", time.perf_counter() - start, value


def dense(size: int, scenarios: int, penalty: float | None = None) -> Case:
    """Each scenario is one dense row."""
    random = np.random.default_rng(0)
    price = random.normal(size=size)
    case = Case(random.normal(size=(scenarios, size)).round(6), penalty)
    case.uncertain.append(
        [*((1.0, j, j) for j in case.variables(size, price=price)), (-1.0, -1, -1)]
    )
    return case


def control(horizon: int, growth: float = 0) -> Case:
    """Six coupled masses are steered to a target. A positive `growth` makes them unstable."""
    masses, states, scenarios = 6, 12, 1000
    flow = np.zeros((18, 18))
    flow[:masses, masses:states] = flow[masses:states, states:] = np.eye(masses)
    flow[masses:states, :masses] = np.eye(masses, k=1) + np.eye(masses, k=-1) - 2 * np.eye(masses)
    step = expm(flow / 2)[:states]
    random = np.random.default_rng(0)
    errors = np.zeros((scenarios, horizon + 1, states))
    for t in range(horizon):
        errors[:, t + 1] = 0.7 * errors[:, t] @ step[:, :states].T
        errors[:, t + 1] += 0.05 * random.normal(size=(scenarios, states))
    step[:, :states] *= 1 + growth
    case = Case(errors[:, 1:].reshape(scenarios, -1).round(6))
    z, u = case.variables((horizon + 1, states)), case.variables((horizon, masses), -2, 2)
    case.squares += [linear([1], [j], -3 * (j % states < masses)) for j in z.flat]
    case.squares += [linear([0.1**0.5], [j]) for j in u.flat]
    case.equalities += [linear([1], [j]) for j in z[0]]
    for t, i in np.ndindex(horizon, states):
        case.equalities.append(linear([-1, *step[i]], [z[t + 1, i], *z[t], *u[t]]))
        case.uncertain += within([(1.0, z[t + 1, i], -1), (1.0, -1, t * states + i)], 2)
    return case


def absolute(case: Case) -> Case:
    """The same program, with absolute values in place of squares."""
    for terms in case.squares:
        size = case.variables(1, price=1)[0]
        case.fixed += [[*side, (-1.0, size, -1)] for side in (terms, negated(terms))]
    return replace(case, squares=[])


def power_flow(buses: int, is_quadratic: bool = True) -> Case:
    """A day on a ring with chords: an angle a bus, and at every second bus a unit with its output
    and its share of the error in the wind's forecast. Units have ramps, and lines have limits."""
    hours, units = 24, buses // 2
    random = np.random.default_rng(0)
    lines = [(i, (i + 1) % buses) for i in range(buses)]
    lines += [(i, (i + random.integers(2, 12)) % buses) for i in range(0, buses, 2)]
    susceptance, capacity = random.uniform(50, 200, len(lines)), random.uniform(80, 200, units)
    load = np.outer(1 + 0.35 * np.sin(np.arange(hours) / 3.8), random.uniform(15, 65, buses))
    case = Case(random.normal(0, buses / 2, (200, hours)).round(6))
    output = case.variables((hours, units), 0, capacity, random.uniform(10, 40, units))
    share = case.variables((hours, units), 0, 1, random.uniform(20, 60, units))
    angle = case.variables((hours, buses))
    curvature = random.uniform(0.1, 0.3, units)
    for t in range(hours):
        balances = [linear([], [], -load[t, i]) for i in range(buses)]
        for (i, j), b in zip(lines, susceptance, strict=True):
            flow = linear([b, -b], angle[t, [i, j]])
            balances[i] += negated(flow)
            balances[j] += flow
            case.fixed += within(flow, 70)
        for g, (p, a) in enumerate(zip(output[t], share[t], strict=True)):
            balances[2 * g] += linear([1], [p])
            case.squares += [linear([curvature[g]], [p]), linear([10], [a])] * is_quadratic
            case.fixed += within(linear([1, -1], [p, output[t - 1, g]]), 0.15 * capacity[g])
            case.uncertain += within(
                [*linear([1], [p], -capacity[g] / 2), (1.0, a, t)], capacity[g] / 2
            )
        case.equalities += [*balances, linear([1], angle[t, :1]), linear([1] * units, share[t], -1)]
    return case


def network(nodes: int, is_degenerate: bool = False) -> Case:
    """The cheapest flow, on four arcs a node, that delivers each tenth node's uncertain demand."""
    random = np.random.default_rng(0)
    tails = np.tile(np.arange(nodes), 4)
    heads = (tails + np.r_[np.ones(nodes, int), random.integers(2, nodes, 3 * nodes)]) % nodes
    case = Case(random.poisson(5, (300, nodes // 10)))
    price = np.ones(len(tails)) if is_degenerate else random.uniform(1, 10, len(tails))
    flow = case.variables(len(tails), 0, np.where(heads == (tails + 1) % nodes, 1000, 10), price)
    for node in range(nodes):
        into, out = flow[heads == node], flow[tails == node]
        net = linear([1] * len(out) + [-1] * len(into), [*out, *into])
        if node % 10 == 0:
            case.uncertain.append([*net, (1.0, -1, node // 10)])
        elif node % 50 != 5:
            case.equalities.append(net)
    return case


def knapsack(size: int) -> Case:
    """Many bounded variables under ten rows, whose weights move with twenty factors."""
    random = np.random.default_rng(0)
    case = Case(random.uniform(0.5, 1.5, (100, 20)).round(6))
    x = case.variables(size, 0, 1, -random.uniform(1, 2, size))
    for _ in range(10):
        terms = zip(random.uniform(size=size), x, random.integers(20, size=size), strict=True)
        case.uncertain.append([*terms, (-size / 5, -1, -1)])
    return case


def smoothing(size: int) -> Case:
    """A smooth curve under an uncertain ceiling: most variables are free, and all are coupled."""
    random = np.random.default_rng(0)
    case = Case(random.normal(1, 0.1, (200, size // 5)).round(6))
    x = case.variables(size)
    case.squares += [linear([1], [j], -np.sin(j / 20)) for j in x]
    case.squares += [linear([3, -3], [j, j + 1]) for j in x[:-1]]
    case.uncertain += [[(1.0, 5 * k, -1), (-1.0, -1, k)] for k in range(size // 5)]
    return case


def tangle(seed: int) -> Case:
    """A random program of small whole numbers: often degenerate, with equalities that repeat or
    contradict each other, a singular quadratic cost or none, and not always a finite optimum."""
    random = np.random.default_rng(seed)
    size, spread = random.choice([2, 5, 12, 30, 70]), random.choice([1, 1, 9])

    def draw(*shape: int) -> np.ndarray:
        return random.integers(-spread, spread + 1, shape)

    def rows(count: int) -> np.ndarray:
        return draw(count, size) * (random.random((count, size)) < random.choice([4 / size, 0.7]))

    case = Case(draw(random.choice([3, 30]), 6), random.choice([None, None, 0.3, 50]))
    inside = draw(size) * random.integers(2)
    low, high = (
        np.where(random.random(size) < share, random.integers(0, 4, size), np.inf)
        for share in random.choice([0.3, 0.9, 1], 2)
    )
    x = case.variables(size, inside - low, inside + high, rows(1)[0])
    equalities = rows(random.choice([0, size // 4, size // 2, size - 1]))
    equalities = np.r_[equalities, draw(2, len(equalities)) @ equalities]
    levels = equalities @ inside
    levels[-1] += random.random() < 0.05
    case.equalities += [linear(a, x, -b) for a, b in zip(equalities, levels, strict=True)]
    case.fixed += [
        linear(a, x, -a @ inside - random.integers(2)) for a in rows(random.integers(size))
    ]
    case.squares += [
        linear(a, x, draw()) for a in rows(random.choice([0, 0, 1, size // 2, 2 * size]))
    ]
    for a in rows(random.choice([1, 3, size])):
        j, k = random.integers(size), random.integers(6, size=2)
        moving = [(1.0, j, k[0]), (-float(inside[j]), -1, k[0])] * random.integers(2)
        room = spread * random.choice([1, 1, 2]) - (random.random() < 0.02)
        case.uncertain.append([*linear(a, x, -a @ inside - room), *moving, (1.0, -1, k[1])])
    return case


def in_other_units(case: Case, seed: int) -> Case:
    """The same program, with its variables and certain rows each scaled by up to 10,000."""
    random = np.random.default_rng(seed)
    units = np.r_[10.0 ** random.uniform(-4, 4, len(case.bounds)), 1]

    def scaled(terms: Sum, decades: float = 0) -> Sum:
        factor = 10.0 ** random.uniform(-decades, decades)
        return [(a * units[j] * factor, j, k) for a, j, k in terms]

    return replace(
        case,
        bounds=[(low / units[j], high / units[j]) for j, (low, high) in enumerate(case.bounds)],
        cost=scaled(case.cost),
        squares=[scaled(terms) for terms in case.squares],
        equalities=[scaled(terms, 4) for terms in case.equalities],
        fixed=[scaled(terms, 4) for terms in case.fixed],
        uncertain=[scaled(terms) for terms in case.uncertain],
    )
