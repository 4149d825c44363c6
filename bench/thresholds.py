"""The thresholds that `assess` chooses, beside MAPIE's, and its time on ten million rows."""

import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import riskcert
from cases import load
from harness import print_header, print_row, processor_seconds
from mapie.risk_control import BinaryClassificationController
from mapie.risk_control.fwer_control import FWERFixedSequenceTesting
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

DRAWS = int(os.environ.get("DRAWS", 100))
BETA = 0.05
RECALL = 0.95
KEPT = {"recall": "specificity", "precision": "recall"}


@dataclass
class Population:
    """Rows are drawn from it with replacement, so a threshold's true metrics are known exactly."""

    name: str
    y: np.ndarray
    scores: np.ndarray
    precision: float  # the one to require

    def metrics(self, threshold: float) -> dict[str, float]:
        says = self.scores >= threshold
        found = np.count_nonzero(says & self.y)
        answers, positives = np.count_nonzero(says), np.count_nonzero(self.y)
        return {
            "recall": found / positives,
            "specificity": 1 - (answers - found) / (len(says) - positives),
            "precision": found / answers if answers else 1,
        }


def simulated(prevalence: float, gap: float, precision: float) -> Population:
    """Two normal classes, `gap` deviations apart. The score is the true probability."""
    random = np.random.default_rng(0)
    y = random.random(100_000) < prevalence
    scores = expit(gap * (random.normal(size=len(y)) + gap * (y - 0.5)) + logit(prevalence))
    return Population(f"simulated, {prevalence:.0%} positive, gap {gap}", y, scores, precision)


def real(
    name: str, model: HistGradientBoostingClassifier | LogisticRegression, precision: float
) -> Population:
    """The model trains on 1500 rows, and the others are the population."""
    X, y = load(name)
    trained, rest = np.split(np.random.default_rng(0).permutation(len(y)), [1500])
    scores = model.fit(X[trained], y[trained]).predict_proba(X[rest])[:, 1]
    return Population(name, y[rest] > 0, scores, precision)


def populations() -> Iterator[Population]:
    yield simulated(0.3, 2.5, 0.85)
    yield simulated(0.5, 1.5, 0.8)
    yield simulated(0.2, 3.5, 0.9)
    yield real("spambase", HistGradientBoostingClassifier(random_state=0), 0.9)
    yield real("magic", HistGradientBoostingClassifier(random_state=0), 0.9)
    yield real("a9a", LogisticRegression(max_iter=1000), 0.7)


def ours(y: np.ndarray, scores: np.ndarray, metric: str, level: float) -> float | None:
    return riskcert.assess(
        y, score=scores, require=f"{metric}>={level}", beta=BETA, independent=True
    ).threshold


def controller(metric: str, level: float, **settings: object) -> BinaryClassificationController:
    return BinaryClassificationController(
        lambda scores: np.column_stack([1 - scores, scores]), metric, level, 1 - BETA, **settings
    )


def mapie(
    y: np.ndarray, scores: np.ndarray, metric: str, level: float, **settings: object
) -> float | None:
    return controller(metric, level, **settings).calibrate(scores, y).best_predict_param


def mapie_split(y: np.ndarray, scores: np.ndarray, metric: str, level: float) -> float | None:
    """30% of the rows put the thresholds in order."""
    cut = int(0.3 * len(y))
    # MAPIE takes the threshold whose p-value is nearest to each of 1000 levels, in a slow loop.
    # Leaving out the levels that repeat a threshold gives the same order.
    p_values = controller(metric, level).calibrate(scores[:cut], y[:cut]).p_values.ravel()
    levels = np.logspace(-25, 0, 1000)
    _, firsts = np.unique(np.abs(p_values - levels[:, None]).argmin(axis=1), return_index=True)
    split = controller(metric, level, fwer_method="split_fixed_sequence")
    split.learn_fixed_sequence_order(scores[:cut], y[:cut], levels[np.sort(firsts)], binary=True)
    return split.calibrate(scores[cut:], y[cut:]).best_predict_param


def in_sequence(thresholds: np.ndarray) -> partial:
    return partial(mapie, fwer_method="fixed_sequence", list_predict_params=thresholds)


