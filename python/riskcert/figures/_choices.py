"""Pictures of a choice: among settings, among degrees, or among penalties."""

import math
from typing import TYPE_CHECKING

import numpy as np

from .._core import confidence, percent_up
from . import _canvas as canvas
from ._canvas import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, legend_below, literal, new_axes
from ._field import Field, as_result
from ._standing import check_standing, stands
from ._wording import shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_OUTCOMES = {"chosen", "criterion", "cv_estimate", "skipped", "support", "upper"}
_KERNELS_USING = {"gamma": ("rbf", "laplace", "poly"), "degree": ("poly",), "coef0": ("poly",)}


def _settings(candidate: Field) -> dict[str, str]:
    kernel = shown(candidate.find("kernel"))
    return {
        name: shown(value)
        for name, value in candidate.members().items()
        if name not in _OUTCOMES and kernel in _KERNELS_USING.get(name, (kernel,))
    }


def varied_settings(candidates: list[Field]) -> list[dict[str, str]]:
    """For each candidate, those of its settings in which the candidates differ."""
    settings = [_settings(candidate) for candidate in candidates]
    values: dict[str, set[str]] = {}
    for setting in settings:
        for name, value in setting.items():
            values.setdefault(name, set()).add(value)
    return [{n: v for n, v in setting.items() if len(values[n]) > 1} for setting in settings]


class _Grid:
    """Candidates laid out with C across, and their other settings down."""

    def __init__(self, candidates: list[Field], score: str) -> None:
        self.score = score
        self.cells: dict[tuple[int, int], Field] = {}
        self.rows: dict[str, int] = {}
        self.columns: dict[str, int] = {}
        for candidate, setting in zip(candidates, varied_settings(candidates), strict=True):
            row = ", ".join(f"{name} {value}" for name, value in setting.items() if name != "C")
            i = self.rows.setdefault(row, len(self.rows))
            j = self.columns.setdefault(shown(candidate.find("C")), len(self.columns))
            if (i, j) not in self.cells or candidate["chosen"].boolean():
                self.cells[i, j] = candidate

    def draw(self, axes: "Axes") -> None:
        is_bound = self.score == "upper"
        values = np.full((len(self.rows), len(self.columns)), np.nan)
        for (i, j), candidate in self.cells.items():
            label = "skipped"
            if score := candidate.find(self.score):
                values[i, j] = score.share() if is_bound else score.number()
                label = percent_up(values[i, j]) if is_bound else f"{values[i, j]:.3g}"
            is_chosen = candidate["chosen"].boolean()
            style = {"boxstyle": "round", "facecolor": "white", "edgecolor": INK}
            axes.text(
                j,
                i,
                f"{label} chosen" if is_chosen else label,
                ha="center",
                va="center",
                fontsize=9,
                fontweight="bold" if is_chosen else "normal",
                bbox=style if is_chosen else None,
            )
        axes.imshow(values, cmap="Blues" if is_bound else "Oranges", alpha=0.55, aspect="auto")
        axes.set_xticks(range(len(self.columns)), [literal(name) for name in self.columns])
        axes.set_yticks(range(len(self.rows)), [canvas.wrapped(name) for name in self.rows])
        axes.tick_params(length=0, labelsize=9)
        axes.spines[:].set_visible(False)
        axes.set_xlabel("C")


def selection(result: object) -> "Figure":
    """The certificate, or the cross-validation estimate, of each candidate of a search.

    Parameters
    ----------
    result : dict, estimator or path
        A result of `select`, or a `CertifiedSearch`.
    """
    result = as_result(result)
    candidates = result["selection"]["candidates"].items()
    if not candidates:
        raise result["selection"].refuse("has no candidates")
    level = confidence(result["certificate"]["beta"].share())
    grids = {}
    for criterion, score, title in (
        ("certificate", "upper", f"Upper bounds, together with {level} confidence"),
        ("cv", "cv_estimate", "Cross-validation loss: estimates, with no guarantee"),
    ):
        judged = [c for c in candidates if c["criterion"].text() == criterion]
        if judged and (criterion == "cv" or stands(result)):
            grids[title] = _Grid(judged, score)
    if not grids:
        check_standing(result)
    heights = [0.9 + 0.4 * len(grid.rows) for grid in grids.values()]
    figure = canvas.new_figure(sum(heights))
    panels = figure.subplots(len(grids), squeeze=False, height_ratios=heights)
    for axes, (title, grid) in zip(panels.flat, grids.items(), strict=True):
        grid.draw(axes)
        axes.set_title(title, fontsize=10)
    return figure


