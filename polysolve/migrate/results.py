"""Results of version 1, which did not say their kind, as those of today."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

from polysolve.base.errors import InputError
from polysolve.migrate.puzzles import upgraded_puzzle
from polysolve.model.documents import Document, check_version
from polysolve.results.answers import labels_for
from polysolve.results.build_order import BuildStep
from polysolve.results.moves import WAYS, Move, Slide
from polysolve.results.reading import read_build_order, read_placements, read_steps
from polysolve.results.saved import RESULT_VERSION

# The first of these keys that a result has tells its kind.
_KINDS = {
    "shapes": "batch",
    "challenges": "challenges",
    "solutions": "solutions",
    "bound": "packing",
    "count": "count",
    "estimate": "estimate",
    "positions": "report",
    "status": "verdict",
    "error": "error",
}

Step = TypeVar("Step", Move, BuildStep)


def kind_of(document: Any) -> Any:
    """Return the kind that a result has or would have had, or None for any other document."""
    if not isinstance(document, dict) or "target" in document:
        return None
    return document.get("kind") or next((_KINDS[key] for key in _KINDS if key in document), None)


def upgrade_result(document: Any) -> None:
    """Bring a result up to date in place. What is malformed is left for its reader to refuse."""
    if not kind_of(document):
        raise InputError("this is no result, such as the JSON of verify, solve or count")
    if "kind" in document:
        return
    check_version(document, RESULT_VERSION)
    document.update(kind=kind_of(document), version=RESULT_VERSION)
    shapes = _tables(document, "shapes")
    for shape in shapes:
        shape.setdefault("kind", "error" if "error" in shape else "report")
    members = _tables(document, "challenges") + _tables(document, "solutions")
    for result in (document, *shapes, *members):
        if "puzzle" in result:
            result["puzzle"] = upgraded_puzzle(result["puzzle"])
        for verdict in (result, *_tables(result, "positions")):
            if "steps" in verdict or "build_order" in verdict:
                with suppress(InputError):
                    _upgrade_moves(verdict)


def relabelled(moves: Sequence[Step], pieces: Sequence[str]) -> list[Step]:
    """Give the moves of a solution with those pieces today's labels.

    Up to release 0.2, a copy of A was labelled A1 even beside a piece A1.
    """
    copies, seen = Counter(pieces), Counter[str]()
    new_labels = {}  # by placement and old label
    for number, (piece, label) in enumerate(zip(pieces, labels_for(pieces), strict=True)):
        seen[piece] += 1
        joint = "." if piece[-1].isdigit() else ""
        if copies[piece] > 1:
            new_labels[number, f"{piece}{joint}{seen[piece]}"] = label

    def renewed(move: Step) -> Step:
        if len(move.placements) != len(move.labels):
            return move
        pairs = zip(move.placements, move.labels, strict=True)
        return replace(move, labels=tuple(new_labels.get(pair, pair[1]) for pair in pairs))

    return list(map(renewed, moves))


def _upgrade_moves(verdict: Document) -> None:
    pieces = [placement.piece for placement in read_placements(verdict.get("solution"))]
    if not all(pieces):
        return
    if "steps" in verdict:
        disassembly = read_steps(verdict["steps"], None)
        _relabel(verdict["steps"], disassembly.steps, pieces)
        # Release 0.2 gave the numbers of a level in the order of the steps.
        ends = [number for number, step in enumerate(disassembly.steps, 1) if step.separates]
        if verdict.get("level") == [end - start for start, end in pairwise([0, *ends])]:
            verdict["level"] = disassembly.level
    if "build_order" in verdict:
        _relabel(verdict["build_order"], read_build_order(verdict["build_order"]), pieces)


def _relabel(tables: list[Document], moves: Sequence[Step], pieces: Sequence[str]) -> None:
    for table, old, new in zip(tables, moves, relabelled(moves, pieces), strict=True):
        move = old.undoes if isinstance(old, BuildStep) else old
        has_words = move is None or (isinstance(move, Slide) and move.direction in WAYS)
        if new != old and has_words:
            table["pieces"] = new.labels
            if str(table.get("text")).split() == str(old).split():
                table["text"] = str(new)


def _tables(document: Document, key: str) -> list[Document]:
    listed = document.get(key)
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
