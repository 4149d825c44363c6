"""Opening a pickle that an earlier release wrote."""

from typing import Any

from sklearn.base import BaseEstimator

from ._results import restated, results_in


class Pickled(BaseEstimator):
    """Sentences are made afresh. A parameter that is newer than the pickle is its class's."""

    def __setstate__(self, state: dict[str, Any]) -> None:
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
