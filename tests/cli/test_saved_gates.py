"""A gate on a saved model is about that model, and a model's file records how it fared."""

import json

import numpy as np
import pytest


@pytest.fixture
def draw(csv):
    def write(seed, rows=1500, shift=1.0):
        rng = np.random.default_rng(seed)
        ill = (rng.random(rows) < 0.2).astype(int)
        return csv(a=rng.normal(shift * ill), b=rng.normal(shift * ill), ill=ill)

    return write


@pytest.fixture
def model(riskcert, draw, tmp_path):
    path = tmp_path / "model.json"
    riskcert.run("fit", draw(0, 500), "-o", path)
    return path


def recall_of(riskcert, model, data):
    said = [line[0] == "1" for line in riskcert.run("predict", model, data).stdout.split()[1:]]
    return np.array(said)[np.loadtxt(data, delimiter=",", skiprows=1)[:, 2] == 1].mean()


def test_a_gate_judges_the_model_as_it_is(riskcert, model, draw):
    later = draw(1)
    result = riskcert.json("assess", model, later, "--require", "recall>=0.95", status=1)
    assert result["threshold"] is None
    assert not result["new_rule"]
    assert result["requirements"][0]["verdict"] == "refuted"
    assert result["claims"][0]["estimate"] == pytest.approx(recall_of(riskcert, model, later))
    assert "--tune" in riskcert.error(
        "assess", model, later, "--abstain", "--require", "error<=0.1"
    )


def test_line_one_names_the_model_that_a_new_rule_is_about(riskcert, model, draw, tmp_path):
    later, tuned = draw(1), tmp_path / "tuned.json"

    def first_line(given, *words):
        return riskcert.run("assess", given, later, *words).stdout.splitlines()[0]

    line = first_line(model, "--require", "recall>=0.95", "-o", tuned)
    assert f"met by {tuned}" in line
    assert f"not shown for {model}" in line
    assert recall_of(riskcert, tuned, draw(2)) > 0.95
    riskcert.run("verify", tuned, later)
    assert "not saved" in first_line(model, "--require", "recall>=0.95", "--tune")
    assert first_line(model, "--threshold", "0.5").startswith("The answer is")
    later = draw(3)
    assert f"not about {tuned}" in first_line(tuned, "--threshold", "0.5")


def test_a_failed_assessment_replaces_no_model(riskcert, model, draw, tmp_path):
    good = tmp_path / "good.json"
    good.write_bytes(model.read_bytes())
    done = riskcert.run("assess", model, draw(1), "--require", "f1>=0.99", "-o", good, status=1)
    assert good.read_bytes() == model.read_bytes()
    assert "was not written" in done.stderr


@pytest.mark.parametrize("command", [["fit"], ["certify"], ["select", "-C", "1,10"]])
def test_a_failed_requirement_is_saved_and_recorded(riskcert, draw, tmp_path, command):
    data, path = draw(0, 400), tmp_path / "failed.json"
    riskcert.run(*command, data, "--require", "error<=0.01", "-o", path, status=1)
    stored = json.loads(path.read_text())
    assert stored["passed"] is False
    assert not stored["requirements"][0]["met"]
    assert "Requirement not met" in riskcert.run("verify", path, data).stdout


@pytest.mark.parametrize("command", [["fit"], ["certify", "--method", "hold-out"]])
def test_a_refutation_is_recorded_and_fails_verify(riskcert, draw, tmp_path, command):
    data, path = draw(0, 400, shift=3), tmp_path / "refuted.json"
    words = ["--test", draw(1, shift=0), "--require", "error<=0.15", "-o", path]
    riskcert.run(*command, data, *words, status=1)
    stored = json.loads(path.read_text())
    assert stored["test"]["refutes"]
    assert not stored["passed"]
    assert not stored["requirements"][0]["met"]
    assert "refuted" in riskcert.run("verify", path, data, status=1).stdout.splitlines()[0]
