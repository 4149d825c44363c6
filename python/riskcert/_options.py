"""The library's options, as Python spells them."""

import json
import re

from . import _core

#: The class of each kind of model. Each adds itself.
ESTIMATORS: dict[str, type] = {}

#: For each option's name in JSON, its keyword and its type.
RECORDS = _core.option_records()
_NO_WORDS = "''"


def parameter(option: str) -> str:
    return RECORDS.get(option, [option])[0]


def spell(keyword: str, value: str) -> str:
    """What a user would write where the command has `--option value`."""
    if not value:
        return f"{keyword}=True" if keyword in ("independent", "tune", "allow_shift") else keyword
    if keyword in ("model", "task"):
        return f"riskcert.{ESTIMATORS[value].__name__}"
    if keyword == "categorical":
        return f'column {value if value.isidentifier() else repr(value)} the dtype "category"'
    if keyword == "missing":
        return f"missing={[] if value == _NO_WORDS else value.split(',')}"
    if keyword == "groups":
        return "that column as groups= (and not in X)"
    if keyword == "ignore":
        return f"X.drop(columns={value!r})"
    if value == "inf":
        return f'{keyword}=float("inf")'
    is_number = re.fullmatch(r"-?[0-9.]+(e[-+]?[0-9]+)?", value)
    return f"{keyword}={value if is_number else json.dumps(value, ensure_ascii=False)}"
