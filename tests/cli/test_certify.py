"""certify, select, predict and verify, as a user types them."""

import csv
import gzip
import io
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"


@pytest.fixture(scope="module")
def rings(riskcert, tmp_path_factory):
    path = tmp_path_factory.mktemp("rings") / "rings.csv"
    path.write_text(riskcert.run("sample", "rings", "--rows", 400).stdout)
    return path


@pytest.fixture(scope="module")
def model(riskcert, rings):
    path = rings.with_name("model.json")
    riskcert.run("certify", rings, "-C", 10, "-o", path)
    return path


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="data.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write_file


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def test_the_text_leads_with_a_claim_no_stronger_than_the_json(riskcert, rings):
    result = riskcert.json("certify", rings, "--test", rings)
    claim = riskcert.run("certify", rings).stdout.splitlines()[0]
    assert claim.startswith("With 99% confidence, this model misclassifies at most ")
    printed = float(claim.split("at most ")[1].split("%")[0]) / 100
    assert 0 <= printed - result["certificate"]["upper"] < 0.001
    assert result["data"] == {
        "rows": 400,
        "features": 2,
        "identifiers": [],
        "pilot_rows": 40,
        "repeated_rows": 0,
    }
    error = result["evidence"]["training_error"]
    assert result["test"] == {"rows": 400, "error": error, "estimate": error, "samples": 400}
    assert result["solver"]["status"] == "optimal"
    for entry in result["comparison"]:
        assert (entry["upper"] is None) == (entry["status"] == "not-applicable")
        assert entry["upper"] is not None or entry["reason"]


def test_there_is_a_pilot_only_when_something_is_fitted(riskcert, rings):
    plain = ("certify", rings, "--scale", "none")
    assert riskcert.json(*plain, "--gamma", 1)["data"]["pilot_rows"] == 0
    assert riskcert.json(*plain)["data"]["pilot_rows"] == 40
    assert "--gamma scale" in riskcert.error(*plain, "--pilot", 0)


def test_formats_and_labels_give_the_same_certificate(riskcert, rings, write, tmp_path):
    rows = rows_of(rings.read_text())[1:]
    words = {"-1": "inner", "1": "outer"}
    tsv = write("a\tb\tc\n" + "".join(f"{a}\t{b}\t{words[y]}\n" for a, b, y in rows), "d.tsv")
    libsvm = tmp_path / "d.libsvm.gz"
    libsvm.write_bytes(gzip.compress("".join(f"{y} 1:{a} 2:{b}\n" for a, b, y in rows).encode()))
    results = [riskcert.json("certify", path, "--scale", "none") for path in (rings, tsv, libsvm)]
    assert results[0]["certificate"] == results[1]["certificate"] == results[2]["certificate"]
    assert results[0]["data"] == results[2]["data"]


def test_predict_matches_columns_by_name_and_needs_no_target(riskcert, rings, model, write):
    swapped = write("".join(f"{b},{a}\n" for a, b, _ in rows_of(rings.read_text())))
    answers = riskcert.run("predict", model, rings).stdout
    assert riskcert.run("predict", model, swapped).stdout == answers
    assert rows_of(answers)[0] == ["prediction", "score"]
    assert len(rows_of(answers)) == 401
    assert all((label == "1") == (float(score) > 0) for label, score in rows_of(answers)[1:])


def test_predicted_labels_cannot_become_formulas(riskcert, write, tmp_path):
    data = write("x,y\n" + "".join(f"{i / 4},{'=1+1' if i < 20 else '@a'}\n" for i in range(40)))
    riskcert.run("certify", data, "-o", tmp_path / "m.json")
    answers = rows_of(riskcert.run("predict", tmp_path / "m.json", data).stdout)[1:]
    assert {row[0] for row in answers} == {"'=1+1", "'@a"}


def test_verify_accepts_a_reformatted_model_and_rejects_edits(riskcert, rings, model, write):
    stored = json.loads(model.read_text())
    assert riskcert.json("verify", write(json.dumps(stored, sort_keys=True)), rings)["holds"]
    stored["certificate"]["upper"] /= 2
    assert (
        "claimed bound" in riskcert.run("verify", write(json.dumps(stored)), rings, status=1).stdout
    )
    stored = json.loads(model.read_text())
    stored["predictor"]["fit"]["machines"][0]["coefficients"][0] *= 1 - 1e-15
    assert not riskcert.json("verify", write(json.dumps(stored)), rings, status=1)["holds"]
    assert "edited" in riskcert.error("predict", write(json.dumps(stored)), rings)


