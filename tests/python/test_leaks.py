"""Claims are withheld when a pipeline or search around an estimator saw its rows first."""

import pickle
import warnings

import joblib
import numpy as np
import pytest
import riskcert
from sklearn import ensemble, multiclass, preprocessing
from sklearn.base import BaseEstimator, TransformerMixin, clone, is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.feature_selection import RFE, RFECV, SelectFromModel, SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    HalvingGridSearchCV,
    RandomizedSearchCV,
    TunedThresholdClassifierCV,
    cross_val_score,
    cross_validate,
)
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler

X, y = riskcert.sample("gaussians", 200)
AMOUNT = X[:, 0] + 0.1 * np.random.default_rng(0).normal(size=len(y))
GRID = {"C": [1, 10]}


def svc():
    return riskcert.SVC(kernel="linear", method="hold-out")


def fitted(model):
    """And what it said."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", riskcert.CertificateWarning)
        model = clone(model).fit(X, AMOUNT if is_regressor(model) else y)
    return model, [w for w in caught if w.category is riskcert.CertificateWarning]


def held_by(value):
    """riskcert's fitted estimators in a meta-estimator, without those inside them."""
    if type(value).__module__.startswith("riskcert"):
        return [value] if hasattr(value, "certificate_") else []
    if hasattr(value, "__dict__") and type(value).__module__.startswith(("sklearn", "imblearn")):
        value = list(vars(value).values())
    return [e for item in value for e in held_by(item)] if isinstance(value, list | tuple) else []


def assert_withheld(model, culprit, most_warnings=1):
    model, said = fitted(model)
    assert held_by(model)
    for estimator in held_by(model):
        assert (estimator.certificate_.status, estimator.certificate_.upper) == ("withheld", 1)
        assert culprit in estimator.claims_[0].reason
        assert "riskcert.HoldOut" in str(estimator.certificate_)
    assert 0 < sum("withheld" in str(warning.message) for warning in said) <= most_warnings
    assert len(model.predict(X)) == len(X)


def test_features_chosen_on_noise_are_not_certified_and_the_way_on_is_true():
    random = np.random.default_rng(0)
    noise, coins = random.normal(size=(200, 5000)), random.integers(2, size=200)
    pipeline = make_pipeline(SelectKBest(k=50), riskcert.AutoClassifier())
    with pytest.warns(riskcert.CertificateWarning, match="SelectKBest was fitted"):
        (claim,) = pipeline.fit(noise, coins)[-1].claims_
    assert claim.estimate < 0.3  # the true error is a half
    assert (claim.status, claim.upper) == ("withheld", 1)
    assert not pipeline[-1].passed_
    assert 0.5 < riskcert.HoldOut(pipeline).fit(noise, coins).certificate_.upper < 1


@pytest.mark.parametrize(
    "estimator",
    [
        riskcert.AutoClassifier(),
        riskcert.AutoRegressor(),
        riskcert.SVC(),
        riskcert.SVC(per_class=True),
        riskcert.TwinSVC(),
        riskcert.SVR(),
        riskcert.IntervalPredictor(),
        riskcert.OneClassSVM(),
        riskcert.SVDD(),
        riskcert.CertifiedSearch(riskcert.SVC(), GRID),
        riskcert.HoldOut(Ridge(), epsilon=1),
        riskcert.PickToLearn(LogisticRegression()),
    ],
    ids=repr,
)
def test_every_estimator_withholds_unless_the_user_vouches(estimator):
    assert_withheld(make_pipeline(PCA(), estimator), "PCA")
    assert_withheld(GridSearchCV(estimator, {}, cv=2, scoring=lambda *_: 0), "GridSearchCV")
    vouched = fitted(make_pipeline(PCA(), clone(estimator).set_params(independent=True)))[0][-1]
    assert vouched.certificate_.status == "ok"
    assert "independence-asserted" in vouched.claims_[0].assumptions


