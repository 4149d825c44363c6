"""Certificates for other people's learners and solvers."""

import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import riskcert
import riskcert.report
import scipy.optimize
import scipy.sparse
import scipy.stats
from numpy.testing import assert_array_equal
from riskcert._procedure import as_rows, take
from riskcert._values import ranks as _ranks
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.covariance import EllipticEnvelope
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_hold_out_is_clopper_pearson_on_rows_that_nothing_saw():
    X, y = riskcert.sample("gaussians", 400)
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    model = riskcert.HoldOut(pipeline, candidates=2).fit(X, y)
    rest = np.setdiff1d(np.arange(400), model.pilot_)
    errors = np.sum(model.predict(X[rest]) != y[rest])
    assert model.estimator_[0].mean_ == pytest.approx(X[model.pilot_].mean(axis=0))
    exact = scipy.stats.beta.ppf(1 - 0.01 / 2, errors + 1, len(rest) - errors)
    assert model.certificate_.upper == pytest.approx(exact)


@pytest.mark.parametrize(
    ("model", "distribution", "event"),
    [
        (riskcert.PickToLearn(ExtraTreeClassifier()), "discrete", "misclassification"),
        (riskcert.PickToLearn(SVC(), max_picks=5), "three-classes", "misclassification"),
        (riskcert.PickToLearn(KNeighborsRegressor(), epsilon=0.5), "wave", "outside-tube"),
        (riskcert.HoldOut(EllipticEnvelope()), "blob", "false-alarm"),
    ],
)
def test_every_failing_row_counts_and_new_rows_are_covered(model, distribution, event):
    X, y = riskcert.sample(distribution, 400)
    model = pickle.loads(pickle.dumps(model.fit(X, y)))
    counted = np.union1d(model.picks_, np.flatnonzero(model.failures(X, y)))
    certificate = model.certificate_
    assert certificate.event == event
    assert certificate.support == len(np.setdiff1d(counted, model.pilot_))
    risk = model.failures(*riskcert.sample(distribution, 5000, seed=1)).mean()
    assert 0 < risk < certificate.upper < 0.8


def test_ties_are_broken_by_values_not_by_positions():
    X, _ = riskcert.sample("rings", 300)

    def picked(rows):
        """The order changes the pilot, so its one row is ignored. Every failure ties."""
        program = riskcert.ScenarioProgram(
            solver=lambda seen: np.max(seen[1:, 1], initial=-np.inf),
            violation=lambda limit, some: 1.0 * (some[:, 1] > limit),
            pilot=0,
        )
        return rows[program.fit(rows).picks_]

    assert len(picked(X)) > 2
    assert_array_equal(picked(X[::-1]), picked(X))


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        scipy.sparse.csr_array,
        lambda X: X.reshape(-1, 1, 2),
        lambda X: [str(row) for row in X],
        lambda X: pd.DataFrame({"a": X[:, 0].astype(str), "b": pd.Categorical(X[:, 1])}),
    ],
)
def test_the_order_of_two_rows_ignores_all_others(form):
    X = np.random.default_rng(0).integers(4, size=(60, 2))
    rows, some = as_rows(form(X)), np.arange(50, 10, -3)
    ranks = _ranks(rows)
    assert_array_equal(ranks[:, None] == ranks, (X[:, None] == X).all(axis=2))
    assert_array_equal(_ranks(take(rows, some)), np.unique(ranks[some], return_inverse=True)[1])


def test_a_pipeline_may_read_text():
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(["spam", "ham", "egg", "tea"], 3)) for _ in range(300)]
    y = ["spam" in text for text in texts]
    model = riskcert.PickToLearn(make_pipeline(CountVectorizer(), LogisticRegression(C=10)))
    assert model.fit(texts, y).certificate_.upper < 0.1
    assert model.predict(["tea spam egg", "tea tea egg"]).tolist() == [True, False]


