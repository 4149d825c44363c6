"""Our certificates beside the two-sided bound at the support size, which Scen-Opt publishes.

The programs are ours. They have about the variables, columns and scenarios of its twelve.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import riskcert
from harness import print_header, print_row
from numpy.typing import NDArray

DRAWS = 31
Floats = NDArray[np.float64]


@dataclass
class Case:
    name: str
    rows: int
    variables: dict[str, dict[str, float]]
    cost: str
    constraints: list[str]
    #: The columns z0, z1, ... of so many scenarios.
    draw: Callable[[np.random.Generator, int], Floats]
    penalty: float | None = None

    def solve(self, seed: int, **options: object) -> dict[str, Any]:
        cells = self.draw(np.random.default_rng(seed), self.rows)
        program = {
            "version": 1,
            "variables": self.variables,
            "minimize": self.cost,
            "scenario_constraints": self.constraints,
        }
        model = riskcert.ScenarioProgram(program, penalty=self.penalty, independent=True, **options)
        return model.fit({f"z{j}": column for j, column in enumerate(cells.T)}).report_


def plus(terms: Iterable[str]) -> str:
    return " + ".join(terms)


def named(count: int, **limits: float) -> dict[str, dict[str, float]]:
    return {f"x{j}": limits for j in range(count)}


def dot(weights: Iterable[object]) -> str:
    return plus(f"({weight})*x{j}" for j, weight in enumerate(weights))


def normal(columns: int, mean: float = 0, spread: float = 1) -> Callable[..., Floats]:
    return lambda random, rows: random.normal(mean, spread, (rows, columns))


def uniform(columns: int) -> Callable[..., Floats]:
    return lambda random, rows: random.uniform(size=(rows, columns))


def products(points: Floats) -> Floats:
    pairs = combinations_with_replacement(points.T, 2)
    return np.column_stack([a * b for a, b in pairs])


def steps(random: np.random.Generator, rows: int) -> Floats:
    before = random.uniform(-1, 1, (rows, 3))
    after = before @ [[1, 0, 0], [0, 1, 0], [0.3, 0.2, 0.9]] + 0.1 * np.sin(3 * before)
    return np.abs(np.hstack([before, after]))


def hours(random: np.random.Generator, rows: int) -> Floats:
    return random.normal(size=(rows, 48)) + 0.5 * random.normal(size=(rows, 1))


def two_classes(random: np.random.Generator, rows: int) -> Floats:
    signs = random.choice([-1.0, 1.0], (rows, 1))
    return np.hstack([random.normal(4, 1, (rows, 2)), signs])


def affine(random: np.random.Generator, count: int, variables: int, columns: int) -> list[str]:
    """Constraints whose coefficients all move with a few columns."""

    def coefficient() -> str:
        slopes = random.normal(0, 0.05, columns)
        return plus([f"{random.uniform():.3f}", *(f"({s:.3f})*z{k}" for k, s in enumerate(slopes))])

    return [dot(coefficient() for _ in range(variables)) + " >= 1" for _ in range(count)]


def cases() -> list[Case]:
    random = np.random.default_rng(0)
    pairs = list(combinations_with_replacement(range(5), 2))
    trace = [int(a == b) for a, b in pairs]
    forms = [[u[a] * u[b] * (2 - (a == b)) for a, b in pairs] for u in random.normal(size=(40, 5))]

    def squares(count: int) -> str:
        return plus(f"x{j}^2" for j in range(count))

    def covariances(random: np.random.Generator, rows: int) -> Floats:
        spreads = np.array([1, 0.7, 0.4, 0.2, 0.1])
        return products(random.normal(size=(rows * 20, 5)) * spreads).reshape(rows, 20, -1).mean(1)

    growth = [
        f"{plus(f'z{k}*x{4 * i + k}' for k in range(3))} + x{4 * i + 3} >= z{3 + i}"
        for i in range(3)
    ]
    stock = [f"z{j}*x{j} + 0.01*x{5 + j} >= z{5 + j}" for j in range(5)]
    stock.append(plus(f"z{10 + j}*x{j}" for j in range(5)) + " <= 9 + x10")
    returns = plus(f"z{j}*x{j}" for j in range(12))
    return [
        Case("interval", 100, named(2), "x1", ["-x1 <= z0 - x0 <= x1"], uniform(1)),
        Case("growth", 3127, named(12, min=0), dot([1, 1, 1, 2] * 3), growth, steps),
        Case("stock", 500, named(11, min=0), dot([1] * 11), stock, normal(15, 1, 0.1), 100),
        Case(
            "portfolio",
            500,
            named(12, min=0, max=0.3) | {"loss": {}},
            f"loss - 2*({dot([1] * 12)})",
            [f"{returns} <= loss"],
            lambda random, rows: normal(12)(random, rows) + normal(1)(random, rows),
        ),
        Case(
            "dispatch",
            150,
            named(120, min=0),
            dot(1 + j // 48 for j in range(120)),
            [f"x{t} + x{48 + t} + x{96 + t // 2} >= z{t}" for t in range(48)],
            hours,
            100,
        ),
        Case("classifier", 150, named(3), squares(2), ["z0*x0 + z1*x1 + z2*x2 >= 1"], two_classes),
        Case(
            "robot",
            500,
            named(118),
            squares(118),
            [f"x{j} >= z0 + {j}" for j in range(3)],
            normal(1),
        ),
        Case("doses", 200, named(50, min=0), squares(50), affine(random, 20, 50, 3), normal(3)),
        Case(
            "one parameter", 100, named(3, min=0), squares(3), affine(random, 2, 3, 1), uniform(1)
        ),
        Case(
            "two parameters", 500, named(6, min=0), squares(6), affine(random, 3, 6, 2), uniform(2)
        ),
        Case(
            "covariance",
            200,
            named(15),
            dot(np.mean(forms, axis=0)),
            [plus(f"({w})*(x{j} - z{j})" for j, w in enumerate(form)) + " >= 0" for form in forms],
            covariances,
        ),
        Case(
            "ellipsoid",
            200,
            named(15),
            plus(f"(x{j} - {t})^2" for j, t in enumerate(trace)),
            [plus(f"z{j}*x{j}" for j in range(15)) + " <= 8"],
            lambda random, rows: products(normal(5)(random, rows)),
        ),
    ]


def compare(case: Case, beta: float, **options: object) -> tuple[float, Floats]:
    """The mean support, and for each draw our bound over the two-sided one."""
    reports = [case.solve(seed, beta=beta, **options) for seed in range(DRAWS)]
    supports = [len(report["scenarios"]["supporting"]) for report in reports]
    theirs = [riskcert.bounds.scenario_two_sided(case.rows, k, beta=beta).upper for k in supports]
    ours = np.array([report["certificate"]["upper"] for report in reports])
    return float(np.mean(supports)), ours / theirs


def small_samples() -> None:
    print_header(
        "Small samples: the median certificate over the two-sided bound at the support",
        *("program", "variables", "scenarios", "support"),
        *(f"{name}, β = {beta}" for beta in (0.01, 1e-6) for name in ("default", "small_sample")),
    )
    for case in cases():
        runs = [compare(case, b, small_sample=s) for b in (0.01, 1e-6) for s in (False, True)]
        medians = (f"{np.median(ratios):.2f}" for _, ratios in runs)
        print_row([case.name, len(case.variables), case.rows, f"{runs[0][0]:.1f}", *medians])
