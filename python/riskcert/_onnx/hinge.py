"""SVMs and their relatives, as in src/learners/svm/."""

import numpy as np
import scipy.sparse

from .._results import Json
from . import sums
from .answers import Answers, Choice, Interval
from .graph import Value
from .sums import Matrix, Rounded

_NARROW_COLUMNS = 2048  # as in src/numerics/centres.cpp


def _polynomial(products: Value, setup: Json) -> Value:
    if setup["kernel"] == "linear":
        return products
    return (products * setup["gamma"] + setup["coef0"]).apply("Pow", float(setup["degree"]))


def _kernel(point: Value, centres: Matrix, setup: Json) -> Value:
    if setup["kernel"] == "poly":
        return _polynomial(sums.products(point, centres), setup)
    if setup["kernel"] == "laplace":
        measures = sums.squared_distances(point, centres).apply("Sqrt")
    elif scipy.sparse.issparse(centres) and centres.shape[1] > _NARROW_COLUMNS:
        measures = sums.sparse_squared_distances(point, centres)[0]
    else:
        measures = sums.squared_distances(point, centres)
    return sums.decay(measures * -setup["gamma"])


def _functions(point: Value, width: int, setup: Json, fit: Json) -> Rounded:
    """<w, phi(x)> for each machine, or for an interval its centre and its half-width."""
    machines = fit["machines"]
    if setup["kind"] in ("twin", "interval"):
        if setup["kernel"] != "linear":
            point = _kernel(point, sums.read_matrix(setup["landmarks"], width), setup)
        weights = np.reshape([machine["weights"]["values"] for machine in machines], (2, -1))
        features = point.graph.constant([1]).joined(point)
        return sums.weighted_sums(features[np.arange(weights.shape[1])], weights)
    if setup["kernel"] == "linear":
        rows = [scipy.sparse.csr_array(sums.read_matrix(m["weights"], width)) for m in machines]
        return sums.weighted_sums(point, scipy.sparse.vstack(rows, format="csr"))
    if not fit["centres"]["values"]:  # every row was inside the tube
        return sums.weighted_sums(point, np.zeros((len(machines), width)))
    centres = sums.read_matrix(fit["centres"], width)
    coefficients = sums.sparse_rows(
        [m["centres"] for m in machines], [m["coefficients"] for m in machines], centres.shape[0]
    )
    return sums.weighted_sums(_kernel(point, centres, setup), coefficients)


def _duel(score: Rounded, classes: list[int], answers: Answers) -> Choice:
    place = answers.exceeds(score).where(classes[1], classes[0]).as_integer()
    return Choice(place, Rounded(abs(score.value), score.error), score=score)


def _vote(scores: Rounded, classes: list[int], answers: Answers) -> Choice:
    """The first of the classes that win most duels. It is as sure as its narrowest win."""
    count = len(classes)
    pairs = np.zeros((count, count), dtype=np.int64)
    pairs[np.triu_indices(count, 1)] = range(count * (count - 1) // 2)
    others = ~np.eye(count, dtype=bool)
    own_pairs = (pairs + pairs.T)[others].reshape(count, -1)
    is_later = np.tri(count, dtype=bool)[others].reshape(count, -1)
    wins = answers.exceeds(scores)[own_pairs].apply("Equal", is_later).as_double().sum()
    winner = wins.apply("ArgMax", keepdims=0)
    margins = (scores.value[own_pairs] * np.where(is_later, 1.0, -1.0))[winner]
    sureness = Rounded(margins.least().apply("Max", 0.0), scores.error.most())
    return Choice(winner.graph.indices(classes)[winner], sureness)


def _detector_score(point: Value, function: Rounded, setup: Json, fit: Json) -> Rounded:
    score = function.plus(fit["machines"][0]["offsets"][0])
    value = score.value
    if setup["kind"] == "svdd":
        factor = setup["nu"] * fit["training_rows"] / 2
        if setup["kernel"] in ("rbf", "laplace"):
            value -= factor
        else:
            value -= _polynomial(sums.squared_norm(point), setup) * factor
    return Rounded(value + fit["widening"], score.error)


def _tube(function: Rounded, setup: Json, fit: Json) -> Interval:
    offsets = fit["machines"][0]["offsets"]
    reach = (setup["tube"] or 0.0) + fit["widening"]
    return Interval(
        function.value + (offsets[0] + offsets[-1]) / 2,
        function.plus(offsets[-1]).plus(-reach),
        function.plus(offsets[0]).plus(reach),
    )


def _interval(functions: Rounded, setup: Json, fit: Json) -> Interval:
    centre = functions[0].times(setup["target_deviation"]).plus(setup["target_mean"])
    half = functions[1].plus(fit["widening"])
    half = Rounded(half.value.apply("Max", 0.0), half.error).times(setup["target_deviation"])
    return Interval.around(centre, half)


def answer(point: Value, width: int, setup: Json, fit: Json, answers: Answers) -> None:
    found = _functions(point, width, setup, fit)
    reason = "the kernel overflows on values far larger than the pilot's"
    functions = Rounded(found.value.refused_unless(found.value.is_finite(), reason), found.error)
    kind, classes = setup["kind"], fit["classes"]
    if kind == "svm":
        scores = functions.plus(np.array([machine["offsets"][0] for machine in fit["machines"]]))
        is_duel = len(classes) == 2
        answers.classify(
            _duel(scores[0], classes, answers) if is_duel else _vote(scores, classes, answers)
        )
    elif kind == "twin":
        distances = abs(functions.value)
        score = Rounded(distances[0] - distances[1], functions.error.sum())
        answers.classify(_duel(score, classes, answers))
    elif kind == "svr":
        answers.enclose(_tube(functions[0], setup, fit))
    elif kind == "interval":
        answers.enclose(_interval(functions, setup, fit))
    else:
        answers.detect(_detector_score(point, functions[0], setup, fit))
