"""One object of each kind that the manual says to pickle, and the rows that it is made from."""

import numpy as np
import pandas as pd
import riskcert
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

#: Each takes nothing, and gives an estimator and the name of its target.
ESTIMATORS = {
    "auto-classifier": lambda: (riskcert.AutoClassifier(require="recall>=0.7"), "label"),
    "auto-regressor": lambda: (riskcert.AutoRegressor(), "amount"),
    "svc": lambda: (riskcert.SVC(C=10), "label"),
    "svc-per-class": lambda: (riskcert.SVC(per_class=True, kernel="linear"), "label"),
    "twin-svc": lambda: (riskcert.TwinSVC(kernel="linear"), "label"),
    "svr": lambda: (riskcert.SVR(epsilon=1), "amount"),
    "interval-predictor": lambda: (riskcert.IntervalPredictor(kernel="linear"), "amount"),
    "one-class-svm": lambda: (riskcert.OneClassSVM(nu=0.1), None),
    "svdd": lambda: (riskcert.SVDD(), None),
    "search": lambda: (riskcert.CertifiedSearch(riskcert.SVC(), {"C": [1, 10]}), "label"),
    "hold-out": lambda: (
        riskcert.HoldOut(make_pipeline(StandardScaler(), LogisticRegression())),
        "label",
    ),
    "hold-out-tube": lambda: (riskcert.HoldOut(Ridge(), epsilon=1), "amount"),
    "hold-out-own": lambda: (riskcert.HoldOut(riskcert.SVC()), "label"),
    "pick-to-learn": lambda: (riskcert.PickToLearn(DecisionTreeClassifier(max_depth=3)), "label"),
}


def problem():
    import cvxpy as cp

    x, a, b = cp.Variable(2, name="x"), cp.Parameter(name="a"), cp.Parameter(name="b")
    return cp.Problem(cp.Minimize(cp.sum(x)), [x[0] >= a, x[1] >= b])


#: Each gives a program and the columns of its scenarios. The file is in the release's folder.
PROGRAMS = {
    "program-file": lambda: (riskcert.ScenarioProgram("program.json"), ["a", "b"]),
    "program-cvxpy": lambda: (riskcert.ScenarioProgram(problem(), risk=0.2), ["a", "b"]),
    "program-own": lambda: (riskcert.ScenarioProgram(solver=np.min, violation=np.subtract), "a"),
}


def rows_in(release, name="small"):
    return pd.read_csv(release / f"{name}.csv.gz")


def training(release, target):
    rows = rows_in(release)
    return rows[["a", "b"]], rows[target] if target else None


def assessed_model(release):
    model, fresh = riskcert.SVC().fit(*training(release, "label")), rows_in(release, "fresh")
    return riskcert.assess(fresh.label, model=model, X=fresh[["a", "b"]], require="recall>=0.9")


def assessed_scores(release):
    rows = rows_in(release, "answers")
    return riskcert.assess(rows.ill, score=rows.score, require="recall>=0.8", by=rows.site)


#: Each takes the release's folder.
RESULTS = {
    "assessed-model": assessed_model,
    "assessed-scores": assessed_scores,
    "watch": lambda release: riskcert.monitor(rows_in(release, "answers").wrong, risk=0.05),
}
