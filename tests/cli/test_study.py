import csv
import json
import signal
import statistics
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def data(riskcert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in ["gaussians", "rings", "three-classes", "wave"]:
        (folder / f"{name}.csv").write_text(riskcert.run("sample", name, "--rows", 600).stdout)
    (folder / "README.md").write_text("Some data.\n")
    return folder


def read_trials(folder):
    with (folder / "trials.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_uses_the_two_class_files_and_says_what_it_skipped(riskcert, data):
    done = riskcert.run("study", data, "--trials", 2, "--json")
    summary = json.loads(done.stdout)
    assert (summary["command"], summary["finished_trials"]) == ("study", 14)
    assert [entry["name"] for entry in summary["data"]] == ["gaussians", "rings"]
    skipped = [entry["file"] for entry in summary["skipped"]]
    assert skipped == ["README.md", "three-classes.csv", "wave.csv"]
    assert all(f"skipped {name}: " in done.stderr for name in skipped)


def test_a_manifest_gives_exactly_its_data_sets(riskcert, data, tmp_path):
    manifest = tmp_path / "manifest"
    words = ["study", data, "--trials", 1, "--manifest", manifest]
    manifest.write_text("# just one\n\n  rings \r\n")
    assert [entry["name"] for entry in riskcert.json(*words)["data"]] == ["rings"]
    manifest.write_text("rings\nrigns\n")
    assert 'no data set named "rigns"' in riskcert.error(*words)
    manifest.write_text("rings\nthree-classes.csv\n")
    assert "not two classes" in riskcert.error(*words)


def test_the_summary_and_the_bounds_follow_from_the_trials(riskcert, data, tmp_path):
    words = ["--trials", 12, "--setting", "linear-C1-s1", "--beta", 0.05, "-o", tmp_path]
    setting = riskcert.json("study", data, *words)["settings"][0]
    assert json.loads((tmp_path / "summary.json").read_text())["settings"] == [setting]
    trials = read_trials(tmp_path)
    gaps = [float(row["scenario"]) - float(row["test_error"]) for row in trials]
    gap = setting["bounds"]["scenario"]["gap"]
    assert gap["mean"] == pytest.approx(statistics.mean(gaps))
    assert gap["deviation"] == pytest.approx(statistics.stdev(gaps))
    assert gap["p95"] == pytest.approx(statistics.quantiles(gaps, n=20, method="inclusive")[-1])
    assert setting["bounds"]["compression"]["vacuous_share"] == pytest.approx(
        statistics.mean(row["compression"] == "1" for row in trials)
    )

    row = min(trials, key=lambda row: float(row["compression"]))
    for column, bound, inputs in [
        ("scenario", "scenario-two-sided", ["support"]),
        ("compression", "compression-agnostic", ["support", "empirical"]),
        ("complexity", "vc-agnostic", ["dimension", "empirical"]),
    ]:
        options = [f"--{name}={row[name]}" for name in ["samples", *inputs]]
        assert riskcert.json("bound", bound, "--beta", 0.05, *options)["upper"] == float(
            row[column]
        )


def test_only_the_sound_protocol_claims_certificates(riskcert, data):
    words = ["study", data, "--trials", 2, "--only", "rings"]
    paper = riskcert.run(*words, "--setting", "sweep").stdout
    assert "NOT certificates" in paper
    assert "gaussian-C1-x0.125" in paper
    sound = riskcert.run(*words, "--protocol", "sound").stdout
    assert "NOT certificates" not in sound
    assert "pick to learn" in sound


def test_shards_merge_into_the_whole(riskcert, data, tmp_path):
    words = ["study", data, "--trials", 3]
    whole = riskcert.run(*words, "-o", tmp_path / "whole").stdout
    for part in "12":
        assert (
            "INCOMPLETE" in riskcert.run(*words, f"--shard={part}/2", "-o", tmp_path / part).stdout
        )
    merged = riskcert.run(
        "study", tmp_path / "1", "--merge", tmp_path / "2", "-o", tmp_path / "all"
    )
    assert merged.stdout == whole == riskcert.run("study", tmp_path / "all").stdout
    assert read_trials(tmp_path / "all") == read_trials(tmp_path / "whole")


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_study_keeps_its_finished_trials(riskcert, data, tmp_path, stop, status):
    def saved_lines():
        return sum(path.read_text().count("\n") for path in tmp_path.glob("*.journal"))

    command = [riskcert.path, "study", data, "--trials", "100000", "--quiet", "-o", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and saved_lines() < 10:
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == status
    summary = riskcert.json("study", tmp_path)
    assert not summary["complete"]
    assert summary["finished_trials"] == saved_lines() - 1


def test_refuses_bad_options(riskcert, data, tmp_path):
    stored = ROOT / "tests" / "fixtures" / "study-v1" / "study"
    for words, message in [
        (["study", tmp_path / "absent"], "cannot read the folder"),
        (["study", tmp_path], "there is none"),
        (["study", data, "-o", data], "is the folder of data sets"),
        (["study", data, "--shard", "2"], "must look like 2/10"),
        (["study", data, "--shard", "1/2"], "--shard needs -o"),
        (["study", data, "--shard", "3/2", "-o", tmp_path / "out"], "from 1 to N"),
        (["study", data, "--merge", stored], "--merge adds to saved trials"),
        (["study", stored, "--trials", 9], "--trials does not apply"),
        (["audit", stored], "written by riskcert study"),
        (["audit", "--setting", "nonsense"], "in no setting's name"),
    ]:
        assert message in riskcert.error(*words)


def test_runs_on_the_shared_folder_as_it_is(riskcert, shared_data):
    summary = riskcert.json("study", shared_data, "--trials", 6, "--setting", "linear-C1-s1")
    lines = (ROOT / "examples" / "survey.manifest").read_text().splitlines()
    others = {"a9a", "a9a_test", "magic", "parkinsons", "thyroid"}
    assert {entry["name"] for entry in summary["data"]} == set(lines[1:]) | others
    assert summary["settings"][0]["trials"] == 6


def test_the_audit_exits_with_1_when_too_many_certificates_are_false(riskcert, tmp_path):
    words = [
        "--setting",
        "program-hard/hold-out,unsound/best,fast-rate,training-error",
        "--trials",
        30,
        "-o",
        tmp_path,
    ]
    summary = riskcert.json("audit", *words)
    assert (summary["command"], summary["passed"]) == ("audit", True)
    assert [setting["status"] for setting in summary["settings"]] == ["ok"] + 3 * ["caught"]

    trials = tmp_path / "trials.csv"
    trials.write_text(trials.read_text().replace(",holds,", ",false,"))
    assert (
        "program-hard/hold-out: too-many-false" in riskcert.run("audit", tmp_path, status=1).stdout
    )
