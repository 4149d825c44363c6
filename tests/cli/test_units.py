"""Rows that come in groups or in time: --group, --time, --block, and the warnings without them."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

TIMED = ("--loss", "wrong", "--time", "at")


def clinic(groups=120, seed=0):
    """A patient's one to nine visits are alike, and share a label that is a coin flip."""
    random = np.random.default_rng(seed)
    of = np.repeat(np.arange(groups), random.integers(1, 10, groups))
    x = random.normal(size=(groups, 3))[of] + 0.01 * random.normal(size=(len(of), 3))
    label = random.integers(0, 2, groups)[of]
    names = [f"P{seed}-{k}" for k in of]
    return pd.DataFrame({"patient": names, "a": x[:, 0], "b": x[:, 1], "c": x[:, 2], "y": label})


def series(rows=600, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    days = pd.date_range("2021-12-25", periods=rows).astype(str)
    return pd.DataFrame({"at": days, "x": x, "y": (x + random.normal(size=rows) > 0).astype(int)})


def warned(result, words):
    return any(words in warning for warning in result["warnings"])


def test_each_group_weighs_the_same_however_many_rows_it_has(riskcert, csv):
    of = np.repeat(np.arange(50), [1] * 10 + [40] * 40)
    np.random.default_rng(0).shuffle(of)
    path = csv(wrong=(of < 10).astype(int), device=of)
    (claim,) = riskcert.json("assess", path, "--loss", "wrong", "--group", "device")["claims"]
    assert (claim["unit"], claim["samples"], claim["estimate"]) == ("group", 50, pytest.approx(0.2))
    assert claim["upper"] == pytest.approx(stats.beta.isf(0.01, 11, 40))
    assert "for a new device" in claim["text"]


def test_a_group_counts_only_if_a_row_of_it_meets_the_condition(riskcert, csv):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"ward": random.integers(0, 100, 400), "y": random.integers(0, 2, 400)})
    rows["said"] = rows.y ^ random.binomial(1, 0.2, 400)
    words = ["--target", "y", "--prediction", "said", "--group", "ward", "--metric", "recall,f1"]
    recall, f1 = riskcert.json("assess", csv(**rows), *words)["claims"]
    recalls = rows[rows.y == 1].groupby("ward").said.mean()
    sums = rows.assign(both=rows.y & rows.said).groupby("ward").sum()
    scores = (2 * sums.both / (sums.y + sums.said)).dropna()
    assert (recall["samples"], recall["estimate"]) == (len(recalls), pytest.approx(recalls.mean()))
    assert (f1["samples"], f1["estimate"]) == (len(scores), pytest.approx(scores.mean()))


def test_few_groups_give_a_loose_bound_and_the_number_that_would_do(riskcert, csv):
    path = csv(wrong=[0] * 2000, patient=np.arange(2000) % 20)
    words = ["assess", path, "--loss", "wrong", "--group", "patient"]
    result = riskcert.json(*words)
    assert result["certificate"]["upper"] == pytest.approx(1 - 0.01 ** (1 / 20))
    assert warned(result, "44 certified groups")
    assert "44 such groups" in riskcert.run(*words, "--require", "loss<=0.1", status=1).stdout
    plan = ["plan", "hold-out", "--risk", 0.1, "--errors", 0, "--group", "patient"]
    assert "44 groups" in riskcert.run(*plan).stdout


def test_a_threshold_for_groups_is_tested_in_sequence_on_whole_groups(riskcert, csv):
    random = np.random.default_rng(0)
    of, ill = np.arange(3000) // 10, random.integers(0, 2, 3000)
    score = 3 * ill + 0.6 * random.normal(size=300)[of] + 0.8 * random.normal(size=3000)
    words = ["--target", "ill", "--score", "p", "--group", "patient", "--require", "recall>=0.9"]
    result = riskcert.json("assess", csv(ill=ill, p=score, patient=of), *words)
    assert (result["data"]["pilot_rows"], result["claims"][0]["lower"]) == (600, 0.9)
    assert 0.9 <= stats.norm.sf(result["threshold"], 3) < 0.97


