"""Python and the command read cells by the same rules."""

import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import riskcert
from riskcert import _core
from sklearn.linear_model import LogisticRegression


def command(*words):
    path = os.environ.get("RISKCERT_COMMAND", Path(__file__).parents[2] / "build" / "riskcert")
    done = subprocess.run([path, *map(str, words), "--json"], capture_output=True, check=False)
    return json.loads(done.stdout)


def customers(rows=300):
    rng = np.random.default_rng(0)
    amount, paid = rng.integers(500, 3000, rows), rng.random(rows) < 0.5
    return pd.DataFrame(
        {
            "plan": rng.choice(["Plus", "PLUS", "cafe\u0301", "Café", "None", "NA"], rows),
            "paid": paid,
            "amount": [f"${value:,}" for value in amount],
            "rate": [f"{value}%" for value in rng.integers(10, 30, rows)],
            "left": np.where(amount / 2000 + paid + rng.normal(0, 0.3, rows) > 1.4, "yes", "no"),
        }
    )


@pytest.mark.parametrize(
    ("options", "parameters"),
    [([], {}), (["--case", "matters"], {"case": "matters"}), (["--missing", ""], {"missing": []})],
)
def test_a_frame_gives_the_model_that_its_file_gives(tmp_path, options, parameters):
    rows = customers()
    rows.to_csv(data := tmp_path / "data.csv", index=False)
    X, y = rows.drop(columns="left"), rows.left
    model = riskcert.AutoClassifier(**parameters).fit(X, y)
    result = command("fit", data, *options, "-o", saved := tmp_path / "model.json")
    assert model.report_["claims"][0]["upper"] == result["claims"][0]["upper"]
    loaded = riskcert.load(saved)
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert (model.predict(X.rename(columns=str.upper)) == model.predict(X)).all()
    assert riskcert.verify(saved, rows).holds


def test_both_fold_every_character_alike(tmp_path):
    """Each character stands beside Python's key for it, so the command must find no other group."""
    letters = [
        c for c in map(chr, range(0x80, sys.maxunicode)) if unicodedata.category(c)[0] != "C"
    ]
    words = [f"x{letter}x" for letter in letters]
    keys = [_core.key_of(word) for word in words]
    pd.DataFrame({"name": words + keys, "wrong": 0}).to_csv(data := tmp_path / "a.csv", index=False)
    result = command("assess", data, "--loss", "wrong", "--group", "name", "--independent")
    assert result["claims"][0]["samples"] == len(set(keys)) < len(words) - 3000


def test_groups_dates_and_blanks_mean_what_they_do_in_a_file():
    rng = np.random.default_rng(0)
    days = pd.date_range("2021-01-04", periods=200, freq="3D")
    loss = pd.Series(np.where(rng.random(200) < 0.05, np.nan, rng.random(200) < 0.1))
    names = [f"{'Pp'[k % 2]}{k // 4}" for k in range(200)]
    with pytest.warns(riskcert.CertificateWarning, match="missing loss"):
        by_group = riskcert.assess(loss=loss, groups=names)
    assert by_group.claims[0].samples == 50
    assert by_group.claims[0].estimate == pytest.approx(loss.fillna(1).mean())
    forms = [days, days.strftime("%d/%m/%Y"), days.strftime("%d%m%Y").astype(int)]
    results = [riskcert.assess(loss=loss.fillna(0), time=form, block=10) for form in forms]
    assert results[0].claims == results[1].claims == results[2].claims


def test_labels_in_two_spellings():
    X, y = riskcert.sample("rings", 200)
    labels = np.where(y > 0, "ring", np.where(np.arange(200) % 3, "Disc", "disc"))
    with pytest.raises(riskcert.Error, match='case="ignored"'):
        riskcert.AutoClassifier().fit(X, labels)
    model = riskcert.AutoClassifier(case="ignored").fit(X, labels)
    assert list(model.classes_) == ["Disc", "ring"]
    assert np.mean((model.predict(X) == "ring") == (y > 0)) > 0.8
    assert len(riskcert.AutoClassifier(case="matters").fit(X, labels).classes_) == 3
    assert riskcert.assess(["3.1", "3.10"] * 9, prediction=["3.10"] * 18).claims[0].counted == 9


@pytest.mark.parametrize("model", [riskcert.SVC(), riskcert.HoldOut(LogisticRegression())])
def test_a_shifted_column_is_refused_unless_it_is_allowed(model):
    X, y = riskcert.sample("gaussians", 300)
    model.fit(X, y)
    with pytest.raises(riskcert.Error, match="allow_shift=True"):
        model.predict(X + 100)
    with pytest.warns(riskcert.CertificateWarning):
        assert len(model.set_params(allow_shift=True).predict(X + 100)) == 300