def test_a_damaged_model_is_bad_input(riskcert, rings, model, write):
    text = model.read_text()
    for damaged, cause in [
        (text[: len(text) // 2], "not valid JSON"),
        ("{}", "not a riskcert model"),
        (text.replace('"version": 3', '"version": 7'), "version 7"),
        (text.replace('"centres": [0', '"centres": [99999'), "centres"),
        (text.replace('"offsets": [', '"offsets": [1, '), "parts"),
    ]:
        for command in ("predict", "verify"):
            message = riskcert.error(command, write(damaged, "broken.json"), rings)
            assert cause in message
            assert "broken.json" in message


@pytest.mark.parametrize("name", ["svm", "svr", "interval", "twin"])
def test_models_of_format_version_1_still_open(riskcert, name):
    stored = FIXTURES / "model-v1" / f"{name}.json"
    data = FIXTURES / "model-v1" / "data.csv"
    expected = rows_of(stored.with_suffix(".csv").read_text())
    found = rows_of(riskcert.run("predict", stored, data).stdout)
    assert found[0] == expected[0]
    for row, wanted in zip(found[1:], expected[1:], strict=True):
        assert row[0] == wanted[0] or float(row[0]) == pytest.approx(float(wanted[0]), abs=1e-9)
        assert float(row[-1]) == pytest.approx(float(wanted[-1]), abs=1e-9)
    assert riskcert.json("verify", stored, data)["holds"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-C 0", "-C"),
        ("-C -1", "-C"),
        ("-C nan", "-C"),
        ("-C 1,10", "select"),
        ("-C inf --kernel linear", "not separable"),
        ("--gamma 0", "--gamma"),
        ("--kernel sigmoid", "--kernel"),
        ("--kernel poly --coef0 -1", "--coef0"),
        ("--class-weight 1=0", "--class-weight"),
        ("--class-weight cat=2", "cat"),
        ("--pilot 1", "--pilot"),
        ("--candidates 0", "--candidates"),
        ("--time-limit 0", "--time-limit"),
        ("--model twin --method scenario", "pick-to-learn"),
        ("--model svr --per-class", "--per-class"),
        ("--model one-class --nu 1", "--nu"),
        ("--target x1", "--model svr"),
        ("-o /no/such/folder/m.json", "/no/such/folder"),
    ],
)
def test_bad_options_are_named(riskcert, rings, options, cause):
    assert cause in riskcert.error("certify", rings, *options.split())


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("x,y\n1,a\n2,a\n", "", "one class"),
        ("x,y\n1,a\n2,b,3\n4,a\n", "", "line 3"),
        ("x,y\n1,a\ninf,b\n", "", "line 3"),
        ("x,y\n1,a\n1,b\n3,b\n", "-C inf", "rows 1 and 2"),
        ("x,y\n1e60,a\n-1e60,b\n", "--kernel poly --scale none --gamma 1", "overflows"),
    ],
)
def test_bad_data_are_named(riskcert, write, text, options, cause):
    assert cause in riskcert.error("certify", write(text), *options.split())


def table(row, count=60):
    return "a,b,y\n" + "".join(",".join(map(str, row(i))) + "\n" for i in range(count))