def test_subgroups_that_cut_across_groups_are_listed_beforehand(riskcert, csv):
    path = csv(wrong=[0, 1] * 50, eye=["left", "right"] * 50, patient=np.arange(100) // 2)
    words = ["assess", path, "--loss", "wrong", "--group", "patient", "--by", "eye"]
    assert re.search("line 3.*--subgroups", riskcert.error(*words))
    claims = riskcert.json(*words, "--subgroups", "left,right")["claims"]
    assert [(c["samples"], c["estimate"]) for c in claims] == [(50, 0.5), (50, 0), (50, 1)]


@pytest.mark.parametrize("command", ["certify", "select"])
def test_remembering_a_patient_earns_nothing_with_groups(riskcert, csv, tmp_path, command):
    rows, model = clinic().sample(frac=1, random_state=0), tmp_path / "model.json"
    words = [command, csv(**rows), "-C", 100, "--gamma", 50]
    by_row = riskcert.json(*words, "--ignore", "patient", "--method", "hold-out", "--independent")
    result = riskcert.json(*words, "--group", "patient", "-o", model)
    assert by_row["certificate"]["upper"] < 0.2 < 0.5 < result["certificate"]["upper"]
    assert (result["certificate"]["method"], result["data"]["features"]) == ("hold-out", 3)
    assert (result["claims"][0]["unit"], result["claims"][0]["samples"]) == ("group", 60)
    assert "for a new patient" in riskcert.run("verify", model, words[1]).stdout
    riskcert.run("verify", model, csv(**rows.assign(patient=range(len(rows)))), status=1)


def test_a_model_brings_its_groups_to_fresh_rows(riskcert, csv, tmp_path):
    model, fresh = tmp_path / "model.json", clinic(seed=1)
    riskcert.run("certify", csv(**clinic()), "--group", "patient", "-o", model)
    unnamed = csv(**fresh.drop(columns="patient"))
    answers = pd.read_csv(io.StringIO(riskcert.run("predict", model, unnamed).stdout))
    (claim,) = riskcert.json("assess", model, csv(**fresh))["claims"]
    assert claim["estimate"] == pytest.approx(
        (answers.prediction != fresh.y).groupby(fresh.patient).mean().mean()
    )
    assert '"patient"' in riskcert.error("assess", model, unnamed)


@pytest.mark.parametrize("method", ["scenario", "pick-to-learn"])
def test_a_compression_of_rows_refuses_groups(riskcert, csv, method):
    words = ["certify", csv(**clinic()), "--group", "patient", "--method", method]
    assert "--method hold-out" in riskcert.error(*words)


HOURS = pd.date_range("2023-12-28", periods=205, freq="h", tz="UTC")


@pytest.mark.parametrize(
    "times",
    [
        np.arange(205) - 100.5,
        pd.date_range("1969-10-01", periods=205).strftime("%Y-%m-%d"),
        pd.date_range("2000-01-01", periods=205, freq="MS").strftime("%Y-%m"),
        HOURS.strftime("%Y-%m-%d %H:%M"),
        HOURS.strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        [t.tz_convert(["+05:30", "-08:00"][k % 2]).isoformat() for k, t in enumerate(HOURS)],
    ],
    ids=["numbers", "dates", "months", "minutes", "utc", "zones"],
)
def test_blocks_follow_the_time_and_not_the_file(riskcert, csv, times):
    random = np.random.default_rng(0)
    blocks = np.array([1, 0, 0, 0] * 5)
    rows = pd.DataFrame({"at": times, "wrong": np.r_[[1] * 5, np.repeat(blocks, 10)]})
    result = riskcert.json(
        "assess", csv(**rows.sample(frac=1, random_state=random)), *TIMED, "--block", 10
    )
    (claim,) = result["claims"]
    assert (claim["unit"], claim["samples"], result["data"]["pilot_rows"]) == ("block", 20, 5)
    assert claim["upper"] == pytest.approx(stats.beta.isf(0.01, 6, 15))
    assert "independent-blocks" in claim["assumptions"]


def test_the_earliest_rows_train_and_the_later_ones_are_certified(riskcert, csv, tmp_path):
    rows, model = series(), tmp_path / "model.json"
    rows["y"] = (rows.x > 0) ^ (rows.index >= 300)
    path = csv(**rows.sample(frac=1, random_state=0))
    words = ["--time", "at", "--block", 10]
    result = riskcert.json("certify", path, *words, "-o", model)
    assert result["data"]["features"] == 1
    assert result["claims"][0]["estimate"] > 0.9
    assert result["claims"] == riskcert.json("certify", csv(**rows), *words)["claims"]
    riskcert.run("verify", model, path)


def test_groups_may_be_the_blocks(riskcert, csv):
    path = csv(wrong=[0] * 120, at=range(120), week=np.arange(120) // 7, shift=np.arange(120) % 3)
    result = riskcert.json("assess", path, *TIMED, "--group", "week")
    assert (result["claims"][0]["unit"], result["claims"][0]["samples"]) == ("block", 18)
    shifts = riskcert.json("assess", path, *TIMED, "--group", "shift", status=1)
    assert "overlap in time" in shifts["claims"][0]["reason"]


@pytest.mark.parametrize(
    ("chances", "cause"),
    [
        (np.full(3000, 0.2), None),
        (np.linspace(0, 0.5, 3000), "get worse from block to block"),
        (0.3 + 0.25 * np.cos(np.linspace(0, 8 * np.pi, 3000)), "in runs from block to block"),
    ],
)
def test_blocks_that_contradict_the_assumption_are_withheld(riskcert, csv, chances, cause):
    path = csv(wrong=np.random.default_rng(0).binomial(1, chances), at=range(3000))
    result = riskcert.json("assess", path, *TIMED, "--block", 30, status=1 if cause else 0)
    assert cause in result["claims"][0]["reason"] if cause else not result["warnings"]


def test_a_block_length_is_suggested(riskcert, csv):
    words = ["certify", csv(**series()), "--time", "at"]
    riskcert.run(*words, "--block", re.search(r"try --block (\d+)", riskcert.error(*words))[1])


@pytest.mark.parametrize("command", ["assess --loss y", "certify --target y"])
@pytest.mark.parametrize(
    ("cells", "words", "message"),
    [
        ("a,b,,d", "--group u", "line 4.*group is missing"),
        ("a,a,a,a", "--group u", "--group gives only 1 group"),
        ("1,2,,4", "--time u --block 1", "line 4.*time is missing"),
        ("2023-02-27,2023-02-28,2023-02-29,2023-03-01", "--time u --block 1", "line 4.*2023-02-29"),
        (
            "01/02/2024,02/02/2024,03/02/2024,04/02/2024",
            "--time u --block 1",
            "line 2.*--date-format",
        ),
        ("5,5,5,5", "--time u --block 1", "same --time"),
        ("1,2,3,4", "--time u --block 5", "--block is 5"),
        ("1,2,3,4", "--time u --block 0", "--block is 0"),
        ("1,2,3,4", "--block 2", "--block needs --time"),
        ("1,2,3,4", "--group v", 'no column "v"'),
    ],
)
def test_bad_units_are_named(riskcert, csv, command, cells, words, message):
    path = csv(x=[0.1, 0.7, 0.3, 0.9], u=cells.split(","), y=[0, 1, 0, 1])
    assert re.search(message, riskcert.error(*command.split(), path, *words.split()))


@pytest.mark.parametrize("words", ["--metric auc", "--threshold 0 --prevalence 0.1"])
def test_claims_that_need_independent_rows_refuse_groups(riskcert, csv, words):
    given = ["--target", "y", "--score", "a", "--group", "patient", *words.split()]
    assert "takes no --group" in riskcert.error("assess", csv(**clinic()), *given)


def test_a_category_that_predicts_the_label_is_no_unit(riskcert, csv):
    random = np.random.default_rng(0)
    sex, region = random.integers(0, 2, 800), random.integers(0, 12, 800)
    x = random.normal(size=800)
    y = (x + sex + region / 3 > 2.3).astype(int)
    path = csv(sex=np.array(["f", "m"])[sex], region=[f"R{k}" for k in region], x=x, y=y)
    assert riskcert.json("certify", path, "--method", "hold-out")["warnings"] == []


def test_the_voice_recordings_are_certified_for_a_new_patient(riskcert, csv, shared_data, tmp_path):
    rows, model = pd.read_csv(shared_data / "parkinsons.csv.gz"), tmp_path / "model.json"
    known, others = (csv(**rows[(rows.patient % 3 == 0) == new]) for new in (False, True))
    by_row = riskcert.json("certify", known, "--method", "hold-out", "-C", 100, status=1)
    assert "--group patient" in by_row["claims"][0]["reason"]
    riskcert.run("certify", known, "--method", "hold-out", "-C", 100, "--independent", "-o", model)
    riskcert.run("monitor", model, others, status=1)
    result = riskcert.json("certify", known, "--group", "patient", "-C", 100, "--test", others)
    assert result["certificate"]["upper"] > result["test"]["error"]


def test_the_brain_waves_are_certified_for_a_later_block(riskcert, csv, shared_data, tmp_path):
    rows, model = pd.read_csv(shared_data / "eeg_eye_state.csv.gz"), tmp_path / "model.json"
    early, late = (csv(at=range(k, k + 5000), **rows[k : k + 5000]) for k in (0, 5000))
    by_row = ["certify", early, "--ignore", "at", "--method", "hold-out"]
    assert "--time" in riskcert.json(*by_row, status=1)["claims"][0]["reason"]
    riskcert.run(*by_row, "--independent", "-o", model)
    riskcert.run("monitor", model, late, status=1)
    words = ["certify", early, "--time", "at"]
    block = re.search(r"try --block (\d+)", riskcert.error(*words))[1]
    result = riskcert.json(*words, "--block", block, "--test", late)
    assert result["certificate"]["upper"] > result["test"]["error"]


def test_rows_of_one_day_are_not_sorted_into_blocks_by_their_outcome(riskcert, csv):
    random = np.random.default_rng(0)
    y = random.binomial(1, 0.02, 20000)
    said = y | random.binomial(1, 0.45, 20000)
    path = csv(day=np.arange(20000) // 200, y=y, said=said)
    words = ["--target", "y", "--prediction", "said", "--time", "day", "--block", 100]
    (claim,) = riskcert.json("assess", path, *words, "--metric", "precision")["claims"]
    assert claim["estimate"] == pytest.approx(y.sum() / said.sum(), abs=0.005)


def test_a_warning_gives_the_figure_over_all_rows_when_it_is_worse(riskcert, csv):
    ward = np.concatenate([np.arange(200), np.zeros(200, int)])
    path = csv(ward=ward, wrong=(ward == 0).astype(int))
    result = riskcert.json("assess", path, "--loss", "wrong", "--group", "ward")
    assert result["claims"][0]["upper"] < 0.05
    assert warned(result, "over all these rows together, loss is 0.50")
