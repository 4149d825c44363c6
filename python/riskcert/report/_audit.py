"""The page for audit."""

from .._core import percent
from ..figures._field import Field
from ..figures._wording import shown
from ._page import Page
from ._study import add_rerun, extent

_COUNTS = ("trials", "certificates", "withheld", "vacuous", "undecided", "false")


def _row(name: str, counts: Field, status: str) -> list[str]:
    rate = counts["false"].count() / max(counts["trials"].count(), 1)
    # An older audit withheld nothing, and has no such count.
    numbers = [shown(counts.find(k) or Field(0) if k == "withheld" else counts[k]) for k in _COUNTS]
    return [name, *numbers, percent(rate), status.replace("-", " ")]


def _add_table(page: Page, caption: str, settings: list[Field], total: Field | None = None) -> None:
    rows = [_row(setting["name"].text(), setting, setting["status"].text()) for setting in settings]
    if total:
        rows.append(_row("all together", total, ""))
    headings = ["Procedure", *map(str.capitalize, _COUNTS), "Rate", "Status"]
    page.table(caption, headings, rows, marked=[len(settings)])


def _add_verdict(page: Page, summary: Field) -> None:
    is_complete = summary["complete"].boolean()
    if summary["passed"].boolean():
        page.verdict(
            f"The audit {'passed' if is_complete else 'is unfinished. So far it has passed'}: no "
            "sound procedure is false significantly more often than beta allows.",
            "claim" if is_complete else "caution",
        )
    else:
        page.verdict("The audit failed.", "failure")
    page.paragraph(
        f"{extent(summary)}. Each draws rows from a known distribution, makes a certificate, and "
        "compares its bound with the true risk. A sound procedure may be false in a share beta of "
        f"the trials, here {percent(summary['options']['beta'].share())}. The chance of accusing "
        f"one wrongly is at most {percent(summary['significance'].share())}. Passing is evidence "
        "about these distributions, not a proof, and few trials are weak evidence."
    )
    page.listing("Problems", [problem.text() for problem in summary["problems"].items()])


def audit_page(summary: Field) -> Page:
    page = Page("Audit of the certificates")
    _add_verdict(page, summary)
    settings = summary["settings"].items()
    if sound := [setting for setting in settings if setting["sound"].boolean()]:
        page.section("Sound procedures")
        caption = (
            "Withheld: a check of the rows stopped the claim, so it is not false. Undecided: the "
            "bound was too near the risk to tell which is larger."
        )
        _add_table(page, caption, sound, summary["sound"])
    if unsound := [setting for setting in settings if not setting["sound"].boolean()]:
        page.section("Controls")
        _add_table(page, "These are unsound on purpose, and the audit should catch them.", unsound)
    theorem = summary["theorem_1"]
    if theorem["trials"].count() > 0:
        page.section("The exact distribution of the risk")
        page.paragraph(
            f"The risks of {theorem['trials'].count()} fully supported programs are at Kolmogorov "
            f"distance {theorem['distance'].number():.3f} from the beta distribution of Campi and "
            f"Garatti's Theorem 1 (p = {theorem['p_value'].share():.2g})."
        )
    add_rerun(page, summary, "audit")
    return page
