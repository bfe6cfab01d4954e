"""Game records before version 3, which named Tower's set and did not hold its pieces."""

from collections.abc import Mapping
from typing import Any

_OLD_STANDARD = {
    "A": "##",
    "B": "##",
    "C": "###",
    "D": "##/#.",
    "E": "##/#.",
    "F": "###/#..",
    "G": "###/.#.",
    "H": ".##/##.",
    "I": "##/#. // #./..",
    "J": "#.#/###",
    "K": "###/##.",
    "L": "###/#.. // #../#..",
}


def upgraded_record(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """Give such a record the standard set of its time. The professional set has not changed."""
    settings = record.get("settings", {})
    if record.get("version", 1) not in (1, 2, "1", "2") or not isinstance(settings, Mapping):
        return record
    names = str(record["game"]), str(settings.get("pieces", "standard"))
    if [name.strip().casefold() for name in names] != ["tower", "standard"]:
        return record
    return {**record, "settings": {"stock": _OLD_STANDARD, **settings}}
