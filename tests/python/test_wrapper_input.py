"""The wrappers' fit parameters, metadata routing, and missing or rare labels."""

import pickle

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
import riskcert
import scipy.sparse
import scipy.stats
import sklearn
from numpy.testing import assert_array_equal
from riskcert._settings import threads
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

pytestmark = pytest.mark.filterwarnings("ignore::riskcert.CertificateWarning")
both_wrappers = pytest.mark.parametrize("wrapper", [riskcert.HoldOut, riskcert.PickToLearn])

X, y = riskcert.sample("gaussians", 120)
y = (y > 0).astype(int)
WEIGHTS = np.random.default_rng(0).uniform(0.1, 5, len(y))
GROUPS = np.arange(len(y)) // 3


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


def refitted(model, rows, weights=WEIGHTS):
    seen = rows[np.concatenate([model.pilot_, model.picks_])]
    return LogisticRegression().fit(X[seen], y[seen], sample_weight=weights[seen])


@both_wrappers
@pytest.mark.parametrize("form", [np.asarray, list, pl.Series])
def test_weights_are_cut_with_their_rows(wrapper, form):
    model = wrapper(LogisticRegression()).fit(X, y, sample_weight=form(WEIGHTS))
    assert_array_equal(model.estimator_.coef_, refitted(model, np.arange(len(y))).coef_)


def test_the_claim_counts_each_row_once():
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    weights = 1 + 30 * y
    model = riskcert.HoldOut(pipeline).fit(X, y, logisticregression__sample_weight=weights)
    errors = np.delete(model.predict(X) != y, model.pilot_)
    assert errors.sum() > riskcert.HoldOut(pipeline).fit(X, y).certificate_.support
    exact = scipy.stats.beta.ppf(0.99, errors.sum() + 1, len(errors) - errors.sum())
    assert model.certificate_.upper == pytest.approx(exact)


class Recorder(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, **params):
        self.classes_, self.params_ = np.unique(y), params
        return self

    def predict(self, X):
        return np.zeros(len(X), dtype=int)


def test_a_weight_breaks_ties_between_rows_that_are_otherwise_equal():
    weights = np.random.default_rng(0).permutation(len(y)).astype(float)
    same = np.zeros((len(y), 1))
    forward, backward = (
        riskcert.PickToLearn(Recorder()).fit(same, y, sample_weight=w)
        for w in (weights, weights[::-1])
    )
    # Both list the picks in the one order that their weights give.
    first, second = weights[forward.picks_], weights[::-1][backward.picks_]
    shared = np.intersect1d(first, second)
    assert len(shared) > 5
    assert_array_equal(first[np.isin(first, shared)], second[np.isin(second, shared)])


@pytest.mark.parametrize("digits", [0, 6], ids=["with-chance-repeats", "continuous"])
def test_other_parameters_arrive_whole_and_other_rows_keep_the_claim(digits):
    others = riskcert.sample("gaussians", 60, seed=1)[0].round(digits)
    given = {"verbose": 3, "eval_set": [(others, y[:60])], "eval_metric": ["auc"]}
    model = riskcert.HoldOut(Recorder()).fit(X.round(digits), y, **given)
    assert model.certificate_.status == "ok"
    assert model.estimator_.params_["verbose"] == 3
    assert_array_equal(model.estimator_.params_["eval_set"][0][0], others)


@pytest.mark.parametrize(
    "given",
    [
        {"eval_set": [(X[:9], y[:9])]},
        {"eval_set": [(X.tolist(), y.tolist())]},
        {"eval_set": [(scipy.sparse.csr_array(X[:9]), y[:9])]},
        {"X_val": pd.DataFrame(X[-30:], dtype=np.float32)},
        {"init_model": LogisticRegression().fit(X, y)},
    ],
    ids=range(5),
)
def test_a_parameter_that_shows_each_fit_the_rows_withholds_the_claim(given):
    model = riskcert.HoldOut(Recorder()).fit(X, y, **given)
    assert model.certificate_.status == "withheld"
    assert next(iter(given)) in model.claims_[0].reason
    assert model.set_params(independent=True).fit(X, y, **given).certificate_.status == "ok"


@pytest.mark.parametrize(
    ("estimator", "weights", "message"),
    [
        (LogisticRegression(), WEIGHTS[:60], "60 values, but X has 120"),
        (LogisticRegression(), np.where(GROUPS == 2, np.nan, 1), "missing or infinite in row 7"),
    ],
)
def test_weights_that_cannot_be_used_are_refused(estimator, weights, message):
    with pytest.raises(riskcert.Error, match=message):
        riskcert.HoldOut(estimator).fit(X, y, sample_weight=weights)