@pytest.mark.parametrize(
    ("text", "options", "least"),
    [
        ("a,y\n100000,0\n100001,1\n", "--kernel poly --scale none --gamma 1", 1),
        (table(lambda i: (1e7 * (i % 7), i % 5, i % 2)), "--kernel linear --scale none", 0.5),
        (table(lambda i: (i % 7, i % 5, i % 2)), "-C 1e9", 0.5),
        (table(lambda i: (1, 1, i % 2)), "", 1),
        (table(lambda i: (1, 1, i % 2)), "--kernel linear", 1),
        (table(lambda i: (i // 2, 0, i % 2)), "", 1),
        (table(lambda i: (i, i % 3, 0.01 * (i % 4))), "--model svr --tube 1", 0),
        (table(lambda i: (i, i % 3, 5)), "--model interval", 0),
        (table(lambda i: (i, i % 3, i % 7)), "--model one-class --nu 1e-6", 0),
        (table(lambda i: (i, i % 3, int(i == 9))), "--class-weight balanced --per-class", 1),
        (table(lambda i: (i, i % 3, min(i, 2))), "--method pick-to-learn --seed 3", 0),
    ],
)
def test_awkward_inputs_get_a_true_answer(riskcert, write, tmp_path, text, options, least):
    data = write(text)
    result = riskcert.json("certify", data, *options.split(), "-o", tmp_path / "m.json")
    assert max(least, result["evidence"]["training_error"]) <= result["certificate"]["upper"] <= 1
    assert riskcert.json("verify", tmp_path / "m.json", data)["holds"]


def test_a_weak_bound_and_a_rare_class_get_advice(riskcert, write):
    warnings = riskcert.run("certify", write(riskcert.run("sample", "rare-class").stdout)).stderr
    assert "commonest class" in warnings
    assert "--per-class" in warnings


def test_a_full_disk_leaves_the_old_model(riskcert, rings, write, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    old = write("the old model", "m.json")
    assert "m.json" in riskcert.error("certify", rings, "-o", old, preexec_fn=limit_file_size)
    assert old.read_text() == "the old model"
    assert list(tmp_path.iterdir()) == [old]


def test_a_long_fit_shows_progress_and_obeys_ctrl_c_and_the_time_limit(riskcert, write, tmp_path):
    data = write(riskcert.run("sample", "label-noise", "--rows", 300_000).stdout)
    command = [riskcert.path, "certify", data, "-C", "100", "-o", tmp_path / "m.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("training" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
    assert not (tmp_path / "m.json").exists()
    result = riskcert.json("certify", data, "-C", 100, "--time-limit", 0.5)
    assert result["solver"]["status"] == "time-limit"
    assert result["certificate"]["upper"] > 0.1


def test_the_scalar_path_can_be_forced_and_verifies_the_fast_one(riskcert, rings, model):
    scalar = os.environ | {"RISKCERT_ISA": "scalar"}
    result = riskcert.json("certify", rings, "-C", 10, env=scalar)
    assert result["solver"]["instructions"] == "scalar"
    assert result["certificate"] == json.loads(model.read_text())["certificate"]
    assert riskcert.json("verify", model, rings, env=scalar)["holds"]
    assert "scalar" in riskcert.error("certify", rings, env=os.environ | {"RISKCERT_ISA": "mmx"})


def test_select_lists_its_candidates_and_labels_its_estimates(riskcert, rings):
    options = ("select", rings, "-C", "1,10", "--kernel", "rbf,linear", "--gamma", "scale,2")
    more = ("--class-weight", "none,balanced", "--estimate", "k-fold")
    result = riskcert.json(*options, *more)
    assert len(result["selection"]["candidates"]) == result["certificate"]["candidates"] == 12
    text = riskcert.run(*options, *more).stdout
    assert text.count("<- chosen") == 1
    assert "an estimate, not a bound" in text


def test_spambase_reaches_its_known_optimum(riskcert, shared_data, write):
    rows = rows_of(gzip.decompress((shared_data / "spambase.csv.gz").read_bytes()).decode())
    columns = [[float(cell) for cell in column] for column in zip(*rows[1:], strict=True)]
    for column in columns[:-1]:
        mean = sum(column) / len(column)
        deviation = (sum((value - mean) ** 2 for value in column) / len(column)) ** 0.5
        column[:] = [(value - mean) / deviation for value in column]
    data = write("".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True)))
    words = ["-C", 10, "--scale", "none", "--gamma", 1 / 57, "--independent"]
    result = riskcert.json("certify", data, *words)
    assert result["solver"]["objective"] == pytest.approx(4898.421, abs=5e-4)


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda x, city, label: (x, city, int(label == "yes")), "none of the model's classes"),
        (lambda x, city, label: (x, city[::-1], label), 'column "city": most cells'),
        (lambda x, city, label: ("NA", city, label), 'column "x": most cells'),
        (lambda x, city, label: (1000 * x, city, label), 'column "x": most cells'),
        (lambda *row: row, None),
    ],
)
def test_a_test_file_that_means_something_else_gets_a_warning(riskcert, write, change, warning):
    rows = [(i * 7 % 41 / 4, ["Rome", "Oslo"][i % 2], ["no", "yes"][i % 3 > 0]) for i in range(200)]

    def table(rows, name):
        return write("x,city,y\n" + "".join(f"{x},{city},{y}\n" for x, city, y in rows), name)

    later = table([change(*row) for row in rows], "later.csv")
    said = riskcert.run(
        "certify", table(rows, "first.csv"), "--test", later, "--allow-shift"
    ).stderr
    assert warning in said if warning else "later.csv" not in said


def test_rows_that_count_from_zero_are_refused(riskcert, write, tmp_path):
    def rows(first):
        return "".join(f"{i % 2} {first}:{i % 2 + i / 50} {first + 1}:1\n" for i in range(30))

    riskcert.run("certify", write(rows(1)), "-o", tmp_path / "m.json")
    assert "index 0" in riskcert.error("predict", tmp_path / "m.json", write(rows(0)))
    assert riskcert.run("predict", tmp_path / "m.json", write(rows(1)), "-o", "-").stderr == ""


def test_a_detector_whose_start_outlasts_the_limit_is_true_and_verifies(riskcert, write, tmp_path):
    data = write(riskcert.run("sample", "blob", "--rows", 200_000).stdout)
    options = ("--model", "one-class", "--nu", 0.5, "--time-limit", 1e-9, "-o", tmp_path / "m.json")
    result = riskcert.json("certify", data, *options)
    assert result["model"]["support_vectors"] < 100_000
    assert result["certificate"]["status"] == "vacuous"
    assert riskcert.json("verify", tmp_path / "m.json", data)["holds"]


def test_twin_planes_survive_one_huge_column(riskcert, write):
    header, *rows = rows_of(riskcert.run("sample", "gaussians", "--rows", 400).stdout)
    lines = [",".join([repr(float(row[0]) * 1e7), *row[1:]]) for row in rows]
    options = ("--model", "twin", "--kernel", "linear", "--scale", "none")
    result = riskcert.json("certify", write("\n".join([",".join(header), *lines])), *options)
    assert result["evidence"]["training_error"] < 0.1
