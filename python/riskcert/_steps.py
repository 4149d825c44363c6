"""Which steps of a pipeline learn from the rows that pass through them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from sklearn import kernel_approximation, preprocessing, random_projection
from sklearn.base import TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import get_tags

#: A fitted transformer or sampler, or a placeholder such as "passthrough".
Step: TypeAlias = Any


def _has_given_categories(step: Step) -> bool:
    pools_rare_ones = step.min_frequency is not None or step.max_categories is not None
    return not isinstance(step.categories, str) and not pools_rare_ones


def _fills_with_a_constant(step: Step) -> bool:
    keeps_every_column = len(step.get_feature_names_out()) == step.n_features_in_
    return step.strategy == "constant" and not step.add_indicator and keeps_every_column


#: These need `fit`, but under these settings it reads only the number of columns.
_READS_NO_VALUES: dict[type, Callable[[Step], bool]] = {
    preprocessing.PolynomialFeatures: lambda step: True,
    preprocessing.StandardScaler: lambda step: not step.with_mean and not step.with_std,
    preprocessing.OneHotEncoder: _has_given_categories,
    preprocessing.OrdinalEncoder: _has_given_categories,
    SimpleImputer: _fills_with_a_constant,
    CountVectorizer: lambda step: step.vocabulary is not None,
    kernel_approximation.RBFSampler: lambda step: step.gamma != "scale",
    kernel_approximation.SkewedChi2Sampler: lambda step: True,
    kernel_approximation.PolynomialCountSketch: lambda step: True,
    random_projection.GaussianRandomProjection: lambda step: True,
    random_projection.SparseRandomProjection: lambda step: True,
}


def _leaves(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        if isinstance(step, FrozenEstimator):  # it has the attributes of what it holds
            yield step
        elif isinstance(step, Pipeline):
            yield from _leaves(part for _, part in step.steps)
        elif isinstance(step, FeatureUnion):
            yield from _leaves(part for _, part in step.transformer_list)
        elif isinstance(step, ColumnTransformer):  # a part without columns is left unfitted
            used = step.output_indices_
            parts = step.transformers_
            yield from _leaves(p for name, p, _ in parts if used[name].stop > used[name].start)
        elif step is not None and not isinstance(step, str):
            yield step


def _only_returns_itself(step: Step) -> bool:
    """Whether its `fit` names no attribute or function, as in the usual `return self`."""
    code = getattr(getattr(type(step), "fit", None), "__code__", None)
    fits_otherwise = any(
        "fit_transform" in vars(kind) for kind in type(step).__mro__ if kind is not TransformerMixin
    )
    holds_a_model = any(hasattr(value, "fit") for value in getattr(step, "__dict__", {}).values())
    is_empty = code is not None and not code.co_names and not code.co_freevars
    return is_empty and not fits_otherwise and not holds_a_model


def _is_stateless(step: Step) -> bool:
    if isinstance(step, FrozenEstimator) or hasattr(step, "fit_resample"):
        return False
    if type(step) in _READS_NO_VALUES:
        return _READS_NO_VALUES[type(step)](step)
    has_tags = hasattr(step, "get_params") and hasattr(step, "__sklearn_tags__")
    return _only_returns_itself(step) or (has_tags and not get_tags(step).requires_fit)


def first_that_learns(steps: Iterable[Step]) -> Step | None:
    """The first of these fitted steps, or of their parts, that is not known to be stateless."""
    return next((step for step in _leaves(steps) if not _is_stateless(step)), None)