COMMON = {
    "riskcert": ours,
    "defaults": mapie,
    "fixed sequence": partial(mapie, fwer_method="fixed_sequence"),
}
CHOOSERS = {
    "recall": COMMON
    | {"fixed sequence, even in log odds": in_sequence(expit(np.linspace(-12, 4, 200)))},
    "precision": COMMON
    | {
        "five starts": partial(mapie, fwer_method=FWERFixedSequenceTesting(5)),
        "fixed sequence from 0.9": in_sequence(np.linspace(0, 0.9, 91)),
        "fixed sequence from 0.8": in_sequence(np.linspace(0, 0.8, 81)),
        "split fixed sequence": mapie_split,
    },
}


def trials(population: Population, rows: int, metric: str) -> np.ndarray:
    """For each chooser: the mean kept (0 without a threshold), and how often it is false."""
    level = RECALL if metric == "recall" else population.precision
    random = np.random.default_rng(rows)
    sums = np.zeros((len(CHOOSERS[metric]), 2))
    for _ in range(DRAWS):
        drawn = random.integers(len(population.y), size=rows)
        for k, choose in enumerate(CHOOSERS[metric].values()):
            threshold = choose(population.y[drawn], population.scores[drawn], metric, level)
            if threshold is not None:
                truth = population.metrics(threshold)
                sums[k] += truth[KEPT[metric]], truth[metric] < level
    return sums / DRAWS


def compare(metric: str, cases: list[Population]) -> None:
    names = list(CHOOSERS[metric])
    title = f"The {KEPT[metric]} kept at a required {metric}, {DRAWS} draws (how often false)"
    print_header(title, "case", "rows", *names)
    results = []
    for population in cases:
        for rows in (400, 2000):
            results.append(trials(population, rows, metric))
            print_row([population.name, rows, *(f"{k:.3f} ({f:.0%})" for k, f in results[-1])])
    kept, false = np.transpose(results, (2, 0, 1))
    print_header("Over those cases", "", "mean", "worst", "false", "false in the worst case")
    for name, own, wrong in zip(names, kept.T, false.T, strict=True):
        shares = f"{wrong.mean():.1%}", f"{wrong.max():.0%}"
        print_row([name, f"{own.mean():.3f}", f"{own.min():.3f}", *shares])
    best = kept[:, 1:].max(axis=1)
    print(
        f"\nMAPIE's best setting for each case keeps {best.mean():.3f} on average and "
        f"{best.min():.3f} at worst. Ours less that is {(kept[:, 0] - best).min():+.3f} at worst, "
        f"and ours less the defaults {(kept[:, 0] - kept[:, 1]).min():+.3f}."
    )


def thresholds() -> None:
    cases = list(populations())
    for metric in CHOOSERS:
        compare(metric, cases)


def long_file() -> None:
    random = np.random.default_rng(0)
    y = random.random(1_000_000) < 0.3
    scores = expit(2.5 * (random.normal(size=len(y)) + 2.5 * (y - 0.5)))
    block = "".join(f"{int(ill)},{p:.6f}\n" for ill, p in zip(y, scores, strict=True))
    jobs = [
        "--threshold 0.5 --metric error",
        "--require recall>=0.95",
        "--require precision>=0.85",
        "--metric auc",
        "--metric brier",
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scores.csv"
        path.write_text("ill,p\n" + 10 * block)
        assess = [
            "assess",
            path,
            "--target",
            "ill",
            "--score",
            "p",
            "--independent",
            "--threads",
            1,
        ]
        # This mistake is noticed as soon as the file has been read.
        reading = processor_seconds(*assess, "--lower", "p", complaint="go together")
        start = time.process_time()
        pd.read_csv(path)
        peer = time.process_time() - start
        print_header("Ten million rows, one thread", "work", "processor time", "over reading")
        print_row(["reading", f"{reading:.2f} s", ""])
        print_row(["pandas.read_csv", f"{peer:.2f} s", ""])
        for job in jobs:
            seconds = processor_seconds(*assess, *job.split())
            print_row([f"`{job}`", f"{seconds:.2f} s", f"{seconds / reading:.2f}x"])
