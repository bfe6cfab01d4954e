"""A packing: as much of a puzzle as fits, with its counts as upper limits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from polysolve.base.display import Shown
from polysolve.base.errors import InputError
from polysolve.base.words import counted
from polysolve.model.opening import At
from polysolve.model.parts import Target
from polysolve.model.positions import names_positions
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import fixed_at, mover, unplaced_cubes
from polysolve.results.answers import Solution

Most = Literal["cubes", "pieces"]
MEASURES: tuple[Most, ...] = get_args(Most)
_BY_HAND = {True: "; it comes apart", False: "; no way was found to take it apart", None: ""}


@dataclass(frozen=True, slots=True, repr=False)
class Packing(Shown):
    """The best `solution` that was found, and a `bound` that none exceeds, in the unit `most`.

    Pieces placed in advance count too. The solution's puzzle is the one without lower limits.
    `comes_apart` is False if no way was found to take it apart, and None for a tiling.
    """

    solution: Solution
    most: Most
    bound: int
    comes_apart: bool | None = None

    def __repr__(self) -> str:
        return f"<Packing {self.solution.puzzle.name!r}: {self.summary}>"

    def __str__(self) -> str:
        return f"{self.solution}\n{self.summary}"

    @property
    def cubes(self) -> int:
        return sum(len(placement.cells) for placement in self.solution)

    @property
    def pieces(self) -> int:
        return len(self.solution)

    @property
    def optimal(self) -> bool:
        """Whether it is proven best."""
        return self.bound == (self.cubes if self.most == "cubes" else self.pieces)

    @property
    def left_over(self) -> int | None:
        """The cubes of the pieces that were left out; None if some piece has no upper limit."""
        pieces = self.solution.puzzle.pieces
        if any(piece.most is None for piece in pieces):
            return None
        return sum(len(piece.shape) * (piece.most or 0) for piece in pieces) - self.cubes

    @property
    def summary(self) -> str:
        facts = [counted(self.cubes, "cube"), counted(self.pieces, "piece")]
        if self.left_over is not None:
            facts.append(f"{counted(self.left_over, 'cube')} left over")
        claim = f"proven to be the most {self.most}"
        doubt = f"not proven best; at most {self.bound:,} {self.most} fit"
        hands = _BY_HAND[self.comes_apart]
        return f"{', '.join(facts)}; {claim if self.optimal else doubt}{hands}"


def loosened(puzzle: Puzzle, at: At) -> Puzzle:
    """Return the puzzle whose solutions are the packings. Only a position is still demanded."""
    target = puzzle.target
    if at is not None or names_positions(puzzle):
        puzzle = puzzle.replace(open=puzzle.open or 1, moving=_taker(puzzle))
    loose = Target(
        target.shape, optional=target.shape, colours=target.colours, labels=target.labels
    )
    puzzle = at_least(puzzle, {}).replace(target=loose, max_empty=None)
    return puzzle if at is None else fixed_at(puzzle, at)


def at_least(puzzle: Puzzle, copies: Mapping[str, int]) -> Puzzle:
    """Set the pieces' lower limits: those given, and what is placed or has to take a position."""
    needed = Counter(placement.piece for placement in puzzle.placed)
    if names_positions(puzzle) and puzzle.moving:
        if puzzle.moving not in unplaced_cubes(puzzle):
            raise InputError(f"moving: piece {puzzle.moving!r} has no copy left to place")
        needed[puzzle.moving] += 1
    needed |= Counter(copies)
    pieces = [replace(each, least=needed[each.name]) for each in puzzle.pieces]
    return puzzle.replace(pieces=pieces)


def _taker(puzzle: Puzzle) -> str | None:
    """Name the cube that takes a position, also where the volumes differ."""
    try:
        return mover(puzzle)
    except InputError:
        return next(iter(unplaced_cubes(puzzle)), None)
