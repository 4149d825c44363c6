"""Choosing among settings, and paying for the choice."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from . import _cluster, _core, _settings
from ._base import CertifiedEstimator, forget_fit
from ._errors import Error
from ._leaks import surroundings_of
from ._options import parameter
from ._results import Certificate, Json
from ._settings import Settings
from ._table import Data, Table
from ._wrapper import Wrapper

_SEARCHABLE = (
    *("C", "gamma", "kernel", "degree", "coef0", "epsilon", "nu"),
    *("class_weight", "scale", "method"),
)


def parameters_of(report: Json, estimator: CertifiedEstimator) -> dict[str, Any]:
    """The estimator's parameters that ask for a result's resolved options."""
    options = report["options"] | {"nu": report["model"].get("nu")}
    parameters = {parameter(name): value for name, value in options.items()}
    if "C" in options:
        parameters["C"] = float(options["C"])
        parameters["class_weight"] = (
            "balanced" if options["balanced"] else options["class_weights"] or None
        )
    return {name: parameters[name] for name in estimator.get_params() if name in parameters}


def _evaluate_part(table: Table, settings: Settings, part: str) -> str:
    # A worker runs as many tasks at once as it has threads.
    return _core.evaluate_part(table, settings, part, 1)


@dataclass(eq=False, repr=False)
class CertifiedSearch(Wrapper):
    """Chooses among an estimator's settings, with a certificate that pays for the choice.

    It is `riskcert select`. Use it in place of `GridSearchCV`, whose best estimator's claims are
    withheld.

    Parameters
    ----------
    estimator : estimator
        `SVC` or one of its five relatives. It gives the settings that are not searched.
    param_grid : dict, optional
        Lists of values for any of `C`, `gamma`, `kernel`, `degree`, `coef0`, `epsilon`, `nu`,
        `class_weight`, `scale` and `method`. None searches default grids of `C` and `gamma`, unless
        the estimator sets them.
    criterion : str, optional
        "certificate" chooses the tightest one, and "cv" cross-validates on the pilot. The default
        depends on the model and the method.
    cv : int
        The number of folds.
    n_jobs : int, optional
        Threads, as for `SVC`. None takes the estimator's.
    client : distributed.Client, optional
        A Dask cluster to run on, as for `study`.
    exhaustive : bool
        Train every candidate on all rows. Otherwise, on a large table, those that fall behind on
        samples of the rows are dropped.
    independent : bool
        As for `SVC`. It is enough to give it here or to the estimator.

    Attributes
    ----------
    best_estimator_ : estimator
        The chosen model, fitted.
    best_params_ : dict
        Its values of the searched parameters.
    candidates_ : list of dict
        Each candidate's settings and score. One that was dropped is "skipped", and has no score.
    certificate_ : Certificate
        That of `best_estimator_`, as are `claims_`, `evidence_` and `report_`.

    Examples
    --------
    >>> X, y = riskcert.sample("rings", 500)
    >>> search = riskcert.CertifiedSearch(riskcert.SVC(), {"C": [1, 10, 100]}).fit(X, y)
    >>> print(search.certificate_)
    With 99% confidence, this model misclassifies at most ... of new rows.
    """

    estimator: CertifiedEstimator
    param_grid: Mapping[str, Iterable[Any]] | None = None
    _: KW_ONLY
    criterion: str | None = None
    cv: int = 5
    n_jobs: int | None = None
    client: _cluster.Client = None
    exhaustive: bool = False
    independent: bool = False

    def fit(
        self,
        X: Data,
        y: Data = None,
        *,
        groups: Data = None,
        time: Data = None,
        block: int | None = None,
    ) -> "CertifiedSearch":
        """Tries the candidates, and keeps the best. The other arguments are as for `SVC.fit`."""
        forget_fit(self)
        if not isinstance(self.estimator, CertifiedEstimator):
            raise Error(
                "CertifiedSearch takes one of riskcert's models, such as riskcert.SVC(); to tune "
                "another, certify riskcert.HoldOut(GridSearchCV(estimator, grid))"
            )
        best = clone(self.estimator)
        if _settings.flag("independent", self.independent):
            best.set_params(independent=True)
        table = best._start_fit(X, y, group=groups, time=time)
        around = surroundings_of(self)
        settings = self._library_settings(best, table) | _settings.checked({"block": block})
        best._finish_fit(self._select(table, settings | around.settings()), X)
        chosen = parameters_of(best.report_, best)
        self.best_estimator_ = best.set_params(**chosen)
        searched = ("C", "gamma") if self.param_grid is None else self.param_grid
        self.best_params_ = {name: chosen[name] for name in searched if name in chosen}
        self.certificate_: Certificate = best.certificate_
        self.claims_ = best.claims_
        self.evidence_ = best.evidence_
        self.report_: Json = best.report_
        self.candidates_: list[Json] = self.report_["selection"]["candidates"]
        around.warn(best._model.result().warnings())
        return self

    def failures(self, X: Data, y: Data = None) -> NDArray[np.bool_]:
        """For each row, whether the event that the certificate bounds happens."""
        return self._fitted().failures(X, y)

    @property
    def _inner(self) -> CertifiedEstimator:
        return vars(self).get("best_estimator_", self.estimator)

    def _grid(self) -> dict[str, list[Any]]:
        given = self.estimator.get_params()
        if self.param_grid is None:
            defaults = type(self.estimator)().get_params()
            return {n: [given[n]] for n in ("C", "gamma") if given.get(n) != defaults.get(n)}
        if not isinstance(self.param_grid, Mapping):
            raise Error("param_grid must be one dict, from parameters to lists of values")
        grid = {name: [given[name]] for name in ("C", "gamma") if name in given}
        known = [name for name in _SEARCHABLE if name in given]
        for name, values in self.param_grid.items():
            if name not in known:
                raise Error(f"param_grid has {name!r}, but can search only {', '.join(known)}")
            is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
            grid[name] = list(values) if is_list else []
            if not grid[name] or (name != "class_weight" and any(v is None for v in grid[name])):
                raise Error(f"param_grid[{name!r}] is {values!r}, but must be a list of values")
        return grid

    def _library_settings(self, estimator: CertifiedEstimator, table: Table) -> Settings:
        grid = self._grid()
        # Defaults that depend on other settings, such as SVR's epsilon, must see the grid.
        estimator.set_params(**{name: values[0] for name, values in grid.items()})
        settings = estimator._library_settings(table)
        settings |= _settings.checked(
            {"criterion": self.criterion, "cv": self.cv, "exhaustive": self.exhaustive}
        )
        settings["grid"] = {
            name: [estimator._checked({name: v}, table)[name] for v in values]
            for name, values in grid.items()
        }
        return settings

    def _select(self, table: Table, settings: Settings) -> _core.Model:
        threads = _settings.threads(self.estimator.n_jobs if self.n_jobs is None else self.n_jobs)
        if self.client is None:
            return _core.select(table, settings, threads)
        sent = _cluster.send(self.client, table)

        def evaluate(parts: list[str]) -> list[str]:
            results = [""] * len(parts)
            calls = ((sent, settings, part) for part in parts)
            _cluster.run_all(self.client, _evaluate_part, calls, results.__setitem__)
            return results

        return _core.select_in_parts(table, settings, evaluate, threads)

    def __sklearn_clone__(self) -> "CertifiedSearch":
        """Shares the client, which cannot be copied."""
        twin = Wrapper.__sklearn_clone__(copy(self))  # without it, as `__getstate__` is
        twin.client = self.client
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A connection cannot be pickled."""
        return super().__getstate__() | {"client": None}
