"""Pictures of results. Each function returns a new matplotlib Figure.

A result is the dict that `--json` prints, its file, or a fitted estimator. A study is the folder
that `riskcert study -o` wrote. One that lacks what a figure needs raises ValueError.
"""

from ._assessments import claims, evidence, rule_curve
from ._choices import cost_risk, criteria, selection
from ._evidence import comparison, margins, tube
from ._survey import bounds_against_error, kernel_sweep, sorted_bounds, tightness

__all__ = [
    "bounds_against_error",
    "claims",
    "comparison",
    "cost_risk",
    "criteria",
    "evidence",
    "kernel_sweep",
    "margins",
    "rule_curve",
    "selection",
    "sorted_bounds",
    "tightness",
    "tube",
]
