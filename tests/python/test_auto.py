"""AutoClassifier and AutoRegressor."""

import pickle

import numpy as np
import pytest
import riskcert
from sklearn.datasets import load_wine, make_friedman1, make_moons

pytestmark = pytest.mark.filterwarnings("ignore::riskcert.CertificateWarning")


def test_probabilities_are_in_the_order_of_the_classes():
    X, y = load_wine(return_X_y=True)
    labels = np.array(["10", "9", "b"])[y]  # the library sorts numbers by value, NumPy as text
    model = riskcert.AutoClassifier().fit(X, labels)
    probabilities = model.predict_proba(X)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert (model.classes_[probabilities.argmax(axis=1)] == model.predict(X)).all()
    assert model.score(X, labels) > 0.9


def test_a_requirement_sets_the_threshold_or_warns():
    X, y = make_moons(600, noise=0.3, random_state=0)
    model = riskcert.AutoClassifier(require="recall>=0.9").fit(X, y)
    assert model.passed_
    assert (model.predict(X) == (model.predict_proba(X)[:, 1] >= model.threshold_)).all()
    with pytest.warns(riskcert.CertificateWarning, match="Requirement not met"):
        assert not riskcert.AutoClassifier(require="error<=0.01").fit(X, y).passed_


def test_intervals_cover_fresh_targets():
    X, y = make_friedman1(3600, noise=1, random_state=0)
    model = riskcert.AutoRegressor(risk=0.2).fit(X[:600], y[:600])
    lower, upper = model.predict_interval(X[600:]).T
    missed = (y[600:] < lower) | (y[600:] > upper)
    assert (missed == model.failures(X[600:], y[600:])).all()
    assert 0.05 < missed.mean() < model.certificate_.upper <= 0.2


@pytest.mark.parametrize("estimator", [riskcert.AutoClassifier, riskcert.AutoRegressor])
def test_a_model_survives_its_file_and_a_pickle(estimator, tmp_path):
    X, y = make_moons(200, noise=0.3, random_state=0)
    groups, by = np.arange(200) // 2, np.arange(200) // 100
    model = estimator().fit(X, y, groups=groups, by=by)
    assert [claim.unit for claim in model.claims_] == ["group"] * 3
    riskcert.save(model, tmp_path / "model.json")
    for copy in riskcert.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)):
        assert type(copy) is estimator
        assert (copy.predict(X) == model.predict(X)).all()
        assert copy.certificate_ == model.certificate_
        assert riskcert.verify(copy, X, y, groups=groups, by=by).holds
