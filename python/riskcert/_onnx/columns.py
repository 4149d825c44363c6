"""From a row of cells to a point, as in src/features/encoding.cpp."""

import numpy as np

from .._reading import Reading
from .._results import Json
from .graph import Value

# Far from 0, 1, 2, so that the codes of another encoder are refused rather than misread.
_OTHER_WORD = 1_000_000
# Stands for a text column's missing cell. No cell can hold it, since it is refused.
_GAP = np.inf


def _own_numbers(words: list[str]) -> list[float] | None:
    """The cells that `predict` takes for these categories, if it takes numbers for all."""
    is_boolean = {word.lower() for word in words} <= {"false", "true"}
    if any("_" in word for word in words):  # float() skips these
        return None
    try:
        numbers = [float(word.lower() == "true" if is_boolean else word) for word in words]
    except ValueError:
        return None
    return numbers if len(set(numbers)) == len(words) and np.isfinite(numbers).all() else None


def _words_of(column: Json) -> list[str]:
    return [word for word in column.get("categories", ()) if word]


def text_codes(preprocessing: Json) -> list[Json]:
    """The metadata's "codes". A blank column may hold any text, and is ignored."""
    given = preprocessing.get("file_form", {}).get("missing")
    reading = Reading(None if given is None else tuple(given), rules=preprocessing.get("rules", 1))
    return [
        {
            "column": j,
            "name": column["name"],
            "words": dict.fromkeys(sorted(reading.missing_words(in_feature=True)))
            | {word: _OTHER_WORD + k for k, word in enumerate(words, 1)},
            "other": _OTHER_WORD,
            "spelling": column.get("spelling", "exact"),
        }
        for j, column in enumerate(preprocessing.get("columns", ()))
        if _own_numbers(words := _words_of(column)) is None or column["kind"] == "blank"
    ]


def _filled(row: Value, fills: list[float], has_pilot: bool) -> Value:
    is_present = row.apply("Equal", row)
    row = row.refused_unless(abs(row).apply("Equal", np.inf).apply("Not"), "a cell is infinite")
    if has_pilot:
        return is_present.where(row, fills)
    return row.refused_unless(is_present, "a cell is missing, and the model had no pilot")


def _checked(point: Value) -> Value:
    return point.refused_unless(point.is_finite(), "a cell overflows when it is scaled")


def sparse_point(row: Value, preprocessing: Json, columns: int) -> Value:
    """Column j is index j + 1, as for `predict`."""
    fills, spreads = np.zeros(columns), np.ones(columns)
    known = np.array(preprocessing["indices"], dtype=np.int64) - 1
    fills[known], spreads[known] = preprocessing["fills"], preprocessing["spreads"]
    point = _checked(_filled(row, list(fills), preprocessing["has_pilot"]) / spreads)
    return row.graph.constant([0]).joined(point)


def _check_codes(row: Value, coded: dict[int, list[str]]) -> Value:
    cells = row[list(coded)]
    highest = [float(_OTHER_WORD + len(words)) for words in coded.values()]
    whole = cells.apply("Max", float(_OTHER_WORD)).apply("Min", highest).as_integer().as_double()
    is_code = cells.apply("Equal", whole).apply("Or", cells.apply("Equal", _GAP))
    return row.refused_unless(is_code, "a text column holds none of the codes in the metadata")


def dense_point(row: Value, preprocessing: Json) -> Value:
    """A number gives one coordinate, and each category an indicator."""
    columns = preprocessing["columns"]
    coded: dict[int, list[str]] = {}
    # For each coordinate: its column, its centre and spread, and the cell that it indicates.
    coordinates: list[tuple[int, float, float, float]] = []
    for j, column in enumerate(columns):
        if column["kind"] == "number":
            coordinates.append((j, column["center"], column["spread"], np.nan))
            continue
        words = _words_of(column)
        codes = _own_numbers(words)
        if codes is None:
            coded[j] = words
            codes = [_OTHER_WORD + k + 1.0 for k in range(len(words))]
        code_of = dict(zip(words, codes, strict=True)) | {"": _GAP}
        cells = [code_of[word] for word in column.get("categories", ())]
        coordinates += [(j, 0, 1, cell) for cell in cells or [np.nan]]  # NaN equals no cell

    row = _filled(row, [c.get("fill", _GAP) for c in columns], preprocessing["has_pilot"])
    if coded:
        row = _check_codes(row, coded)
    sources, centres, spreads, indicated = np.array(coordinates, np.float64).T
    places = sources.astype(np.int64)
    is_number = np.array([column["kind"] == "number" for column in columns])
    if is_number.all():
        return _checked((row - centres) / spreads)
    spread_out = row[places]
    scaled = (spread_out - centres) / spreads
    indicators = spread_out.apply("Equal", indicated).as_double()
    return _checked(row.graph.constant(is_number[places]).where(scaled, indicators))
