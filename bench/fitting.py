"""How tight and how quick `fit` is, beside tree ensembles with a hold-out."""

import os
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import riskcert
from cases import Rows, generated, load, standardised
from harness import Timing, Work, measure, print_header, print_row
from joblib import parallel_config
from selection import SEEDS, SURVEY_SETS
from sklearn import datasets, svm
from sklearn.base import BaseEstimator
from sklearn.ensemble import (
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.model_selection import GridSearchCV

THREADS = int(os.environ.get("THREADS", -1))
BUNDLED = {"breast_cancer": datasets.load_breast_cancer, "digits": datasets.load_digits}
OTHER_SETS = ["a9a", "magic", "letter", "thyroid", "parkinsons", *BUNDLED]
REGRESSION_SETS = ["abalone_rings", "airfoil", "concrete"]
RISK = 0.1

auto = partial(riskcert.AutoClassifier, independent=True, n_jobs=THREADS)
CLASSIFIERS = {
    "fit": auto,
    "fit, Pick-to-Learn": partial(auto, method="pick-to-learn"),
    "random forest": partial(riskcert.HoldOut, RandomForestClassifier(), independent=True),
}


def rows_of(name: str) -> Rows:
    if name in BUNDLED:
        return BUNDLED[name](return_X_y=True)
    X, y = load(name)
    return (X[:, 1:] if name == "parkinsons" else X), y  # without the patient's number


def draw(rows: int, seed: int) -> list[np.ndarray]:
    """The rows to use, and up to 5000 others, as in `selection.tightness`."""
    used = min(2000, rows // 2)
    return np.split(np.random.default_rng(seed).permutation(rows)[: used + 5000], [used])


def bounds_and_errors(name: str) -> np.ndarray:
    """For each classifier: its mean bound, and its mean error on the unused rows."""
    X, y = rows_of(name)
    found = np.zeros((len(CLASSIFIERS), 2))
    for seed in range(SEEDS):
        used, unused = draw(len(y), seed)
        for k, make in enumerate(CLASSIFIERS.values()):
            model = make(random_state=seed).fit(X[used], y[used])
            found[k] += model.certificate_.upper, np.mean(model.predict(X[unused]) != y[unused])
    return found / SEEDS


def print_bounds(name: str, found: np.ndarray) -> None:
    ours, forest = found[0, 0], found[-1, 0]
    cells = (f"{bound:.4f} ({error:.4f})" for bound, error in found)
    print_row([name, *cells, f"{ours - forest:+.3f} ({ours / forest - 1:+.1%})"])


def classification() -> None:
    print_header(f"Bound (error), {SEEDS} seeds", "data set", *CLASSIFIERS, "fit less the forest")
    results = []
    for title, names in [("the survey's sets", SURVEY_SETS), ("the other sets", OTHER_SETS)]:
        for name in names:
            results.append(bounds_and_errors(name))
            print_bounds(name, results[-1])
        print_bounds(f"mean of {title}", np.mean(results[-len(names) :], axis=0))
    print_bounds("mean of all", np.mean(results, axis=0))


def our_intervals(X: np.ndarray, y: np.ndarray, fresh: np.ndarray, seed: int) -> np.ndarray:
    model = riskcert.AutoRegressor(risk=RISK, independent=True, random_state=seed, n_jobs=THREADS)
    return model.fit(X, y).predict_interval(fresh)


def peer_intervals(
    kind: type[BaseEstimator], X: np.ndarray, y: np.ndarray, fresh: np.ndarray, seed: int
) -> np.ndarray:
    """Half of the rows train, and the others choose a constant width by the same rank rule."""
    half = len(y) // 2
    model = kind(random_state=seed).fit(X[:half], y[:half])
    reach = riskcert.assess(
        y[half:],
        prediction=model.predict(X[half:]),
        require=f"coverage>={1 - RISK}",
        independent=True,
    ).half_width
    return model.predict(fresh)[:, np.newaxis] + [-reach, reach]


def regression() -> None:
    makers = {
        "fit": our_intervals,
        "random forest": partial(peer_intervals, RandomForestRegressor),
        "boosted trees": partial(peer_intervals, HistGradientBoostingRegressor),
    }
    title = f"Width of 90% intervals over the target's deviation (coverage), {SEEDS} seeds"
    print_header(title, "data set", *makers)
    widths = []
    for name in REGRESSION_SETS:
        X, y = load(name)
        found = np.zeros((len(makers), 2))
        for seed in range(SEEDS):
            used, unused = draw(len(y), seed)
            for k, make in enumerate(makers.values()):
                lower, upper = make(X[used], y[used], X[unused], seed).T
                holds = (lower <= y[unused]) & (y[unused] <= upper)
                found[k] += np.mean(upper - lower) / y.std() / SEEDS, np.mean(holds) / SEEDS
        print_row([name, *(f"{width:.3f} ({coverage:.1%})" for width, coverage in found)])
        widths.append([found[0, 0], found[1:, 0].min()])
    ours, peer = np.mean(widths, axis=0)
    print(f"\nThe mean is {ours:.3f}, against {peer:.3f} for the better peer on each set.")


def timed(run: Callable[[], object]) -> Timing:
    """One run, whose summary is the processor time of all its threads."""

    def processor_seconds() -> float:
        start = time.process_time()
        run()
        return time.process_time() - start

    return measure(Work(processor_seconds, summarise=float), repeats=1)


def grid_search(X: np.ndarray, y: np.ndarray) -> None:
    grid = {"C": [0.1, 1, 10, 100, 1000], "gamma": [10.0**k / X.shape[1] for k in range(-2, 3)]}
    with parallel_config("threading"):
        GridSearchCV(svm.SVC(cache_size=4000), grid, cv=5, n_jobs=THREADS).fit(X, y)


def speed() -> None:
    print_header("Processor time (elapsed) at 2000 rows", "case", "fit", "GridSearchCV", "ratio")
    for name in ("spambase", "magic", "postures_1v3"):
        X, y = standardised(name, 2000)
        ours, peer = timed(partial(auto().fit, X, y)), timed(partial(grid_search, X, y))
        cells = (f"{timing.summary:.3g} s ({timing})" for timing in (ours, peer))
        print_row([name, *cells, f"{peer.summary / ours.summary:.2g}x"])


def large() -> None:
    X, y = generated(100_000, 50)
    # Part of the rule is curved, so that a linear model will not do.
    y = np.where(X[:, 0] * X[:, 1] > 0.5, -y, y)
    timing = timed(partial(auto().fit, X, y))
    print_header("100,000 rows of 50 columns", "processor time", "elapsed", "MB beyond the data")
    print_row([f"{timing.summary:.3g} s", timing, f"{timing.megabytes:.0f}"])


def fit() -> None:
    speed()  # these fork, so they come before any peer has started its threads
    large()
    classification()
    regression()
