"""monitor on logs of every kind. tests/python/test_assess.py simulates many deployments."""

import re

import numpy as np
import pytest
from scipy import stats


def flips(*stretches, seed=0):
    """Losses of 0 or 1, from pairs of a number of rows and a risk."""
    chances = np.concatenate([np.full(rows, risk) for rows, risk in stretches])
    return np.random.default_rng(seed).binomial(1, chances)


def watch(riskcert, *paths, words=(), status=0):
    return riskcert.json("monitor", *paths, "--loss", "wrong", "--risk", 0.1, *words, status=status)


def test_a_kept_promise_raises_no_alarm(riskcert, csv):
    wrong = flips((3000, 0.08))
    result = watch(riskcert, csv(wrong=wrong))
    assert (result["alarm"], result["alarm_row"]) == (False, None)
    assert (result["risk"], result["rows"], result["estimate"]) == (
        0.1,
        3000,
        pytest.approx(wrong.mean()),
    )
    once = stats.beta.isf(0.01, wrong.sum() + 1, 3000 - wrong.sum())
    assert once < result["upper"] < once + 0.015  # looking at any time has a price, but a small one


def test_a_late_change_is_found_dated_and_not_forgotten(riskcert, csv):
    path = csv(wrong=flips((5000, 0.05), (200, 0.5), (5000, 0)))
    result = watch(riskcert, path, status=1)
    assert 5000 < result["alarm_row"] < 5100
    assert abs(result["since_row"] - 5000) < 50
    text = riskcert.run("monitor", path, "--loss", "wrong", "--risk", 0.1, status=1).stdout
    assert text.startswith(f"Alarm at row {result['alarm_row']}:")


def test_the_alarm_depends_on_no_later_row(riskcert, csv):
    wrong = flips((2000, 0.2))
    row = watch(riskcert, csv(wrong=wrong), status=1)["alarm_row"]
    assert watch(riskcert, csv(wrong=wrong[:row]), status=1)["alarm_row"] == row
    assert not watch(riskcert, csv(wrong=wrong[: row - 1]))["alarm"]
    assert watch(riskcert, csv(wrong=wrong), words=["--alpha", 1e-6], status=1)["alarm_row"] > row


@pytest.mark.parametrize("words", [[], ["--block", 7], ["--group", "day"]])
def test_a_log_may_be_cut_into_files_anywhere(riskcert, csv, words):
    wrong, day = flips((35_000, 0.1), (5000, 0.3)), np.arange(40_000) // 9
    parts = [csv(wrong=wrong[a:b], day=day[a:b]) for a, b in [(0, 1), (1, 20_003), (20_003, None)]]
    whole = watch(riskcert, csv(wrong=wrong, day=day), words=words, status=1)
    assert watch(riskcert, *parts, words=words, status=1) == whole
    assert len(whole["history"]["row"]) <= 512


