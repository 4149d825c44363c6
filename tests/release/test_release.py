"""Whatever a release offered still works. Never regenerate these fixtures."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import riskcert

from . import surface
from .surface import COMMAND

RELEASES = sorted(surface.FIXTURES.glob("release-*"))
MODELS = [model for release in RELEASES for model in sorted(release.glob("models/*.json"))]


def recorded(release, part):
    return json.loads((release / f"{part}.json").read_text())


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
@pytest.mark.parametrize("part", ["options", "members"])
def test_the_command_has_lost_nothing(release, part):
    present = getattr(surface, part)(COMMAND)
    for name, released in recorded(release, part).items():
        assert set(released) - set(present[name]) == set(), name


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_python_calls_mean_what_they_did(release):
    present = surface.signatures()
    for name, released in recorded(release, "signatures").items():
        positional = [p for p in released if p[1].startswith("POSITIONAL")]
        # A parameter that was required may gain a default.
        required = [p[0] for p in released if not p[2]]
        now = [[*p[:2], ""] if p[0] in required else p for p in present[name]]
        assert now[: len(positional)] == positional, name
        assert all(parameter in now for parameter in released), name
        added = [p for p in now if p not in released]
        assert all(default or kind.startswith("VAR") for _, kind, default in added), name


@pytest.mark.parametrize("isa", [None, "scalar"])
@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_released_models_predict_alike_and_verify(model, isa):
    def run(command):
        data = model.with_name(model.stem.split("_")[0] + ".csv")
        environment = os.environ | ({"RISKCERT_ISA": isa} if isa else {})
        words = [COMMAND, command, model, data, "--json"]
        done = subprocess.run(words, capture_output=True, text=True, env=environment, check=False)
        assert done.returncode == 0, done.stdout
        return json.loads(done.stdout)

    predicted = run("predict")
    for column, expected in recorded(model.parents[1], "predictions")[model.stem].items():
        if isinstance(expected[0], str):
            assert predicted[column] == expected
        else:
            np.testing.assert_allclose(predicted[column], expected, rtol=1e-9, atol=1e-9)
    stored = json.loads(model.read_text())["certificate"]
    verified = run("verify")
    assert verified["holds"]
    assert stored.items() <= verified["certificate"].items()


@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_released_models_are_saved_again_as_they_were(model, tmp_path):
    riskcert.save(riskcert.load(model), tmp_path / "copy.json")
    assert (tmp_path / "copy.json").read_text() == Path(model).read_text()
