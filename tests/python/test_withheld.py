"""On dependent rows every entry withholds its claims, unless the user vouches for them."""

import cvxpy as cp
import numpy as np
import pytest
import riskcert
from scipy.signal import lfilter
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier

RANDOM = np.random.default_rng(0)
PATIENTS = np.repeat(np.arange(40), 20)
X = RANDOM.normal(size=(40, 5))[PATIENTS] + 0.02 * RANDOM.normal(size=(800, 5))
COINS = RANDOM.integers(2, size=40)[PATIENTS]
SERIES = lfilter([1], [1, -0.9], RANDOM.normal(size=1000))
WAY_ON = "withheld.*independent=True"


def check_withholds(model, *data):
    with pytest.warns(riskcert.CertificateWarning, match=WAY_ON):
        model = clone(model).fit(*data)
    assert {claim.status for claim in model.claims_} == {model.certificate_.status} == {"withheld"}
    assert model.certificate_.upper == 1
    assert "independent=True" in str(model.certificate_)
    vouched = clone(model).set_params(independent=True).fit(*data)
    assert vouched.certificate_.status == "ok"
    assert "independence-asserted" in vouched.certificate_.assumptions
    assert np.array_equal(model.failures(*data), vouched.failures(*data))


@pytest.mark.parametrize(
    "model",
    [
        riskcert.AutoClassifier(require="error<=0.1"),
        riskcert.SVC(C=100),
        riskcert.CertifiedSearch(riskcert.SVC(), {"C": [10, 100]}),
        riskcert.HoldOut(KNeighborsClassifier(1)),
        riskcert.PickToLearn(KNeighborsClassifier(1)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_an_estimator_on_few_patients(model):
    check_withholds(model, X, COINS)


@pytest.mark.parametrize("risk", [None, 0.1])
@pytest.mark.parametrize("kind", ["dict", "cvxpy", "own"])
def test_a_program_on_a_series(kind, risk):
    x, demand = cp.Variable(name="x"), cp.Parameter(name="demand")
    stock = {"version": 1, "variables": {"x": {}}, "minimize": "x"}
    given = {
        "dict": {"program": stock | {"scenario_constraints": ["x >= demand"]}},
        "cvxpy": {"program": cp.Problem(cp.Minimize(x), [x >= demand])},
        "own": {"solver": np.min, "violation": np.subtract},
    }
    scenarios = SERIES if kind == "own" else {"demand": SERIES}
    check_withholds(riskcert.ScenarioProgram(**given[kind], risk=risk), scenarios)


@pytest.mark.parametrize("require", [None, "loss<=0.5"])
def test_an_assessment_of_losses_in_bursts_does_not_pass(require):
    with pytest.warns(riskcert.CertificateWarning, match=WAY_ON):
        result = riskcert.assess(loss=SERIES > 2, require=require)
    assert not result
    assert result.status == "withheld"
    assert all(each.verdict == "withheld" for each in result.requirements)
    assert result.claims[0].estimate == np.mean(SERIES > 2)
    assert riskcert.assess(loss=SERIES > 2, require=require, independent=True)


def test_a_monitor_needs_no_independence():
    watches = [riskcert.monitor(SERIES > 2, 0.9, independent=said) for said in (False, True)]
    assert watches[0].upper == watches[1].upper < 1


def test_a_vouched_model_verifies_and_loads_as_vouched(tmp_path):
    riskcert.save(riskcert.SVC(independent=True).fit(X, COINS), tmp_path / "model.json")
    assert riskcert.verify(tmp_path / "model.json", X, COINS)
    assert riskcert.load(tmp_path / "model.json").independent


@pytest.mark.parametrize("model", [riskcert.SVC(), riskcert.HoldOut(KNeighborsClassifier())])
def test_a_sorted_table_of_few_rows_gets_a_fresh_seed_that_repeats_the_run(model):
    cells, labels = np.repeat([[0.0], [1.0]], [150, 50], axis=0), np.repeat([0, 1], [150, 50])
    first, second = (clone(model).fit(cells, labels) for _ in range(2))
    seed = first.report_["options"]["seed"]
    assert seed != second.report_["options"]["seed"]
    again = clone(model).set_params(random_state=seed).fit(cells, labels)
    assert again.certificate_.support == first.certificate_.support
    assert again.report_["options"]["seed"] == seed