@pytest.mark.parametrize(
    ("words", "units"), [(["--group", "patient"], 199), (["--block", 30], 200)]
)
def test_a_unit_counts_once_when_it_is_complete(riskcert, csv, words, units):
    path = csv(wrong=np.repeat(flips((200, 0.1)), 30), patient=np.arange(6000) // 30)
    assert watch(riskcert, path, status=1)["alarm"]
    assert watch(riskcert, path, words=words)["samples"] == units


def test_every_source_gives_the_same_alarm(riskcert, csv):
    wrong = flips((500, 0.25))
    y = np.arange(500) % 2
    said = y ^ wrong
    path = csv(
        wrong=wrong, cost=4 * wrong, y=y, said=said, p=said / 2, low=said - 0.5, high=said + 0.5
    )
    rows = {
        riskcert.json("monitor", path, *words.split(), status=1)["alarm_row"]
        for words in (
            "--loss wrong --risk 0.1",
            "--loss cost --loss-max 4 --risk 0.4",
            "--target y --prediction said --risk 0.1",
            "--target y --prediction said --metric mae --loss-max 1 --risk 0.1",
            "--target y --score p --threshold 0.5 --risk 0.1",
            "--target y --lower low --upper high --risk 0.1",
        )
    }
    assert len(rows) == 1


def test_the_risk_of_a_recall_is_the_share_that_may_be_missed(riskcert, csv):
    path = csv(y=[1, 0, 0, 0] * 200, said=[1, 0, 0, 0, 0, 0, 0, 0] * 100)
    words = ["monitor", path, "--target", "y", "--prediction", "said", "--metric", "recall"]
    result = riskcert.json(*words, "--risk", 0.07, status=1)
    assert (result["samples"], result["estimate"]) == (200, 0.5)
    assert "recall is at least 93%" in result["text"][0]
    assert "give 0.07" in riskcert.error(*words, "--risk", 0.93)


@pytest.mark.parametrize("labels", [("0", "1"), ("No", "Yes"), ("FALSE", "TRUE")])
def test_a_later_file_may_spell_the_positive_class_another_way(riskcert, csv, labels):
    files = [csv(y=["no"] * 3, p=[0.1] * 3), csv(y=labels * 50, p=[0.1, 0.9] * 50)]
    words = ["--target", "y", "--score", "p", "--threshold", 0.5, "--risk", 0.1]
    assert riskcert.json("monitor", *files, *words)["estimate"] == 0


def cases(csv, seed, shift=2.5):
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, 800)
    return csv(x=shift * y + random.normal(size=800), patient=np.arange(800) // 4 + 200 * seed, y=y)


@pytest.mark.parametrize(
    ("words", "unit"),
    [
        ("--ignore patient --method hold-out", "row"),
        ("--group patient", "group"),
        ("--time patient --block 8", "block"),
    ],
)
def test_a_saved_model_is_held_to_its_own_certificate(riskcert, csv, tmp_path, words, unit):
    model = tmp_path / "model.json"
    certified = riskcert.json("certify", cases(csv, 0), *words.split(), "-o", model)
    result = riskcert.json("monitor", model, cases(csv, 1))
    assert (result["risk"], result["unit"]) == (certified["certificate"]["upper"], unit)
    assert "was trained on" in riskcert.error("monitor", model, cases(csv, 0))
    drifted = riskcert.json("monitor", model, cases(csv, 1), cases(csv, 2, shift=0), status=1)
    assert drifted["alarm_row"] > 800
    assert "--risk" in riskcert.error("monitor", model, cases(csv, 1), "--metric", "recall")


def test_an_assessed_model_is_held_to_its_requirement(riskcert, csv, tmp_path):
    model, tuned = tmp_path / "model.json", tmp_path / "tuned.json"
    riskcert.run("certify", cases(csv, 0), "--ignore", "patient", "-o", model)
    claimed = riskcert.json("assess", model, cases(csv, 1), "--require", "recall>=0.9", "-o", tuned)
    result = riskcert.json("monitor", tuned, cases(csv, 2))
    assert (result["metric"], result["risk"]) == (
        "recall",
        pytest.approx(1 - claimed["claims"][0]["lower"]),
    )
    riskcert.run("monitor", tuned, cases(csv, 3, shift=1), status=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--loss wrong", "--risk"),
        ("--loss wrong --risk 5", "for 5%, give 0.05"),
        ("--loss wrong --risk 0.1 --alpha 1", "--alpha"),
        ("--loss at --risk 0.1", "line 3.*not from 0 to 1"),
        ("--loss wrong --risk 0.1 --time at", "line 4.*sort the log"),
        ("--loss wrong --risk 0.1 --group patient", "line 4.*has come before"),
        ("--target wrong --score at --risk 0.1", "--threshold"),
        ("--target wrong --score at --threshold 2 --metric f1 --risk 0.1", "cannot be watched"),
        ("--risk 0.1", "MODEL"),
    ],
)
def test_bad_input_is_no_alarm(riskcert, csv, words, message):
    path = csv(wrong=[0, 1, 0], at=[1, 3, 2], patient=["a", "b", "a"])
    assert re.search(message, riskcert.error("monitor", path, *words.split()))
