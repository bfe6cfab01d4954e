"""The built-in piece sets, shapes and puzzles, as the plain values that data/ holds."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from polysolve.base.errors import unknown

DEFAULT_SET = "60-cube"


@cache
def section(name: str) -> dict[str, Any]:
    """Return the entries of "sets", "shapes" or "puzzles", by name."""
    path = Path(__file__).parent / "data" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def key(name: str) -> str:
    """Spell a name as the catalogue does."""
    return "-".join(name.casefold().replace("_", " ").split())


def piece_set(name: str) -> dict[str, Any]:
    pieces: dict[str, Any] = _entry("sets", "piece set", name)["pieces"]
    return pieces


def shape(name: str) -> str:
    target: str = _entry("shapes", "shape", name)["target"]
    return target


def _entry(section_name: str, kind: str, name: str) -> Any:
    entries = section(section_name)
    if key(name) not in entries:
        raise unknown(kind, name, entries)
    return entries[key(name)]
