"""The two things that a page asks of the compiled library."""

import tempfile
from pathlib import Path

from .._core import Model, describe_bounds


def theorem_of(bound: str) -> str:
    """What a bound is stated for, from the library's table."""
    for name, source, _, conditions, _ in describe_bounds():
        if name == bound:
            return f"The theorem ({source}) is for {conditions}."
    return f'The conditions that "riskcert bound" lists for {bound} hold.'


def check_model_file(content: bytes) -> None:
    """Refuses a model that was changed after it was saved."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "model.json"
        copy.write_bytes(content)
        try:
            Model.load(str(copy), False)
        except ValueError as error:
            raise ValueError(str(error).replace(str(copy), "the model")) from error
