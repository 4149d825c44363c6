"""False alarms and delays of `monitor`, and dependent real files."""

import os
import re

import numpy as np
import pandas as pd
import riskcert
from cases import frame
from harness import print_header, print_row
from sklearn.ensemble import HistGradientBoostingClassifier

DEPLOYMENTS = int(os.environ.get("DEPLOYMENTS", 2000))
ROWS = 5000
RISK = 0.1
PATIENT_ROWS = 20


def independent(random: np.random.Generator) -> np.ndarray:
    return (random.random((DEPLOYMENTS, ROWS)) < RISK).astype(float)


def spread_follows_past(random: np.random.Generator) -> np.ndarray:
    """Given the past each mean is RISK. A loss is 0 or 0.3, or after recent failures 0 or 1."""
    losses = np.zeros((DEPLOYMENTS, ROWS))
    for row in range(ROWS):
        size = np.where(losses[:, max(0, row - 10) : row].any(axis=1), 1, 0.3)
        losses[:, row] = size * (random.random(DEPLOYMENTS) < RISK / size)
    return losses


def patients(random: np.random.Generator) -> np.ndarray:
    """Each patient has a risk of their own, which is RISK on average."""
    risks = random.beta(2 * RISK, 2 * (1 - RISK), (DEPLOYMENTS, ROWS // PATIENT_ROWS))
    return (random.random((DEPLOYMENTS, ROWS)) < risks.repeat(PATIENT_ROWS, axis=1)).astype(float)


def bursts(random: np.random.Generator) -> np.ndarray:
    """Each outcome repeats the one before with chance 0.8, and is otherwise drawn afresh."""
    losses = independent(random)
    for row in range(1, ROWS):
        repeats = random.random(DEPLOYMENTS) < 0.8
        losses[repeats, row] = losses[repeats, row - 1]
    return losses


def false_alarms() -> None:
    title = f"Alarms in {DEPLOYMENTS} deployments of {ROWS} rows at a risk of {RISK}, alpha 0.01"
    print_header(title, "losses", "counted by", "alarms", "share")
    for draw, units in [
        (independent, {}),
        (spread_follows_past, {}),
        (patients, {"patient": {"groups": np.arange(ROWS) // PATIENT_ROWS}}),
        (bursts, {"block of 100": {"block": 100}}),
    ]:
        logs = draw(np.random.default_rng(0))
        for unit, settings in (units | {"row": {}}).items():
            alarms = sum(riskcert.monitor(log, RISK, **settings).alarm for log in logs)
            print_row([draw.__name__, unit, alarms, f"{alarms / DEPLOYMENTS:.2%}"])


def delays() -> None:
    runs = DEPLOYMENTS // 2
    names = "good rows", "new risk", "median delay", "90% within", "early alarms"
    print_header(f"Rows from a jump to the alarm, {runs} runs", *names)
    random = np.random.default_rng(1)
    for good, worse in [(0, 0.2), (5000, 0.2), (5000, 0.5)]:
        risks = np.repeat([RISK, worse], [good, 2000])
        logs = ((random.random(len(risks)) < risks).astype(float) for _ in range(runs))
        late = np.array([riskcert.monitor(log, RISK).alarm_row or np.inf for log in logs]) - good
        middle, most = np.quantile(late[late > 0], [0.5, 0.9], method="higher")
        print_row([good, worse, f"{middle:.0f}", f"{most:.0f}", np.count_nonzero(late <= 0)])


def span(values: list[float], digits: int = 3) -> str:
    return f"{np.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def deploy(name: str, splits: list[tuple[pd.DataFrame, pd.DataFrame]], unit: str = "row") -> None:
    """Certifies on each split's early rows, with a new seed. The late ones give the later error."""
    bounds, errors, alarms = [], [], []
    withheld = 0
    for seed, (early, late) in enumerate(splits):
        features = [column for column in early if column not in ("label", unit)]
        units, weighed_by = {}, late.index
        if unit == "patient":  # the claim gives each patient the same weight
            units, weighed_by = {"groups": early.patient}, late.patient
        elif unit != "row":
            units = {"time": np.arange(len(early)), "block": int(unit)}
        model = riskcert.HoldOut(HistGradientBoostingClassifier(), random_state=seed)
        checked = model.fit(early[features], early.label, **units).certificate_
        withheld += checked.status == "withheld"
        model.set_params(independent=True).fit(early[features], early.label, **units)
        failures = (late.label != model.predict(late[features])).astype(float)
        bounds.append(model.certificate_.upper)
        errors.append(failures.groupby(weighed_by).mean().mean())
        if not units:
            alarms.append(riskcert.monitor(failures, bounds[-1]).alarm_row or np.inf)
    above = f"{np.count_nonzero(np.greater_equal(bounds, errors))} of {len(splits)}"
    alarm = span(alarms, 0) if alarms else ""
    print_row([name, unit, span(bounds), span(errors), above, withheld, alarm])


def suggested_block(rows: pd.DataFrame) -> int:
    try:
        riskcert.SVC().fit(rows.iloc[:, :-1], rows.iloc[:, -1], time=np.arange(len(rows)))
    except riskcert.Error as error:
        return int(re.findall(r"\d+", str(error))[-1])
    raise SystemExit("a time without a block length was not refused")


def real_files() -> None:
    names = "case", "unit", "bound", "later error", "bound above it", "withheld", "alarm at row"
    print_header(
        "Boosted trees with a hold-out, vouching for the rows: median (range) over seeds", *names
    )
    voices = frame("parkinsons")
    everyone = np.unique(voices.patient)

    def divided(order: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
        is_seen = voices.patient.isin(order[:28])
        return voices[is_seen], voices[~is_seen]

    shuffled = [np.random.default_rng(seed).permutation(everyone) for seed in range(20)]
    for name, orders in [("the first 28", 10 * [everyone]), ("28 at random", shuffled)]:
        for unit in ("row", "patient"):
            deploy(f"parkinsons, {name}", list(map(divided, orders)), unit)
    waves = frame("eeg_eye_state")
    split = waves[:5000], waves[5000:10000]
    deploy("eeg_eye_state", 10 * [split])
    for block in (suggested_block(split[0]), 20):  # the seed does not change a pilot under time
        deploy("eeg_eye_state, in blocks", [split], str(block))


def dependence() -> None:
    false_alarms()
    delays()
    real_files()
