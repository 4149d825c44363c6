"""How fast `select` is, and how tight its certificates are with the default grids."""

import os
from dataclasses import replace

import numpy as np
import riskcert
from cases import load, standardised
from harness import Timing, Work, measure, print_header, print_row, ratio
from joblib import cpu_count
from sklearn import svm
from sklearn.model_selection import GridSearchCV, StratifiedKFold

SURVEY_SETS = [
    "mnist_1v3", "lol", "winequality_white", "ionosphere", "abalone", "ailerons",
    "spambase", "eeg_eye_state", "postures_1v3", "banknote", "dota2", "monks2",
]  # fmt: skip
LARGE_SETS = ["lol", "ailerons", "eeg_eye_state", "postures_1v3", "magic"]
SEEDS = int(os.environ.get("SEEDS", 5))
RACE_ROWS = int(os.environ.get("RACE_ROWS", 4000))
FOLDS = 5
# GridSearchCV is cut off once it is known to take so many times as long as `select`.
PATIENCE = float(os.environ.get("PATIENCE", 25))


def grid_search(X: np.ndarray, y: np.ndarray, ours: Timing) -> Timing:
    """What five-fold GridSearchCV would take on all cores, from its first fold on one core.

    This favours it: the cores are taken to share the folds perfectly, and the refit is left out.
    """
    candidates = ours.summary["selection"]["candidates"]
    same = {key: sorted({each[key] for each in candidates}) for key in ("C", "gamma")}
    first_fold = next(StratifiedKFold(FOLDS).split(X, y))
    search = GridSearchCV(svm.SVC(cache_size=1000), same, cv=[first_fold], refit=False)
    factor = FOLDS / cpu_count()
    timing = measure(Work(lambda: search.fit(X, y)), PATIENCE * ours.seconds / factor, repeats=1)
    return replace(timing, seconds=factor * timing.seconds)


def timed(
    model: riskcert.SVC | riskcert.CertifiedSearch, X: np.ndarray, y: np.ndarray, repeats: int = 1
) -> Timing:
    return measure(Work(lambda: model.fit(X, y), lambda fitted: fitted.report_), repeats=repeats)


def upper(timing: Timing) -> float:
    return float(timing.summary["certificate"]["upper"])


def grid() -> None:
    """The default search, beside five-fold GridSearchCV on the same candidates."""
    print_header(
        "The default search",
        *("case", "rows", "select", "GridSearchCV", "ratio"),
        *("select on a tenth", "all over a tenth"),
    )
    search = riskcert.CertifiedSearch(riskcert.SVC(independent=True))
    for name in ("spambase", "magic"):
        X, y = standardised(name)
        ours = timed(search, X, y)
        tenth = timed(search, *standardised(name, len(y) // 10), repeats=3)
        peer = grid_search(X, y, ours)
        print_row([name, len(y), ours, peer, ratio(peer, ours), tenth, ratio(ours, tenth)])


def time_limit() -> None:
    """The default search, with a limit that is a multiple of what the default `certify` takes."""
    multiples = (1, 1.5, 2, 4, 16)
    print_header(
        "Bounds (and times) under a time limit",
        *("case", "certify", *(f"select in {multiple}x" for multiple in multiples)),
    )
    for name in ("magic", "lol", "ailerons", "eeg_eye_state"):
        X, y = load(name)
        timings = [timed(riskcert.SVC(independent=True), X, y)]
        for multiple in multiples:
            limited = riskcert.SVC(independent=True, time_limit=multiple * timings[0].seconds)
            timings.append(timed(riskcert.CertifiedSearch(limited), X, y))
        print_row([name, *(f"{upper(timing):.3f} ({timing})" for timing in timings)])


def against_exhaustive(method: str, names: list[str], rows: int) -> None:
    print_header(
        f"The race beside the exhaustive search, {method}",
        *("case", "rows", "same choice", "bound", "exhaustive bound", "time", "exhaustive time"),
    )
    losses = []
    for name in names:
        X, y = load(name, rows)
        raced, whole = (
            timed(
                riskcert.CertifiedSearch(
                    riskcert.SVC(independent=True, method=method), exhaustive=flag
                ),
                X,
                y,
            )
            for flag in (False, True)
        )
        losses.append(upper(raced) - upper(whole))
        is_same = raced.summary["options"] == whole.summary["options"]
        bounds = (f"{upper(timing):.4f}" for timing in (raced, whole))
        print_row([name, len(y), "yes" if is_same else "no", *bounds, raced, whole])
    print(f"\nThe race changes the bound by {np.mean(losses):+.4f}, at worst {max(losses):+.4f}.")


def race() -> None:
    names = [*LARGE_SETS, "winequality_white", "abalone", "spambase"]
    against_exhaustive("scenario", names, RACE_ROWS)


def race_on_pilot() -> None:
    """Hold-out races on its pilot, which is half of the rows."""
    against_exhaustive("hold-out", LARGE_SETS, 2 * RACE_ROWS)


def outcomes(X: np.ndarray, y: np.ndarray, seed: int) -> dict[str, tuple[float, float]]:
    """Each method's bound, and its model's error on up to 5000 unused rows."""
    order = np.random.default_rng(seed).permutation(len(y))
    used, unused = np.split(order[: min(2000, len(y) // 2) + 5000], [min(2000, len(y) // 2)])

    def outcome(model: riskcert.SVC | riskcert.CertifiedSearch) -> tuple[float, float]:
        model.fit(X[used], y[used])
        return model.certificate_.upper, float(np.mean(model.predict(X[unused]) != y[unused]))

    def searched(method: str) -> riskcert.CertifiedSearch:
        return riskcert.CertifiedSearch(
            riskcert.SVC(independent=True, method=method, random_state=seed)
        )

    picking = searched("pick-to-learn")
    found = {
        "scenario, C = 1, untuned": outcome(riskcert.SVC(independent=True, random_state=seed)),
        "scenario, best of the grid": outcome(searched("scenario")),
        "Pick-to-Learn, tuned on the pilot": outcome(picking),
    }
    # The pilot and the folds are the same for hold-out, so its search would choose these too.
    chosen = picking.report_["options"]
    tuned = {
        "C": chosen["C"],
        "gamma": chosen["gamma"],
        "scale": chosen["scale"],
        "random_state": seed,
    }
    found["hold-out, tuned on the pilot"] = outcome(
        riskcert.SVC(independent=True, method="hold-out", **tuned)
    )
    found["no certificate: those settings, all rows"] = (
        np.nan,
        outcome(riskcert.SVC(independent=True, pilot=0.5, **tuned))[1],
    )
    return found


def tightness() -> None:
    results = {}
    for name in SURVEY_SETS:
        X, y = load(name)
        results[name] = [outcomes(X, y, seed) for seed in range(SEEDS)]
    methods = list(results[SURVEY_SETS[0]][0])
    means = np.array([[list(run.values()) for run in runs] for runs in results.values()]).mean(
        axis=1
    )
    print_header(f"Tightness, {SEEDS} seeds", "method", "bound", "error on unused rows")
    for method, (bound, error) in zip(methods, means.mean(axis=0), strict=True):
        print_row([method, "" if np.isnan(bound) else f"{bound:.4f}", f"{error:.4f}"])
    print_header("Bound (error) by data set", "data set", *methods[1:4])
    for name, row in zip(SURVEY_SETS, means, strict=True):
        print_row([name, *(f"{bound:.3f} ({error:.3f})" for bound, error in row[1:4])])
