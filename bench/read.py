"""Time and peak memory of reading CSV files of many kinds, and JSON Lines, beside pandas."""

import argparse
import gzip
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from harness import print_header, print_row

MEGABYTE = 10**6
BLOCK_CELLS = 50_000

# Prints what read_driver prints. The import is not timed.
PANDAS = """
import json, sys, time, pandas
start = time.perf_counter()
read = pandas.read_json if sys.argv[1].endswith(".jsonl") else pandas.read_csv
table = read(sys.argv[1], **json.loads(sys.argv[2]))
seconds = time.perf_counter() - start
print(len(table), sum(column.sum() for _, column in table.select_dtypes("number").items()), seconds)
"""

draw = random.Random(0)
WORDS = ["".join(draw.choices("abcdefghijklmnop", k=draw.randint(3, 12))) for _ in range(200)]
CYRILLIC = ["".join(draw.choices("бгджзийклмнп", k=draw.randint(3, 12))) for _ in range(200)]


@dataclass(frozen=True)
class Kind:
    """`cell` draws a cell of the given column. Each row's number takes the place of a "#"."""

    cell: Callable[[int], str]
    columns: int = 50
    delimiter: str = ","
    line_end: str = "\n"
    suffix: str = ".csv"
    pandas_options: dict[str, str | bool] = field(default_factory=dict)


def decimals(_: int) -> str:
    return f"{draw.gauss(1, 2):.6f}"


def mixed(j: int) -> str:
    if j == 0:
        return "Id#"
    return (draw.choice(["", decimals(j)]), draw.choice(WORDS), str(draw.randrange(1000)))[j % 3]


def member(j: int) -> str:
    return f'"x{j}": {decimals(j) if j % 2 else json.dumps(draw.choice(WORDS))}'


KINDS = {
    "six decimals": Kind(decimals),
    "17 digits": Kind(lambda _: f"{draw.gauss(1, 2):.17g}"),
    "exponents": Kind(lambda _: f"{draw.gauss(1, 2):.6e}"),
    "short integers": Kind(lambda _: str(draw.choice([0, 0, 1, draw.randrange(256)]))),
    "words": Kind(lambda _: draw.choice(WORDS), columns=20),
    "Cyrillic words": Kind(lambda _: draw.choice(CYRILLIC), columns=20),
    "quoted cells": Kind(lambda j: f'"{decimals(j) if j % 2 else draw.choice(WORDS) + ", a"}"'),
    "identifiers, words, gaps, CRLF": Kind(mixed, columns=16, line_end="\r\n"),
    "decimal commas": Kind(
        lambda j: decimals(j).replace(".", ","),
        delimiter=";",
        pandas_options={"sep": ";", "decimal": ","},
    ),
    "2 columns": Kind(lambda j: str(draw.randrange(100)), columns=2),
    "10,000 columns": Kind(decimals, columns=10_000),
    "gzip": Kind(decimals, suffix=".csv.gz"),
    "JSON Lines, a million rows": Kind(member, 4, suffix=".jsonl", pandas_options={"lines": True}),
}


@dataclass(frozen=True)
class Reading:
    rows: int
    total: float
    seconds: float
    peak_megabytes: float


def write_table(path: Path, kind: Kind, megabytes: int) -> None:
    """Repeats a block of rows until the text has that size."""
    columns = range(kind.columns)
    rows = [
        kind.delimiter.join(map(kind.cell, columns)) + kind.line_end
        for _ in range(BLOCK_CELLS // kind.columns)
    ]
    if kind.suffix == ".jsonl":
        records = "".join(f"{{{row.strip()}}}\n" for row in rows)
        path.write_text(records * (1_000_000 // len(rows)))
        return
    pack = gzip.compress if kind.suffix.endswith(".gz") else bytes
    text = "".join(rows).encode()
    block = pack(text)
    with path.open("wb") as file:
        file.write(pack((kind.delimiter.join(f"x{j}" for j in columns) + kind.line_end).encode()))
        for k in range(max(1, round(megabytes * MEGABYTE / len(text)))):
            if b"#" in text:
                numbered = enumerate(rows, k * len(rows))
                block = pack("".join(row.replace("#", str(i)) for i, row in numbered).encode())
            file.write(block)


def measure(command: list[str], cores: list[int]) -> Reading:
    pinned = ["taskset", "-c", ",".join(map(str, cores)), *command]
    with subprocess.Popen(pinned, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    rows, total, seconds = output.split()
    return Reading(int(rows), float(total), float(seconds), usage.ru_maxrss * 1024 / MEGABYTE)


def compare(driver: Path, path: Path, kind: Kind, cores: list[int]) -> tuple[Reading, Reading]:
    """Each reader's faster run of two."""
    options = json.dumps(kind.pandas_options)
    commands = (
        [str(driver.resolve()), str(path)],
        [sys.executable, "-c", PANDAS, str(path), options],
    )
    ours, peer = (
        min((measure(command, cores) for _ in range(2)), key=lambda reading: reading.seconds)
        for command in commands
    )
    if ours.rows != peer.rows or not math.isclose(ours.total, peer.total):
        sys.exit(f"the readers disagree: {ours} and {peer}")
    return ours, peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", type=Path, help="the program built from bench/read_driver.cpp")
    parser.add_argument("--megabytes", type=int, default=30, help="of text in each file")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    print_header(
        f"Reading {arguments.megabytes} MB of CSV",
        *("file", "riskcert", "pandas", "our time over theirs", "on two cores"),
        *("peak memory", "pandas'"),
    )
    ratios = []
    for name in arguments.kinds:
        kind = KINDS[name]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"table{kind.suffix}"
            write_table(path, kind, arguments.megabytes)
            one, two = (compare(arguments.driver, path, kind, cores[:n]) for n in (1, 2))
        ratios.append([ours.seconds / peer.seconds for ours, peer in (one, two)])
        print_row(
            [
                name,
                *(f"{reading.seconds:.2f} s" for reading in one),
                *(f"{ratio:.2f}" for ratio in ratios[-1]),
                *(f"{reading.peak_megabytes:.0f} MB" for reading in one),
            ]
        )
    for name, summary in (("geometric mean", statistics.geometric_mean), ("worst", max)):
        figures = (f"{summary(column):.2f}" for column in zip(*ratios, strict=True))
        print_row([name, "", "", *figures, "", ""])


if __name__ == "__main__":
    main()
