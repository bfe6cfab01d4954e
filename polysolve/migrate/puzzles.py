"""What release 0.2 could write in a puzzle, and a typed one can no longer mean."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from polysolve.base.errors import InputError
from polysolve.geometry.drawing.labels import NO_CELL, UNLABELLED
from polysolve.geometry.drawing.marks import EMPTY
from polysolve.model.documents import Document
from polysolve.model.opening import can_match, read_open, read_skip
from polysolve.model.reading import read_target

_ALWAYS_WRITTEN = {"version", "name", "moves", "target"}  # and seldom all typed


def upgraded_puzzle(document: Any) -> Any:
    """Return a puzzle's document as today's. What is malformed is left for its reader to refuse."""
    if not (isinstance(document, dict) and document.keys() >= _ALWAYS_WRITTEN):
        return document
    document = document | {"target": _with_dashes_as_labels(document["target"])}
    if "skip" in document:
        with suppress(InputError):
            return _with_possible_skips(document)
    return document


def _with_dashes_as_labels(target: Any) -> Any:
    """Keep a lone - or _ a label. That release drew labels on one line, with a dot for no cell."""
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


def _with_possible_skips(document: Document) -> Document:
    """Leave out the entries of `skip` that match no position, which never had any effect."""
    target = read_target(document["target"])
    opened = read_open(document.get("open"), target)
    if not isinstance(opened, tuple):
        return document | {"target": target}
    entries = read_skip(document["skip"], target, len(opened))
    kept = [entry for entry in entries if can_match(entry, opened)]
    if len(kept) < len(entries):
        note = "note: %s: an entry of skip can match no position, so it is left out"
        logging.getLogger("polysolve").warning(note, document["name"])
    return document | {"target": target, "skip": kept}  # so the target is read only once
