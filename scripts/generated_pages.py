"""A MkDocs hook that adds the pages which docs/ does not hold."""

import re
import subprocess
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[1]


def help_of(*command: str) -> str:
    words = [ROOT / "build" / "riskcert", *command, "--help"]
    return subprocess.run(words, capture_output=True, encoding="utf-8", check=True).stdout


def options_page() -> str:
    listing = help_of().split("Commands:")[1].split("\n\n")[0]
    sections = (
        f"## {name}\n\n{summary}.\n\n{help_of(name, '--markdown')}"
        for name, summary in re.findall(r"^  (\w+) +(.*)", listing, re.MULTILINE)
    )
    return "\n".join(["# Commands and options\n", *sections])


def from_root(name: str) -> str:
    return (ROOT / name).read_text("utf-8").replace("](docs/", "](")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pages = {
        "options.md": options_page(),
        "changelog.md": from_root("CHANGELOG.md"),
        "contributing.md": from_root("CONTRIBUTING.md"),
    }
    for name, content in pages.items():
        files.append(File.generated(config, name, content=content))
    return files
