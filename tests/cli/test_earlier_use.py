"""Rows and groups that a model has met are not fresh."""

import json

import numpy as np
import pandas as pd
import pytest


def rows(count, seed, columns=5):
    random = np.random.default_rng(seed)
    scales = 10.0 ** (np.arange(columns) % 4)
    cells = (random.normal(size=(count, columns)) + 1) * scales
    frame = pd.DataFrame(cells, columns=[f"x{j}" for j in range(columns)])
    return frame.assign(y=random.integers(0, 2, count))


@pytest.fixture
def write(tmp_path):
    def write(frame, name="later.csv", digits=17):
        frame.to_csv(tmp_path / name, index=False, float_format=f"%.{digits}g")
        return tmp_path / name

    return write


@pytest.fixture
def train(riskcert, write, tmp_path):
    def train(frame, *words):
        riskcert.run(*words, write(frame, "training.csv"), "-o", tmp_path / "model.json")
        return tmp_path / "model.json"

    return train


@pytest.mark.parametrize("columns", [1, 2, 5, 40])
@pytest.mark.parametrize("command", [["fit"], ["certify"], ["certify", "--kernel", "linear"]])
def test_training_rows_are_known_however_they_come(riskcert, train, write, command, columns):
    old, new = rows(300, 0, columns), rows(20_000, 1, columns)
    model = train(old, *command)
    for frame, digits in [
        (old, 7),
        (old.sample(frac=1, random_state=0), 6),
        (old, 4),
        (old.astype("float32").astype(float), 17),
        (pd.concat([new, old]), 17),
        (pd.concat([new[:3000], old[:200]]), 7),
        (old[:60], 6),
    ]:
        assert "was trained on" in riskcert.error("assess", model, write(frame, digits=digits))
    for count in (30, 300, 20_000):
        assert riskcert.json("assess", model, write(new[:count], digits=6))["data"]["rows"] == count


def test_a_new_identifier_does_not_make_a_row_fresh(riskcert, train, write):
    old = rows(300, 0)
    model = train(old.assign(id=range(300)), "fit", "--target", "y")
    assert "was trained on" in riskcert.error("assess", model, write(old.assign(id="new")))


def test_the_sketch_of_a_linear_model_holds_no_value(train):
    old = rows(300, 0)
    stored = json.loads(train(old, "certify", "--kernel", "linear").read_text())
    views = [stored["seen"], *stored["seen"]["coarse"]]
    assert all(isinstance(hashed, int) for view in views for hashed in view["least"])
    assert not any(f"{value:.12f}"[:10] in json.dumps(stored) for value in old.x0)


@pytest.mark.parametrize(("levels", "columns"), [(2, 3), (3, 5), (10, 3), (4, 6), (30, 3)])
def test_fresh_rows_of_a_coarse_table_are_fresh(riskcert, train, write, levels, columns):
    def coarse(count, seed):
        random = np.random.default_rng(seed)
        cells = np.minimum(random.geometric(2 / (levels + 1), (count, columns + 1)), levels)
        return pd.DataFrame(cells[:, 1:] / 3).add_prefix("x").assign(y=cells[:, 0] % 2)

    old = coarse(500, 0)
    model = train(old, "fit")
    for seed, count in enumerate([20, 100, 500, 500, 5000, 50_000], 1):
        assert riskcert.json("assess", model, write(coarse(count, seed)))["data"]["rows"] == count
    assert "was trained on" in riskcert.error("assess", model, write(old[::-1], digits=7))


@pytest.mark.parametrize("spelling", ["P{}", "{}", "900719925474099{:03}"])
def test_a_model_refuses_its_own_patients(riskcert, train, write, spelling):
    def visits(seed, first):
        frame = rows(400, seed)
        frame.insert(0, "patient", [spelling.format(first + k // 4) for k in range(400)])
        return frame

    model = train(visits(0, 0), "fit", "--group", "patient")
    for command in ("assess", "monitor"):
        again = write(visits(1, 99))
        message = riskcert.error(command, model, again)
        assert 'line 2, column "patient"' in message
        assert "--independent" in message
        riskcert.run(command, model, again, "--independent")
        riskcert.run(command, model, write(visits(1, 100)))
        training = write(visits(0, 100))
        assert "was trained on" in riskcert.error(command, model, training, "--independent")


def test_next_years_weeks_are_other_periods(riskcert, train, write):
    def year(seed, start):
        days = np.arange(364)
        return rows(364, seed).assign(day=start + days, week=1 + days // 7)

    model = train(year(0, 0), "fit", "--target", "y", "--time", "day", "--group", "week")
    assert riskcert.json("assess", model, write(year(1, 364)))["data"]["rows"] == 364
    assert riskcert.json("monitor", model, write(year(1, 364)))["alarm_row"] is None
    assert "a group of this name" in riskcert.error("assess", model, write(year(1, 0)))
