"""Each model's solution beside LIBSVM's, or a general solver's, on the same rows."""

import io

import numpy as np
import pytest
from riskcert import HoldOut
from scipy.optimize import minimize
from sklearn import svm
from sklearn.dummy import DummyClassifier

EXACT = {"tol": 1e-9}
KERNELS = [
    {"kernel": "rbf", "gamma": 0.7},
    {"kernel": "linear"},
    {"kernel": "poly", "gamma": 0.2, "degree": 2, "coef0": 1},
]


@pytest.fixture
def fit(riskcert, tmp_path):
    """Returns the rows, the JSON result and the predictions on those rows."""

    def run(distribution, settings, *options, rows=200):
        data = tmp_path / "data.csv"
        data.write_text(riskcert.run("sample", distribution, "--rows", rows).stdout)
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        model = tmp_path / "model.json"
        result = riskcert.json("certify", data, "--scale", "none", *flags, *options, "-o", model)
        answers = io.StringIO(riskcert.run("predict", model, data).stdout)
        cells, predictions = (np.loadtxt(s, delimiter=",", skiprows=1) for s in (data, answers))
        return cells, result, predictions

    return run


@pytest.mark.parametrize("kernel", KERNELS)
def test_svm_with_class_weights(fit, kernel):
    cells, result, found = fit("gaussians", kernel, "-C", 2, "--class-weight", "1=3")
    x, y = cells[:, :-1], cells[:, -1]
    peer = svm.SVC(C=2, class_weight={1: 3}, **kernel, **EXACT).fit(x, y)
    assert found[:, 1] == pytest.approx(peer.decision_function(x), abs=1e-4)
    assert result["model"]["support_vectors"] == len(peer.support_)


@pytest.mark.parametrize("kernel", KERNELS)
def test_hard_margin(fit, kernel):
    cells, _, found = fit("separable", kernel, "-C", "inf")
    peer = svm.SVC(C=1e8, **kernel, **EXACT).fit(cells[:, :-1], cells[:, -1])
    assert found[:, 1] == pytest.approx(peer.decision_function(cells[:, :-1]), rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("kernel", KERNELS)
def test_several_classes(fit, kernel):
    cells, result, found = fit("three-classes", kernel)
    peer = svm.SVC(**kernel, **EXACT).fit(cells[:, :-1], cells[:, -1])
    assert (found == peer.predict(cells[:, :-1])).all()
    assert result["model"]["support_vectors"] == len(peer.support_)


@pytest.mark.parametrize("kernel", KERNELS)
def test_svr_with_either_tube(fit, kernel):
    for option, peer in [
        (("--tube", 0.3), svm.SVR(epsilon=0.3, **kernel, **EXACT)),
        (("--nu", 0.213), svm.NuSVR(nu=0.213, **kernel, **EXACT)),
    ]:
        cells, _, found = fit("wave", kernel, "--model", "svr", *option)
        expected = peer.fit(cells[:, :-1], cells[:, -1]).predict(cells[:, :-1])
        assert found[:, 0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("model", ["one-class", "svdd"])
def test_detectors_which_coincide_under_the_rbf_kernel(fit, model):
    cells, _, found = fit("blob", KERNELS[0], "--model", model, "--nu", 0.213)
    peer = svm.OneClassSVM(nu=0.213, **KERNELS[0], **EXACT).fit(cells)
    assert found[:, 1] == pytest.approx(peer.decision_function(cells), abs=1e-4)


def test_linear_svdd_with_a_tiny_nu_is_the_smallest_ball(fit):
    cells, _, found = fit("blob", KERNELS[1], "--model", "svdd", "--nu", 0.001, rows=40)

    def room(ball):
        return ball[3] - ((cells - ball[:3]) ** 2).sum(axis=1)

    constraint = {"type": "ineq", "fun": room}
    ball = minimize(lambda b: b[3], [0, 0, 0, 50], constraints=constraint, tol=1e-12).x
    assert found[:, 1] == pytest.approx(0.001 * 40 / 2 * room(ball), abs=1e-5)


def test_an_interval_widens_with_the_noise(fit):
    cells, _, found = fit("wave", {"gamma": 0.5}, "--model", "interval", rows=1500)
    x, y = cells.T
    width = found[:, 2] - found[:, 1]
    # The true 90% interval is 2 * 1.645 * (0.05 + 0.05 x) wide.
    for centre in (1, 5):
        near = abs(x - centre) < 0.5
        assert width[near].mean() == pytest.approx(3.29 * (0.05 + 0.05 * centre), rel=0.25)
    assert 0.07 < np.mean((y < found[:, 1]) | (y > found[:, 2])) <= 0.1


def twin_distances(x, own, others):
    """To the plane near `own`, from the published dual, which has only bounds."""
    h, g, z = (np.c_[np.ones(len(rows)), rows] for rows in (own, others, x))
    squares = h.T @ h + 1e-4 * np.diag(np.diag(h.T @ h + g.T @ g))
    q = g @ np.linalg.solve(squares, g.T)

    def dual(a):
        return a @ q @ a / 2 - a.sum(), q @ a - 1

    start, box = np.zeros(len(g)), [(0, 0.5)] * len(g)
    a = minimize(dual, start, jac=True, bounds=box, method="SLSQP", tol=1e-14).x
    plane = np.linalg.solve(squares, g.T @ a)
    return abs(z @ plane) / np.linalg.norm(plane[1:])


def test_twin_planes(fit):
    options = ("--model", "twin", "-C", 0.5, "--method", "hold-out", "--pilot", 0.5)
    cells, _, found = fit("gaussians", KERNELS[1], *options, rows=80)
    x, y = cells[:, :-1], cells[:, -1]
    rows = HoldOut(DummyClassifier()).fit(x, y).pilot_  # the same table has the same pilot
    negative, positive = x[rows][y[rows] < 0], x[rows][y[rows] > 0]
    expected = twin_distances(x, negative, positive) - twin_distances(x, positive, negative)
    assert found[:, 1] == pytest.approx(expected, abs=1e-4)
