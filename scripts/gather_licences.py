"""Prints the licences of all that is compiled into riskcert's packages.

Run it with the Python of the conda environment that builds them. zlib is not among them, since the
command uses the system's.
"""

import json
import sys
from importlib import metadata
from pathlib import Path

import nanobind

PREFIX = Path(sys.prefix)
CONDA_PACKAGES = {"Boost": "libboost-headers", "CLI11": "cli11", "Eigen": "eigen"}


def show(title: str, source: str, licence: str) -> None:
    print(f"\n{'=' * 80}\n{title}\nIts source code is at {source}\n\n{licence.strip()}")


def show_conda_package(title: str, name: str) -> None:
    [record_path] = PREFIX.glob(f"conda-meta/{name}-[0-9]*.json")
    record = json.loads(record_path.read_bytes())
    info = Path(record["extracted_package_dir"]) / "info"
    about = json.loads((info / "about.json").read_bytes())
    texts = [path.read_text("utf-8") for path in sorted((info / "licenses").iterdir())]
    show(f"{title} {record['version']} ({about['license']})", about["home"], "\n".join(texts))


def main() -> None:
    print("riskcert's binaries hold parts of these works, unchanged, each under its own licence.")
    for title, name in CONDA_PACKAGES.items():
        show_conda_package(title, name)

    [licence] = (path for path in metadata.files("nanobind") or [] if path.name == "LICENSE")
    title = f"nanobind {metadata.version('nanobind')} (BSD-3-Clause)"
    show(title, "https://github.com/wjakob/nanobind", licence.read_text())

    # nanobind ships its headers only, and the licence is their first comment.
    header = Path(nanobind.__file__).parent / "ext/robin_map/include/tsl/robin_map.h"
    comment, _ = header.read_text("utf-8").split("*/", 1)
    show("robin-map (MIT)", "https://github.com/Tessil/robin-map", comment + "*/")

    licence_path = Path("/usr/share/doc/libutf8proc-dev/copyright")
    show(
        "utf8proc (MIT)",
        "https://github.com/JuliaStrings/utf8proc",
        licence_path.read_text("utf-8"),
    )

    exception = PREFIX / "share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION"
    title = "libstdc++ (GPL-3.0 with the GCC Runtime Library Exception)"
    show(title, "https://gcc.gnu.org/", exception.read_text("utf-8"))


if __name__ == "__main__":
    main()
