"""What a page asks of the compiled library."""

import json
import tempfile
from pathlib import Path

from .._core import Model, describe_bounds, restate
from ..figures._field import Field

_STATED = ("certificate", "claims", "requirements", "model")


def restated(result: Field) -> Field:
    """The result with its sentences made afresh from its numbers."""
    if "certificate" not in result and "family" not in result:
        return result
    members = {name: member.value for name, member in result.members().items()}
    parts = {name: members[name] for name in _STATED if name in result}
    if "certificate" not in result:
        parts["options"] = {"beta": result["options"]["beta"].share()}
    fresh = json.loads(restate(json.dumps(parts)))
    return Field(
        members | {name: fresh[name] for name in ("claims", "requirements") if name in fresh}
    )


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
