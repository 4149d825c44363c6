"""The library's options, as Python spells them."""

import json
import re

#: The class of each kind of model. Each adds itself.
ESTIMATORS: dict[str, type] = {}

#: Where scikit-learn has a name of its own.
_PARAMETERS = {
    "tube": "epsilon",
    "cache_mb": "cache_size",
    "seed": "random_state",
    "folds": "cv",
    "target": "y",
    "estimate": "resampling",
    "setting": "settings",
    "metric": "metrics",
    "group": "groups",
}


def parameter(option: str) -> str:
    name = option.replace("-", "_")
    return _PARAMETERS.get(name, name)


def spell(option: str, value: str) -> str:
    """What a user would write where the command has `--option value`."""
    if option in ("independent", "tune"):
        return f"{option}=True"
    if not value:
        return parameter(option)
    if option in ("model", "task"):
        return f"riskcert.{ESTIMATORS[value].__name__}"
    if option == "categorical":
        return f'column {value if value.isidentifier() else repr(value)} the dtype "category"'
    if option == "group":
        return "that column as groups= (and not in X)"
    if option == "ignore":
        return f"X.drop(columns={value!r})"
    if value == "inf":
        return f'{parameter(option)}=float("inf")'
    is_number = re.fullmatch(r"-?[0-9.]+(e[-+]?[0-9]+)?", value)
    return f"{parameter(option)}={value if is_number else json.dumps(value, ensure_ascii=False)}"
