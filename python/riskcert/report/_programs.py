"""The page for solve."""

from .. import figures
from .._core import percent
from ..figures._field import Field
from ..figures._standing import stands
from ..figures._wording import shown
from . import _claims as claims
from ._page import Page

_LISTED_LINES = 30


def _lines(lines: list[Field]) -> str:
    if not lines:
        return "none"
    listed = ", ".join(shown(line) for line in lines[:_LISTED_LINES])
    noun = "line" if len(lines) == 1 else "lines"
    return f"{len(lines)}, on {noun} {listed}" + (", …" if len(lines) > _LISTED_LINES else "")


def _add_decision(page: Page, result: Field) -> None:
    page.section("The decision")
    values = [[name, repr(v.number())] for name, v in result["decision"].members().items()]
    caption = "The claim is about these exact values: rounding them may break a constraint."
    if not stands(result):
        caption = "Nothing is claimed about these values."
    page.table(caption, ["Variable", "Value"], values)
    solver, data = result["solver"], result["data"]
    remark = "" if solver["status"].text() == "optimal" else " (not the optimum over all scenarios)"
    facts = {"Cost": shown(result["cost"], 8) + remark}
    if penalty := result.find("penalty"):
        objective = shown(solver["objective"], 8)
        facts["Penalty"] = f"{shown(penalty)}, which makes the objective {objective}"
    if risk := result.find("risk"):
        facts["Risk asked for"] = f"at most {percent(risk.share(), 12)}"
    page.facts(facts)
    page.section("Evidence")
    facts = {"Data": f"{shown(data['rows'])} scenarios; {shown(data['pilot_rows'])} in the pilot"}
    for name, lines in result["scenarios"].members().items():
        facts[f"{name.capitalize()} scenarios"] = _lines(lines.items())
    page.facts(facts | claims.proof_facts(result))


def _add_sweep(page: Page, result: Field) -> None:
    setting = "risk" if result.find("risk") else "penalty"
    page.section("Cost against risk")
    page.paragraph(
        "These certificates hold together, so any of the decisions may be chosen. The one above is "
        "the safest; the result file has the others' values."
    )
    page.figure(
        figures.cost_risk(result),
        "Line chart of cost against certified risk; the table below has the values.",
        f"One point for each {setting}. The cost is what the program minimises or maximises, "
        "without any penalties.",
    )
    is_tested = "test" in result
    rows = [
        [
            shown(entry[setting]),
            shown(entry["cost"], 8),
            str(len(entry["scenarios"]["violated"].items())),
            claims.share_bound(entry["certificate"]),
            *([percent(entry["test"]["error"].share())] if is_tested else []),
        ]
        for entry in result["sweep"].items()
    ]
    first = "Risk asked for" if setting == "risk" else "Penalty"
    headings = [first, "Cost", "Scenarios violated", "Risk, at most"]
    marked = [i for i, row in enumerate(rows) if row[0] == shown(result[setting])]
    page.table("The sweep.", headings + (["Test file"] if is_tested else []), rows, marked)


def program_page(result: Field) -> Page:
    page = claims.titled(result, "Certificate of a decision")
    claims.add_claim(page, result)
    claims.add_warnings(page, result)
    claims.add_assumptions(page, result, result["certificate"]["assumptions"].items())
    _add_decision(page, result)
    if result.listed("sweep") and stands(result):
        _add_sweep(page, result)
    claims.add_comparison(
        page,
        result,
        "These theorems describe the exact optimum, if it is unique. A solver only nears it, so "
        "they are not certificates of this decision.",
    )
    page.section("How to verify it")
    page.paragraph(
        "The same program, scenarios and settings give the same decision and counts, unless a time "
        "limit ended the search. Run this with the settings below, and compare:"
    )
    page.commands(["riskcert solve PROGRAM SCENARIOS --json"])
    claims.add_arithmetic(page, result)
    claims.add_settings(page, result)
    return page