class Guesser(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, self.cut_ = np.unique(y), np.random.default_rng().uniform(-1, 1)
        return self

    def decision_function(self, X):
        return X[:, 0] - self.cut_

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (riskcert.PickToLearn(Guesser()), "deterministic"),
        (riskcert.HoldOut(KNeighborsRegressor()), "epsilon is None"),
        (riskcert.HoldOut(SVC(), epsilon=1), "epsilon is for a regressor"),
        (riskcert.HoldOut(SVC(kernel="precomputed")), "shows every row"),
        (riskcert.HoldOut(SVC(), violation=lambda *_: 0), "one violation for each"),
        (riskcert.HoldOut(SVC(), violation=lambda _, X, y: y * np.nan), "NaN"),
        (riskcert.HoldOut(StandardScaler()), "give violation"),
    ],
)
def test_what_cannot_be_certified_is_refused(model, message):
    with pytest.raises(riskcert.Error, match=message):
        model.fit(*riskcert.sample("gaussians", 200))
    assert not hasattr(model, "certificate_")


def exceeds(level, demands):
    return demands - level


def test_a_solver_that_overwrites_a_varying_decision_is_refused():
    level = np.zeros(1)

    def solve(demands):
        level[0] = demands.max() + np.random.default_rng().random()
        return level

    with pytest.raises(riskcert.Error, match="deterministic"):
        riskcert.ScenarioProgram(solver=solve, violation=exceeds).fit(np.arange(50.0))


@pytest.mark.parametrize("error", [ZeroDivisionError("mine"), KeyboardInterrupt()])
@pytest.mark.parametrize("callback", ["solver", "violation"])
def test_a_callbacks_exception_arrives_unchanged(error, callback):
    def fail(*_):
        raise error

    program = riskcert.ScenarioProgram(solver=np.max, violation=exceeds)
    with pytest.raises(type(error)) as caught:
        program.set_params(**{callback: fail}).fit(np.arange(50.0))
    assert caught.value is error
    assert caught.traceback[-1].name == "fail"


def test_the_largest_of_uniform_draws_has_a_known_risk():
    runs, beta, false = 300, 0.2, 0
    for seed in range(runs):
        demands = np.random.default_rng(seed).random(50)
        program = riskcert.ScenarioProgram(solver=np.max, violation=exceeds, beta=beta)
        program.set_params(independent=True).fit(demands)
        assert program.decision_ == demands.max()
        assert program.certificate_.upper < 0.2
        false += 1 - program.decision_ > program.certificate_.upper
    assert false <= beta * runs


PROGRAM = {
    "version": 1,
    "variables": {"x": {"min": 0}, "y": {"min": np.int64(0)}},
    "maximize": "x + 2*y",
    "scenario_constraints": ["a*x + b*y <= 1"],
}


def test_a_program_matches_highs_and_the_command(command, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(1, 0.3, (300, 2)), columns=["b", "a"])
    program = pickle.loads(pickle.dumps(riskcert.ScenarioProgram(PROGRAM).fit(frame)))
    best = scipy.optimize.linprog([-1, -2], frame[["a", "b"]], np.ones(300))
    assert list(program.decision_.values()) == pytest.approx(best.x)
    assert program.cost_ == pytest.approx(-best.fun)
    assert_array_equal(program.support_, np.flatnonzero(best.slack < 1e-9))
    assert program.violations(frame.to_dict("list")) == pytest.approx(-best.slack)
    assert not program.failures(frame).any()

    path, data = tmp_path / "program.json", tmp_path / "data.csv"
    path.write_text(json.dumps(PROGRAM, default=int))
    frame.to_csv(data, index=False)
    printed = command("solve", path, data, "--penalty", "0.1,1")
    program = riskcert.ScenarioProgram(path, penalty=[0.1, 1]).fit(frame)
    assert program.decision_ == printed["decision"]
    assert program.certificate_.upper == printed["certificate"]["upper"]
    with pytest.raises(riskcert.Error, match='no column "b"'):
        program.fit(frame[["a"]])


@pytest.mark.parametrize("name", ["random_forest", "neural_network", "semidefinite"])
def test_an_examples_claim_covers_its_new_cases(name):
    names = runpy.run_path(str(EXAMPLES / f"{name}.py"))
    assert names["observed"] < names["model"].certificate_.upper < 0.3


@pytest.mark.parametrize("wrapper", [riskcert.HoldOut, riskcert.PickToLearn])
def test_a_pipeline_that_reads_its_whole_batch_is_refused(wrapper):
    X, y = riskcert.sample("gaussians", 200)
    centred = make_pipeline(FunctionTransformer(lambda A: A - A.mean(0)), LogisticRegression())
    with pytest.raises(riskcert.Error, match="judged with it"):
        wrapper(centred).fit(X, y)


