"""The page for select --family."""

from .. import figures
from .._core import confidence, number_up, squared_error_words
from ..figures._field import Field
from ..figures._standing import stands
from ..figures._wording import shown
from . import _claims as claims
from ._page import Page

_BOUND_INPUTS = ("samples", "dimension", "empirical", "loss_max", "moment", "tau", "beta")


def _loss_claim(bound: Field) -> str:
    clip = bound["loss_max"].number() if "loss_max" in bound else None
    return squared_error_words(bound["upper"].number(), clip)


def _add_claim(page: Page, result: Field, bounds: list[Field]) -> None:
    options = result["options"]
    choice = (
        f"The {options['criterion'].text()} criterion chooses degree "
        f"{result['chosen']['degree'].count()} of the {result['family'].text()} family."
    )
    if not stands(result):
        claims.add_objection(page, result)
        page.paragraph(choice)
        return
    if not bounds:
        page.verdict(f"{choice} Nothing is guaranteed about its error.", "caution")
        return
    beta = options["beta"].share()
    words = ", and ".join(map(_loss_claim, bounds))
    page.paragraph(choice)
    source = ""
    if scope := next(
        (claim["scope"] for claim in result.listed("claims") if "scope" in claim), None
    ):
        source = f' from the same {scope["values"].count()} values of "{scope["column"].text()}"'
    page.verdict(f"With {confidence(beta)} confidence, on new rows{source} {words}.", "claim")
    claims.explain_confidence(page, beta)


def _add_estimates(page: Page, result: Field) -> None:
    page.section("Estimates for each degree")
    page.figure(
        figures.criteria(result),
        "Line chart of each criterion against the degree; the table below has the values.",
        "A criterion chooses the degree at which its line is lowest.",
    )
    members = result["candidates"].items()
    names = list(result["chosen"]["estimates"].members())
    chosen = [
        i for i, m in enumerate(members) if m["degree"].value == result["chosen"]["degree"].value
    ]
    rows = [
        [
            shown(member["degree"]) + (" (chosen)" if i in chosen else ""),
            shown(member["parameters"]),
            shown(member["empirical"]),
            *(shown(member["estimates"].find(name) or Field("infinite")) for name in names),
        ]
        for i, member in enumerate(members)
    ]
    caption = "Estimates of the mean squared error (mcic: absolute error), with no guarantee."
    page.table(caption, ["Degree", "Parameters", "Training", *names], rows, chosen)


def _add_evidence(page: Page, result: Field) -> None:
    page.section("Evidence")
    data, chosen = result["data"], result["chosen"]
    facts = {
        "Data": f"{shown(data['rows'])} rows; {shown(data['pilot_rows'])} in the pilot",
        "Inputs": ", ".join(shown(entry["name"]) for entry in chosen["inputs"].items()),
        "Model": f"{shown(chosen['parameters'])} coefficients, which are in the result file",
    }
    if test := result.find("test"):
        error = shown(test.find("mean_squared_error"))
        facts["Test file"] = f"mean squared error {error} on {shown(test['rows'])} rows"
    page.facts(facts)
    if not stands(result):
        return
    rows = [
        [
            entry["bound"].text(),
            number_up(entry["upper"].number()) if status == "ok" else status.replace("-", " "),
            entry["reason"].text() if "reason" in entry else "",
        ]
        for entry in result["comparison"].items()
        for status in [entry["status"].text()]
    ]
    caption = "Bounds, which pay for the choice of degree."
    page.table(caption, ["Bound", "Mean loss, at most", "Note"], rows)


def series_page(result: Field) -> Page:
    page = claims.titled(result, "Choice of a regression series")
    bounds = [entry for entry in result["comparison"].items() if entry["status"].text() == "ok"]
    _add_claim(page, result, bounds)
    claims.add_warnings(page, result)
    claims.add_assumptions(
        page, result, [name for bound in bounds for name in bound.listed("assumptions")]
    )
    _add_evidence(page, result)
    _add_estimates(page, result)
    page.section("How to verify it")
    page.paragraph("Run the selection again with the settings below, and recompute any bound:")
    lines = [claims.command("select", "DATA", options={"family": result["family"].text()})]
    for bound in bounds if stands(result) else ():
        inputs = {name: bound[name].value for name in _BOUND_INPUTS if name in bound}
        lines.append(claims.bound_command(bound["bound"].text(), inputs))
    page.commands(lines)
    claims.add_settings(page, result)
    return page
