"""A release's models and results open, predict alike and verify. Never regenerate them.

A manifest has the command that made each file in files/, run beside the data. It marks as not
`independent` the models that counted one patient's rows as separate draws.
"""

import gzip
import json
import subprocess

import numpy as np
import pytest
import riskcert

from .surface import COMMAND, FIXTURES

ENTRIES = [
    entry | {"name": name, "release": manifest.parent}
    for manifest in sorted(FIXTURES.glob("release-*/manifest.json"))
    for name, entry in json.loads(manifest.read_text()).items()
]


def each(is_wanted):
    wanted = [entry for entry in ENTRIES if is_wanted(entry)]
    return pytest.mark.parametrize("entry", wanted, ids=lambda entry: entry["name"])


@pytest.fixture
def stored(entry, tmp_path):
    packed = entry["release"] / "files" / f"{entry['name']}.json.gz"
    path = tmp_path / packed.stem
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


def run(command, stored, entry, status=0):
    words = [COMMAND, command, stored, entry["release"] / entry["data"], "--json"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout
    return json.loads(done.stdout)


@each(lambda entry: entry["kind"] == "model")
def test_a_model_predicts_alike(entry, stored):
    recorded = json.loads(gzip.decompress((entry["release"] / "predictions.json.gz").read_bytes()))
    predicted = run("predict", stored, entry)
    assert "prediction" in recorded[entry["name"]]
    for column, first_rows in recorded[entry["name"]].items():
        found = predicted[column][: len(first_rows)]
        if isinstance(first_rows[0], float):
            np.testing.assert_allclose(found, first_rows, rtol=1e-9, atol=1e-9)
        else:
            assert found == first_rows


@each(lambda entry: entry["kind"] == "model")
def test_a_model_opens_in_python(entry, stored):
    certificate = json.loads(stored.read_text())["certificate"]
    assert riskcert.load(stored).certificate_.upper == certificate["upper"]


@each(lambda entry: entry["independent"])
def test_a_file_verifies(entry, stored):
    assert run("verify", stored, entry)["holds"]


@each(lambda entry: not entry["independent"])
def test_a_file_that_its_rows_contradict_does_not_verify(entry, stored):
    result = run("verify", stored, entry, status=1)
    assert result["contradicted"]
    assert '"patient"' in result["verdict"]
    words = [COMMAND, "verify", stored, entry["release"] / entry["data"], "--independent"]
    subprocess.run(words, capture_output=True, check=True)
