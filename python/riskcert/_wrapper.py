"""An estimator that answers through the one inside it."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from numpy.typing import NDArray
from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ._table import Data, Floats


def _inner_has(name: str) -> Callable[["Wrapper"], bool]:
    return lambda self: hasattr(self._inner, name)


class Wrapper(MetaEstimatorMixin, BaseEstimator):
    estimator: BaseEstimator

    @property
    def _inner(self) -> BaseEstimator:
        """The fitted estimator, or before `fit` the one that was given."""
        raise NotImplementedError

    def _fitted(self) -> BaseEstimator:
        check_is_fitted(self)
        return self._inner

    def predict(self, X: Data) -> NDArray[Any]:
        """The predictions that the certificate is about."""
        return self._fitted().predict(X)

    @available_if(_inner_has("decision_function"))
    def decision_function(self, X: Data) -> Floats:
        return self._fitted().decision_function(X)

    @available_if(_inner_has("predict_proba"))
    def predict_proba(self, X: Data) -> Floats:
        return self._fitted().predict_proba(X)

    @available_if(_inner_has("predict_interval"))
    def predict_interval(self, X: Data) -> Floats:
        return self._fitted().predict_interval(X)

    @available_if(_inner_has("score_samples"))
    def score_samples(self, X: Data) -> Floats:
        return self._fitted().score_samples(X)

    @available_if(_inner_has("score"))
    def score(self, X: Data, y: Data = None, sample_weight: Data = None) -> float:
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return self._fitted().score(X, y, **weights)

    @property
    def classes_(self) -> NDArray[Any]:
        return self._fitted().classes_

    @property
    def n_features_in_(self) -> int:
        return self._fitted().n_features_in_

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        return self._fitted().feature_names_in_

    @property
    def offset_(self) -> Floats:
        return self._fitted().offset_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "certificate_")

    def __sklearn_tags__(self) -> Tags:
        tags = deepcopy(get_tags(self.estimator))
        tags.transformer_tags = None
        tags.array_api_support = False
        return tags
