"""Training and certifying with the RBF kernel over a grid of C and gamma, at the default cache."""

import itertools
import statistics

import riskcert
import sklearnex.svm
from cases import gamma_for, grid_case
from harness import Timing, measure, print_header, print_row, ratio
from kernel_models import certified, dual_objective, fitting
from sklearn import svm

Setting = tuple[str, float, float]  # the data set, gamma over "scale", and C
WHOLE = list(
    itertools.product(["lol", "ailerons", "magic", "noisy"], [0.25, 1, 4], [1, 10, 100, 1000])
)
# An easy setting, a singular one, and two with many free support vectors.
QUICK = [("ailerons", 0.25, 1), ("magic", 0.25, 1000), ("noisy", 1, 10), ("lol", 4, 10)]
# A peer is ended once it has taken so many times as long as riskcert, and counts as that.
MOST_RATIO = 15


def compare(name: str, share: float, C: float) -> float:
    """Prints a row, and returns the faster peer's time over ours."""
    X, y = grid_case(name)
    settings = {"C": C, "gamma": share * gamma_for(X), "cache_size": 1000}
    work = fitting(riskcert.SVC(independent=True, scale="none", **settings), X, y, certified)
    ours = measure(work, most_repeats=3)
    best = Timing(MOST_RATIO * ours.seconds, was_cut_off=True)
    timings = []
    for peer in (sklearnex.svm, svm):
        work = fitting(peer.SVC(**settings), X, y, dual_objective)
        timings.append(timing := measure(work, best.seconds, repeats=1))
        if timing.was_cut_off:
            continue
        if abs(timing.summary / ours.summary["objective"] - 1) > 0.01:
            raise SystemExit(f"{name}, {settings}: {peer.__name__} reaches another optimum")
        best = timing
    counts = (ours.summary[key] for key in ("support_vectors", "support"))
    print_row([name, share, C, *counts, ours, *timings, ratio(best, ours), f"{ours.megabytes:.0f}"])
    return best.seconds / ours.seconds


def run(settings: list[Setting]) -> None:
    names = ["case", "gamma / scale", "C", "support vectors", "k", "riskcert", "oneDAL", "LIBSVM"]
    print_header("C and gamma", *names, "ratio", "MB")
    ratios = {setting: compare(*setting) for setting in settings}
    worst = min(ratios, key=ratios.__getitem__)
    print(f"\nGeometric mean: at least {statistics.geometric_mean(ratios.values()):.1f}x")
    print(f"Worst: {ratios[worst]:.2f}x, at {worst}")


def whole() -> None:
    run(WHOLE)


def quick() -> None:
    run(QUICK)
