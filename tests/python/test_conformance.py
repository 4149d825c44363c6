"""scikit-learn's own checks of an estimator."""

import pytest
import riskcert
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

pytestmark = pytest.mark.filterwarnings("ignore::riskcert.CertificateWarning")

ESTIMATORS = [
    riskcert.AutoClassifier(),
    riskcert.AutoClassifier(method="pick-to-learn"),
    riskcert.AutoRegressor(),
    riskcert.SVC(),
    riskcert.SVC(kernel="linear"),
    riskcert.TwinSVC(),
    riskcert.SVR(),
    riskcert.IntervalPredictor(),
    riskcert.IntervalPredictor(kernel="linear"),
    riskcert.OneClassSVM(),
    riskcert.SVDD(),
    riskcert.CertifiedSearch(riskcert.SVC(), {"C": [1, 10]}),
    riskcert.PickToLearn(DecisionTreeClassifier()),
    riskcert.HoldOut(Ridge(), epsilon=1),
]


EXPECTED_FAILURES = {
    "TwinSVC()": {
        "check_class_weight_classifiers": "a weight prices a class's hinge loss, but each plane is "
        "still drawn to its own class, so no weight makes one class the answer everywhere"
    },
    "IntervalPredictor()": {
        "check_regressors_train": "it wants a score of 0.5 at C=0.01, from an RBF basis of only "
        "the 20 pilot rows in 10 dimensions; the linear kernel passes"
    },
}


def expected_failures(estimator):
    return EXPECTED_FAILURES.get(repr(estimator), {})


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_check(estimator, check):
    check(estimator)
