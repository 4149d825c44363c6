"""A claim is about the comparisons that NumPy makes, and about groups with all their digits."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import riskcert
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LogisticRegression

narrow_floats = pytest.mark.parametrize("kind", [np.float16, np.float32])


def tenths(kind, rows=3000, seed=0):
    random = np.random.default_rng(seed)
    score = random.integers(11, size=rows) / 10
    return (random.random(rows) < score).astype(int), score.astype(kind)


@narrow_floats
@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.7, 0.9, np.float64(0.7), np.float32(0.7)])
def test_a_given_threshold_is_compared_as_numpy_does(kind, threshold):
    y, score = tenths(kind)
    result = riskcert.assess(y, score=score, threshold=threshold, metrics="specificity")
    assert result.claims[0].estimate == pytest.approx(np.mean(score[y == 0] < threshold))
    assert result.threshold == threshold


@pytest.mark.parametrize(
    "form", [list, pd.Series, pl.Series, lambda a: pd.Series(a, dtype="Float32")]
)
def test_any_column_keeps_its_precision(form):
    y, score = tenths(np.float32)
    result = riskcert.assess(y, score=form(score), threshold=0.7, metrics="specificity")
    assert result.claims[0].estimate == pytest.approx(np.mean(score[y == 0] < 0.7))


@narrow_floats
@pytest.mark.parametrize("require", ["recall>=0.6", "specificity>=0.8", "specificity>=0.9"])
def test_a_chosen_threshold_is_the_same_rule_in_every_precision(kind, require):
    y, score = tenths(kind)
    result = riskcert.assess(y, score=score, require=require)
    label = int(require.startswith("recall"))
    for given in score, score.astype(float):
        is_right = (given >= result.threshold) == label
        assert result.claims[0].estimate == pytest.approx(is_right[y == label].mean())
    if not np.array_equal(score >= result.report_["threshold"], score >= result.threshold):
        assert repr(result.threshold) in str(result).splitlines()[-1]


@narrow_floats
@pytest.mark.parametrize("threshold", [None, 0.5, 0.7])
@pytest.mark.parametrize("seed", range(3))
def test_a_chosen_sureness_answers_the_rows_that_were_counted(kind, threshold, seed):
    y, score = tenths(kind, seed=seed)
    result = riskcert.assess(
        y, score=score, threshold=threshold, abstain=True, require="error<=0.2"
    )
    counted = (
        np.abs(score.astype(float) - result.report_["threshold"]) >= result.report_["sureness"]
    )
    assert 0 < counted.mean() < 1
    assert np.array_equal(np.abs(score - result.threshold) >= result.sureness, counted)


@narrow_floats
def test_a_chosen_half_width_covers_as_much_in_either_form(kind):
    random = np.random.default_rng(0)
    prediction = (100 + random.integers(50, size=2000) / 10).astype(kind)
    y = (prediction + random.integers(-5, 6, 2000) / 10).round(1)
    result = riskcert.assess(y, prediction=prediction, require="coverage>=0.55")
    width, counted = result.half_width, result.claims[0].estimate
    assert np.mean(np.abs(y - prediction) <= width) >= counted
    assert np.mean((prediction - width <= y) & (y <= prediction + width)) >= counted
    assert width < 0.5


class FirstColumn(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        self.is_fitted_ = True
        return self

    def predict(self, X):
        return X[:, 0]


@pytest.mark.parametrize(
    ("of_x", "of_y"), [("f4", "f8"), ("f4", "f4"), ("f2", "f8"), ("f2", "f2"), ("f8", "f8")]
)
@pytest.mark.parametrize("size", [1, 1000])
def test_a_tube_fails_where_numpy_finds_the_error_too_large(of_x, of_y, size):
    random = np.random.default_rng(0)
    middle = size + random.integers(50, size=1000) / 10
    X, y = middle.astype(of_x)[:, None], (middle + random.integers(-4, 5, 1000) / 10).astype(of_y)
    model = riskcert.HoldOut(FirstColumn(), epsilon=0.3).fit(X, y)
    fails = np.abs(y - model.predict(X)) > 0.3
    assert np.array_equal(model.failures(X, y), fails)
    assert model.certificate_.support == np.delete(fails, model.pilot_).sum()
    lower, upper = model.predict_interval(X).T
    assert ((lower <= y) & (y <= upper))[~fails].all()


NUMBERS = np.random.default_rng(0).permutation(np.repeat(np.arange(100), 4)).tolist()
LONG_FORMS = {
    "int64": lambda ks: np.array(ks) + 2**62,
    "huge": lambda ks: [10**30 + k for k in ks],
    "either-sign": lambda ks: [2**63 + k if k else -1 for k in ks],
    "text": lambda ks: [str(2**62 + k) for k in ks],
    "text-series": lambda ks: pd.Series([str(2**62 + k) for k in ks], dtype="category"),
    "decimal": lambda ks: [Decimal(2**62 + k) for k in ks],
    "polars-decimal": lambda ks: pl.Series([Decimal(2**62 + k) for k in ks]),
    "hash": lambda ks: [f"{k + 1}1e99999999" for k in ks],
    "fraction": lambda ks: [1 + Decimal(k).scaleb(-20) for k in ks],
    "nanoseconds": lambda ks: np.datetime64("2024-01-01", "ns") + np.array(ks),
}
long_forms = pytest.mark.parametrize("form", LONG_FORMS.values(), ids=LONG_FORMS)


@long_forms
def test_long_group_ids_are_kept_apart(form):
    loss = np.random.default_rng(1).random(len(NUMBERS))
    claims = riskcert.assess(loss=loss, groups=form(NUMBERS)).claims
    assert claims[0].samples == 100
    assert claims == riskcert.assess(loss=loss, groups=NUMBERS).claims
    watches = [riskcert.monitor(loss, 0.9, groups=f(sorted(NUMBERS))) for f in (form, list)]
    assert watches[0].upper == watches[1].upper


@long_forms
def test_long_times_keep_their_order(form):
    X, y = riskcert.sample("gaussians", len(NUMBERS))
    model = riskcert.HoldOut(LogisticRegression()).fit(X, y, time=form(NUMBERS), block=4)
    assert set(np.array(NUMBERS)[model.pilot_]) == set(range(50))


@pytest.mark.filterwarnings("error")
def test_a_long_id_means_the_same_group_in_a_later_table():
    ids = np.array(NUMBERS) + 2**62
    model = riskcert.SVC().fit(*riskcert.sample("gaussians", len(ids)), groups=ids)
    X, y = riskcert.sample("gaussians", len(ids), seed=1)
    assert riskcert.assess(y, model=model, X=X, groups=ids + 100).status == "ok"
    with pytest.raises(riskcert.Error, match="a group of this name"):
        riskcert.assess(y, model=model, X=X, groups=ids.astype(str))


@pytest.mark.parametrize(
    "groups", [np.arange(8) + 2.0**60, np.arange(8, dtype="f4") + 2**25, [2.0**60] * 8]
)
def test_ids_that_were_already_rounded_are_refused(groups):
    with pytest.raises(riskcert.Error, match="may have been rounded"):
        riskcert.assess(loss=[0] * 8, groups=groups)
