"""Times `riskcert solve` (solving and certifying) against HiGHS or Clarabel (solving alone)."""

import json
import math
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import COMMAND
from program_cases import Case, absolute, control, dense, knapsack, network, power_flow, smoothing

CASES = {
    "dense rows": partial(dense, 20, 100_000),
    "dense rows, more variables": partial(dense, 100, 3_000),
    "dense rows, unbounded at first": partial(dense, 250, 2_000),
    "dense rows, soft": partial(dense, 20, 10_000, 0.01),
    "control, horizon 30": partial(control, 30),
    "control, horizon 50": partial(control, 50),
    "control, unstable": partial(control, 50, 0.2),
    "control, absolute values": lambda: absolute(control(30)),
    "power flow, quadratic": partial(power_flow, 54),
    "power flow, linear": partial(power_flow, 54, False),
    "network": partial(network, 1500),
    "network, degenerate": partial(network, 1000, True),
    "many bounds": partial(knapsack, 1000),
    "smooth curve": partial(smoothing, 2000),
}


def measure(name: str, case: Case) -> str:
    """One row of the table."""
    with tempfile.TemporaryDirectory() as folder:
        words = [
            str(COMMAND),
            "solve",
            *case.write(Path(folder)),
            "--json",
            "--independent",
            "--threads",
            "1",
        ]
        results = [
            json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
            for _ in range(3)
        ]
    result = sorted(results, key=lambda result: result["solver"]["seconds"])[1]
    ours = result["solver"]
    peer, seconds, objective = case.optimum()
    if isinstance(objective, str) or not math.isclose(ours["objective"], objective, rel_tol=1e-6):
        raise SystemExit(f"{name}: {ours} differs from {peer}'s objective {objective}")
    return (
        f"| {name} | {len(case.bounds):,} | {len(case.cells):,} | {ours['seconds']:.2f} | {peer} "
        f"| {seconds:.2f} | {seconds / ours['seconds']:.2g}x "
        f"| {len(result['scenarios']['supporting'])} | {result['certificate']['support']} |"
    )


def main() -> None:
    print("| program | variables | scenarios | riskcert, s | peer | peer, s | ratio ", end="")
    print("| support | picks |")
    print("|---" * 9 + "|")
    for name, make in CASES.items():
        print(measure(name, make()), flush=True)


if __name__ == "__main__":
    main()
