"""An estimator that answers through the one inside it."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, ClassVar

from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ._pickles import Pickled
from ._table import Data, Floats


def _inner_has(name: str) -> Callable[["Wrapper"], bool]:
    return lambda self: hasattr(self._inner, name)


class Wrapper(MetaEstimatorMixin, Pickled):
    estimator: BaseEstimator
    _passes_fit_parameters: ClassVar[bool] = False

    @property
    def _inner(self) -> BaseEstimator:
        """The fitted estimator, or before `fit` the one that was given."""
        raise NotImplementedError

    def _fitted(self) -> BaseEstimator:
        check_is_fitted(self)
        return self._inner

    def _later(self, X: Data) -> Data:
        """New rows, as the estimator inside is to get them."""
        return X

    def predict(self, X: Data) -> NDArray[Any]:
        """The predictions that the certificate is about."""
        return self._fitted().predict(self._later(X))

    @available_if(_inner_has("decision_function"))
    def decision_function(self, X: Data) -> Floats:
        """That of the fitted estimator."""
        return self._fitted().decision_function(self._later(X))

    @available_if(_inner_has("predict_proba"))
    def predict_proba(self, X: Data) -> Floats:
        """That of the fitted estimator. The probabilities are not certified."""
        return self._fitted().predict_proba(self._later(X))

    @available_if(_inner_has("predict_interval"))
    def predict_interval(self, X: Data) -> Floats:
        """That of the fitted estimator."""
        return self._fitted().predict_interval(self._later(X))

    @available_if(_inner_has("score_samples"))
    def score_samples(self, X: Data) -> Floats:
        """That of the fitted estimator."""
        return self._fitted().score_samples(self._later(X))

    @available_if(_inner_has("score"))
    def score(self, X: Data, y: Data = None, sample_weight: Data = None, **params: Data) -> float:
        """The estimator's own score. Other `params` need metadata routing."""
        if params and get_config()["enable_metadata_routing"]:
            params = dict(process_routing(self, "score", **params)["estimator"]["score"])
        if sample_weight is not None:
            params["sample_weight"] = sample_weight
        return self._fitted().score(self._later(X), y, **params)

    def get_metadata_routing(self) -> MetadataRouter:
        """`groups`, `time` and `block` are asked for here, and all else by the estimator inside."""
        own, mapping = super().get_metadata_routing(), MethodMapping()
        if self._passes_fit_parameters:
            mapping.add(caller="fit", callee="fit")
        if own.score.requests.get("sample_weight") is None:
            own.score.requests.pop("sample_weight", None)
            mapping.add(caller="score", callee="score")
        router = MetadataRouter(owner=type(self).__name__).add_self_request(own)
        return router.add(estimator=self.estimator, method_mapping=mapping)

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
