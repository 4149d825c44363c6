"""How often sound files are withheld, which dependent ones pass, and what the checks cost."""

import gzip
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import riskcert
from cases import DATA, frame
from harness import COMMAND, print_header, print_row, processor_seconds

SAMPLES = int(os.environ.get("SAMPLES", 10))
SIZES = (200, 600, 2000)
ORDERS = ("shuffled", "by target", "by one column")
# These really hold copies, patients or a series.
DEPENDENT = {"concrete", "parkinsons", "postures_1v3", "eeg_eye_state", "electricity", "bike"}
REGRESSED = {"abalone_rings", "airfoil", "california", "diamonds", "hotel"}
HOLD_OUT = ["--method", "hold-out", "--threads", "1"]


def claim_of(words: Iterable[object], text: str) -> dict:
    """The main claim about a file that comes on standard input. A refusal has none."""
    done = subprocess.run(
        [COMMAND, *map(str, words), "--json"], input=text, capture_output=True, text=True
    )
    return json.loads(done.stdout).get("claims", [{"status": "refused"}])[0]


def count_statuses(
    words: list[object], lines: list[str], table: pd.DataFrame, random: np.random.Generator
) -> dict[str, Counter[str]]:
    """`lines` are the table's, after a header. Its target is last."""
    counts: dict[str, Counter[str]] = {order: Counter() for order in ORDERS}
    for size in np.repeat(SIZES, SAMPLES):
        for order in ORDERS:
            part = table.iloc[random.permutation(len(table))[:size]]
            if order != "shuffled":
                key = part.columns[-1 if order == "by target" else random.integers(part.shape[1])]
                part = part.sort_values(key, kind="stable")
            text = "".join(lines[row + 1] for row in [-1, *part.index])
            counts[order][claim_of(words, text)["status"]] += 1
    return counts


def discrete_table(random: np.random.Generator) -> pd.DataFrame:
    """A few columns of a few levels, evenly or unevenly spread, and related or not."""
    shape = 20000, random.integers(2, 9)
    latent = random.normal(size=shape) + random.choice([0, 1]) * random.normal(size=(shape[0], 1))
    cells = np.round(random.choice([0.5, 1, 2]) * random.choice([np.abs, np.exp])(latent / 2))
    noisy = latent[:, 0] + latent[:, 1] + random.normal(size=shape[0])
    table = pd.DataFrame(cells.astype(int)).add_prefix("x")
    return table.assign(y=(noisy > random.choice([0, 2])).astype(int))


def scored_table(random: np.random.Generator) -> pd.DataFrame:
    age = random.uniform(20, 90, 20000).round(random.integers(3))
    ill = (random.random(len(age)) < age / random.choice([120, 1200])).astype(int)
    score = (2 * ill + random.normal(size=len(age)) * age / 50).round(random.choice([1, 6]))
    return pd.DataFrame({"age": age, "score": score, "ill": ill})


def sound_files() -> None:
    print_header(f"Sound files that are withheld, of {len(SIZES) * SAMPLES}", "data", *ORDERS)
    random = np.random.default_rng(0)
    totals: dict[str, Counter[str]] = {order: Counter() for order in ORDERS}

    def measure(name: str, words: list[object], lines: list[str], table: pd.DataFrame) -> None:
        counts = count_statuses(words, lines, table, random)
        print_row([name, *(counts[order]["withheld"] for order in ORDERS)])
        for order in ORDERS:
            totals[order] += counts[order]

    for path in sorted([*DATA.glob("*.csv.gz"), *DATA.glob("tables/*.csv.gz")]):
        name = path.name.removesuffix(".csv.gz")
        if name not in DEPENDENT:
            words = ["certify", "-", *HOLD_OUT, "--model", "svr" if name in REGRESSED else "svm"]
            lines = gzip.decompress(path.read_bytes()).decode().splitlines(keepends=True)
            measure(name, words, lines, frame(str(path.relative_to(DATA).with_name(name))))
    scores = ["assess", "-", "--target", "ill", "--score", "score", "--require", "recall>=0.5"]
    for make, words in ((discrete_table, ["certify", "-", *HOLD_OUT]), (scored_table, scores)):
        for table in (make(random) for _ in range(8)):
            lines = table.to_csv(index=False).splitlines(keepends=True)
            measure(make.__name__, list(words), lines, table)
    shares = (f"{c['withheld']} of {c.total() - c['refused']}" for c in totals.values())
    print_row(["all", *shares])


