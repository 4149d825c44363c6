"""The survey's experiment and the audit of certificates, here or on a cluster."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from tempfile import TemporaryDirectory

from . import _cluster, _core, _settings
from ._alignment import check_row_order
from ._errors import Error
from ._results import Json
from ._settings import Seed, Settings
from ._table import Data, Table, read_features, read_labels

Folder = str | os.PathLike[str] | None

# Enough pieces to keep workers evenly busy, and each small enough to be cheap to lose.
_PIECES_PER_THREAD = 8
_LARGEST_PIECE = 100


def _make(settings: Settings, *tables: Table) -> _core.Experiment:
    if settings["command"] == "audit":
        return _core.audit(settings)
    return _core.study(list(tables), settings)


def _compute(trials: list[int], settings: Settings, *tables: Table) -> str:
    # A worker runs as many tasks at once as it has threads.
    return _make(settings, *tables).compute(trials, 1)


def _run(
    settings: Settings, tables: list[Table], output: Folder, threads: int, client: _cluster.Client
) -> Json:
    experiment = _make(settings, *tables)
    if client is None:
        return json.loads(experiment.run(os.fspath(output or ""), threads))
    with TemporaryDirectory() as scratch:
        folder = os.fspath(output or scratch)
        pending = experiment.pending(folder)
        pieces = _PIECES_PER_THREAD * max(1, sum(client.nthreads().values()))
        size = min(1 + len(pending) // pieces, _LARGEST_PIECE)
        sent = [_cluster.send(client, table) for table in tables if pending]
        calls = ((pending[k : k + size], settings, *sent) for k in range(0, len(pending), size))
        _cluster.run_all(client, _compute, calls, lambda _, text: experiment.store(folder, text))
        return json.loads(experiment.run(folder, threads))


def _data_set(name: str, data: tuple[Data, Data]) -> Table:
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise Error(f"data set {name!r} must be a pair (X, y)")
    check_row_order({"X": data[0], "y": data[1]})
    name = _settings.word("a data set's name", name)
    return replace(read_features(data[0]), target=read_labels(data[1])[1], source=name)


def study(
    data: Mapping[str, tuple[Data, Data]],
    output: Folder = None,
    *,
    trials: int | None = None,
    settings: Iterable[str] | None = None,
    protocol: str = "paper",
    scale: str = "standard",
    beta: float = 0.01,
    random_state: Seed = None,
    n_jobs: int | None = None,
    client: _cluster.Client = None,
) -> Json:
    """Runs the survey's experiment, as `riskcert study` does.

    Parameters
    ----------
    data : dict
        From each data set's name to its pair `(X, y)`, of two classes.
    output : path, optional
        A folder for trials.csv and summary.json. The run resumes from the trials that it holds.
    trials : int, optional
        How many for each setting. The default is 5000.
    settings : list of str, optional
        Such as "linear-C100", "gaussian-C1-s2" or "sweep". The default is the survey's seven.
    protocol : str
        "paper" reproduces the survey, whose bounds are no certificates. "sound" gives true ones.
    scale, beta, random_state, n_jobs : object
        As for `SVC`.
    client : distributed.Client, optional
        A Dask cluster to run on. Its workers need the same riskcert, but no shared disk.

    Returns
    -------
    dict
        The summary.

    Notes
    -----
    A cluster gets each data set once, and its scheduler keeps it, so a lost worker's tasks run
    again elsewhere. The results equal a local run's on processors that round alike, unless a time
    limit cuts fits short. Only a `LocalCluster` has been tested.
    """
    if not isinstance(data, Mapping):
        raise Error("data must be a dict from names to pairs (X, y)")
    options = {"trials": trials, "settings": settings, "protocol": protocol, "scale": scale}
    checked = _settings.checked(options | {"beta": beta, "random_state": random_state})
    tables = [_data_set(name, pair) for name, pair in data.items()]
    return _run(checked | {"command": "study"}, tables, output, _settings.threads(n_jobs), client)


def audit(
    output: Folder = None,
    *,
    trials: int | None = None,
    settings: Iterable[str] | None = None,
    beta: float = 0.01,
    random_state: Seed = None,
    n_jobs: int | None = None,
    client: _cluster.Client = None,
) -> Json:
    """Counts how often certificates are false against known risks, as `riskcert audit` does.

    Parameters
    ----------
    trials : int, optional
        How many for each setting. The default is 100.
    settings : list of str, optional
        Keep only the settings whose name holds one of these words.
    beta : float
        The certificates' chance of being false. A large one shows far more.
    output, random_state, n_jobs, client : object
        As for `study`.

    Returns
    -------
    dict
        The summary, whose "passed" is the verdict.
    """
    options = {"trials": trials, "settings": settings, "beta": beta, "random_state": random_state}
    checked = _settings.checked(options) | {"command": "audit"}
    return _run(checked, [], output, _settings.threads(n_jobs), client)