class Centre(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.mean = X.mean(axis=0)
        return self

    def transform(self, X):
        return X - self.mean


class Double(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return 2 * X


class Prefitted(Double):
    def __init__(self, model):
        self.model = model

    def __sklearn_clone__(self):
        return self

    def transform(self, X):
        return self.model.transform(X)


LEAKS = [
    (make_pipeline(Prefitted(PCA().fit(X)), svc()), "Prefitted"),
    (make_pipeline(Centre(), svc()), "Centre"),
    (make_pipeline(SimpleImputer(), svc()), "SimpleImputer"),
    (make_pipeline(FrozenEstimator(PCA().fit(X)), svc()), "frozen PCA"),
    (make_pipeline(make_pipeline(Double(), PCA()), Double(), svc()), "PCA"),
    (make_pipeline(PCA(), make_pipeline(Double(), svc())), "PCA"),
    (make_pipeline(make_union(Double(), PCA()), svc()), "PCA"),
    (make_pipeline(make_column_transformer(("drop", [0]), remainder=PCA()), svc()), "PCA"),
    (make_pipeline(PCA(), multiclass.OneVsRestClassifier(svc())), "PCA"),
    (make_pipeline(PCA(), SelectFromModel(svc()), LogisticRegression()), "PCA"),
    (GridSearchCV(make_pipeline(PCA(), svc()), {"svc__C": [1, 10]}), "PCA"),
    (RandomizedSearchCV(svc(), GRID, n_iter=2), "riskcert.CertifiedSearch"),
    (HalvingGridSearchCV(svc(), GRID, min_resources=100), "HalvingGridSearchCV"),
    (TransformedTargetRegressor(riskcert.SVR(), transformer=StandardScaler()), "TransformedTarget"),
    (RFE(svc(), n_features_to_select=1), "RFE"),
    (RFECV(svc(), cv=2), "RFE"),
    (TunedThresholdClassifierCV(svc(), cv=2), "TunedThreshold"),
    (FixedThresholdClassifier(svc(), threshold=1), "FixedThreshold"),
    (CalibratedClassifierCV(svc(), cv=2), "Calibrated"),
    (ensemble.BaggingClassifier(svc(), n_estimators=3), "Bagging"),
    (ensemble.AdaBoostRegressor(riskcert.SVR(), n_estimators=3), "AdaBoost"),
    (ensemble.StackingClassifier([("one", LogisticRegression())], svc()), "Stacking"),
]


@pytest.mark.parametrize(("model", "culprit"), LEAKS, ids=[culprit for _, culprit in LEAKS])
def test_whatever_saw_the_rows_is_named_once(model, culprit):
    assert_withheld(model, culprit)


@pytest.mark.parametrize(
    "model",
    [
        GridSearchCV(svc(), GRID, n_jobs=2),
        ensemble.BaggingClassifier(svc(), n_estimators=2, n_jobs=2),
        make_pipeline(PCA(), ensemble.VotingClassifier([("a", svc()), ("b", svc())], n_jobs=2)),
    ],
    ids=["search", "bagging", "voting"],
)
def test_a_worker_does_not_hide_a_leak(model):
    with joblib.parallel_backend("threading"):
        assert_withheld(model, "put the whole", most_warnings=2)


def test_a_wrapper_refuses_a_step_that_is_frozen_by_hand():
    with pytest.raises(riskcert.Error, match=r"riskcert\.assess"):
        riskcert.HoldOut(make_pipeline(Prefitted(PCA().fit(X)), svc())).fit(X, y)


def test_a_sampler_withholds():
    pipelines = pytest.importorskip("imblearn.pipeline")
    sampler = pytest.importorskip("imblearn.under_sampling").RandomUnderSampler()
    assert_withheld(pipelines.make_pipeline(sampler, svc()), "RandomUnderSampler resampled")
    pipeline = pipelines.make_pipeline(sampler, LogisticRegression())
    assert riskcert.HoldOut(pipeline).fit(X, y).certificate_.status == "ok"


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline("passthrough", FunctionTransformer(np.tanh), Double(), svc()),
        make_pipeline(preprocessing.Normalizer(), preprocessing.PolynomialFeatures(), svc()),
        make_pipeline(SimpleImputer(strategy="constant"), make_union(Double(), "drop"), svc()),
        make_pipeline(make_column_transformer((PCA(), []), remainder="passthrough"), svc()),
        make_pipeline(SelectFromModel(svc()), StandardScaler(), LogisticRegression()),
        TransformedTargetRegressor(riskcert.SVR(), func=np.arcsinh, inverse_func=np.sinh),
        ensemble.VotingClassifier([("a", svc()), ("b", LogisticRegression())]),
        ensemble.StackingClassifier([("a", svc())], cv=2),
        multiclass.OneVsRestClassifier(svc()),
        riskcert.HoldOut(make_pipeline(PCA(), svc())),
        riskcert.HoldOut(GridSearchCV(svc(), GRID, cv=2)),
        riskcert.PickToLearn(make_pipeline(PCA(), svc()), max_picks=2),
    ],
    ids=range(12),
)
def test_what_learns_nothing_first_keeps_the_claim_in_silence(model):
    model, said = fitted(model)
    assert {estimator.certificate_.status for estimator in held_by(model)} == {"ok"}
    assert [str(warning.message) for warning in said] == []


def test_only_a_plain_hold_out_leaves_the_estimator_inside_it_a_claim():
    assert riskcert.HoldOut(svc()).fit(X, y).estimator_.certificate_.status == "ok"
    for wrapper in (riskcert.HoldOut(make_pipeline(PCA(), svc())), riskcert.PickToLearn(svc())):
        assert held_by(wrapper.fit(X, y).estimator_)[0].certificate_.status == "withheld"


def test_cross_validation_keeps_each_folds_claim():
    found = cross_validate(svc(), X, y, cv=2, return_estimator=True)
    assert [each.certificate_.status for each in found["estimator"]] == ["ok", "ok"]
    limits = cross_val_score(svc(), X, y, cv=2, scoring=lambda model, *_: model.certificate_.upper)
    assert limits.tolist() == [each.certificate_.upper for each in found["estimator"]]


def test_a_withheld_claim_stays_withheld_in_a_file_and_a_refit_alone_restores_it(tmp_path):
    model = fitted(GridSearchCV(svc(), GRID))[0].best_estimator_
    riskcert.save(model, tmp_path / "model.json")
    for copy in riskcert.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)):
        assert copy.certificate_.status == "withheld"
        assert "GridSearchCV" in str(copy.certificate_)
    assert not riskcert.verify(tmp_path / "model.json", X, y)
    assert model.fit(*riskcert.sample("gaussians", 200, seed=1)).certificate_.status == "ok"
