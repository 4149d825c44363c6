"""Pictures of one certificate and its evidence."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .._core import confidence, percent, percent_up
from ._canvas import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    RED,
    SKY,
    legend_below,
    literal,
    new_axes,
    new_figure,
    show_percent,
    styled,
)
from ._field import Field, as_result
from ._standing import check_standing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TUBE = ("prediction", "lower", "upper", "target", "rows", "outside")
_FEWEST_BIN_ROWS = 10


def _bars(result: Field) -> list[tuple[str, float, bool]]:
    """Name, upper bound and whether it is certified, for each bound that applies."""
    certificate = result["certificate"]
    name = certificate["bound"].text()
    claims = [
        (f"class {claim['class'].text()}", claim["upper"].share(), True)
        for claim in certificate.listed("classes")
    ] or [(name, certificate["upper"].share(), True)]
    others = [
        (
            entry["bound"].text() + (" *" if "assumes" in entry else ""),
            entry["upper"].share(),
            False,
        )
        for entry in result.listed("comparison")
        if entry["bound"].text() != name and "upper" in entry
    ]
    return claims + sorted(others, key=lambda bar: bar[1])


def comparison(result: object) -> "Figure":
    """The certificate beside the other bounds that apply, and the test error if there is one.

    Parameters
    ----------
    result : dict, estimator or path
        A result with a certificate that is neither withheld nor refuted.
    """
    result = as_result(result)
    check_standing(result)
    bars = _bars(result)
    figure, axes = new_axes(1.3 + 0.32 * len(bars))
    others = "for the exact optimum only" if "decision" in result else "for comparison only"
    for is_certified, colour, label in ((True, BLUE, "certificate"), (False, GREY, others)):
        places = [i for i, bar in enumerate(bars) if bar[2] == is_certified]
        uppers = [bars[i][1] for i in places]
        if places:
            drawn = axes.barh(places, uppers, height=0.66, color=colour, label=label)
            values = [percent_up(upper) if upper < 1 else "vacuous" for upper in uppers]
            axes.bar_label(drawn, values, padding=4, fontsize=9)
    if test := result.find("test"):
        error = test["error"].share()
        axes.axvline(error, color=RED, linestyle="--", label=f"test error, {percent(error)}")
    axes.set_yticks(range(len(bars)), [literal(bar[0]) for bar in bars])
    axes.invert_yaxis()
    axes.set_xlim(0, max(bar[1] for bar in bars) * 1.12 or 1)
    level = confidence(result["certificate"]["beta"].share())
    footnote = "; * needs a further assumption" if any(b[0].endswith(" *") for b in bars) else ""
    axes.set_xlabel(f"upper bound on the risk, with {level} confidence{footnote}")
    show_percent(axes, "x")
    legend_below(figure, axes)
    return figure


def margins(result: object) -> "Figure":
    """The histogram of y f(x) over the certified rows of a two-class SVM.

    Parameters
    ----------
    result : dict, estimator or path
        A result of `certify` or `select`, or an `SVC`.
    """
    histogram = as_result(result)["evidence"]["margins"]["histogram"]
    counts = np.array([count.count() for count in histogram["counts"].items()], dtype=float)
    edges = np.linspace(histogram["low"].number(), histogram["high"].number(), len(counts) + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    figure, axes = new_axes(3.2)
    for chosen, colour, label in (
        (middles < 0, RED, "misclassified"),
        ((middles > 0) & (middles < 1), ORANGE, "inside the margin"),
        (middles > 1, SKY, "on or beyond the margin"),
    ):
        widths = 0.9 * np.diff(edges)[chosen]
        axes.bar(middles[chosen], counts[chosen], widths, color=colour, label=label)
    # The last bar gathers the whole tail, and would dwarf the rest.
    top = 1.3 * counts[:-1].max(initial=0)
    if top > 0 and counts[-1] > top:
        axes.set_ylim(0, top)
        axes.text(edges[-2], top, f"{counts[-1]:.0f} rows → ", ha="right", va="top", fontsize=9)
    for boundary in (0, 1):
        axes.axvline(boundary, color=INK, linewidth=0.8, linestyle=":")
    axes.set(xlabel="margin y f(x); the end bars include all beyond them", ylabel="certified rows")
    legend_below(figure, axes)
    return figure


def _tube_bins(stored: Field) -> NDArray[np.float64]:
    """A row for each of `_TUBE`. Older results list single rows, which are binned here."""
    names = _TUBE if "rows" in stored else _TUBE[:4]
    columns = [stored[name].numbers() for name in names]
    if len({len(column) for column in columns}) > 1:
        raise stored.refuse("has lists of different lengths")
    values = np.array(columns)
    if "rows" in stored:
        return values
    values = values[:, np.argsort(values[0], kind="stable")]
    count = values.shape[1] // _FEWEST_BIN_ROWS
    bins = [
        [*part.mean(axis=1), part.shape[1], np.sum((part[3] < part[1]) | (part[3] > part[2]))]
        for part in (np.array_split(values, count, axis=1) if count else [])
    ]
    return np.array(bins, dtype=np.float64).reshape(-1, len(_TUBE)).T


def tube(result: object) -> "Figure":
    """The mean interval and target, and the share outside, in bins of rows with like predictions.

    Parameters
    ----------
    result : dict, estimator or path
        That of an `SVR` or an `IntervalPredictor`.
    """
    stored = as_result(result)["evidence"]["tube"]
    prediction, lower, upper, target, rows, outside = _tube_bins(stored)
    figure = new_figure(4.6)
    above, below = map(styled, figure.subplots(2, sharex=True, height_ratios=[3, 1]))
    above.vlines(prediction, lower, upper, color=SKY, lw=3, zorder=1, label="mean interval")
    above.plot(prediction, target, ".", color=INK, label="mean target")
    above.set_ylabel("target")
    below.plot(prediction, outside / np.maximum(rows, 1), "x", color=RED, ms=4, clip_on=False)
    below.set_ylim(bottom=0)
    below.set_ylabel("outside")
    below.set_xlabel(f"mean prediction; {outside.sum():.0f} of {rows.sum():.0f} rows are outside")
    show_percent(below, "y")
    legend_below(figure, above)
    return figure
