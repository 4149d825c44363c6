"""Python and the command give the same answers, and read each other's files."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import riskcert
import scipy.sparse
from numpy.testing import assert_array_equal
from riskcert._reading import MISSING_WORDS
from sklearn.datasets import load_svmlight_file

pytestmark = pytest.mark.filterwarnings("ignore::riskcert.CertificateWarning")


def mixed_frame(labels):
    random = np.random.default_rng(0)
    X, y = riskcert.sample("gaussians", 200)
    frame = pd.DataFrame({"a": X[:, 0], "b": np.where(random.random(200) < 0.1, np.nan, X[:, 1])})
    frame["word"] = random.choice(["é", "x,y", None], 200)
    frame["flag"] = random.random(200) < 0.5
    frame.insert(1, "label", np.where(y > 0, *labels))
    return frame


@pytest.mark.parametrize("labels", [(1, -1), (1.0, 0.0), (True, False), ("a", "B"), ("10", "9")])
def test_the_command_verifies_a_model_from_python(labels, command, tmp_path):
    frame, data, path = mixed_frame(labels), tmp_path / "data.csv", tmp_path / "model.json"
    model = riskcert.SVC().fit(frame.drop(columns="label"), frame["label"])
    riskcert.save(model, path)
    frame.to_csv(data, index=False)
    verified = command("verify", path, data)
    assert verified["holds"]
    assert verified["certificate"] == model.report_["certificate"]
    frame.loc[7, "a"] += 1e-9
    frame.to_csv(data, index=False)
    assert not command("verify", path, data, status=1)["holds"]


@pytest.mark.parametrize("labels", [("+1", "-1"), ("1.0", "0.5"), ("true", "false"), ("a", "B")])
def test_python_verifies_a_model_from_the_command(labels, command, tmp_path):
    frame, data, path = mixed_frame(labels), tmp_path / "data.csv", tmp_path / "model.json"
    frame["flag"] = frame["flag"].map({True: "TRUE", False: "FALSE"})
    frame.to_csv(data, index=False)
    printed = command("certify", data, "--target", "label", "-o", path, "--test", data)
    frame, model = pd.read_csv(data, float_precision="round_trip"), riskcert.load(path)
    assert riskcert.verify(path, frame).holds
    assert model.certificate_.upper == printed["certificate"]["upper"]
    wrong = model.predict(frame.drop(columns="label")) != frame["label"]
    assert wrong.mean() == printed["test"]["error"]
    assert not riskcert.verify(model, frame[::-1])


def test_declared_twins_stay_apart_in_python(command, tmp_path):
    frame = pd.DataFrame({"x": ["01", "1"] * 30, "label": ["1.1", "1.10"] * 30})
    data, path = tmp_path / "data.arff", tmp_path / "model.json"
    head = "@relation r\n@attribute x {01,1}\n@attribute label {1.1,1.10}\n@data\n"
    data.write_text(head + frame.to_csv(index=False, header=False))
    command("certify", data, "-o", path)
    assert riskcert.load(path).predict(frame[["x"]]).tolist() == frame["label"].tolist()
    assert riskcert.verify(path, frame).holds


@pytest.mark.parametrize(
    ("model", "distribution", "options"),
    [
        (riskcert.SVC(C=3, per_class=True), "three-classes", "-C 3 --per-class"),
        (riskcert.SVC(kernel="linear"), "three-classes", "--kernel linear"),
        (riskcert.SVC(method="hold-out", random_state=5), "rings", "--method hold-out --seed 5"),
        (riskcert.TwinSVC(kernel="linear"), "gaussians", "--model twin --kernel linear"),
        (riskcert.SVR(scale="robust"), "wave", "--model svr --tube 0.1 --scale robust"),
        (riskcert.IntervalPredictor(C=np.inf), "wave", "--model interval -C inf"),
        (riskcert.OneClassSVM(candidates=3), "blob", "--model one-class --nu 0.5 --candidates 3"),
        (riskcert.SVDD(beta=0.1, pilot=0.3), "blob", "--model svdd --beta 0.1 --pilot 0.3"),
    ],
)
def test_arrays_give_the_commands_result(model, distribution, options, command, tmp_path):
    X, y = riskcert.sample(distribution, 150)
    data, ours, theirs = tmp_path / "data.csv", tmp_path / "ours.json", tmp_path / "theirs.json"
    np.savetxt(data, X if y is None else np.column_stack([X, y]), delimiter=",")
    printed = command("certify", data, "-o", theirs, *options.split())
    model.fit(X, y)
    for part in ("model", "comparison", "evidence"):
        assert model.report_[part] == printed[part]
    riskcert.save(model, ours)
    assert command("verify", ours, data)["holds"]
    assert riskcert.verify(theirs, X, y)
    loaded = riskcert.load(theirs)
    assert type(loaded) is type(model)
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert loaded.fit(X, y).certificate_ == model.certificate_


def test_a_loaded_model_keeps_the_commands_defaults(command, tmp_path):
    X, y = riskcert.sample("wave", 150)
    np.savetxt(tmp_path / "data.csv", np.column_stack([X, y]), delimiter=",")
    printed = command("certify", tmp_path / "data.csv", "--model", "svr", "-o", tmp_path / "m")
    assert riskcert.load(tmp_path / "m").fit(X, y).tube_ == printed["model"]["tube"]


def test_a_sparse_matrix_is_a_libsvm_file(command, tmp_path):
    X = scipy.sparse.random(150, 20, density=0.3, format="csr", random_state=0)
    y = np.where(X @ np.arange(-10, 10) > 0, 1, -1)
    data, ours, theirs = tmp_path / "data.txt", tmp_path / "ours.json", tmp_path / "theirs.json"
    with data.open("w") as file:
        for label, row in zip(y, X, strict=True):
            entries = zip(row.indices, row.data, strict=True)
            print(label, *(f"{j + 1}:{value}" for j, value in entries), file=file)
    riskcert.save(riskcert.SVC().fit(X, y), ours)
    assert command("verify", ours, data)["holds"]
    command("certify", data, "-o", theirs)
    assert riskcert.verify(theirs, *load_svmlight_file(data))


def test_the_same_words_are_missing(command, tmp_path):
    frame, data = mixed_frame((0, 1)).drop(columns="flag"), tmp_path / "data.csv"
    words = sorted(MISSING_WORDS)
    frame["word"] = np.resize([*words, "x", "y"], len(frame))
    frame["b"] = np.resize([*words, *map(str, range(30))], len(frame))
    frame.to_csv(data, index=False)
    riskcert.save(riskcert.SVC().fit(frame.drop(columns="label"), frame["label"]), tmp_path / "m")
    assert command("verify", tmp_path / "m", data)["holds"]


def test_an_edited_file_is_refused(tmp_path):
    X, y = riskcert.sample("rings", 200)
    path = tmp_path / "model.json"
    riskcert.save(riskcert.SVC().fit(X, y), path)
    stored = json.loads(path.read_text())
    stored["certificate"]["upper"] /= 2
    path.write_text(json.dumps(stored))
    with pytest.raises(riskcert.Error, match="edited"):
        riskcert.load(path)
    assert "the claimed bound" in riskcert.verify(path, X, y).problems[0]


@pytest.mark.parametrize(
    ("grid", "options"),
    [
        (None, ""),
        ({"C": [1, 30], "kernel": ["linear", "rbf"]}, "-C 1,30 --kernel linear,rbf --gamma scale"),
        ({"method": ["scenario", "hold-out"]}, "-C 1 --gamma scale --method scenario,hold-out"),
    ],
)
def test_a_search_is_select(grid, options, command, tmp_path):
    X, y = riskcert.sample("rings", 200)
    data, path = tmp_path / "data.csv", tmp_path / "model.json"
    np.savetxt(data, np.column_stack([X, y]), delimiter=",")
    search = riskcert.CertifiedSearch(riskcert.SVC(), grid).fit(X, y)
    printed = command("select", data, *options.split())
    for part in ("selection", "options", "model"):
        assert search.report_[part] == printed[part]
    assert search.certificate_.upper == printed["certificate"]["upper"]
    assert search.certificate_.candidates > 1
    assert search.best_params_.items() <= printed["options"].items()
    riskcert.save(search, path)
    assert command("verify", path, data)["holds"]


@pytest.mark.parametrize("exhaustive", [False, True])
def test_a_large_search_drops_candidates_unless_it_is_exhaustive(exhaustive, command, tmp_path):
    X, y = riskcert.sample("rings", 3200)
    data = tmp_path / "data.csv"
    np.savetxt(data, np.column_stack([X, y]), delimiter=",")
    grid = {"gamma": [0.001, 1]}
    search = riskcert.CertifiedSearch(riskcert.SVC(), grid, exhaustive=exhaustive).fit(X, y)
    flags = ["--exhaustive"] if exhaustive else []
    printed = command("select", data, "-C", "1", "--gamma", "0.001,1", *flags)
    assert search.report_["selection"] == printed["selection"]
    assert ["upper" in each for each in search.candidates_] == [exhaustive, True]
    assert search.certificate_.candidates == 2


def test_every_bound_has_a_function_that_gives_the_reference_value():
    with (Path(__file__).parents[1] / "bounds" / "reference.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {row["bound"] for row in rows} | {"bounded-mean"} == set(riskcert.bounds.names())
    for row in rows:
        function = getattr(riskcert.bounds, row.pop("bound").replace("-", "_"))
        upper, lower = row.pop("upper"), row.pop("lower")
        bound = function(**{name.replace("-", "_"): float(v) for name, v in row.items() if v})
        assert bound.upper == (None if upper == "inf" else pytest.approx(float(upper), rel=1e-8))
        assert bound.lower == (pytest.approx(float(lower), rel=1e-8) if lower else None)


def test_a_plan_gives_the_fewest_rows():
    plan = riskcert.plan("hold_out", 0.01, errors=0, beta=0.05)
    assert plan.samples == np.ceil(np.log(0.05) / np.log(0.99))
    assert riskcert.plan("scenario-compression", 0.05, support_share=0.1).samples is None
    with pytest.raises(riskcert.Error, match=r"^support is 11"):
        riskcert.bounds.scenario_compression(samples=10, support=11)


def test_booleans_as_numbers_mean_the_commands_true_and_false(command, tmp_path):
    data, path = tmp_path / "data.csv", tmp_path / "model.json"
    data.write_text("flag,label\n" + "TRUE,1\nFALSE,0\n" * 50)
    command("certify", data, "-o", path)
    model = riskcert.load(path)
    assert model.predict(pd.DataFrame({"flag": [1, 0]})).tolist() == [1, 0]
