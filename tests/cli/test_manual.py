"""The manual's examples run as typed, and print what it shows."""

import re
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def blocks_of(page):
    """Each fenced block's language and text, in order."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", (DOCS / page).read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", ["assess.md", "dependence.md"])
def test_the_examples_run_as_typed(riskcert, tmp_path, page):
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "riskcert").symlink_to(riskcert.path)
    printed = []
    for language, text in blocks_of(page):
        if language == "sh":
            done = subprocess.run(
                ["sh", "-ec", text],
                cwd=tmp_path,
                capture_output=True,
                encoding="utf-8",
                timeout=120,
                check=False,
            )
            assert done.returncode == 0, text + done.stdout + done.stderr
            printed = done.stdout.splitlines() + done.stderr.splitlines()
        elif language == "text":  # some of the lines that the commands before it print
            for line in filter(None, text.splitlines()):
                assert line in printed, "\n".join(printed)
    assert printed, "the page has no example"


def test_every_metric_is_documented(riskcert):
    names = riskcert.error("assess", "-", "--loss", "x", "--metric", "?", input="x\n0\n")
    page = (DOCS / "assess.md").read_text("utf-8")
    for name in names.split("there are ")[1].strip().split(", "):
        assert f"`{name}`" in page
