"""Identifiers and known groups, in frames and arrays."""

import numpy as np
import pandas as pd
import pytest
import riskcert


def visits(seed, first=0):
    random = np.random.default_rng(seed)
    a = random.normal(size=400)
    names = [f"P{first + k // 4}" for k in range(400)]
    return pd.DataFrame({"patient": names, "a": a, "y": (a + random.normal(size=400) > 0) * 1})


@pytest.mark.parametrize("estimator", [riskcert.AutoClassifier, riskcert.SVC])
def test_identifiers_are_left_out_unless_they_are_categories(estimator, tmp_path):
    rows = visits(0)
    X = rows[["a"]].assign(contact=[f"user{k % 3}@example.invalid" for k in range(400)])
    with pytest.warns(UserWarning, match='"contact" is an identifier'):
        model = estimator().fit(X, rows.y)
    riskcert.save(model, tmp_path / "model.json")
    assert "example.invalid" not in (tmp_path / "model.json").read_text()
    assert (model.predict(X) == model.predict(X.assign(contact="nobody"))).all()
    kept = estimator().fit(X.astype({"contact": "category"}), rows.y)
    assert kept.report_["data"]["identifiers"] == []


def test_a_row_number_in_an_array_does_not_predict_sorted_coin_flips():
    X = np.column_stack([visits(0).a, np.arange(400)])
    with pytest.warns(UserWarning, match="column 2 is an identifier"):
        model = riskcert.SVC().fit(X, np.arange(400) >= 200)
    assert model.certificate_.upper > 0.5


def test_patients_are_known_whichever_of_python_and_the_command_trained(command, tmp_path):
    old, again, new = visits(0), visits(1, 90), visits(1, 100)
    old.to_csv(tmp_path / "old.csv", index=False)
    again.to_csv(tmp_path / "again.csv", index=False)
    command("fit", tmp_path / "old.csv", "--group", "patient", "-o", tmp_path / "model.json")
    model = riskcert.load(tmp_path / "model.json")
    with pytest.raises(riskcert.Error, match="a group of this name"):
        riskcert.assess(again.y, model=model, X=again[["a"]], groups=again.patient)
    assert riskcert.assess(new.y, model=model, X=new[["a"]], groups=new.patient).claims

    model = riskcert.AutoClassifier().fit(old[["a"]], old.y, groups=old.patient)
    riskcert.save(model, tmp_path / "model.json")
    with pytest.raises(AssertionError, match="a group of this name"):
        command("assess", tmp_path / "model.json", tmp_path / "again.csv")
