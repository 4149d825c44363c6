"""Training and certifying with the RBF kernel, against the peers' training alone."""

import statistics
from collections.abc import Callable
from typing import Any

import numpy as np
import riskcert
import sklearnex.svm
from cases import Features, gamma_for, generated_text, load, rbf_case, standardised
from harness import Work, measure, print_header, print_row, race, ratio
from sklearn import svm
from sklearn.base import BaseEstimator, clone
from sklearn.metrics.pairwise import rbf_kernel

CACHE = {"cache_size": 4000}
RBF_CASES = ["spambase", "magic", "a9a", "mnist_1v3", "dota2"]


def fitting(
    model: BaseEstimator,
    X: Features,
    y: np.ndarray,
    summarise: Callable[[Any], Any] = lambda _: None,
) -> Work:
    return Work(
        lambda: model.fit(X, y),
        summarise,
        lambda: clone(model).fit(X[:: len(y) // 100], y[:: len(y) // 100]),
    )


def certified(model: BaseEstimator) -> dict[str, Any]:
    return model.report_["solver"] | model.report_["certificate"] | model.report_["model"]


def dual_objective(model: BaseEstimator) -> float:
    c, centres = model.dual_coef_[0], model.support_vectors_
    blocks = (slice(first, first + 1000) for first in range(0, len(c), 1000))
    square = sum(c[rows] @ rbf_kernel(centres[rows], centres, model.gamma) @ c for rows in blocks)
    return float(np.abs(c).sum() - square / 2)


def rbf() -> None:
    print_header(
        "RBF",
        "case",
        "objective",
        "riskcert",
        "oneDAL",
        "LIBSVM",
        "ratio",
        "MB: riskcert",
        "MB: best peer",
    )
    ratios = []
    for name in RBF_CASES:
        X, y, C = rbf_case(name)
        settings = {"C": C, "gamma": gamma_for(X)} | CACHE
        ours = measure(
            fitting(riskcert.SVC(independent=True, scale="none", **settings), X, y, certified)
        )
        optimum = ours.summary["objective"]
        peers = {
            peer.__name__: fitting(peer.SVC(**settings), X, y, dual_objective)
            for peer in (sklearnex.svm, svm)
        }
        timings, best = race(peers, lambda value, optimum=optimum: abs(value / optimum - 1) < 1e-4)
        ratios.append(best.seconds / ours.seconds)
        memory = (f"{timing.megabytes:.0f}" for timing in (ours, best))
        print_row([name, f"{optimum:.4f}", ours, *timings.values(), ratio(best, ours), *memory])
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x")


def threads() -> None:
    print_header("Threads", "case", "one", "two", "ratio")
    for name in RBF_CASES[1:]:
        X, y, C = rbf_case(name)
        models = [
            riskcert.SVC(independent=True, C=C, gamma=gamma_for(X), scale="none", n_jobs=jobs)
            for jobs in (1, 2)
        ]
        one, two = (measure(fitting(m, X, y, lambda m: m.dual_coef_)) for m in models)
        if not np.array_equal(one.summary, two.summary):
            raise SystemExit(f"{name}: the answer depends on the threads")
        print_row([name, one, two, ratio(one, two)])


def large() -> None:
    """One run each, and the peer is ended once it has lost."""
    print_header(
        "All of dota2", "riskcert", "oneDAL", "ratio", "relative gap", "MB of data", "MB besides"
    )
    X, y = load("dota2")
    settings = {"gamma": gamma_for(X), "cache_size": 2000}
    ours = measure(
        fitting(riskcert.SVC(independent=True, scale="none", **settings), X, y, certified),
        repeats=1,
    )
    peer = measure(fitting(sklearnex.svm.SVC(**settings), X, y), 1.5 * ours.seconds, repeats=1)
    gap = ours.summary["gap"] / ours.summary["objective"]
    print_row(
        [ours, peer, ratio(peer, ours), f"{gap:.0e}", X.nbytes >> 20, f"{ours.megabytes:.0f}"]
    )


def text() -> None:
    """One run each."""
    print_header("RBF on sparse text", "riskcert", "LIBSVM", "ratio", "riskcert, linear kernel")
    X, y = generated_text(20000, 60)
    settings = {"gamma": 1.0, "cache_size": 1000}
    ours = measure(
        fitting(riskcert.SVC(independent=True, scale="none", **settings), X, y, certified),
        repeats=1,
    )
    peer = measure(fitting(svm.SVC(**settings), X, y), 6 * ours.seconds, repeats=1)
    linear = measure(
        fitting(riskcert.SVC(independent=True, kernel="linear", scale="none"), X, y), repeats=1
    )
    print_row([ours, peer, ratio(peer, ours), linear])


def predicting(model: BaseEstimator, X: np.ndarray, y: np.ndarray) -> Work:
    return Work(
        lambda: model.predict(X),
        lambda found: (found, len(model.support_)),
        lambda: model.fit(X, y),
    )


def predict() -> None:
    print_header("Predict", "case", "riskcert", "oneDAL", "ratio", "GFLOP/s", "matrix product")
    square = np.random.default_rng(0).normal(size=(3000, 3000))
    peak = 2 * 3000**3 / measure(Work(lambda: square @ square)).seconds / 1e9
    for name in ("spambase", "mnist_1v3"):
        X, y, C = rbf_case(name)
        settings = {"C": C, "gamma": gamma_for(X)}
        ours = measure(predicting(riskcert.SVC(independent=True, scale="none", **settings), X, y))
        peer = measure(predicting(sklearnex.svm.SVC(**settings), X, y))
        if np.mean(ours.summary[0] != peer.summary[0]) > 0.001:
            raise SystemExit(f"{name}: the predictions differ")
        rate = 2 * X.size * ours.summary[1] / ours.seconds / 1e9
        print_row([name, ours, peer, ratio(peer, ours), f"{rate:.0f}", f"{peak:.0f}"])


def family() -> None:
    print_header("SVR and one-class", "model", "case", "riskcert", "oneDAL", "LIBSVM", "ratio")
    for kind, name, settings in [
        ("SVR", "abalone_rings", {"C": 10, "epsilon": 1}),
        ("SVR", "airfoil", {"C": 100, "epsilon": 2}),
        ("SVR", "concrete", {"C": 100, "epsilon": 5}),
        ("OneClassSVM", "thyroid", {"nu": 0.05}),
        ("OneClassSVM", "magic", {"nu": 0.05}),
    ]:
        X, y = standardised(name)
        common = settings | CACHE | {"gamma": gamma_for(X)}

        def outputs(model: BaseEstimator, X: np.ndarray = X) -> np.ndarray:
            return getattr(model, "decision_function", model.predict)(X[::50])

        ours = measure(
            fitting(
                getattr(riskcert, kind)(scale="none", independent=True, **common), X, y, outputs
            )
        )
        peers = {
            peer.__name__: fitting(getattr(peer, kind)(**common), X, y, outputs)
            for peer in (sklearnex.svm, svm)
            if hasattr(peer, kind)
        }
        timings, best = race(
            peers, lambda found, mine=ours.summary: np.allclose(found, mine, atol=0.02 * mine.std())
        )
        print_row(
            [
                kind,
                name,
                ours,
                timings.get("sklearnex.svm", "has none"),
                timings["sklearn.svm"],
                ratio(best, ours),
            ]
        )
