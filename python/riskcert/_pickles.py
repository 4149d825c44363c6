"""Opening a pickle that an earlier release wrote."""

import inspect
from typing import Any

from sklearn.base import BaseEstimator

from ._results import restated, results_in


class Pickled(BaseEstimator):
    """A parameter that is newer than the pickle gets its default, and sentences are made afresh."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        parameters = inspect.signature(type(self).__init__).parameters.items()
        state = {name: p.default for name, p in parameters if p.default is not p.empty} | state
        if "certificate_" in state:
            labels = getattr(state.get("_outline"), "names", [])
            state = {
                "_column_labels": labels,
                "_outline": None,
                "_labels": None,
                "_problem": None,
            } | state
            state["report_"] = restated(state["report_"])
            state |= {k: v for k, v in results_in(state["report_"]).items() if k in state}
        super().__setstate__(state)
