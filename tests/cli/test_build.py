"""A build whose arithmetic could make a certificate false must fail."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMPILER = os.environ.get("CXX", "c++")


def errors_of(*words):
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is absent")
    done = subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode == 0) == (not done.stderr)
    return done.stderr


@pytest.mark.parametrize("flag", ["-O3", "-Ofast", "-ffinite-math-only"])
def test_the_source_refuses_fast_math(flag):
    header = ROOT / "src/core/arithmetic.hpp"
    errors = errors_of(COMPILER, "-w", "-fsyntax-only", flag, "-x", "c++", header)
    assert ("need IEEE 754" in errors) == (flag != "-O3")


@pytest.mark.parametrize("variable", ["CMAKE_CXX_FLAGS", "CMAKE_CXX_FLAGS_RELEASE"])
def test_cmake_names_the_flag(variable, tmp_path):
    flag = "-funsafe-math-optimizations"
    errors = errors_of("cmake", "-S", ROOT, "-B", tmp_path, f"-D{variable}=-O2 {flag}")
    assert f"cannot be built with {flag}" in " ".join(errors.split())
