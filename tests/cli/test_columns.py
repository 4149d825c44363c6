"""Identifiers, words that were met once, and copies of the target."""

import uuid

import numpy as np
import pandas as pd
import pytest

TRAINERS = [["fit"], ["certify"], ["certify", "--method", "hold-out"], ["select", "-C", "1"]]


def signal(rows=300, seed=0):
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, rows)).round(4)
    return {"a": a, "b": b, "y": np.where(a + random.normal(size=rows) > 0, "yes", "no")}


def identifiers(rows=300):
    random = np.random.default_rng(1)
    return {
        "contact": [f"user{k}@example.invalid" for k in random.integers(0, rows // 3, rows)],
        "full name": [f"Ada Lovelace{chr(97 + k % 26)}{chr(97 + k // 26)}" for k in range(rows)],
        "ref": [uuid.UUID(bytes=random.bytes(16)) for _ in range(rows)],
        "n": range(500, 500 + 10 * rows, 10),
        "invoice_no": random.choice(10**7, rows, replace=False),
    }


@pytest.mark.parametrize("command", TRAINERS)
def test_identifiers_are_named_and_neither_read_nor_stored(riskcert, csv, tmp_path, command):
    model, people = tmp_path / "model.json", identifiers()
    data = csv(**people, **signal())
    result = riskcert.json(*command, data, "-o", model, "--test", csv(**signal(seed=1)))
    assert result["data"]["identifiers"] == list(people)
    assert "--categorical contact" in result["warnings"][0]
    for private in ("example.invalid", "Lovelace", str(people["ref"][0])[:8]):
        assert private not in model.read_text() + str(result)
    assert riskcert.json("verify", model, data)["holds"]
    answers = riskcert.run("predict", model, data)
    assert answers.stderr == ""
    for others in ({}, {"n": ["none"] * 300}):
        assert riskcert.run("predict", model, csv(**others, **signal())).stdout == answers.stdout


@pytest.mark.parametrize("command", TRAINERS)
@pytest.mark.parametrize("header", [True, False])
def test_a_row_number_does_not_predict_sorted_coin_flips(riskcert, csv, command, header):
    data = csv(k=range(400), a=signal(400)["a"], y=[0] * 200 + [1] * 200)
    if not header:
        data.write_text(data.read_text().partition("\n")[2])
    result = riskcert.json(*command, data)
    assert result["data"]["identifiers"] == ["k" if header else "1"]
    assert result["certificate"]["upper"] > 0.5


def test_an_identifier_that_the_pilot_cannot_show_is_refused(riskcert, csv, tmp_path):
    numbers = np.sort(np.random.default_rng(0).choice(300, 200, replace=False))
    columns = {"k": numbers, "a": signal(200)["a"], "y": [0] * 100 + [1] * 100}
    for words in ([], ["--scale", "none", "--kernel", "linear", "--pilot", 0]):
        assert "--ignore k" in riskcert.error("certify", csv(**columns), *words)
    assert riskcert.json("fit", csv(**columns))["data"]["identifiers"] == ["k"]
    sparse = tmp_path / "rows.libsvm"
    rows = zip(*columns.values(), strict=True)
    sparse.write_text("".join(f"{y} 1:{k} 2:{a}\n" for k, a, y in rows))
    assert "index 1 is a row number" in riskcert.error("fit", sparse)


def test_identifiers_alone_are_refused(riskcert, csv):
    assert "no feature to learn" in riskcert.error("fit", csv(id=range(300), y=signal()["y"]))


def test_categorical_keeps_the_values_that_recur(riskcert, csv, tmp_path):
    model, columns = tmp_path / "model.json", signal()
    senders = np.where(columns["y"] == "yes", "spam@example.invalid", "ham@example.invalid")
    data = csv(sender=senders, **columns | {"y": ["no", "yes", *columns["y"][2:]]})
    data.write_text(data.read_text() + "spam@example.invalid,0,0,no\n")
    assert riskcert.json("fit", data)["certificate"]["upper"] > 0.2
    result = riskcert.json("fit", data, "--categorical", "sender", "-o", model)
    assert result["data"]["identifiers"] == []
    assert result["certificate"]["upper"] < 0.1
    assert riskcert.json("verify", model, data)["holds"]


@pytest.mark.parametrize("command", TRAINERS[:3])
def test_no_word_that_was_met_once_is_stored(riskcert, csv, tmp_path, command):
    model = tmp_path / "model.json"
    towns = [
        f"Hamlet{k}" if k < 180 else "London" for k in np.random.default_rng(2).permutation(300)
    ]
    notes = [f"called about the matter of Secret{k}" for k in range(300)]
    dates = pd.date_range("2020-01-01", periods=300).strftime("%Y-%m-%d")
    data = csv(town=towns, note=notes, joined=dates, **signal())
    assert riskcert.json(*command, data, "-o", model)["data"]["identifiers"] == []
    stored = model.read_text()
    assert "London" in stored
    assert not any(word in stored for word in ("Hamlet", "Secret", "2020-0"))
    assert riskcert.run("predict", model, data).stderr == ""
    assert riskcert.json("verify", model, data)["holds"]
    riskcert.run(*command, data, "--categorical", "town", "-o", model)
    assert "Hamlet" in model.read_text()
    assert "Secret" not in model.read_text()
    assert riskcert.json("verify", model, data)["holds"]


def test_what_one_group_repeats_was_met_once(riskcert, csv, tmp_path):
    model, patient = tmp_path / "model.json", np.arange(600) // 6
    data = csv(
        patient=[f"P{k}" for k in patient],
        who=[f"Lovelace{k}" for k in patient],
        home=[f"Hamlet{k}" if k % 2 else "London" for k in patient],
        chart=patient + 7000,
        visit=np.arange(600) % 6,
        **signal(600),
    )
    result = riskcert.json("fit", data, "--group", "patient", "-o", model)
    assert result["data"]["identifiers"] == ["who", "chart"]
    assert not any(word in model.read_text() for word in ("Hamlet", "Lovelace"))
    assert riskcert.json("verify", model, data)["holds"]


def copies(y, amount):
    return [
        ({"leak": np.where(y == "yes", "paid", "unpaid")}, y),
        ({"leak": np.where(y == "yes", -2.5, 7)}, y),
        ({"leak": np.where(np.arange(len(y)) % 10 == 0, "", y)}, y),
        ({"leak": (32 - 1.8 * amount).round(3)}, amount),
        ({"leak": np.exp(amount)}, amount),
    ]


@pytest.mark.parametrize(("leak", "target"), copies(signal()["y"], signal(seed=1)["a"]))
def test_a_copy_of_the_target_is_refused(riskcert, csv, leak, target):
    data = csv(**leak, **signal() | {"y": target})
    model = [] if target.dtype.kind == "U" else ["--model", "svr"]
    for command in (["fit"], ["certify", *model]):
        assert "--ignore leak" in riskcert.error(*command, data)
    assert riskcert.json("fit", data, "--ignore", "leak")["data"]["features"] == 2


def test_a_table_that_is_only_separable_is_no_copy(riskcert, csv):
    columns = signal()
    sign, steps = np.sign(columns["a"]), np.floor(columns["a"])
    for table in (columns, columns | {"a": steps}, {"a": sign}):
        assert riskcert.json("fit", csv(**table | {"y": sign}))["certificate"]["upper"] < 0.15
    tiny = csv(a=sign[:30], b=columns["b"][:30], y=sign[:30])
    assert riskcert.json("fit", tiny)["data"]["features"] == 2


def test_a_class_that_only_certified_rows_hold_does_not_choose_the_procedure(riskcert, csv):
    columns = signal(200)
    data = csv(**columns | {"y": ["odd", *columns["y"][1:]]})
    words = ["fit", data, "--positive", "yes", "--pilot", 0.1]
    assert '"odd" is too rare' in riskcert.error(*words, "--require", "recall>=0.5")
    assert riskcert.json(*words, "--metric", "recall")["threshold"] is None


def test_subgroups_pay_for_choosing_who_sets_the_width(riskcert, csv):
    columns = signal(600)
    data = csv(a=columns["a"], side=["l", "r"] * 300, y=columns["b"])
    claims = riskcert.json("fit", data, "--by", "side")["claims"]
    assert sum(claim["beta"] for claim in claims) == pytest.approx(0.01 / 2)