def criteria(result: object) -> "Figure":
    """Each criterion's estimate for each degree of a regression series.

    Parameters
    ----------
    result : dict or path
        A result of `select --family`.
    """
    result = as_result(result)
    members = result["candidates"].items()
    degrees = [member["degree"].count() for member in members]
    figure, axes = new_axes(4)
    training = [member["empirical"].number() for member in members]
    axes.plot(degrees, training, color=GREY, linewidth=3, label="training error")
    used = result["options"]["criterion"].text()
    colours = {"aic": ORANGE, "bic": GREEN, "vc": BLUE, "mcic": PURPLE, "cv": RED}
    for (name, colour), marker in zip(colours.items(), canvas.MARKERS, strict=False):
        # An infinite estimate is null in JSON, and a gap in the line.
        found = [member["estimates"].find(name) for member in members]
        values = [math.nan if value is None else value.number() for value in found]
        label = f"{name} (absolute error)" if name == "mcic" else name
        width = 2 if name == used else 0.9
        axes.plot(degrees, values, marker=marker, ms=3.5, color=colour, lw=width, label=label)
    chosen = result["chosen"]["degree"].count()
    axes.axvline(chosen, color=INK, linestyle=":", label=f"chosen by {literal(used)}")
    if min(training, default=0) > 0:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(lambda y, _: f"{y:g}" if f"{y:e}"[0] in "25" else "")
        # Estimates for the highest degrees can be huge, and would flatten the rest.
        scales = [*training, *np.sqrt(training)]
        low, high = axes.dataLim.intervaly
        axes.set_ylim(max(low, min(scales) / 100) / 1.3, min(high, 10 * max(scales)) * 1.3)
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel="degree", ylabel="estimate of the mean squared error")
    legend_below(figure, axes, columns=4)
    return figure


def cost_risk(result: object) -> "Figure":
    """The cost of each decision in a sweep of penalties or risks, against its certified risk.

    Parameters
    ----------
    result : dict, estimator or path
        A result of `solve`, or a `ScenarioProgram`, with several penalties or risks.
    """
    result = as_result(result)
    check_standing(result)
    setting = "risk" if result.find("risk") else "penalty"
    sweep = sorted(result["sweep"].items(), key=lambda entry: entry[setting].number())
    if setting == "risk":  # as penalties go, from the riskiest, and without the targets not met
        sweep = [entry for entry in sweep[::-1] if entry["certificate"]["upper"].share() < 1]
    costs = [entry["cost"].number() for entry in sweep]
    uppers = [entry["certificate"]["upper"].share() for entry in sweep]
    figure, axes = new_axes(3.8)
    level = confidence(result["certificate"]["beta"].share())
    axes.plot(uppers, costs, "o-", color=BLUE, label=f"bounds, together with {level} confidence")
    # Large penalties often give one and the same decision.
    penalties: dict[tuple[str, str], tuple[tuple[float, float], list[str]]] = {}
    for entry, upper, cost in zip(sweep, uppers, costs, strict=True):
        _, names = penalties.setdefault((f"{upper:.3g}", f"{cost:.4g}"), ((upper, cost), []))
        names.append(shown(entry[setting]))
    # A maximised objective rises with the risk, and its labels are clear of the line below it.
    offset = (7, -10) if costs and costs[0] > costs[-1] else (7, 4)
    for point, names in penalties.values():
        label = f"{setting} " + ", ".join(names)
        axes.annotate(label, point, xytext=offset, textcoords="offset points", fontsize=8)
    if "test" in result:
        errors = [entry["test"]["error"].share() for entry in sweep]
        axes.plot(errors, costs, "x--", color=RED, linewidth=1, label="violated in the test file")
    axes.margins(x=0.15, y=0.1)
    axes.set_xlim(left=0)
    axes.set(xlabel="risk: the share of new scenarios violated", ylabel="cost (the objective)")
    canvas.show_percent(axes, "x")
    legend_below(figure, axes)
    return figure
