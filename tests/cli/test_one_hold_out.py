"""Every hold-out takes the claims that `fit` takes."""

import io
import re

import numpy as np
import pandas as pd
import pytest


def patients(csv, rows, seed):
    rng = np.random.default_rng(seed)
    ill = rng.random(rows) < 0.4
    marker = rng.normal(1.5 * ill)
    site = rng.choice(["north", "south"], rows)
    return csv(marker=marker, age=rng.normal(size=rows), site=site, ill=ill.astype(int)), ill


@pytest.mark.parametrize("command", [["certify"], ["select", "-C", "0.1,1"]])
def test_an_svm_meets_a_requirement_in_each_subgroup(riskcert, csv, tmp_path, command):
    (data, _), (fresh, ill) = patients(csv, 3000, 1), patients(csv, 20_000, 2)
    model = tmp_path / "model.json"
    asked = ["--require", "recall>=0.9", "--metric", "specificity", "--by", "site"]
    result = riskcert.json(
        *command, data, "--kernel", "linear", "--method", "hold-out", *asked, "-o", model
    )
    assert result["passed"]
    assert riskcert.json("verify", model, data)["holds"]
    says_ill = pd.read_csv(io.StringIO(riskcert.run("predict", model, fresh).stdout)).prediction
    site = pd.read_csv(fresh).site
    assert len(result["claims"]) == 6
    for claim in result["claims"]:
        rows = ill == (claim["metric"] == "recall")
        rows = rows & (site == claim["subgroup"]["value"]) if claim["subgroup"] else rows
        assert claim["lower"] <= (says_ill == ill)[rows].mean() <= claim["lower"] + 0.15


def test_a_compression_refuses_a_metric_that_it_cannot_bound(riskcert, csv):
    assert "hold-out" in riskcert.error("certify", patients(csv, 200, 1)[0], "--metric", "auc")


def test_a_series_gets_intervals_of_a_required_coverage(riskcert, csv):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 4000)
    data = csv(x=x, y=x**2 + rng.normal(0, 0.1, len(x)))
    words = ["select", data, "--family", "polynomial", "--method", "hold-out"]
    result = riskcert.json(*words, "--require", "coverage>=0.9")
    assert result["passed"]
    assert 0.1645 <= result["half_width"] <= 0.19  # the normal's 90% is at 1.645


def test_a_shortfall_is_given_in_the_metric_that_was_required(riskcert, csv):
    words = ["certify", patients(csv, 2000, 1)[0], "--method", "hold-out", "--require"]
    result = riskcert.json(*words, "accuracy>=0.99", status=1)
    shown = float(re.search(r"estimate is ([\d.]+)%", result["requirements"][0]["text"])[1])
    assert shown == pytest.approx(100 - 100 * result["claims"][0]["estimate"], abs=0.1)


def test_a_test_file_is_judged_by_the_claims_metric(riskcert, csv):
    (data, _), (test, ill) = patients(csv, 2000, 1), patients(csv, 2000, 2)
    words = ["certify", data, "--method", "hold-out", "--require", "recall>=0.9", "--test", test]
    assert re.search(
        rf"recall 9[\d.]+%, from {ill.sum()} .* test file", riskcert.run(*words).stdout
    )
