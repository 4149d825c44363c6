"""Bounds from numbers alone. docs/bounds.md gives the source and conditions of each.

There is a function for each name in `names()`, with underscores for its hyphens:

>>> scenario_compression(samples=1000, support=20, beta=0.01).upper
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, Signature

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _settings

_DEFAULT_BETA = 0.01
_TABLE = _core.describe_bounds()


@dataclass(frozen=True)
class Bound:
    """A bound that holds with confidence 1 - beta, rounded outward."""

    bound: str
    #: "ok", "vacuous" or "not-applicable".
    status: str
    #: None when the bound is infinite or does not apply.
    upper: float | None
    lower: float | None = None
    reason: str = ""


@dataclass(frozen=True)
class Plan:
    """The fewest rows at which a bound reaches a risk."""

    #: None when no number of rows does.
    samples: int | None
    #: What the bound reads at that many rows, and its value there.
    inputs: dict[str, float]
    bound: Bound


def _hyphenated(name: str) -> str:
    return _settings.word("the bound's name", name).replace("_", "-")


def _values(inputs: dict[str, float]) -> dict[str, float]:
    return {_hyphenated(name): _settings.number(name, value) for name, value in inputs.items()}


def names() -> list[str]:
    """As the command spells them."""
    return [row[0] for row in _TABLE]


def evaluate(
    name: str, *, beta: float = _DEFAULT_BETA, losses: ArrayLike | None = None, **inputs: float
) -> Bound:
    """The bound called `name`. Only bounded-mean reads `losses`."""
    name, beta = _hyphenated(name), _settings.number("beta", beta)
    if losses is None:
        text = _core.evaluate_bound(name, _values(inputs), beta)
    else:
        listed = np.ascontiguousarray(losses, dtype=np.float64).ravel()
        text = _core.evaluate_losses(name, listed, _values(inputs), beta)
    return Bound(**json.loads(text))


def plan(name: str, risk: float, *, beta: float = _DEFAULT_BETA, **fixed: float) -> Plan:
    """The fewest rows at which the bound is at most `risk`, with its other inputs `fixed`.

    `support_share` may stand for `support`, and `error_rate` for `errors`: they grow with the rows.
    """
    risk, beta = _settings.number("risk", risk), _settings.number("beta", beta)
    samples, values, bound = _core.plan(_hyphenated(name), risk, _values(fixed), beta)
    inputs = {name.replace("-", "_"): value for name, value in values.items()}
    return Plan(samples, inputs, Bound(**json.loads(bound)))


def _function(
    name: str, source: str, inputs: list[str], conditions: str, reads_losses: bool
) -> Callable[..., Bound]:
    kind = Parameter.POSITIONAL_OR_KEYWORD
    parameters = [Parameter(each.replace("-", "_"), kind) for each in inputs]
    parameters.append(Parameter("beta", kind, default=_DEFAULT_BETA))
    if reads_losses:
        parameters = [
            Parameter("losses", kind),
            *parameters,
            Parameter("loss_max", kind, default=1),
        ]
    signature = Signature(parameters)

    def function(*args: float, **kwargs: float) -> Bound:
        return evaluate(name, **signature.bind(*args, **kwargs).arguments)

    function.__name__ = function.__qualname__ = name.replace("-", "_")
    function.__doc__ = f"{source}. Assumes independent rows from one source, and {conditions}."
    vars(function)["__signature__"] = signature
    return function


_FUNCTIONS = {row[0].replace("-", "_"): _function(*row) for row in _TABLE}


def __getattr__(name: str) -> Callable[..., Bound]:
    if name not in _FUNCTIONS:
        raise AttributeError(f"there is no bound {name!r}; there are {', '.join(_FUNCTIONS)}")
    return _FUNCTIONS[name]


__all__ = ["Bound", "Plan", "evaluate", "names", "plan", *_FUNCTIONS]


def __dir__() -> list[str]:
    return __all__
