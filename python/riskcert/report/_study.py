"""The page for study."""

from collections.abc import Callable
from pathlib import Path

from .. import figures
from .._core import confidence, percent
from ..figures._field import Field
from ..figures._folder import read_trials
from ..figures._survey import fitted, swept_settings
from ..figures._wording import shown
from . import _claims as claims
from ._page import Page

_SURVEY = "Rocchetta, Mey and Oliehoek (IEEE TNNLS, 2023), section V"


def extent(summary: Field) -> str:
    planned = f"{summary['planned_trials'].count()} trials"
    if summary["complete"].boolean():
        return planned
    return f"INCOMPLETE: {summary['finished_trials'].count()} of {planned}"


def _add_verdict(page: Page, summary: Field) -> None:
    if summary["certificates"].boolean():
        level = confidence(summary["options"]["beta"].share())
        page.verdict(
            f"The survey's experiment with sound bounds: each alone has {level} confidence.",
            "claim",
        )
        page.paragraph(
            f"This follows {_SURVEY}, but fits the scaling and the kernel scale on a pilot. Each "
            "bound is about one trial's model, and assumes that its data set's rows are "
            "independent draws. The means below are measurements."
        )
    else:
        page.verdict(
            "A reproduction of the survey's experiment. These bounds are not certificates.",
            "caution",
        )
        page.paragraph(
            f"This follows {_SURVEY}. It fits the scaling and the kernel scale on the training "
            "rows, and takes the smaller of two complexity bounds; the theorems cover neither."
        )


def _warnings(summary: Field) -> list[str]:
    lines = [] if summary["complete"].boolean() else [f"The study is {extent(summary)}."]
    settings = summary["settings"].items()
    if refused := sum(setting["refused"].count() for setting in settings):
        lines.append(f"{refused} trials could not be fitted and are left out; trials.csv says why.")
    if rough := sum(setting["inaccurate"].count() for setting in fitted(summary["settings"])):
        lines.append(f"In {rough} trials the solver stopped short of the optimum.")
    return lines + [
        f"{entry['file'].text()} was skipped: {entry['reason'].text()}"
        for entry in summary.listed("skipped")
    ]


def _add_table(
    page: Page, caption: str, groups: list[Field], names: list[str], cell: Callable[[Field], str]
) -> None:
    """A row for each group, and a column for each of the bounds named that any group has."""
    names = [name for name in names if any(name in group["bounds"] for group in groups)]
    rows = [
        [
            group["name"].text(),
            shown(group["trials"]),
            percent(group["means"]["test_error"].share()),
            *(cell(group["bounds"][name]) if name in group["bounds"] else "n/a" for name in names),
        ]
        for group in groups
    ]
    if names:
        headings = ["Name", "Trials", "Test error", *(name.replace("_", "-") for name in names)]
        page.table(caption, headings, rows)


def _gap(bound: Field) -> str:
    return f"{bound['gap']['mean'].number():.2f} ± {bound['gap']['deviation'].number():.2f}"


def _add_tables(page: Page, settings: list[Field]) -> None:
    page.section("Results for each setting")
    main = ["scenario", "complexity", "compression"]
    others = ["hold_out", "pick_to_learn", "pac_bayes", "pac_bayes_prior"]
    gaps = "minus the test error of its own model: mean ± deviation. Smaller is tighter."
    _add_table(page, f"Each bound {gaps}", settings, main, _gap)
    _add_table(page, f"Each further bound {gaps}", settings, others, _gap)
    _add_table(
        page,
        "The share of trials in which a bound is vacuous.",
        settings,
        [*main, "margin", "vc"],
        lambda bound: percent(bound["vacuous_share"].share()),
    )
    bounds = [bound for setting in settings for bound in setting["bounds"].members().values()]
    if not any(bound["below_test_error"].count() for bound in bounds):
        page.paragraph("In no trial is a bound below the test error.")
        return
    _add_table(
        page,
        "Trials in which a bound is below the test error, which is itself an estimate.",
        settings,
        [*main, *others, "margin", "vc"],
        lambda bound: shown(bound["below_test_error"]),
    )


def _add_figures(page: Page, summary: Field, folder: Path | None) -> None:
    page.section("The survey's figures")
    sweep = list(swept_settings(summary).values())
    first = fitted(summary["settings"])[0]
    # The ends of a sweep are meant to be bad settings.
    featured = sweep[len(sweep) // 2] if sweep and sweep[0].value is first.value else first
    name = featured["name"].text()
    trials = read_trials(folder) if folder else None
    if sweep:
        page.figure(
            figures.kernel_sweep(summary),
            "Line charts of the mean test error, the bounds and their inputs against kernel scale.",
            "After Figure 2. The effect of the kernel scale, as means over the trials.",
        )
    if trials:
        page.figure(
            figures.bounds_against_error(trials, name),
            "Scatter plots of the bounds against each other and against the test error.",
            f"After Figure 3, for {name}. Below the dashed line, the scenario bound is the tighter "
            "(top left), or a bound is below the test error (the others).",
        )
    page.figure(
        figures.tightness(summary, name),
        "Box plots of each bound minus the test error; the table below has the means.",
        f"After Figure 4, for {name}. The survey calls the shaded range tight.",
    )
    caption = f"For {name}, each bound minus the test error: mean ± deviation."
    names = ["scenario", "complexity", "compression"]
    _add_table(page, caption, fitted(featured["data_sets"]), names, _gap)
    if trials:
        page.figure(
            figures.sorted_bounds(trials),
            "Scatter plots of the three bounds against the test error, for each kernel.",
            "After Figure 5. The trials of all settings, by kernel.",
        )
    else:
        page.paragraph("Figures 3 and 5 need trials.csv: report on the study's folder to see them.")


def add_rerun(page: Page, summary: Field, *words: str) -> None:
    page.section("How to verify it")
    page.paragraph("The same inputs and seed give the same trials, for any number of threads:")
    options = {name: value.value for name, value in summary["options"].members().items()}
    page.commands([claims.command(*words, "-o", "FOLDER", options=options)])


def study_page(summary: Field, folder: Path | None) -> Page:
    is_sound = summary["certificates"].boolean()
    page = Page("The survey's experiment" + ("" if is_sound else ": a reproduction"))
    _add_verdict(page, summary)
    page.listing("Warnings", _warnings(summary))
    if settings := fitted(summary["settings"]):
        _add_tables(page, settings)
        _add_figures(page, summary, folder)
    page.section("Data")
    columns = ("name", "rows", "columns", "digest")
    rows = [[shown(data[key]) for key in columns] for data in summary["data"].items()]
    page.table(f"{extent(summary)} on these data sets.", map(str.capitalize, columns), rows)
    only = [word for name, *_ in rows for word in claims.flag("only", name)]
    names = ",".join(setting["name"].text() for setting in summary["settings"].items())
    add_rerun(page, summary, "study", "DIR", *only, "--setting", names)
    return page
