"""The parts of a page that every certificate has: its claim, assumptions and proof."""

import shlex
from collections.abc import Mapping

from .. import figures
from .._core import percent, percent_down, percent_up
from .._results import statement
from ..figures._field import Field
from ..figures._standing import is_refuted, is_withheld, stands
from ..figures._wording import shown
from ._page import Page

ASSUMPTIONS = {
    "independent-draws": "The rows are independent draws from the same source as the new cases. "
    "Time series, several rows from one subject, oversampling and a changing source break this.",
    "independent-groups": "The groups are independent draws from the same source as a new one. "
    "Rows within a group may depend on each other in any way, and each group weighs the same.",
    "independent-blocks": "These blocks of consecutive rows, and future ones, are independent "
    "draws from one source. A trend, a season or a slow change breaks this, and no data can "
    "confirm it.",
    "independence-asserted": "Whoever ran this vouched that the rows are independent, so the "
    "checks that would withhold the claims were overruled. Ask on what grounds.",
    "same-classes-at-any-prevalence": "At the stated prevalence, the positive cases are like these "
    "positive rows, and the negative cases like these negative rows.",
    "settings-fixed-beforehand": "The settings, the seed and the method were chosen before the "
    "certified rows were looked at, or every alternative tried is counted among the candidates.",
    "inputs-not-fitted-on-these-rows": "Nothing that made the inputs, such as a scaler or a choice "
    "of features earlier in a pipeline, was fitted on these rows.",
    "procedure-sees-only-its-rows": "The procedure is deterministic, judges each row alone, and "
    "knows nothing of the certified rows but those that it is given.",
    "model-not-fitted-on-these-rows": "The model was neither trained nor chosen on these rows, "
    "or on other rows of their groups. Only whoever made it can know that.",
    "loss-within-its-range": "No loss can ever exceed the greatest that was stated, which is 1 by "
    "default. No sample can rule out a rare, larger one.",
    "rows-in-random-order": "The rows were not sorted. Their values were unknown, or too few of "
    "them differ, to make the pilot a random share of a sorted file.",
    "only-rows-that-get-a-label": "Rows without a label were skipped. Nothing is claimed about new "
    "cases like those, which may be unlike the others.",
    "moment-ratio": "For every function that could have been chosen, the squared error's p-norm is "
    "at most tau times its mean, with the moment p and the tau given. Data cannot confirm this.",
}


def statement_of(result: Field) -> tuple[str, list[str], str, str]:
    return statement({name: field.value for name, field in result.members().items()})


def explain_confidence(page: Page, beta: float) -> None:
    page.paragraph(
        f"The confidence is about the data: the chance of drawing rows that lead to a false claim "
        f"is at most {percent_up(beta)}. The claim is about new cases on average, and promises "
        "nothing for any one of them. Bounds are rounded outward, and the confidence down."
    )


def titled(result: Field, title: str) -> Page:
    """A page that is not headed as a certificate when it is none."""
    if stands(result):
        return Page(title)
    return Page(
        f"No certificate: the claims are {'withheld' if is_withheld(result) else 'refuted'}"
    )


def add_objection(page: Page, result: Field) -> None:
    """Why no claim stands, and so no requirement is met."""
    if is_withheld(result):
        page.verdict(result["claims"].items()[0]["text"].text(), "failure")
    if is_refuted(result):
        page.verdict(result["test"]["text"].text(), "failure")
    page.paragraph("Nothing on this page is a bound on new cases, and an estimate may mislead.")
    if asked := [requirement["require"].text() for requirement in result.listed("requirements")]:
        page.paragraph(f"No requirement is met: {', '.join(asked)}.")


def add_requirements(page: Page, result: Field) -> None:
    for requirement in sorted(result.listed("requirements"), key=lambda r: r["met"].boolean()):
        page.verdict(
            requirement["text"].text(), "claim" if requirement["met"].boolean() else "failure"
        )


def add_claim(page: Page, result: Field) -> None:
    if not stands(result):
        add_objection(page, result)
        return
    certificate = result["certificate"]
    beta = certificate["beta"].share()
    uppers = [claim["upper"].share() for claim in certificate.listed("classes") or [certificate]]
    headline, parts, conditions, _ = statement_of(result)
    add_requirements(page, result)
    page.verdict(headline, "claim" if max(uppers) < 1 else "caution")
    page.items(parts)
    if min(uppers) < 1:
        if conditions:
            page.paragraph(conditions)
        explain_confidence(page, beta)


