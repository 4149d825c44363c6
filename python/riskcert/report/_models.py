"""Pages for certify, select, verify and saved models."""

from .. import figures
from .._core import number_up, percent
from ..figures._choices import varied_settings
from ..figures._field import Field
from ..figures._standing import stands
from ..figures._wording import shown
from . import _claims as claims
from ._assessments import add_verdicts, has_plain_claim
from ._page import Page

_KINDS = {
    "svm": "support vector machine",
    "svr": "support vector regression",
    "svdd": "support vector data description",
    "one-class": "one-class support vector machine",
    "twin": "twin support vector machine",
    "interval": "interval predictor",
}


def _listed(part: Field, names: dict[str, str]) -> str:
    phrases = [words.format(shown(part[key])) for key, words in names.items() if key in part]
    return "; ".join(text.removesuffix("s") if text.startswith("1 ") else text for text in phrases)


def _facts(result: Field) -> dict[str, str]:
    facts = {}
    if data := result.find("data"):
        sizes = {"rows": "{} rows", "features": "{} features", "repeated_rows": "{} repeated rows"}
        facts["Data"] = _listed(data, sizes)
        if "pilot_rows" in data and data["pilot_rows"].count() > 0:
            facts["Pilot"] = (
                f"{data['pilot_rows'].count()} rows, drawn at random. Anything may be fitted on "
                "them, so they are not among the certified rows."
            )
    if stored := result.find("preprocessing"):
        if (target := stored.find("target")) and "name" in target:
            facts["Target"] = shown(target["name"])
        if names := [shown(c["name"]) for c in stored.listed("columns") if "name" in c]:
            facts["Columns"] = ", ".join(names)
    if model := result.find("model"):
        kind = model["kind"].text()
        settings = {name: name + " = {}" for name in ("C", "gamma", "degree", "nu")}
        parts = {"kernel": "{} kernel", **settings, "support_vectors": "{} support vectors"}
        facts["Model"] = f"{_KINDS.get(kind, kind)}; {_listed(model, parts)}".rstrip("; ")
        if "classes" in model:
            facts["Classes"] = ", ".join(shown(label) for label in model.listed("classes"))
    if solver := result.find("solver"):
        parts = {"status": "{}", "gap": "duality gap {}", "rounds": "{} rounds"}
        facts["Solver"] = _listed(solver, parts)
    return facts | claims.proof_facts(result) | _measurements(result)


def _measurements(result: Field) -> dict[str, str]:
    facts = {}
    evidence = result.find("evidence") or Field({})
    if error := evidence.find("training_error"):
        facts["Training file"] = f"{percent(error.share())} of its rows fail (not a bound)"
    if tube := evidence.find("tube"):
        facts["Interval half-width"] = (
            f"on the training rows, {number_up(tube['mean_half_width'].number(), 4)} on average "
            f"and at most {number_up(tube['largest_half_width'].number(), 4)}"
        )
    for entry in result.listed("estimates"):
        name = f"Estimate by {entry['estimate'].text()}"
        facts[name] = f"{percent(entry['error'].share())} (an estimate, not a bound)"
    return facts


def _add_evidence(page: Page, result: Field) -> None:
    page.section("Evidence")
    page.facts(_facts(result))
    evidence = result.find("evidence") or Field({})
    if margins := evidence.find("margins"):
        page.figure(
            figures.margins(result),
            f"Histogram of margins; {percent(margins['error'].share())} of the certified rows are "
            "misclassified.",
            "How firmly the model classifies the certified rows. Left of 0 it is wrong; right of 1 "
            "it is right with room to spare.",
        )
    if "tube" in evidence:
        page.figure(
            figures.tube(result),
            "Mean intervals and targets against the prediction, and the share that is outside.",
            "Each mark stands for ten or more training rows. A certificate bounds how often a new "
            "target falls outside its interval, over all predictions together.",
        )


def _outcome(candidate: Field, has_bounds: bool) -> list[str]:
    note = "chosen" if candidate["chosen"].boolean() else ""
    if reason := candidate.find("skipped"):
        note = f"{note} skipped: {reason.text()}".strip()
    return [
        claims.share_bound(candidate) if has_bounds and "upper" in candidate else "",
        shown(candidate["cv_estimate"]) if "cv_estimate" in candidate else "",
        note,
    ]


