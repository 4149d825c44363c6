"""Whether a result's bounds still stand. One that does not must not be drawn as a bound."""

from ._field import Field


def is_withheld(result: Field) -> bool:
    parts = [*result.listed("claims"), *filter(None, [result.find("certificate")])]
    return any("status" in part and part["status"].value == "withheld" for part in parts)


def is_refuted(result: Field) -> bool:
    return "test" in result and "refutes" in result["test"] and result["test"]["refutes"].boolean()


def stands(result: Field) -> bool:
    return not is_withheld(result) and not is_refuted(result)


def check_standing(result: Field) -> None:
    if not stands(result):
        state = "withheld" if is_withheld(result) else "refuted"
        raise ValueError(f"the result's claims are {state}, so it has no bound to draw")