def add_warnings(page: Page, result: Field) -> None:
    page.listing("Warnings", [warning.text() for warning in result.listed("warnings")])


def add_assumptions(page: Page, result: Field, names: list[Field]) -> None:
    unique = dict.fromkeys(name.text() for name in names)
    page.listing(
        "What this assumes" if stands(result) else "What a claim would assume",
        [f"{ASSUMPTIONS[name]} ({name})" if name in ASSUMPTIONS else name for name in unique],
    )


def proof_facts(result: Field) -> dict[str, str]:
    certificate = result["certificate"]
    facts = {
        "Method": f"{certificate['method'].text()}, with the bound {certificate['bound'].text()}",
        "Proof" if stands(result) else "Counted": statement_of(result)[3],
    }
    if test := result.find("test"):
        facts["Test file"] = (
            f"{percent(test['error'].share())} of its {test['rows'].count()} rows fail "
            "(a measurement, not a bound)"
        )
    return facts


def share_bound(entry: Field) -> str:
    """A bound on a probability, for a table."""
    if "upper" not in entry:
        return "does not apply"
    upper = entry["upper"].share()
    if lower := entry.find("lower"):
        return f"{percent_down(lower.share())} to {percent_up(upper)}"
    return percent_up(upper) if upper < 1 else "vacuous"


def add_comparison(page: Page, result: Field, explanation: str) -> None:
    name = result["certificate"]["bound"].text()
    entries = sorted(result.listed("comparison"), key=lambda entry: "upper" not in entry)
    if not entries or not stands(result):
        return
    page.section("Other bounds")
    page.paragraph(explanation)
    if any("upper" in entry and entry["bound"].text() != name for entry in entries):
        page.figure(
            figures.comparison(result),
            "Bar chart of the certificate and the other bounds; the table below has the values.",
            "Shorter is tighter.",
        )
    rows = []
    for entry in entries:
        note = entry["reason"].text() if "reason" in entry else ""
        if assumes := entry.find("assumes"):
            note = f"only if {assumes.text()}"
        if entry["bound"].text() == name:
            note = "the certificate"
        rows.append([entry["bound"].text(), share_bound(entry), note])
    marked = [i for i, row in enumerate(rows) if row[0] == name]
    page.table("Every bound considered.", ["Bound", "Risk", "Note"], rows, marked)


def flag(name: str, value: object) -> list[str]:
    """On its own, a value that starts with a dash could be read as another option."""
    option, text = f"--{name.replace('_', '-')}", str(value)
    return [f"{option}={text}"] if text.startswith("-") else [option, text]


def command(*words: str, options: Mapping[str, object]) -> str:
    """A line for the shell, with every number in full."""
    flags = [word for name, value in options.items() for word in flag(name, value)]
    return shlex.join(["riskcert", *words, *flags])


def bound_command(name: str, inputs: Mapping[str, object]) -> str:
    if name == "bounded-mean":  # it reads the losses themselves
        inputs = {"losses": "LOSSES"} | {
            k: v for k, v in inputs.items() if k in ("loss_max", "beta")
        }
    return command("bound", name, options=inputs)


def add_arithmetic(page: Page, result: Field) -> None:
    if not stands(result):
        return
    certificate = result["certificate"]
    name = certificate["bound"].text()
    parts = certificate.listed("classes") or [certificate]
    claims = result.listed("claims") or parts
    page.paragraph(
        "The bound follows from what was counted. Beta here is what is left for one bound after "
        "paying for candidates, classes and rounds:"
    )
    lines = []
    for part, claim in zip(parts, claims, strict=False):
        inputs = {
            "samples": part["samples"].count(),
            "errors" if name == "hold-out" else "support": part["support"].count(),
            **({"focus": claim["focus"].count()} if "focus" in claim else {}),
            "beta": certificate["bound_beta"].share(),
        }
        lines += [bound_command(name, inputs)] if inputs["samples"] else []
    page.commands(lines)


def add_settings(page: Page, result: Field) -> None:
    if options := result.find("options"):
        page.section("Settings")
        given = {name: v for name, v in options.members().items() if v.value not in (None, [])}
        page.facts({name: shown(v, 12) for name, v in given.items()}, "settings")
    if recipe := result.find("recipe"):
        parts = [part.text() for part in recipe.members().values() if part.value is not None]
        page.paragraph(f"The recipe, by which verify repeats the run: {', '.join(parts)}.")
