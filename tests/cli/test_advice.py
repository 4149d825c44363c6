"""Advice is pasted into a real shell. It must do what it says, and run nothing else."""

import csv
import re
import subprocess

import numpy as np
import pytest

NAMES = [
    "id$(touch ran)",
    "id`touch ran`",
    "it's; touch ran",
    'say "when"',
    "a,b",
    "-x",
    "--json",
    "*",
    "~",
    "back\\slash $HOME !!",
    "two\nlines'; touch ran; '",
    "escape\x1b[2J%s",
    "größe",
    "a name that is longer than any that a message would quote in full, and then some more",
]


def paste(line, folder):
    done = subprocess.run(["sh", "-c", line], cwd=folder, capture_output=True, check=False)
    assert not (folder / "ran").exists()
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", NAMES)
def test_a_suggested_option_names_its_column(riskcert, tmp_path, name):
    random = np.random.default_rng(0)
    x, mixed = random.normal(size=60), ["oops", *random.integers(0, 3, 59)]
    with (tmp_path / "data.csv").open("w", encoding="utf-8", newline="") as file:
        rows = zip(x, mixed, np.sign(x), strict=True)
        csv.writer(file).writerows([("x", name, "y"), *rows])
    message = riskcert.error("certify", tmp_path / "data.csv")
    for pattern in ("give (--categorical.*?) if the column", "give (--ignore.*?) if it is"):
        paste(f"{riskcert.path} certify data.csv {re.search(pattern, message)[1]}", tmp_path)
