"""Files as people have them: their form, their labels, and what the command says of them."""

import json
import os
import pty
import random
import re
import subprocess
from pathlib import Path

import pytest

RESERVE = Path(__file__).resolve().parents[2] / "examples" / "reserve.json"


def write(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def columns(seed=0, rows=60, labels=("no", "yes")):
    draw = random.Random(seed)
    a = [round(draw.gauss(4 * (k % 2), 1), 2) for k in range(rows)]
    b = [round(draw.gauss(0, 1), 2) for _ in range(rows)]
    return {"a": a, "b": b, "y": [labels[k % 2] for k in range(rows)]}


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model.json"


def amounts(mark, delimiter, seed=0):
    """Thousands, grouped by `mark`, of which those above 5000 are large."""
    values = random.Random(seed).sample([*range(1000, 4000), *range(6000, 9999)], 60)
    rows = [f"{v // 1000}{mark}{v % 1000:03}{delimiter}{int(v > 5000)}" for v in values]
    return [f"amount{delimiter}large", *rows]


@pytest.mark.parametrize(("decimal", "grouping"), [("comma", "."), ("point", ",")])
def test_the_decimal_mark_is_remembered(riskcert, tmp_path, model, decimal, grouping):
    data = write(tmp_path / "data.tsv", *amounts(grouping, "\t"))
    riskcert.run("certify", data, "--decimal", decimal, "-o", model)
    assert riskcert.json("verify", model, data)["holds"]
    fresh = write(tmp_path / "fresh.tsv", *amounts(grouping, "\t", seed=1))
    assert riskcert.json("monitor", model, fresh)["estimate"] == 0
    tuned = tmp_path / "tuned.json"
    assert riskcert.json("assess", model, fresh, "-o", tuned)["claims"][0]["estimate"] == 0
    assert riskcert.json("verify", tuned, fresh)["holds"]

    def answer(cells, *options):
        later = write(tmp_path / "later.tsv", "amount\tnote", *(f"{c}\tx" for c in cells))
        return riskcert.json("predict", "--allow-shift", model, later, *options)["score"][0]

    plain, ambiguous = answer(["8500"]), f"8{grouping}500"
    assert answer([ambiguous]) == plain
    other = "point" if decimal == "comma" else "comma"
    assert answer([ambiguous], "--decimal", other) == answer(["8.5"]) != plain
    assert answer([ambiguous] * 300 + [f"0{grouping}5"]) == answer(["8.5"])


def test_a_mark_that_the_cells_showed_is_remembered(riskcert, tmp_path, model):
    rows = [f"{k},5;{int(k > 30)}" for k in range(60)]
    riskcert.run("certify", write(tmp_path / "data.csv", "x;y", *rows), "-o", model)
    later = write(tmp_path / "later.csv", "x", "50,125", "2,125")
    assert riskcert.json("predict", model, later)["prediction"] == ["1", "0"]
    warned = riskcert.run("predict", model, write(later, "x,y", "50.125,1"))
    assert '"50.125" is read with a thousands separator' in warned.stderr


def test_the_delimiter_and_header_are_remembered(riskcert, tmp_path, model):
    rows = [":".join(map(str, row)) for row in zip(*columns().values(), strict=True)]
    data = write(tmp_path / "data.txt", "a:b:y", *rows)
    riskcert.run("certify", data, "--delimiter", ":", "-o", model)
    assert riskcert.json("verify", model, data)["holds"]
    later = write(tmp_path / "later.csv", "b,a", "0,4", "0,0")
    assert riskcert.json("predict", model, later)["prediction"] == ["yes", "no"]

    data = write(data, "0,1,2", *(f"{k % 11},{k % 7},{2 * (k % 2)}" for k in range(3, 40)))
    assert "--header no" in riskcert.error("certify", data)
    riskcert.run("certify", data, "--header", "no", "-o", model)
    assert riskcert.json("verify", model, data)["holds"]


def test_an_assessment_remembers_its_file(riskcert, tmp_path):
    data = write(tmp_path / "data.tsv", *amounts(".", "\t"), "1.000\t")
    saved = tmp_path / "assessment.json"
    words = ["--target", "large", "--score", "amount", "--threshold", 5000, "--skip-unlabelled"]
    result = riskcert.json("assess", data, *words, "--decimal", "comma", "-o", saved)
    assert result["claims"][0]["estimate"] == 0
    assert riskcert.json("verify", saved, data)["holds"]


def test_the_answer_names_the_target(riskcert, csv):
    assert (
        'column "y", with 2 classes: "no", "yes"'
        in riskcert.run("certify", csv(**columns())).stdout
    )
    result = riskcert.json("certify", csv(**columns()))
    assert (result["target"], result["model"]["classes"]) == ("y", ["no", "yes"])


def test_new_names_are_no_sign_of_another_source(riskcert, csv, model):
    def people(seed, ports):
        names = [f"name {seed}-{k}" for k in range(60)]
        return csv(name=names, port=sorted(ports * 30), **columns(seed))

    riskcert.run("fit", people(0, ["S", "C"]), "-o", model)
    assert riskcert.run("predict", model, people(1, ["S", "C"])).stderr == ""
    assert '"port": most cells' in riskcert.run("predict", model, people(1, ["X", "Y"])).stderr
    assert 'it needs column "y"' in riskcert.error(
        "assess", model, csv(name="n", port="S", a=[1], b=[1])
    )


def test_a_list_of_columns_may_be_ignored(riskcert, tmp_path, csv):
    data = csv(p=range(60), q=range(60), **columns())
    assert riskcert.json("certify", data, "--ignore", "p,q")["data"]["features"] == 2
    data = csv(**{'"a,b"': range(60)}, **columns())
    assert riskcert.json("certify", data, "--ignore", "a,b")["data"]["features"] == 2


@pytest.mark.parametrize(
    "words",
    [
        ["fit"],
        ["fit", "--method", "pick-to-learn"],
        ["certify", "--per-class"],
        ["select", "-C", "1,2"],
    ],
)
def test_unlabelled_rows_may_be_skipped(riskcert, csv, model, words):
    whole = columns()
    gapped = csv(**{name: [*cells, "NA" if name == "y" else 1] for name, cells in whole.items()})
    assert "line 62" in (message := riskcert.error(*words, gapped))
    assert "--skip-unlabelled" in message
    done = riskcert.run(*words, gapped, "--skip-unlabelled", "-o", model)
    assert "among rows that get a label" in done.stdout
    assert "skipped 1 row without a label" in done.stderr
    stored = json.loads(model.read_text())
    assert (
        stored["certificate"]["upper"]
        == riskcert.json(*words, csv(**whole))["certificate"]["upper"]
    )
    for claim in stored["claims"]:
        assert "only-rows-that-get-a-label" in claim["assumptions"]
        assert "among rows that get a label" in claim["text"]
    assert riskcert.json("verify", model, gapped)["holds"]
    assert len(riskcert.json("predict", model, gapped)["prediction"]) == 61
    fresh = csv(**columns(seed=1, labels=("no", "")))
    assert "--skip-unlabelled" in riskcert.error("assess", model, fresh)
    for later in (["assess", model, fresh, "--skip-unlabelled"], ["monitor", model, fresh]):
        assert "among rows that get a label" in riskcert.run(*later).stdout


@pytest.mark.parametrize("method", [[], ["--method", "hold-out"]])
def test_a_series_says_that_it_skipped_rows(riskcert, csv, method):
    data = csv(x=[k / 400 for k in range(401)], y=[*(k / 800 for k in range(400)), ""])
    words = ["--family", "polynomial", "--max-degree", 1, "--loss-max", 1, *method]
    assert (
        "among rows that get a label"
        in riskcert.run("select", data, *words, "--skip-unlabelled").stdout
    )


def test_unknown_test_labels_are_quoted(riskcert, csv):
    test = csv(**columns(seed=1, labels=("no!", "yes!")))
    done = riskcert.run("certify", csv(**columns()), "--test", test, status=1)
    assert 'the labels "no!", "yes!" are none of the model\'s classes' in done.stderr


@pytest.mark.parametrize("command", ["fit", "certify", "select"])
def test_a_bad_test_file_is_refused_before_training(riskcert, csv, model, command):
    data = csv(**columns())
    for test, cause in [
        (csv(a=[1], y=["no"]), 'no column "b"'),
        (csv(a=[1], b=[1]), "lacks the target"),
        (csv(a=[1, 2], b=[1, "x"], y=["no", "no"]), "not a number"),
        (csv(a=[1], b=[1], y=["NA"]), "target is missing"),
        (csv(a=[1, 1], b=[1, 1], y=["No", "no"]), "only in case"),
    ]:
        assert cause in riskcert.error(command, data, "--test", test, "-o", model)
        assert not model.exists()


@pytest.mark.parametrize("command", ["certify", "select"])
def test_a_gap_in_the_test_file_needs_a_pilot(riskcert, csv, model, command):
    gapped = csv(a=[1, "NA"], b=[1, 1], y=["no", "yes"])
    words = [command, csv(**columns()), "--scale", "none", "--kernel", "linear", "--test", gapped]
    assert "line 3" in riskcert.error(*words, "-o", model)
    assert not model.exists()
    assert riskcert.json(*words, "--pilot", 0.2)["test"]["rows"] == 2


def test_the_targets_unit(riskcert, csv):
    sizes = columns()["a"]
    noise = columns()["b"]
    prices = [3 * size + error / 4 for size, error in zip(sizes, noise, strict=True)]
    small, large = (csv(size=sizes, price=[unit * p for p in prices]) for unit in (1, 2**17))
    widths = [riskcert.json("fit", data)["mean_half_width"] for data in (small, large)]
    assert widths[1] == pytest.approx(2**17 * widths[0])
    assert "unit" not in riskcert.run("certify", small, "--model", "svr").stderr
    warned = riskcert.run("certify", large, "--model", "svr").stderr
    advice = re.search(r"nearly constant; try (-C \S+)", warned)[1].split()
    tubes = [
        riskcert.json("certify", large, "--model", "svr", *c)["model"]["tube"] for c in ([], advice)
    ]
    assert tubes[1] < tubes[0] / 5


def test_advice_can_be_followed(riskcert, tmp_path, csv, model):
    bare, regression = tmp_path / "bare.json", tmp_path / "regression.json"
    riskcert.run("certify", csv(**columns()), "--scale", "none", "--kernel", "linear", "-o", bare)
    riskcert.run("fit", csv(**columns()), "-o", model)
    riskcert.run(
        "certify", csv(a=columns()["a"], y=columns()["b"]), "--model", "svr", "-o", regression
    )
    (folder := tmp_path / "sets").mkdir()
    write(folder / "priced.csv", "a,y", "$1.5,0", "$2.5,1")
    scores = csv(y=[0, 1], p=[0.1, "high"])
    for words in [
        ["predict", bare, csv(a=["NA"], b=[1])],
        ["assess", model, write(tmp_path / "wide.csv", "1,2,3,4,9")],
        ["assess", regression, csv(a=[1], y=["no"])],
        ["monitor", regression, csv(a=[1], y=["no"])],
        ["assess", scores, "--target", "y", "--score", "p"],
        [
            "monitor",
            csv(y=[k / 7 for k in range(20)], p=range(20)),
            "--target",
            "y",
            "--prediction",
            "p",
            "--risk",
            0.1,
        ],
        [
            "monitor",
            csv(y=[0, 1], p=[0, 1]),
            "--target",
            "y",
            "--score",
            "p",
            "--metric",
            "recall",
            "--risk",
            0.1,
        ],
        ["monitor", regression, csv(a=[1], y=[1]), "--threshold", 0, "--risk", 0.1],
        ["solve", RESERVE, csv(shortfall=["$1.00"])],
        ["study", folder],
    ]:
        message = riskcert.error(*words)
        offered = riskcert.run(words[0], "--help").stdout
        assert set(re.findall(r"--[a-z-]+", message)) <= set(re.findall(r"--[a-z-]+", offered))
        assert "write NA" not in message


def test_output_loses_nothing(riskcert, tmp_path, csv, model):
    data = csv(**columns())
    before = data.read_text()
    riskcert.run("certify", data, "-o", model)
    for words in (["certify"], ["fit"], ["predict", model], ["assess", model]):
        with data.open() as given:
            assert "overwrite an input" in riskcert.error(*words, "-", "-o", data, stdin=given)
    assert data.read_text() == before
    log = write(tmp_path / "log", "earlier")
    with log.open("a") as added:
        riskcert.run("predict", model, data, "-o", "/dev/stdout", stdout=added)
        number = added.fileno()
        riskcert.run("certify", data, "-o", f"/dev/fd/{number}", pass_fds=[number])
        riskcert.run("certify", data, "-o", log, stdout=added, status=2)
    assert (
        log.read_text()
        == "earlier\n" + riskcert.run("predict", model, data).stdout + model.read_text()
    )


def test_control_characters_reach_files_but_no_terminal(riskcert, csv, model):
    labels = ("\x1b[2Jno", "y\x9b\x07s")
    table = columns(rows=20, labels=labels)
    data = csv(a=table["a"], **{"y\x1b]0;": table["y"]})
    for words in [
        ["certify", data, "--per-class", "-o", model],
        ["predict", model, data],
        ["predict", model, data, "--json"],
        ["predict", model, data, "-o", "/dev/stdout"],
        ["certify", data, "--ignore", "absent"],
    ]:
        screen, terminal = pty.openpty()
        subprocess.run(
            [riskcert.path, *words], stdout=terminal, stderr=terminal, check=False, timeout=60
        )
        shown = os.read(screen, 1 << 16).decode()
        os.close(screen)
        os.close(terminal)
        assert not re.search("[\x1b\x9b\x07]", shown), words
    assert set(riskcert.json("predict", model, data)["prediction"]) == set(labels)
    assert all(label in riskcert.run("predict", model, data).stdout for label in labels)
