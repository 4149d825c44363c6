"""What programs can rely on: options, JSON members and Python signatures.

Run as a script, it records a release: python surface.py RISKCERT FOLDER.
"""

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
COMMAND = os.environ.get("RISKCERT_COMMAND", FIXTURES.parents[1] / "build" / "riskcert")
MODULES = ["riskcert", "riskcert.bounds", "riskcert.datasets", "riskcert.figures"]
MODULES += ["riskcert.report"]
#: {name} stands for a file in the scratch folder. Later lines use what earlier ones saved.
RUNS = [
    "certify {rings} -o {model} --test {rings} --estimate k-fold",
    "certify {rings} --method pick-to-learn --per-class --kernel poly",
    "certify {rings} --method hold-out",
    "certify {wave} --model svr -o {tube}",
    "select {rings} -C 1,10 --gamma 1",
    "select {rings} -C 1,10 --gamma 1 --method hold-out",
    "select {wave} --family polynomial --loss-max 1 --smoothness 2 --test {wave}",
    "predict {model} {rings}",
    "predict {tube} {wave}",
    "verify {model} {rings}",
    "bound",
    "bound scenario-two-sided --samples 100 --support 5",
    "plan hold-out --risk 0.1 --error-rate 0.02",
    "solve {program} {blob} --penalty 0.5,1 --test {blob}",
    "study {data} --trials 2 --setting linear-C1-s1",
    "audit --trials 2 --setting svm-linear/hold-out",
    "sample",
]
PROGRAM = {
    "version": 1,
    "variables": {"s": {}},
    "minimize": "s",
    "scenario_constraints": ["s >= x1"],
}


def output(command, *words):
    return subprocess.run([command, *words], capture_output=True, text=True, check=True).stdout


def options(command):
    """For each subcommand, its flags."""
    names = re.findall(r"^  ([a-z]+) ", output(command, "--help").split("Commands:")[1], re.M)
    helps = {name: output(command, name, "--help") for name in names}
    # Later versions of CLI11 line the long flags up in a column of their own.
    head = re.compile(r"^ {2,10}(-[\w-]+(?:, *-[\w-]+)*)", re.M)
    heads = {name: ",".join(head.findall(text)) for name, text in helps.items()}
    return {name: sorted(re.split(", *", flags)) for name, flags in heads.items()}


def paths_in(value, path=""):
    if isinstance(value, dict):
        return {p for key, item in value.items() for p in paths_in(item, f"{path}/{key}")} | {path}
    if isinstance(value, list):
        return {p for item in value for p in paths_in(item, f"{path}/*")} | {path}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {path if value is None else f"{path}:{kind}", path}


def members(command):
    """For each run, the path and type of every member of its JSON."""
    with tempfile.TemporaryDirectory() as scratch:
        files = {name: Path(scratch, name) for name in ("model", "tube", "program", "data")}
        files["data"].mkdir()
        files["program"].write_text(json.dumps(PROGRAM))
        for name in ("rings", "wave", "blob"):
            files[name] = (files["data"] if name == "rings" else Path(scratch)) / f"{name}.csv"
            files[name].write_text(output(command, "sample", name, "--rows", "400"))
        results = {run: output(command, *run.format(**files).split(), "--json") for run in RUNS}
    return {run: sorted(paths_in(json.loads(text))) for run, text in results.items()}


def parameters(function):
    listed = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, "" if p.default is p.empty else repr(p.default)] for p in listed]


def signatures():
    """For each public function, class and method, its parameters' names, kinds and defaults."""
    found = {}
    for module_name in MODULES:
        module = __import__(module_name, fromlist=["__all__"])
        for name in module.__all__:
            item, full = getattr(module, name), f"{module_name}.{name}"
            is_error = inspect.isclass(item) and issubclass(item, Exception)
            found[full] = parameters(item) if callable(item) and not is_error else []
            for member in dir(item) if inspect.isclass(item) else ():
                owner = next(c for c in item.__mro__ if member in vars(c))
                if member[0] != "_" and owner.__module__.startswith("riskcert"):
                    method = getattr(item, member)
                    if not member.startswith("set_"):  # scikit-learn generates these
                        found[f"{full}.{member}"] = parameters(method) if callable(method) else []
    return found


if __name__ == "__main__":
    surface = {"options": options(sys.argv[1]), "members": members(sys.argv[1])}
    for part, entries in (surface | {"signatures": signatures()}).items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(v)}" for key, v in entries.items())
        Path(sys.argv[2], f"{part}.json").write_text(f"{{\n{lines}\n}}\n")
