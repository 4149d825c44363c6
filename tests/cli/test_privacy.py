"""Who may read the files that are written, and what results tell of single rows."""

import json
import os
import struct

import numpy as np
import pytest

ACL = "system.posix_acl_access"
OWNER, USER, GROUP, MASK, OTHER = 1, 2, 4, 16, 32
NOBODY = 65534


@pytest.fixture
def data(csv):
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    return csv(x=x, y=(x + random.normal(size=300) > 0).astype(int))


def mode(path):
    return path.stat().st_mode & 0o777


def acl(group, other):
    """As Linux stores it, with one user who may read."""
    entries = [(OWNER, 6, -1), (USER, 4, NOBODY), (GROUP, group, -1), (MASK, 4, -1)]
    entries.append((OTHER, other, -1))
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_acl(path, value, name=ACL):
    try:
        os.setxattr(path, name, value)
    except (AttributeError, OSError):
        pytest.skip("this file system has no ACLs")


def test_models_are_private_and_other_files_follow_the_umask(riskcert, data, csv, tmp_path):
    random = np.random.default_rng(1)
    fresh = csv(x=random.normal(size=200), y=random.integers(0, 2, 200))
    model = tmp_path / "fit"
    for name, words, expected in [
        ("fit", ["fit", data], 0o600),
        ("certify", ["certify", data, "--kernel", "linear"], 0o600),
        ("select", ["select", data, "-C", "1,2", "--gamma", 1], 0o600),
        ("assessed", ["assess", model, fresh], 0o600),
        ("result", ["assess", fresh, "--loss", "y"], 0o664),
        ("predictions", ["predict", model, fresh], 0o664),
    ]:
        riskcert.run(*words, "-o", tmp_path / name, umask=0o002)
        assert mode(tmp_path / name) == expected, name


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o666, 0o600), (0o640, 0o640)])
def test_a_model_keeps_only_access_that_was_restricted(riskcert, data, tmp_path, before, after):
    (model := tmp_path / "model").write_text("old")
    model.chmod(before)
    with model.open() as opened_earlier:
        riskcert.run("certify", data, "-o", model)
        assert opened_earlier.read() == "old"
    assert mode(model) == after


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file away")
def test_replacing_a_file_keeps_its_owner(riskcert, data, tmp_path):
    (model := tmp_path / "model").touch(0o640)
    os.chown(model, NOBODY, NOBODY)
    riskcert.run("certify", data, "-o", model)
    assert (model.stat().st_uid, model.stat().st_gid, mode(model)) == (NOBODY, NOBODY, 0o640)


@pytest.mark.parametrize(
    ("words", "before", "after"),
    [
        (["certify"], acl(0, 0), acl(0, 0)),
        (["certify"], acl(4, 4), acl(0, 0)),
        (["assess", "--loss", "y"], acl(4, 4), acl(4, 4)),
    ],
    ids=["private", "public", "result"],
)
def test_replacing_a_file_keeps_its_acl(riskcert, data, tmp_path, words, before, after):
    (output := tmp_path / "output").touch()
    set_acl(output, before)
    riskcert.run(*words, data, "-o", output)
    assert os.getxattr(output, ACL) == after


def test_a_folders_default_acl_opens_no_model(riskcert, data, tmp_path):
    (old := tmp_path / "old").touch(0o640)
    set_acl(tmp_path, acl(4, 4), "system.posix_acl_default")
    for model in (old, tmp_path / "new"):
        riskcert.run("certify", data, "-o", model)
    assert ACL not in os.listxattr(old)
    assert mode(tmp_path / "new") == 0o600  # the group's bits are the mask of every other user


def numbers_in(value):
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [number for item in items for number in numbers_in(item)]
    return [value] if isinstance(value, float) else []


@pytest.mark.parametrize("rows", [8, 400])
@pytest.mark.parametrize(
    "line",
    [
        "certify --model svr --target y",
        "certify --model interval --target y",
        "certify --target label",
        "assess --target label --score x --require recall>=0.6",
        "assess --target label --score x --require precision>=0.6",
        "assess --target y --prediction x --require coverage>=0.6",
        "monitor --loss loss --risk 0.9",
    ],
)
def test_a_result_holds_no_rows_values(riskcert, csv, line, rows):
    random = np.random.default_rng(0)
    x, noise, loss = random.normal(size=rows), random.normal(size=rows), random.random(rows)
    path = csv(x=x, y=x + noise, label=(x + noise > 0).astype(int), loss=loss)
    command, *words = line.split()
    status = int(rows < 10 and command == "assess")
    result = riskcert.json(command, path, *words, status=status)
    # A rule that was chosen by rank is one row's score, and must be stated exactly.
    found = numbers_in(result | {"threshold": None, "half_width": None})
    if history := result.get("history"):
        found += np.diff(np.multiply(history["estimate"], history["row"])).tolist()
    secrets = np.concatenate([x, x + noise, np.abs(noise), loss])
    assert found
    assert np.abs(np.subtract.outer(found, secrets)).min() > 1e-11


def test_the_tubes_bins_add_up_to_the_rows(riskcert, csv, tmp_path):
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    y = x + random.normal(size=300)
    path, model = csv(x=x, y=y), tmp_path / "model"
    riskcert.run("certify", path, "--model", "svr", "-o", model)
    tube = json.loads(model.read_text())["evidence"]["tube"]
    answers = riskcert.json("predict", model, path)
    order = np.argsort(answers["prediction"]).reshape(30, 10)
    is_outside = (y < answers["lower"]) | (y > answers["upper"])
    assert tube["target"] == pytest.approx(y[order].mean(axis=1))
    assert (tube["rows"], tube["outside"]) == ([10] * 30, is_outside[order].sum(axis=1).tolist())
