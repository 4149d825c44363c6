"""Training and certifying with the linear kernel, against the peers' training alone."""

import cvxpy
import numpy as np
import riskcert
import sklearnex.svm
from cases import Features, generated, generated_sparse, standardised
from harness import Work, measure, print_header, print_row, race, ratio
from kernel_models import CACHE, certified, fitting
from sklearn import svm
from sklearn.base import BaseEstimator


def cost(w: np.ndarray, b: float, X: Features, y: np.ndarray, C: float) -> float:
    return float(w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).sum())


def clarabel(X: np.ndarray, y: np.ndarray, C: float) -> float:
    w, b = cvxpy.Variable(X.shape[1]), cvxpy.Variable()
    hinges = cvxpy.pos(1 - cvxpy.multiply(y, X @ w + b))
    cvxpy.Problem(cvxpy.Minimize(cvxpy.sum_squares(w) / 2 + C * cvxpy.sum(hinges))).solve(
        "CLARABEL"
    )
    return cost(w.value, b.value, X, y, C)


def peer_fitting(model: BaseEstimator, X: Features, y: np.ndarray) -> Work:
    return fitting(model, X, y, lambda m: cost(m.coef_[0], m.intercept_[0], X, y, m.C))


def ours_fitting(X: Features, y: np.ndarray, C: float) -> Work:
    return fitting(
        riskcert.SVC(independent=True, kernel="linear", C=C, scale="none"), X, y, certified
    )


def linear_case(name: str, C: float) -> None:
    X, y = standardised(name, 2000)
    ours = measure(ours_fitting(X, y, C))
    peers = {
        "Clarabel": Work(lambda: clarabel(X, y, C), float, lambda: clarabel(X[:50], y[:50], C)),
        "LIBLINEAR": peer_fitting(svm.LinearSVC(C=C, loss="hinge", max_iter=10**6), X, y),
        "oneDAL": peer_fitting(sklearnex.svm.SVC(kernel="linear", C=C, **CACHE), X, y),
        "LIBSVM": peer_fitting(svm.SVC(kernel="linear", C=C, **CACHE), X, y),
    }
    timings, best = race(peers, lambda value: abs(value / ours.summary["objective"] - 1) < 0.01)
    print_row([name, C, ours, *timings.values(), ratio(best, ours)])


def linear() -> None:
    print_header(
        "Linear", "case", "C", "riskcert", "Clarabel", "LIBLINEAR", "oneDAL", "LIBSVM", "ratio"
    )
    for name, C in [("lol", 1), ("lol", 100), ("spambase", 100), ("winequality_white", 5000)]:
        linear_case(name, C)


def tall() -> None:
    print_header(
        "Linear, 50 columns",
        "rows",
        "C",
        "riskcert",
        "a million rows",
        "peak memory / data",
        "k / support vectors",
    )
    for rows in (100_000, 300_000, 1_000_000):
        X, y = generated(rows, 50)
        for C in (1, 5000):
            ours = measure(ours_fitting(X, y, C))
            excess = ours.summary["support"] / ours.summary["support_vectors"]
            memory = 1 + ours.megabytes / (X.nbytes >> 20)
            print_row(
                [
                    rows,
                    C,
                    ours,
                    f"{ours.seconds * 1e6 / rows:.2g} s",
                    f"{memory:.2f}",
                    f"{excess:.3f}",
                ]
            )


def wide() -> None:
    print_header("Sparse linear", "riskcert", "LIBLINEAR", "ratio", "MB of data", "MB besides")
    X, y = generated_sparse(100_000, 1_000_000, 50)
    ours = measure(ours_fitting(X, y, 1))
    peers = {"LIBLINEAR": peer_fitting(svm.LinearSVC(loss="hinge", tol=1e-6, max_iter=10**6), X, y)}
    _, peer = race(peers, lambda value: abs(value / ours.summary["objective"] - 1) < 1e-4)
    print_row(
        [
            ours,
            peer,
            ratio(peer, ours),
            (X.data.nbytes + X.indices.nbytes) >> 20,
            f"{ours.megabytes:.0f}",
        ]
    )
