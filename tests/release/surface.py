"""What the manual's generated reference shows: the options, and the Python signatures.

Run as a script, it records a release: python surface.py RISKCERT FOLDER.
"""

import inspect
import json
import os
import re
import subprocess
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
COMMAND = os.environ.get("RISKCERT_COMMAND", FIXTURES.parents[1] / "build" / "riskcert")
MODULES = ["riskcert", "riskcert.bounds", "riskcert.datasets", "riskcert.figures"]
MODULES += ["riskcert.report"]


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
    for part, entries in {"options": options(sys.argv[1]), "signatures": signatures()}.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(v)}" for key, v in entries.items())
        Path(sys.argv[2], f"{part}.json").write_text(f"{{\n{lines}\n}}\n")