def test_a_solver_learns_no_categories_from_rows_that_it_was_not_given():
    ids = np.random.default_rng(0).integers(1000, size=400)
    program = riskcert.ScenarioProgram(
        solver=lambda rows: rows["id"].cat.categories,
        violation=lambda known, rows: ~rows["id"].isin(known).to_numpy(),
    ).fit(pd.DataFrame({"id": pd.Categorical(ids)}))
    assert program.certificate_.upper > 1 - len(program.decision_) / 1000


FROZEN = FrozenEstimator(LogisticRegression().fit(*riskcert.sample("gaussians", 50)))
FROZEN_STEP = FrozenEstimator(StandardScaler().fit(np.eye(4)))


@pytest.mark.parametrize("wrapper", [riskcert.HoldOut, riskcert.PickToLearn])
@pytest.mark.parametrize(
    "estimator",
    [
        FROZEN,
        make_pipeline(FROZEN_STEP, SVC()),
        CalibratedClassifierCV(FROZEN),
        GridSearchCV(make_pipeline(SVC()), {"svc": [SVC(), FROZEN]}),
        RandomizedSearchCV(make_pipeline(SVC()), [{"svc": (make_pipeline(FROZEN_STEP, SVC()),)}]),
    ],
)
def test_a_frozen_part_is_refused_wherever_it_stands(wrapper, estimator):
    with pytest.raises(riskcert.Error, match=r"FrozenEstimator.*riskcert\.assess"):
        wrapper(estimator).fit(*riskcert.sample("gaussians", 50))


def test_a_sorted_file_is_certified_falsely_no_more_often_than_beta():
    false = 0
    for seed in range(60):
        X, y = riskcert.sample("rare-class", 2400, seed)
        order = np.argsort(y, kind="stable")
        model = riskcert.HoldOut(DummyClassifier()).fit(X[order], y[order])
        false += model.certificate_.upper < 0.05
    assert false <= 3


def test_a_wrapper_draws_the_pilot_that_the_library_draws():
    X, y = riskcert.sample("rings", 300)
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1] > 0})
    labels = np.where(y > 0, "out", "in")
    own = riskcert.SVC(method="hold-out", C=1e-3).fit(frame, labels)
    wrapped = riskcert.HoldOut(DummyClassifier()).fit(frame, labels)
    assert len(own.support_) > 100
    assert set(own.support_) <= set(wrapped.pilot_)
    fresh = riskcert.HoldOut(DummyClassifier(), random_state="random").fit(frame, labels)
    assert set(fresh.pilot_) != set(wrapped.pilot_)


@pytest.mark.parametrize("wrapper", [riskcert.HoldOut, riskcert.PickToLearn])
def test_a_wrapper_withholds_on_copies_and_its_page_says_so(wrapper):
    X, y = riskcert.sample("label-noise", 50)
    with pytest.warns(riskcert.CertificateWarning, match="withheld.*4 times"):
        model = wrapper(LogisticRegression()).fit(np.tile(X, (4, 1)), np.tile(y, 4))
    assert model.certificate_.status == "withheld"
    assert "4 times" in riskcert.report.render(model)


@pytest.mark.parametrize("share", [0.5, 0.03])
def test_a_classifier_without_scores_must_judge_rows_alone(share):
    class TopOfTheBatch(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            return (X[:, 0] > np.quantile(X[:, 0], 1 - share)).astype(int)

    X = np.random.default_rng(0).normal(size=(400, 1))
    with pytest.raises(riskcert.Error, match="judged with it"):
        riskcert.HoldOut(TopOfTheBatch()).fit(X, TopOfTheBatch().predict(X))


@pytest.mark.parametrize("columns", [3, 6])  # with 6, a solver that took a penalty would get one
def test_an_own_solver_meets_a_risk_by_discards(columns):
    def violation(corner, rows):
        return (rows - corner).max(axis=1)

    program = riskcert.ScenarioProgram(
        solver=lambda rows: rows.max(axis=0), violation=violation, risk=0.1
    )
    program.fit(np.random.default_rng(0).random((600, columns)))
    assert 0.04 < 1 - program.decision_.prod() < program.certificate_.upper <= 0.1
