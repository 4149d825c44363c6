"""The settings by which cells are read, as the command's options of the same names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _core, _settings

MISSING_WORDS = frozenset(_core.missing_words())


@dataclass(frozen=True)
class Reading:
    missing: tuple[str, ...] | None = None
    case: str | None = None
    date_format: str | None = None
    allow_shift: bool = False
    #: The version of the library's rules, which is a stored model's when that is verified.
    rules: int = _core.READING_RULES

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "Reading":
        missing, case, date_format = map(parameters.get, ("missing", "case", "date_format"))
        is_list = isinstance(missing, Iterable) and not isinstance(missing, str)
        return cls(
            None if missing is None else tuple(map(str, missing if is_list else [missing])),
            None if case is None else _settings.word("case", case),
            None if date_format is None else _settings.word("date_format", date_format),
            _settings.flag("allow_shift", parameters.get("allow_shift", False)),
        )

    def missing_words(self, in_feature: bool = False) -> frozenset[str]:
        """None may be a label, so only a feature's is missing."""
        if self.missing is not None:
            return frozenset({"", *self.missing})
        return MISSING_WORDS | {"None"} if in_feature and self.rules > 1 else MISSING_WORDS

    def missing_numbers(self) -> list[float]:
        found = (_core.amounts_in([word], "missing") for word in self.missing or ())
        return [amounts[0][0] for amounts in found if amounts and not amounts[1]]


USUAL = Reading()
