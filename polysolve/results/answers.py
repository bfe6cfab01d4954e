"""What solving gives back: solutions, proofs, certificates and verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from polysolve.base.display import Shown, tabulated
from polysolve.base.errors import unknown
from polysolve.geometry.arrays import grid_of
from polysolve.geometry.cells import Cell, bounds
from polysolve.geometry.drawing.marks import draw
from polysolve.model.documents import Document
from polysolve.model.parts import Placement, set_fields
from polysolve.model.puzzle import Puzzle
from polysolve.results.disassembly import Disassembly

Status = Literal["solvable", "unsolvable", "unknown"]
STATUSES = ("solvable", "unsolvable", "unknown")
Difficulty = Literal["hard", "fair", "easy", "none"]  # of a position, by its solutions
STAYS_EMPTY = "_"


@dataclass(frozen=True, slots=True, eq=False)
class Solution(Shown):
    """Where every piece goes, those placed in advance included. It prints as layers.

    `solution["V"]` is the placement with that label. Two solutions are equal if they have the same
    placements, in any order. One has its `disassembly` if it was asked for as buildable, if
    straight pulls alone do not take it apart, or if it was stored with one.
    """

    puzzle: Puzzle = field(repr=False, compare=False)
    placements: tuple[Placement, ...]
    disassembly: Disassembly | None = field(default=None, repr=False, compare=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return sorted(self.placements) == sorted(other.placements)

    def __hash__(self) -> int:
        return hash(frozenset(self.placements))

    def __getitem__(self, label: str | int) -> Placement:
        if not isinstance(label, str):
            return self.placements[label]
        names = [each.piece for each in self.placements]
        labels = self.labels()
        if names.count(label) == 1:
            return self.placements[names.index(label)]
        if label in labels:
            return self.placements[labels.index(label)]
        raise KeyError(str(unknown("label", label, labels)))

    def __contains__(self, thing: object) -> bool:
        """Say whether it has a placement, a piece of that name, or a label."""
        if isinstance(thing, str):
            return thing in self.labels() or any(thing == each.piece for each in self.placements)
        return thing in self.placements

    def __iter__(self) -> Iterator[Placement]:
        return iter(self.placements)

    def __len__(self) -> int:
        return len(self.placements)

    def __bool__(self) -> bool:
        return True  # even with no pieces, since None is what means "no solution"

    def __str__(self) -> str:
        target = self.puzzle.target
        marks = dict.fromkeys(target.cells, STAYS_EMPTY) | dict(target.labels)
        for label, placement in zip(self.labels(), self.placements, strict=True):
            marks.update(dict.fromkeys(placement.cells, label))
        return draw(marks, row_end="\n", gap=" ")

    def labels(self) -> list[str]:
        """Name each placement: by its piece, with a number where there are several copies."""
        return labels_for([placement.piece for placement in self.placements])

    def to_array(self) -> NDArray[np.signedinteger[Any]]:
        """Return the box round the target, indexed [x, y, z], with a number for each placement.

        The numbers are those of `puzzle.array_names()`. Copies go by their least cells.

        >>> import polysolve as ps
        >>> ps.solve("3x1", pieces={"A": "#", "B": "##"}, at="2,0").to_array().ravel().tolist()
        [2, 2, 1]
        """
        names = self.puzzle.array_names()
        cells = self.puzzle.target.cells
        array = np.zeros_like(grid_of(cells), np.min_scalar_type(-len(names)))
        numbers = first_numbers(names)
        corner, _ = bounds(cells)
        for name, own, _ in sorted(self.placements):
            array[tuple(np.subtract(own, corner).T)] = numbers[name]
            numbers[name] += 1
        return array


def labels_for(pieces: Sequence[str]) -> list[str]:
    """Give each of some pieces a label of its own, by numbering the copies.

    >>> labels_for(["A", "B", "A"]), labels_for(["A", "A1", "A"])
    (['A1', 'B', 'A2'], ['A.1', 'A1', 'A.2'])
    """
    copies = Counter(pieces)
    taken = {name for name, number in copies.items() if number == 1}
    labels: dict[str, Iterator[str]] = {name: iter([name]) for name in taken}
    for name in sorted(copies.keys() - taken):
        numbered = _numbered(name, copies[name], taken)
        taken.update(numbered)
        labels[name] = iter(numbered)
    return [next(labels[name]) for name in pieces]


def _numbered(name: str, copies: int, taken: set[str]) -> list[str]:
    """Label some copies, with dots before the numbers where they would be misread or are taken."""
    joint = "." if name[-1].isdigit() else ""
    while True:
        labels = [f"{name}{joint}{number}" for number in range(1, copies + 1)]
        if taken.isdisjoint(labels):
            return labels
        joint += "."


def first_numbers(array_names: list[str]) -> dict[str, int]:
    return {name: number for number, name in reversed(list(enumerate(array_names)))}


Answer = Solution | tuple[int, ...]  # a bare exact cover's solution is its options


@dataclass(frozen=True, slots=True)
class Proof:
    """Weights on cells, such that no choice of placements weighs what the target does.

    With a `modulus`, weights are compared modulo it. A cell left out weighs nothing. `kind`
    names the argument for people, and plays no part in checking. See docs/proofs.md.
    """

    kind: str
    weights: tuple[tuple[Cell, int], ...]
    modulus: int | None = None


@dataclass(frozen=True, slots=True)
class Certificate:
    """A finished search, written down so that a checker can replay it. See docs/certificates.md.

    It refutes the positions that have one cell of each list of `open`, and their images under
    the puzzle's symmetries. If `open` is None, it refutes the whole puzzle.
    """

    open: tuple[tuple[Cell, ...], ...] | None
    steps: bytes = field(repr=False)  # compressed


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict(Shown):
    """Whether a puzzle can be solved, and on what grounds.

    "solvable" comes with a checked solution. "unsolvable" comes with a reason, and with a proof
    unless it rests on a finished search. With `certify`, such a search gets a `certificate`, or
    `uncertified` says why not. `engine` names what decided. Only "solvable" is true.

    `comes_apart` is True if the checker has taken the solution apart, and None if that was not
    asked. It is False for an "unknown" whose `solution` fits, with no way found to take it apart.
    A bare exact cover's solution is its `options`: the items of each, by its number.
    """

    status: Status
    engine: str | None = None
    solution: Solution | None = None
    reason: str | None = None
    proof: Proof | None = None
    certificate: Certificate | None = None
    uncertified: str | None = None
    comes_apart: bool | None = None
    puzzle: Puzzle | None = field(default=None, repr=False, compare=False)
    options: dict[int, tuple[Hashable, ...]] | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.status == "solvable"


@tabulated("cell", "cells", "labels", "status", "engine", "reason", "confirmed")
@dataclass(frozen=True, slots=True, kw_only=True)
class Position(Verdict):
    """The verdict for one position. `confirmed` says that CP-SAT agreed.

    `cells` are in the order of the lists of `open`, and `cell` is the only one, or else None.
    `labels` stand beside the cells, if any has one.
    """

    cell: Cell | None
    confirmed: bool = False
    cells: tuple[Cell, ...] = ()
    labels: tuple[str | None, ...] = ()

    def __post_init__(self) -> None:
        if self.cell is not None and self.cells != (self.cell,):
            set_fields(self, cells=(self.cell,))

    def __reduce__(self) -> tuple[Any, ...]:
        every_field = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return partial(Position, **every_field), ()


def labels_of(cells: Iterable[Cell], labels: dict[Cell, str]) -> tuple[str | None, ...]:
    """Return a label or None for each cell, or nothing if none has a label."""
    found = tuple(map(labels.get, cells))
    return found if any(found) else ()


def worst_status(statuses: Collection[str], unconfirmed: bool) -> Status:
    """Return the status of a promise whose positions have those."""
    if "unsolvable" in statuses:
        return "unsolvable"
    return "unknown" if "unknown" in statuses or unconfirmed else "solvable"


def rests_on_search(verdict: Verdict) -> bool:
    return verdict.status == "unsolvable" and verdict.proof is None


def pieces_fit(verdict: Verdict) -> bool:
    """Say whether a verdict has an assembly, even one that may be locked."""
    return verdict.status == "solvable" or verdict.comes_apart is False


def shared_fields(verdict: Verdict) -> dict[str, Any]:
    """Return those arguments of a verdict that many positions can share."""
    names = "status", "engine", "reason", "proof", "certificate", "uncertified", "comes_apart"
    return {name: getattr(verdict, name) for name in names}


def summary_of(shapes: Counter[str], positions: Counter[str]) -> Document:
    """Return a batch's `summary`, given how many shapes and positions have each status."""
    return {
        "shapes": {status: shapes[status] for status in (*STATUSES, "error")},
        "positions": {status: positions[status] for status in STATUSES},
    }