def _add_selection(page: Page, result: Field) -> None:
    candidates = result["selection"]["candidates"].items()
    page.section("The choice among candidates")
    page.paragraph(
        "A choice made with the certified rows is paid for: the candidates share beta. "
        "Cross-validation uses the pilot alone and costs nothing, but its scores are estimates."
    )
    if stands(result):
        page.figure(
            figures.selection(result),
            "Grid of the candidates' scores; the table below has the values.",
            "Paler is lower.",
        )
    settings = varied_settings(candidates)
    names = list(dict.fromkeys(name for setting in settings for name in setting))
    headings = ["No.", *names, "Risk, at most", "Cross-validation estimate", "Note"]
    rows = [
        [
            str(i + 1),
            *(setting.get(name, "") for name in names),
            *_outcome(candidate, stands(result)),
        ]
        for i, (candidate, setting) in enumerate(zip(candidates, settings, strict=True))
    ]
    used = [j for j in range(len(headings)) if any(row[j] for row in rows)]
    page.table(
        "Every candidate.",
        [headings[j] for j in used],
        [[row[j] for j in used] for row in rows],
        [i for i, candidate in enumerate(candidates) if candidate["chosen"].boolean()],
    )


def _add_verification(page: Page, result: Field) -> None:
    page.section("How to verify it")
    if shown(result.find("command")) in ("certify", "select"):
        model = (
            "this file" if "checksum" in result else "the saved model (from -o, or riskcert.save)"
        )
        page.paragraph(
            f"With {model} as MODEL and its training file as DATA, this recomputes the counts and "
            "the claim, and exits with status 1 if they do not hold:"
        )
        page.commands(["riskcert verify MODEL DATA"])
    else:
        page.paragraph("Fit it again on the same rows with the settings below, and compare.")
    claims.add_arithmetic(page, result)
    page.paragraph("No program can check the assumptions: ask whoever gathered the data.")
    if replay := result.find("replay"):
        digest, checksum = replay["data_digest"].text(), result["checksum"].text()
        page.facts({"Training data's digest": digest, "Model's checksum": checksum})


def model_page(result: Field) -> Page:
    page = claims.titled(
        result, "Certificate of a saved model" if "checksum" in result else "Certificate"
    )
    claims.add_claim(page, result)
    claims.add_warnings(page, result)
    claims.add_assumptions(page, result, result["certificate"]["assumptions"].items())
    _add_evidence(page, result)
    per_class = " They bound the error over all classes, not within each."
    claims.add_comparison(
        page,
        result,
        "The certificate's bound was chosen before the data were seen. Each of the others holds "
        "alone, so the smallest of them is not a certificate."
        + (per_class if "classes" in result["certificate"] else ""),
    )
    if "selection" in result:
        _add_selection(page, result)
    _add_verification(page, result)
    claims.add_settings(page, result)
    return page


def verification_page(result: Field) -> Page:
    page = Page("Verification")
    is_partial = result["partial"].boolean()
    holds = result["holds"].boolean() and not is_partial and stands(result)
    if holds:
        page.paragraph("The certificate was recomputed from its data, and it holds.")
        add_verdicts(page, result)
        claims.add_assumptions(page, result, result["certificate"]["assumptions"].items())
    else:
        verdict = result.find("verdict") or Field("The certificate was not shown to hold.")
        is_open = is_partial or ("other_data" in result and result["other_data"].boolean())
        page.verdict(verdict.text(), "caution" if is_open else "failure")
    for key, heading in (
        ("problems", "Problems"),
        ("checked", "What was checked"),
        ("unchecked", "What cannot be checked"),
    ):
        page.listing(heading, [line.text() for line in result.listed(key)])
    if holds:
        page.section("Evidence")
        page.facts(claims.proof_facts(result))
    page.section("How to verify it")
    page.paragraph("Repeat the check, with the saved model and its training file:")
    page.commands(["riskcert verify MODEL DATA"])
    if holds and has_plain_claim(result):
        claims.add_arithmetic(page, result)
    return page
