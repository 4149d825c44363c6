"""Plans, against SciPy's binomial and against samples of the planned size."""

import numpy as np
import pytest
from scipy.stats import binom


def powers(risk, rate, beta=0.01, most=20_000):
    """For 1, 2, ... rows, the chance that Clopper and Pearson's bound is at most `risk`."""
    rows = np.arange(1, most)
    return binom.cdf(binom.ppf(beta, rows, risk) - 1, rows, rate)


@pytest.mark.parametrize(
    ("words", "risk", "rate", "power", "counts"),
    [
        ("hold-out --risk 0.05 --error-rate 0.03", 0.05, 0.03, 0.9, "rows"),
        ("--risk 0.05 --expect 0.001", 0.05, 0.001, 0.9, "rows"),
        ("--require recall>=0.95 --expect 0.97", 0.05, 0.03, 0.9, "positive rows"),
        ("--require specificity>=80% --expect 0.9 --power 0.99", 0.2, 0.1, 0.99, "negative rows"),
        ("hold-out --require error<=0.5 --expect 0.45 --power 0.5", 0.5, 0.45, 0.5, "rows"),
        ("--require mae<=2 --expect 1 --loss-max 10", 0.2, 0.1, 0.9, "rows"),
        ("--require f1>=0.8 --expect 0.9 --group site", 0.2, 0.1, 0.9, "groups that have rows"),
        ("--require f1>=0.8 --expect 0.9", 1 / 3, 2 / 11, 0.9, "rows with a positive label"),
    ],
)
def test_a_plan_gives_the_fewest_rows_that_have_its_power(
    riskcert, words, risk, rate, power, counts
):
    result = riskcert.json("plan", *words.split())
    is_enough = powers(risk, rate) >= power
    assert result["samples"] == 1 + np.flatnonzero(is_enough)[0]
    assert result["steady_from"] == 2 + np.flatnonzero(~is_enough)[-1]
    assert result["power"] == power
    assert result["counts"].startswith(counts)
    text = riskcert.run("plan", *words.split()).stdout
    assert f"takes {result['samples']} {counts}" in text
    assert f"at least {power:.0%} of the time" in text


def test_a_support_share_has_a_power_too(riskcert):
    plan = riskcert.json("plan", "--require", "error<=0.1", "--support-share", 0.05)
    rows, support = plan["samples"], binom.ppf(0.9, plan["samples"], 0.05)
    words = ["bound", "scenario-compression", "--support", int(support), "--samples"]
    assert riskcert.json(*words, rows)["upper"] <= 0.1 < riskcert.json(*words, rows - 1)["upper"]


def test_a_count_that_is_held_fixed_has_no_power(riskcert):
    result = riskcert.json("plan", "--require", "recall>=0.95", "--errors", 0)
    assert (result["samples"], result["power"]) == (90, None)


def test_an_expectation_that_falls_short_is_unreachable(riskcert):
    result = riskcert.json("plan", "--require", "recall>=0.95", "--expect", 0.95)
    assert (result["status"], result["samples"]) == ("unreachable", None)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "as in --require 'recall>=0.95'"),
        ("--risk 0.1 --require error<=0.1 --expect 0", "not both"),
        ("--require recall>=0.95", "needs --expect"),
        ("--require recall>=0.95 --expect 97", "--expect is 97"),
        ("--risk 0.1 --expect 0.05 --errors 1", "takes the place of"),
        ("--risk 0.1 --expect 0.05 --power 90", "for 90%, give 0.9"),
        ("--risk 0.1 --errors 0 --power 0.9", "needs a count that is random"),
        ("--require auc>=0.9 --expect 0.95", "auc has no plan"),
        ("--require mae<=0.5 --expect 0.1", "needs --loss-max"),
        ("--require loss<=5 --expect 0.1", "every model meets"),
        ("scenario-compression --risk 0.1 --expect 0.05", "belongs to hold-out"),
        ("--require recall>=0.9 --support-share 0.05", "only how often a case fails"),
        ("--risk 0.1 --support 3 --group patient", "only hold-out applies"),
    ],
)
def test_a_plan_that_cannot_be_made_says_why(riskcert, words, message):
    assert message in riskcert.error("plan", *words.split())
