"""The kinds of saved result, and the keys that each may have. Anything else is refused."""

from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any, NamedTuple

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import is_integer
from polysolve.model.reading import check_keys
from polysolve.results.answers import STATUSES
from polysolve.results.challenge import GRADES
from polysolve.results.packing import MEASURES

Table = Mapping[str, Any]


class Kind(NamedTuple):
    required: str  # keys, parted by spaces
    optional: str

    def check(self, table: Any) -> None:
        """Refuse a missing key, a strange key, and a value of the wrong sort."""
        check_keys(table, self.required.split(), self.optional.split())
        for key, value in table.items():
            sort, suits = _SORTS.get(key, _READ_LATER)
            if not (suits(value) or (self is ERROR and key == "error")):
                raise InputError(f"{key} must be {sort}, not {quoted(value)}")


_GROUNDS = "engine solution comes_apart level steps reason proof certificate uncertified"
_PLACE = "cell cells labels"
_MOVES = "comes_apart level steps build_order"
_COUNTED = "puzzle complete convention"

REPORT = Kind("shapes ok", "version summary batch")
SHAPE = Kind(
    "puzzle positions ok",
    "version name source verdict moving note buildable confirmed seconds unreached",
)
POSITION = Kind("status", f"{_PLACE} {_GROUNDS} confirmed")
ERROR = Kind("error name ok verdict", "version source")
SOLVED = Kind("puzzle status", f"version {_PLACE} {_GROUNDS} seconds build_order")
SOLUTIONS = Kind("solutions", "version")
COUNT = Kind(f"{_COUNTED} count", "version moves seconds status engine reason proof assemblies")
ESTIMATE = Kind(f"{_COUNTED} estimate error", "version moves seconds")
COUNTS = Kind(f"{_COUNTED} count positions", "version moves seconds moving note")
ESTIMATES = Kind(f"{_COUNTED} estimate positions", "version moves seconds moving note")
PACKING = Kind(
    "puzzle solution most cubes pieces bound optimal", f"version left_over seconds {_MOVES}"
)
BOOKLET = Kind("challenges", "version")
CHALLENGE = Kind("puzzle grade tries solution", _MOVES)
COUNT_AT = Kind("count", f"{_PLACE} difficulty")
ESTIMATE_AT = Kind("estimate error", f"{_PLACE} difficulty")


def kind_of(result: Any) -> Kind:
    """Name the one kind that a result could be. Its other keys then have to agree."""
    keys = result.keys() if isinstance(result, Mapping) else set()
    by_position = "positions" in keys
    for key, kind in (
        ("shapes", REPORT),
        ("challenges", BOOKLET),
        ("solutions", SOLUTIONS),
        ("bound", PACKING),
        ("count", COUNTS if by_position else COUNT),
        ("estimate", ESTIMATES if by_position else ESTIMATE),
        ("positions", SHAPE),
        ("status", SOLVED),
        ("error", ERROR),
    ):
        if key in keys:
            return kind
    raise InputError("this is no result, such as the JSON of verify, solve or count")


def tables_in(table: Table, key: str) -> list[Table]:
    listed = table.get(key)
    if not isinstance(listed, list) or not all(isinstance(each, Mapping) for each in listed):
        raise InputError(f"{key} must be a list of tables, not {quoted(listed)}")
    return listed


def _is_amount(value: Any) -> bool:
    return (is_integer(value) or (isinstance(value, float) and isfinite(value))) and value >= 0


def _one_of(*words: str) -> tuple[str, Callable[[Any], bool]]:
    return f"{', '.join(words[:-1])} or {words[-1]}", words.__contains__


_READ_LATER: tuple[str, Callable[[Any], bool]] = "", lambda _: True
_SORTS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(
        ("ok", "complete", "buildable", "batch", "optimal", "comes_apart"),
        ("true or false", lambda it: isinstance(it, bool)),
    ),
    **dict.fromkeys(("seconds", "estimate", "error"), ("a number from 0", _is_amount)),
    **dict.fromkeys(
        ("name", "source", "reason", "uncertified"), ("text", lambda it: isinstance(it, str))
    ),
    "cells": ("a list of cells", lambda it: isinstance(it, list) and bool(it)),
    "engine": ("text or null", lambda it: isinstance(it, str | None)),
    **dict.fromkeys(
        ("count", "bound", "tries", "unreached"),
        ("a whole number from 0", lambda it: is_integer(it) and it >= 0),
    ),
    "grade": _one_of(*GRADES),
    "most": _one_of(*MEASURES),
    "assemblies": ("a whole number or null", lambda it: it is None or (is_integer(it) and it >= 0)),
    "confirmed": ("true or a number", lambda it: isinstance(it, int)),
    "status": _one_of(*STATUSES),
    "verdict": _one_of(*STATUSES, "error"),
    "convention": _one_of("distinct", "rotations-only", "raw"),
    "difficulty": _one_of("hard", "fair", "easy", "none"),
}
