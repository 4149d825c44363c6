"""Labelled rows and columns are not paired against their labels, and a masked cell is missing."""

import pickle

import numpy as np
import pandas as pd
import pytest
import riskcert
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

CELLS, LABELS = riskcert.sample("gaussians", 300)
CELLS = CELLS[:, :2] * [1, -1]  # so that swapped columns give other answers
X, Y = pd.DataFrame(CELLS), pd.Series(LABELS > 0).astype(int)
UNITS = pd.Series(np.arange(300) // 2)
PROGRAM = {"version": 1, "variables": {"x": {}}, "minimize": "x"}
PROGRAM["scenario_constraints"] = ["x >= a + b"]

every_kind = pytest.mark.parametrize(
    "model",
    [
        riskcert.SVC(method="hold-out"),
        riskcert.AutoClassifier(),
        riskcert.CertifiedSearch(riskcert.SVC(method="hold-out"), {"C": [1]}),
        riskcert.HoldOut(make_pipeline(SimpleImputer(), LogisticRegression())),
    ],
    ids=lambda model: type(model).__name__,
)


def shuffled(column):
    return column.sample(frac=1, random_state=0)


@every_kind
def test_an_estimator_refuses_rows_in_another_order(model):
    for given in ({"y": shuffled(Y)}, {"y": Y, "groups": shuffled(UNITS)}):
        with pytest.raises(riskcert.Error, match=f"X and {list(given)[-1]} have the same index"):
            clone(model).fit(X, **given)
    model = clone(model).fit(shuffled(X), shuffled(Y))
    with pytest.raises(riskcert.Error, match="different orders"):
        model.failures(X, shuffled(Y))


@pytest.mark.parametrize(
    "call",
    [
        lambda: riskcert.assess(Y, score=shuffled(X[0])),
        lambda: riskcert.assess(Y.to_numpy(), prediction=Y, by=shuffled(Y)),
        lambda: riskcert.assess(Y.set_axis(UNITS), prediction=shuffled(Y.set_axis(UNITS))),
        lambda: riskcert.assess(shuffled(Y), model=riskcert.SVC().fit(X + 1, Y), X=X),
        lambda: riskcert.monitor(Y, 0.5, groups=shuffled(UNITS)),
        lambda: riskcert.verify(riskcert.SVC().fit(X, Y), X, shuffled(Y)),
        lambda: riskcert.AutoClassifier().fit(X, Y, by=shuffled(Y)),
        lambda: riskcert.HoldOut(LogisticRegression()).fit(X, Y, sample_weight=shuffled(UNITS)),
        lambda: riskcert.ScenarioProgram(PROGRAM).fit({"a": X[0], "b": shuffled(X[1])}),
        lambda: riskcert.study({"rows": (X, shuffled(Y))}),
    ],
)
def test_every_other_entry_refuses_them_too(call):
    with pytest.raises(riskcert.Error, match="different orders"):
        call()


def test_answers_numbered_from_zero_go_with_a_test_set():
    test = shuffled(Y)[:200]
    assert riskcert.assess(test, prediction=pd.Series(test.to_numpy())).claims[0].estimate == 0


@every_kind
def test_numbered_columns_are_matched_by_label(model):
    model = pickle.loads(pickle.dumps(clone(model).fit(X, Y)))
    expected = model.predict(CELLS)
    assert np.mean(model.predict(CELLS[:, ::-1]) != expected) > 0.5
    assert_array_equal(model.predict(X[[1, 0]]), expected)
    assert_array_equal(model.failures(X[[1, 0]], Y), expected != Y)
    with pytest.raises(riskcert.Error, match="no column 1"):
        model.predict(X.set_axis([0, 2], axis=1))


def test_names_that_the_first_step_drops_are_matched_too():
    named = X.set_axis(["a", "b"], axis=1)
    model = riskcert.HoldOut(make_pipeline(FunctionTransformer(np.asarray), LogisticRegression()))
    assert_array_equal(model.fit(named, Y).predict(named[["b", "a"]]), model.predict(named))


def test_a_model_file_has_no_labels_to_match_and_refuses(tmp_path):
    riskcert.save(riskcert.SVC().fit(X, Y), tmp_path / "model.json")
    with pytest.raises(riskcert.Error, match="only by position"):
        riskcert.load(tmp_path / "model.json").predict(X[[1, 0]])


def test_an_own_solver_gets_later_columns_in_the_order_of_fit():
    program = riskcert.ScenarioProgram(
        solver=lambda rows: rows.iloc[:, 0].max(), violation=lambda x, rows: rows.iloc[:, 0] - x
    ).fit(X)
    assert_array_equal(program.violations(X[[1, 0]]), X[0] - X[0].max())


@every_kind
def test_a_masked_cell_is_missing(model):
    mask = np.random.default_rng(0).random(CELLS.shape) < 0.1
    masked, gaps = (
        np.ma.array(np.where(mask, -999, CELLS), mask=mask),
        np.where(mask, np.nan, CELLS),
    )
    model, expected = clone(model).fit(masked, Y), clone(model).fit(gaps, Y)
    assert model.certificate_ == expected.certificate_
    assert_array_equal(model.predict(masked), expected.predict(gaps))
    with pytest.raises(riskcert.Error, match="missing label"):
        model.fit(CELLS, np.ma.array(Y, mask=mask[:, 0]))
