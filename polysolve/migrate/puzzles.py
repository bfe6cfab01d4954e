"""What version 0.2 could write in a puzzle, and a typed one can no longer mean."""

import logging
from collections.abc import Mapping
from typing import Any

from polysolve.geometry.drawing.labels import NO_CELL, UNLABELLED
from polysolve.geometry.drawing.marks import EMPTY
from polysolve.model.opening import can_match, read_skip
from polysolve.model.positions import position_size
from polysolve.model.puzzle import Puzzle


def stored_target(target: Any) -> Any:
    """It drew labels on one line, with a dot for no cell. So a lone - or _ there is a label."""
    labels = target.get("labels") if isinstance(target, Mapping) else None
    if not isinstance(labels, str) or "\n" in labels or "shape" in target:
        return target
    marks = [word for word in labels.split() if word in NO_CELL and word != EMPTY]
    if not marks or len(set(marks)) < len(marks):
        return target
    words = {
        (x, y, z): word
        for z, layer in enumerate(labels.split(" // "))
        for y, row in enumerate(reversed(layer.split(" / ")))
        for x, word in enumerate(row.split())
        if word != EMPTY
    }
    table = {word: cell for cell, word in words.items() if word not in UNLABELLED}
    return {**target, "shape": list(words), "labels": table}


def with_stored_skip(puzzle: Puzzle, skip: Any) -> Puzzle:
    """It kept entries that match no position. They never had any effect, so they are left out."""
    entries = read_skip(skip, puzzle.target, position_size(puzzle))
    kept = [entry for entry in entries if can_match(entry, puzzle.open)]
    if len(kept) < len(entries):
        note = "note: %s: an entry of skip can match no position, so it is left out"
        logging.getLogger("polysolve").warning(note, puzzle.name)
    return puzzle.replace(skip=kept)