@both_wrappers
@pytest.mark.usefixtures("routing")
def test_weights_are_routed_through_a_pipeline_and_cross_validation(wrapper):
    inner = LogisticRegression().set_fit_request(sample_weight="cost")
    inner.set_score_request(sample_weight=True)
    pipeline = make_pipeline(FunctionTransformer(), wrapper(inner))
    params = {"cost": WEIGHTS, "sample_weight": WEIGHTS[::-1]}
    found = cross_validate(
        pipeline, X, y, cv=2, params=params, return_estimator=True, return_indices=True
    )
    model, train, test = found["estimator"][0][-1], *(v[0] for v in found["indices"].values())
    expected = refitted(model, train)
    assert_array_equal(model.estimator_.coef_, expected.coef_)
    assert found["test_score"][0] == expected.score(X[test], y[test], params["sample_weight"][test])
    with pytest.raises(UnsetMetadataPassedError):
        wrapper(LogisticRegression()).fit(X, y, sample_weight=WEIGHTS)


@pytest.mark.usefixtures("routing")
@pytest.mark.parametrize(
    "model", [riskcert.HoldOut(GaussianNB()), riskcert.CertifiedSearch(riskcert.SVC(), {"C": [1]})]
)
def test_a_request_for_groups_survives_cloning(model):
    model = clone(model).set_fit_request(groups=True)
    found = cross_validate(model, X, y, cv=2, params={"groups": GROUPS}, return_estimator=True)
    assert found["estimator"][0].claims_[0].unit == "group"


@pytest.mark.parametrize("is_routed", [False, True])
def test_a_search_inside_gets_the_groups_that_it_splits_by(is_routed):
    search = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=GroupKFold(2))
    with sklearn.config_context(enable_metadata_routing=is_routed):
        assert riskcert.HoldOut(search).fit(X, y, groups=GROUPS).claims_[0].unit == "group"


@pytest.mark.parametrize(
    ("model", "labels", "gap"),
    [
        (riskcert.HoldOut(LogisticRegression()), y * 1.0, np.nan),
        (riskcert.PickToLearn(LogisticRegression()), y.astype(str), None),
        (riskcert.HoldOut(Ridge(), epsilon=1), y, None),
        (riskcert.SVC(), y.astype(str), None),
        (riskcert.SVR(), y, None),
        (riskcert.SVC(), y.astype(str), np.nan),
        (riskcert.HoldOut(LogisticRegression()), y.astype(str), pd.NA),
    ],
)
def test_a_missing_label_is_refused_wherever_it_falls(model, labels, gap):
    for row in range(4):
        listed = [gap if i == row else label for i, label in enumerate(labels.tolist())]
        for form in (list, pl.Series if gap is None else pd.Series):
            with pytest.raises(riskcert.Error, match=rf"missing \w+ in row {row + 1};"):
                model.fit(X, form(listed))


class Numbered(DecisionTreeClassifier):
    """As XGBoost's classifier."""

    def fit(self, X, y):
        if not np.array_equal(np.unique(y), np.arange(len(np.unique(y)))):
            raise ValueError("the classes must be 0, 1, 2 and so on")
        return super().fit(X, y)


@pytest.mark.parametrize(
    "model",
    [
        riskcert.HoldOut(Numbered(max_depth=2)),
        riskcert.PickToLearn(Numbered()),
        riskcert.HoldOut(QuadraticDiscriminantAnalysis()),
        riskcert.HoldOut(LogisticRegression(class_weight={1: 3})),
    ],
)
def test_a_rare_class_is_accepted_wherever_it_falls(model):
    labels, sides = np.where(np.arange(len(y)) == 8, 1, 2 * y), set()
    for seed in range(5):
        model = pickle.loads(pickle.dumps(model.set_params(random_state=seed).fit(X, labels)))
        wrong = np.flatnonzero(model.predict(X) != labels)
        counted = np.setdiff1d(np.union1d(wrong, model.picks_), model.pilot_)
        assert model.certificate_.support == len(counted) < 25
        assert model.predict_proba(X).shape[1] == len(model.classes_)
        sides.add(8 in model.pilot_)
    assert sides == {False, True}


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_one_positive_row_is_accepted_wherever_it_falls(groups):
    labels, sides = np.arange(len(y)) == 7, set()
    for seed in range(16):
        model = riskcert.HoldOut(CalibratedClassifierCV(GaussianNB(), cv=2), random_state=seed)
        model.fit(X, labels, groups=groups)
        assert len(model.pilot_) < len(y)
        sides.add(7 in model.pilot_)
    assert sides == {False, True}


def test_an_error_that_rarity_did_not_cause_passes_through():
    with pytest.raises(ValueError, match="'C' parameter"):
        riskcert.HoldOut(LogisticRegression(C=-1)).fit(X, 3 * (GROUPS < 3))


def test_negative_n_jobs_count_back_from_every_core(monkeypatch):
    assert riskcert.SVC(n_jobs=-2).fit(X, y).certificate_ == riskcert.SVC().fit(X, y).certificate_
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    assert [threads(n) for n in (-2, -3, -20, 3)] == [7, 6, 1, 3]
    with pytest.raises(riskcert.Error, match="n_jobs is 0"):
        riskcert.CertifiedSearch(riskcert.SVC(), n_jobs=0).fit(X, y)
