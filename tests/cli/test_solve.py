import itertools
import random
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
LEVEL = """{"version": 1, "variables": {"x": {%s}}, "%s": "x",
            "scenario_constraints": ["x >= demand"]}"""


@pytest.fixture
def files(tmp_path):
    def write(bounds="", sense="minimize", rows="day,demand\nmon,3\n\ntue,8\nwed,5\n"):
        (tmp_path / "program.json").write_text(LEVEL % (bounds, sense))
        (tmp_path / "rows.csv").write_text(rows)
        return tmp_path / "program.json", tmp_path / "rows.csv"

    return write


def draw(name, path, seed):
    with path.open("w") as output:
        table = {"portfolio": "returns", "reserve": "shortfalls"}[name]
        words = [sys.executable, EXAMPLES / "simulate.py", table, "--rows=5000", f"--seed={seed}"]
        subprocess.run(words, stdout=output, check=True)
    return path


def test_json_gives_the_decision_its_lines_and_the_bound(riskcert, files):
    result = riskcert.json("solve", *files())
    assert (result["command"], result["decision"], result["cost"]) == ("solve", {"x": 8}, 8)
    assert result["scenarios"] == {"supporting": [4], "violated": [], "discarded": []}
    assert result["options"]["method"] == "pick-to-learn"
    bound = riskcert.json("bound", "scenario-compression", "--samples", 3, "--support", 1)
    assert result["certificate"]["upper"] == bound["upper"]
    assert [entry["status"] for entry in result["comparison"]] == ["ok"] * 3 + ["not-applicable"]


def test_the_printed_decision_is_the_certified_one(riskcert, files):
    text = riskcert.run("solve", *files(rows="demand\n1\n333.3333333333333\n")).stdout
    assert "= 333.3333333333333\n" in text


def test_text_leads_with_the_claim(riskcert, files):
    text = riskcert.run("solve", *files()).stdout
    assert text.startswith("With 99% confidence, this decision violates at most ")
    assert "fails by more than 1e-07" in text
    assert "1 scenario: line 4" in text


def test_programs_without_a_solution_are_named(riskcert, files):
    message = riskcert.error("solve", *files(bounds='"max": 6'))
    assert all(words in message for words in ["infeasible", "line 4", "--penalty"])
    assert 'unbounded: "x"' in riskcert.error("solve", *files(sense="maximize"))


def test_a_time_series_is_withheld(riskcert, files):
    draw = random.Random(0)
    walk = itertools.accumulate(draw.gauss(0, 1) for _ in range(200))
    rows = "demand\n" + "".join(f"{level}\n" for level in walk)
    assert riskcert.json("solve", *files(rows=rows), status=1)["claims"][0]["status"] == "withheld"


def test_bad_scenarios_name_their_place(riskcert, files):
    assert '"demand", which is neither' in riskcert.error("solve", *files(rows="load\n1\n2\n"))
    assert "line 3" in riskcert.error("solve", *files(rows="demand\n1\nlots\n2\n"))


@pytest.mark.parametrize("name", ["portfolio", "reserve"])
@pytest.mark.parametrize(
    "options",
    [[], ["--discard", 50], ["--penalty", "0.05,0.2,1"], ["--method", "hold-out"]],
)
def test_examples_keep_their_promise_on_new_scenarios(riskcert, tmp_path, name, options):
    rows, later = draw(name, tmp_path / "rows.csv", 0), draw(name, tmp_path / "later.csv", 1)
    result = riskcert.json("solve", EXAMPLES / f"{name}.json", rows, "--test", later, *options)
    for entry in result.get("sweep", [result]):
        assert entry["test"]["error"] <= entry["certificate"]["upper"] < 0.15
    assert len(result.get("sweep", [])) == (3 if "--penalty" in options else 0)


def demands(count):
    return "demand\n" + "".join(f"{i}\n" for i in random.Random(0).sample(range(count), count))


def test_a_risk_is_a_requirement_that_leads_the_answer(riskcert, files):
    arguments = ("solve", *files(rows=demands(1000)), "--risk", 0.05)
    lines = riskcert.run(*arguments).stdout.splitlines()
    assert lines[0] == "Requirement met: risk<=0.05."
    result = riskcert.json(*arguments)
    assert (result["risk"], result["requirements"][0]["met"]) == (0.05, True)
    assert 0.049 < result["certificate"]["upper"] <= 0.05
    assert 30 <= len(result["scenarios"]["violated"]) == 999 - result["decision"]["x"]


def test_too_few_scenarios_for_a_risk_exit_with_1_and_say_how_many_would_do(riskcert, files):
    done = riskcert.run("solve", *files(rows=demands(100)), "--risk", "0.2,0.01", status=1)
    assert done.stdout.startswith("Requirement not met: too few scenarios to show risk<=0.01; ")
    assert "would do" in done.stdout.splitlines()[0]
    assert "not met\n" in done.stdout


def test_small_sample_is_advised_only_where_it_is_not_used(riskcert, files):
    arguments = ("solve", *files(rows=demands(100)))
    assert "--small-sample is usually tighter" in riskcert.run(*arguments).stdout
    assert "advice" not in riskcert.run(*arguments, "--small-sample").stdout


def test_the_tolerance_follows_the_units_unless_it_is_given(riskcert, files):
    rows = "demand\n" + "".join(f"{k * 37 % 101}e-11\n" for k in range(101))
    scaled = riskcert.json("solve", *files(rows=rows), "--independent")
    assert (scaled["decision"]["x"], scaled["certificate"]["tolerance"]) == (1e-9, 1e-16)
    given = riskcert.json("solve", *files(rows=rows), "--independent", "--tolerance", 1e-7)
    assert given["certificate"]["tolerance"] == 1e-7
    assert "coarse" in given["warnings"][0]


def test_a_variable_that_hides_a_column_from_its_constraint_is_refused(riskcert, files):
    program, rows = files(rows="demand,x\n1,5\n2,6\n")
    assert "is a variable" in riskcert.run("solve", program, rows).stderr
    program.write_text(program.read_text().replace('["x >= demand"', '["x >= demand", "x >= 1"'))
    assert "both a variable and a column" in riskcert.error("solve", program, rows)
