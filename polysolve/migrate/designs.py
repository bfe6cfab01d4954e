"""The checkpoints of searches for sets, up to version 0.2."""

from collections.abc import Iterable
from typing import Any

from polysolve.model.puzzle import Puzzle, is_flat


def stored_judgement(stored: list[Any] | None, shapes: Iterable[Puzzle]) -> list[Any] | None:
    """Drop a set's success from when its solutions only had to fit, unless all shapes are flat."""
    if (
        stored
        and stored[0] == "solvable"
        and stored[2:] != [True]
        and not all(map(is_flat, shapes))
    ):
        return None
    return stored