def unnamed_patients(columns: int, noise: float) -> Callable[[np.random.Generator], bool]:
    def is_false(random: np.random.Generator) -> bool:
        who = random.permutation(np.arange(800) // 20)
        cells = random.normal(size=(40, columns))[who] + noise * random.normal(size=(800, columns))
        text = pd.DataFrame(cells).add_prefix("x").assign(y=random.integers(2, size=40)[who])
        claim = claim_of(["certify", "-", *HOLD_OUT], text.to_csv(index=False))
        return bool(claim["upper"] < 0.5)

    return is_false


def rising_losses(last: float) -> Callable[[np.random.Generator], bool]:
    def is_false(random: np.random.Generator) -> bool:
        losses = pd.Series(random.random(1000) < np.linspace(0.05, last, 1000), name="wrong")
        claim = claim_of(["assess", "-", "--loss", "wrong"], losses.astype(int).to_csv(index=False))
        return bool(claim["upper"] < last)

    return is_false


def weak_dependence() -> None:
    runs = 10 * SAMPLES
    print_header(f"False certificates in {runs} runs, as dependence gets harder to see", "file", "")
    cases = {
        f"40 shuffled patients without their column; {columns} features, noise {noise}": (
            unnamed_patients(columns, noise)
        )
        for columns in (3, 5, 10, 30)
        for noise in (0.1, 0.3, 0.5)
    } | {
        f"1000 losses that rise from 0.05 to {end}": rising_losses(end) for end in (0.15, 0.2, 0.3)
    }
    for name, is_false in cases.items():
        print_row([name, sum(is_false(np.random.default_rng(seed)) for seed in range(runs))])


def cost() -> None:
    print_header("A million rows, one thread", "work", "processor time", "over --independent")
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(1_000_000, 10)).round(5)).add_prefix("x")
    table["y"] = (table.x0 + table.x1 + random.normal(size=len(table)) > 0).astype(int)
    with tempfile.TemporaryDirectory() as folder:
        rows, scores, program = (Path(folder) / name for name in ("r.csv", "s.csv", "p.json"))
        table.to_csv(rows, index=False)
        table[["x0", "y"]].to_csv(scores, index=False)
        program.write_text(
            '{"version": 1, "variables": {"a": {}, "b": {}}, "minimize": "a + b",'
            ' "scenario_constraints": ["a >= x0", "b >= x1"]}'
        )
        scored = ["--target", "y", "--score", "x0"]
        jobs: dict[str, list[object]] = {
            "assess, 2 columns": ["assess", scores, *scored, "--threshold", 0],
            "assess, 11 columns": ["assess", rows, *scored, "--require", "recall>=0.9"],
            "certify": ["certify", rows, "--kernel", "linear", "--method", "hold-out"],
            "solve": ["solve", program, rows],
        }
        for name, words in jobs.items():
            runs = [
                [
                    processor_seconds(*words, "--threads", 1, *more)
                    for more in ([], ["--independent"])
                ]
                for _ in range(9)
            ]
            checked, vouched = np.min(runs, axis=0)
            print_row([name, f"{checked:.3f} s", f"{checked / vouched:.2f}x"])


def cost_on_small_tables() -> None:
    print_header("An RBF SVM on 2000 rows", "data", "time", "over independent=True")
    for name in ("letter", "magic", "spambase"):
        cells = frame(name).sample(2000, random_state=0)
        X, y = cells.iloc[:, :-1].to_numpy(float), cells.iloc[:, -1].to_numpy()
        runs = np.empty((9, 2))
        for run, is_vouched in np.ndindex(runs.shape):
            start = time.perf_counter()
            riskcert.SVC(independent=bool(is_vouched)).fit(X, y)
            runs[run, is_vouched] = time.perf_counter() - start
        checked, vouched = runs.min(axis=0)
        print_row([name, f"{checked:.3f} s", f"{checked / vouched:.2f}x"])


def withholding() -> None:
    sound_files()
    weak_dependence()
    cost()
    cost_on_small_tables()
