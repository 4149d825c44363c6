"""Pages for assess, fit and monitor."""

import json

from .. import figures
from .._core import percent, percent_up, verdicts
from ..figures._field import Field
from ..figures._standing import stands
from ..figures._wording import among, shown
from . import _claims as claims
from ._page import Page

_WORDED = ("certificate", "claims", "positive", "threshold", "sureness", "half_width")


def has_plain_claim(result: Field) -> bool:
    """Whether the certificate says all that is claimed, as it does for certify."""
    listed = result.listed("claims")
    if len(listed) > 1:
        return "classes" in result["certificate"]
    return not listed or (
        "upper" in listed[0]
        and "loss_max" not in listed[0]
        and listed[0]["bound"].text() != "learn-then-test"
    )


def _reasons(listed: list[Field]) -> list[str]:
    """Why some claims are "none", with each reason given once."""
    metrics: dict[str, dict[str, None]] = {}
    for claim in listed:
        if reason := claim.find("reason"):
            metrics.setdefault(reason.text(), {})[claim["metric"].text()] = None
    return [f"Where {', '.join(names)} has no claim: {why}." for why, names in metrics.items()]


def _add_new_rule(page: Page, result: Field) -> None:
    """A saved model holds its new rule, but a result may be read beside the old model."""
    if "new_rule" in result and result["new_rule"].boolean() and "checksum" not in result:
        page.verdict(
            "This is about the model under a new rule, and not about the model as it was given.",
            "caution",
        )


def add_verdicts(page: Page, result: Field) -> None:
    """The requirements, the rule and every claim."""
    if "passed" not in result and has_plain_claim(result):
        claims.add_claim(page, result)
        return
    parts = {name: result[name].value for name in _WORDED if name in result}
    has_spreads = "model" in result or "model_digest" in result
    heading, rule, rows = verdicts(json.dumps(parts), has_spreads)
    listed = result["claims"].items()
    says_something = any(claim["status"].text() == "ok" for claim in listed)
    if stands(result):
        _add_new_rule(page, result)
        claims.add_requirements(page, result)
        headline = heading if len(listed) > 1 and says_something else claims.statement_of(result)[0]
        page.verdict(headline, "claim" if says_something else "caution")
    else:
        claims.add_objection(page, result)
    for line in rule:
        page.paragraph(line)
    if reach := result.find("mean_half_width"):
        page.paragraph(
            f"On average the interval reaches {reach.number():.4g} to each side of the prediction."
        )
    if not stands(result):
        estimates = [
            [title, among(claim), estimate, source]
            for claim, (title, _, estimate, source) in zip(listed, rows, strict=True)
            if estimate
        ]
        if estimates:
            headings = ["Metric", "Among", "Estimate", "From"]
            page.table("An estimate promises nothing.", headings, estimates)
        return
    if not says_something:
        return
    page.table(
        "Each limit is a bound. An estimate promises nothing.",
        ["Metric", "Among", "Claim", "Estimate", "From"],
        [
            [title, among(claim), *numbers]
            for claim, (title, *numbers) in zip(listed, rows, strict=True)
        ],
    )
    page.items(_reasons(listed))
    if any("estimate" in claim and "subgroup" in claim for claim in listed):
        page.figure(
            figures.claims(result),
            "Forest plot of the claims; the table above has the values.",
            "Each dot is an estimate, and its line reaches to the certified limit.",
        )
    claims.explain_confidence(page, result["certificate"]["beta"].share())


def _add_curve(page: Page, result: Field) -> None:
    if "curve" not in result:
        return
    knob = result["curve"].items()[0]
    if not knob["values"].items():  # too few rows for a bin
        return
    name = knob["name"].text()
    page.section(f"The choice of a {name}")
    outcome = (
        f"Only the claims above are certified, and only at the chosen {name}."
        if name.replace("-", "_") in result
        else f"No {name} was chosen, and one that is read from this chart is not certified."
    )
    if not stands(result):
        outcome = f"No {name} is certified."
    page.figure(
        figures.rule_curve(result),
        f"Line chart of the metrics against the {name}, with any chosen one marked.",
        f"These lines are estimates. {outcome}",
    )


def _facts(result: Field) -> dict[str, str]:
    data = result["data"]
    facts = {"Data": f"{data['rows'].count()} rows; {data['pilot_rows'].count()} in the pilot"}
    if columns := data.find("columns"):
        facts["Columns"] = ", ".join(
            f"{role}: {shown(name)}" for role, name in columns.members().items()
        )
    if model := result.find("model"):
        facts |= {
            name.capitalize(): shown(model[name]) for name in ("target", "task", "description")
        }
        if "classes" in model:
            facts["Classes"] = ", ".join(shown(label) for label in model.listed("classes"))
        facts |= claims.proof_facts(result)
    for name, value in result["other_estimates"].members().items():
        facts[f"Estimated {name}"] = f"{percent(value.share())} (an estimate, not a bound)"
    digests = {
        "Data's digest": data.find("digest"),
        "Assessed model's checksum": result.find("model_digest"),
    }
    return facts | {name: digest.text() for name, digest in digests.items() if digest}


def assessment_page(result: Field) -> Page:
    is_fit = result["command"].text() == "fit"
    page = claims.titled(result, "Certificate of a fitted model" if is_fit else "Assessment")
    add_verdicts(page, result)
    claims.add_warnings(page, result)
    claims.add_assumptions(
        page, result, [name for c in result["claims"].items() for name in c["assumptions"].items()]
    )
    _add_curve(page, result)
    page.section("Evidence")
    page.facts(_facts(result))
    page.section("How to verify it")
    page.paragraph(
        "With the data as DATA, this recomputes the claims, and exits with status 1 unless they "
        "hold:"
    )
    if is_fit or "checksum" in result:
        page.commands(["riskcert verify MODEL DATA"])
    else:
        page.commands(
            ["riskcert verify RESULT DATA" + (" --model MODEL" if "model_digest" in result else "")]
        )
    page.paragraph("No program can check the assumptions: ask whoever gathered the data.")
    claims.add_settings(page, result)
    return page


def monitor_page(result: Field) -> Page:
    page = Page("A deployed model")
    headline, average = (line.text() for line in result["text"].items())
    page.verdict(headline, "failure" if result["alarm"].boolean() else "claim")
    page.paragraph(average)
    page.paragraph(
        f"While the promise is kept, the chance of ever raising the alarm is at most "
        f"{percent_up(result['alpha'].share())}, however often this is run. No alarm is no proof "
        "that it is kept. Each case must have been predicted before its label was known."
    )
    claims.add_warnings(page, result)
    page.section("The evidence over time")
    if result["history"]["row"].items():
        page.figure(
            figures.evidence(result),
            "Line charts of the evidence and of the average loss against the row.",
            "The alarm is raised when the evidence first reaches the dashed line. Evidence far "
            "above that line is cut off.",
        )
    page.facts(
        {
            name.capitalize(): shown(result[name])
            for name in ("metric", "unit", "rows", "samples", "risk")
        }
    )
    return page
