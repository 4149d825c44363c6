"""What fitting, estimating and verifying return."""

import json
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from sklearn.utils import Bunch

from . import _core

Json = dict[str, Any]


@dataclass(frozen=True)
class ClassCertificate:
    """The claim about the rows of one class. `label` is the JSON's "class"."""

    label: str
    upper: float
    beta: float
    samples: int
    support: int


@dataclass(frozen=True)
class Certificate:
    """With confidence 1 - `beta`, `event` happens in at most a share `upper` of new cases.

    `str()` gives that claim in words. `support` of the `samples` certified rows count against it.
    With `per_class`, `classes` holds claims that are true together, and `upper` is their largest.
    A scenario is violated when it fails by more than `tolerance`.
    """

    method: str
    bound: str
    status: str
    event: str
    upper: float
    beta: float
    bound_beta: float
    samples: int
    support: int
    candidates: int
    assumptions: tuple[str, ...]
    classes: tuple[ClassCertificate, ...] = ()
    tolerance: float | None = None
    _text: str = field(default="", repr=False, compare=False)

    @classmethod
    def from_json(cls, stored: Json) -> "Certificate":
        values = {f.name: stored.get(f.name, ()) for f in fields(cls) if f.compare}
        values["tolerance"] = stored.get("tolerance")
        values["assumptions"] = tuple(stored["assumptions"])
        values["classes"] = tuple(
            ClassCertificate(c["class"], c["upper"], c["beta"], c["samples"], c["support"])
            for c in values["classes"]
        )
        return cls(**values)

    def __str__(self) -> str:
        classes = [asdict(c) | {"class": c.label} for c in self.classes]
        return self._text or _text_of({"certificate": asdict(self) | {"classes": classes}})


class Claim(Bunch):
    """An entry of the JSON's "claims", whose members are attributes. It prints as a sentence."""

    def __str__(self) -> str:
        return self["text"]


class Requirement(Bunch):
    """Likewise, an entry of its "requirements"."""

    def __str__(self) -> str:
        return self["text"]


def claims_in(result: Json) -> list[Claim]:
    return [Claim(**with_attributes(claim)) for claim in result.get("claims", ())]


def requirements_in(result: Json) -> list[Requirement]:
    return [Requirement(**requirement) for requirement in result.get("requirements", ())]


def statement(result: Json) -> tuple[str, list[str], str, str]:
    """The library's words: a headline, its parts, its conditions, and what was counted."""
    needed = {name: result[name] for name in ("certificate", "claims", "model") if name in result}
    return _core.statement(json.dumps(needed))


def _text_of(result: Json) -> str:
    headline, parts, conditions, _ = statement(result)
    return "\n  ".join([headline, *parts, *filter(None, [conditions])])


def certificate_in(result: Json) -> Certificate:
    return replace(Certificate.from_json(result["certificate"]), _text=_text_of(result))


@dataclass(frozen=True)
class Estimate:
    """A guess at the failure rate, from `fits` models. It is no bound, and promises nothing."""

    error: float
    fits: int


@dataclass(frozen=True)
class Verification:
    """True when the certificate holds. `unchecked` is what no program can check.

    It is false, with nothing known against the certificate, when these are not the training rows
    (`other_data`), or an old file's training cannot be replayed (`partial`).
    """

    problems: list[str]
    checked: list[str]
    unchecked: list[str]
    partial: bool
    other_data: bool = False

    @property
    def holds(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.holds


def with_attributes(stored: Json) -> Bunch:
    """The same JSON object, whose members at any depth are attributes too."""
    return Bunch(**{k: with_attributes(v) if isinstance(v, dict) else v for k, v in stored.items()})
