"""Pages for bound and plan, which start from numbers and see no data."""

from .._core import bound_words, confidence, number_up, percent, percent_up
from ..figures._field import Field
from ..figures._wording import shown
from . import _claims as claims
from ._library import theorem_of
from ._page import Page

_ON_A_LOSS = ("vc-bounded-loss", "vc-unbounded-loss", "bounded-mean")


def _add_conditions(page: Page, name: str, has_groups: bool) -> None:
    page.listing(
        "What this assumes",
        [
            claims.ASSUMPTIONS["independent-groups" if has_groups else "independent-draws"],
            theorem_of(name),
            "The inputs below are right. They were given as numbers: no data or model was seen.",
        ],
    )


def _add_inputs(
    page: Page, name: str, inputs: Field, has_groups: bool = False
) -> dict[str, object]:
    _add_conditions(page, name, has_groups)
    page.section("Inputs")
    page.facts({"bound": name} | {key: str(v.value) for key, v in inputs.members().items()})
    page.section("How to verify it")
    return {key: value.value for key, value in inputs.members().items()}


def _claim_words(result: Field) -> str:
    lower = result["lower"].share() if "lower" in result else None
    return bound_words(result["bound"].text(), result["upper"].number(), lower)


def bound_page(result: Field) -> Page:
    name, status = result["bound"].text(), result["status"].text()
    page = Page("A bound from numbers")
    beta = result["options"]["beta"].share()
    if status == "ok" or ("lower" in result and result["lower"].share() > 0):
        page.verdict(f"With {confidence(beta)} confidence, {_claim_words(result)}.", "claim")
        claims.explain_confidence(page, beta)
    else:
        reason = result["reason"].text() if "reason" in result else "these inputs rule nothing out"
        state = "is vacuous" if status == "vacuous" else "does not apply"
        page.verdict(f"The bound {state}: {reason}.", "caution")
    inputs = _add_inputs(page, name, result["options"])
    page.commands([claims.bound_command(name, inputs)])
    return page


def _size_words(result: Field) -> str:
    size = result["samples"].count()
    usual = "groups" if "group" in result else "rows"
    counts = result["counts"].text() if "counts" in result else usual
    return "1 row" if (size, counts) == (1, "rows") else f"{size} {counts}"


def _power_words(result: Field) -> str:
    if "power" not in result:
        return "That many pass only if they give the counts below, or lower ones."
    truth = shown(result["expect"], 12) if "expect" in result else "the share below"
    words = (
        f"That many pass at least {percent(result['power'].share(), 12)} of the time, if the true "
        f"value is {truth}."
    )
    steady = result.find("steady_from")
    if steady and steady.count() > result["samples"].count():
        words += f" So does any number from {steady.count()} up; some in between fall just short."
    return words


def plan_page(result: Field) -> Page:
    name, risk = result["bound"].text(), result["risk"].number()
    page = Page("A plan for the number of rows")
    opening = f"With {confidence(result['fixed']['beta'].share())} confidence,"
    target = (
        f"a mean loss of {number_up(risk)}"
        if name in _ON_A_LOSS
        else f"a risk of {percent_up(risk)}"
    )
    asked = {key: result[key].value for key in ("require", "expect", "group") if key in result}
    if "require" in asked:
        target = result["require"].text()
    else:
        asked["risk"] = risk
    if power := result.find("power"):
        asked["power"] = power.share()
    if result["status"].text() == "ok":
        page.verdict(f"{opening} certifying {target} takes {_size_words(result)}.", "claim")
        page.paragraph(_power_words(result))
        reached = ", ".join(f"{k} = {shown(v, 12)}" for k, v in result["inputs"].members().items())
        page.paragraph(f"The bound reaches it at {reached}.")
    else:
        page.verdict(f"{opening} {target} is unreachable: {result['reason'].text()}.", "caution")
    page.paragraph(
        "A plan is not a certificate: real rows may not give the inputs held fixed here."
    )
    inputs = _add_inputs(page, name, result["fixed"], has_groups="group" in result)
    page.commands([claims.command("plan", name, options=asked | inputs)])
    return page


def bound_list_page(result: Field) -> Page:
    page = Page("The bounds")
    rows = [
        [
            entry["bound"].text(),
            ", ".join(name.text() for name in entry["inputs"].items()),
            entry["conditions"].text(),
            entry["source"].text(),
        ]
        for entry in result["bounds"].items()
    ]
    caption = "Each also takes beta, and assumes independent rows from one source."
    page.table(caption, ["Bound", "Inputs", "It is for", "Source"], rows)
    return page
