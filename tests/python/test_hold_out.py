"""`HoldOut` takes the claims that `AutoClassifier` and `AutoRegressor` take."""

import pickle

import numpy as np
import pytest
import riskcert
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import precision_score, recall_score, roc_auc_score
from sklearn.svm import SVC, LinearSVC


def patients(rows, seed):
    rng = np.random.default_rng(seed)
    ill = rng.random(rows) < 0.3
    return rng.normal(ill[:, None], size=(rows, 2)), np.where(ill, "ill", "well")


@pytest.mark.parametrize("positive", ["ill", "well"])
@pytest.mark.parametrize("estimator", [LogisticRegression(), LinearSVC()])
def test_a_required_recall_holds_of_what_predict_says(estimator, positive):
    model = riskcert.HoldOut(estimator, require="recall>=0.95", positive=positive)
    model = pickle.loads(pickle.dumps(model.fit(*patients(4000, 3))))
    X, y = patients(50_000, 2)
    assert model.passed_
    assert 0.95 <= recall_score(y, model.predict(X), pos_label=positive) <= 0.99


def test_estimates_are_scikit_learns_on_the_certified_rows_of_each_subgroup():
    X, y = patients(3000, 1)
    site = np.random.default_rng(3).choice(["north", "south"], len(y))
    model = riskcert.HoldOut(LogisticRegression(), metrics=["precision", "auc"], positive="ill")
    model.fit(X, y, by=site)
    assert len(model.claims_) == 6
    for claim in model.report_["claims"]:
        rows = site == claim["subgroup"]["value"] if claim["subgroup"] else np.ones(len(y), bool)
        rows[model.pilot_] = False
        expected = {
            "precision": precision_score(y[rows], model.predict(X[rows]), pos_label="ill"),
            "auc": roc_auc_score(y[rows] == "ill", model.predict_proba(X[rows])[:, 0]),
        }
        assert claim["estimate"] == pytest.approx(expected[claim["metric"]])


def test_a_required_coverage_holds_of_predict_interval():
    X, noise = np.random.default_rng(0).normal(size=(2, 30_000, 1))
    y = (X + noise).ravel()
    model = riskcert.HoldOut(LinearRegression(), require="coverage>=0.9").fit(X[:3000], y[:3000])
    lower, upper = model.predict_interval(X[3000:]).T
    assert 0.9 <= np.mean((lower <= y[3000:]) & (y[3000:] <= upper)) <= 0.94


def test_a_requirement_that_is_not_shown_warns():
    model = riskcert.HoldOut(LogisticRegression(), require="error<=0.01")
    with pytest.warns(riskcert.CertificateWarning):
        assert not model.fit(*patients(500, 1)).passed_


def test_scores_of_pairs_are_not_taken_for_those_of_three_classes():
    X = np.random.default_rng(0).normal(size=(300, 2))
    model = riskcert.HoldOut(SVC(decision_function_shape="ovo"), metrics="auc", positive=2)
    with pytest.raises(riskcert.Error, match="needs a score"):
        model.fit(X, np.digitize(X[:, 0], [-0.5, 0.5]))


def test_an_abstention_is_no_right_answer():
    X, y = patients(3000, 1)
    model = riskcert.AutoClassifier(abstain=True, require="error<=0.1").fit(X, y)
    assert model.score(X, y) == np.mean(model.predict(X) == y) < 0.8
