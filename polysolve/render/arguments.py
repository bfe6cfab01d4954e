"""A proof as a puzzler would give it: marks on the cells, words, and the pieces in question."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from polysolve.base.errors import InputError
from polysolve.checkers.proofs import ProofChecker
from polysolve.geometry.cells import Cell
from polysolve.model.opening import Cells, position_name
from polysolve.model.parts import Piece
from polysolve.model.positions import free_cells, only_position
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import mover
from polysolve.render.palette import STATUS_COLOURS, grey, solution_colours
from polysolve.render.sums import Telling, sums_told
from polysolve.render.words import STATUS_SIGNS, why
from polysolve.results.answers import Position, Proof, Solution, Verdict
from polysolve.results.verdicts import Verdicts

MOST_WEIGHED = 2_000  # cells of a target whose pieces are weighed again, for the words
MOST_SHOWN = 36  # pieces under one title

# A small cause has signs in place of numbers.
_SIGNS = {1: "!", 0: "", -1: "*"}
_LEGENDS = {
    "uncovered": "The cell marked ! has to be filled, but no piece can be put on it.",
    "region": "The cells marked ! have to be filled, but no choice of pieces covers just so many.",
    "shortage": "Each cell marked ! needs a piece of its own, and those that fit are too few.",
    "bottleneck": "A piece on either cell marked ! also covers *, and then none fits the other.",
}


class Mark(NamedTuple):
    text: str
    colour: str


class Argument(NamedTuple):
    puzzle: Puzzle
    position: Cells
    marks: dict[Cell, Mark]  # on every cell of the target
    cause: str | None  # the verdict's own sentence, if the words only explain the signs
    words: str
    exhibits: list[tuple[str, list[Piece]]]  # the pieces that it speaks of, under their titles

    @property
    def headline(self) -> str:
        name = position_name(self.position, dict(self.puzzle.target.labels))
        return f"Why {f'position {name}' if name else 'it'} is impossible"

    @property
    def in_full(self) -> str:
        return f"The cause: {self.cause}. {self.words}" if self.cause else self.words

    @property
    def has_numbers(self) -> bool:
        return self.cause is None


def argument_of(verdict: Verdict) -> Argument | None:
    """Put a verdict's proof into words, if it has one that can be drawn."""
    proof, puzzle = verdict.proof, verdict.puzzle
    if not (proof and puzzle and _can_be_drawn(verdict)):
        return None
    position = verdict.cells if isinstance(verdict, Position) else only_position(puzzle) or ()
    given = dict(proof.weights)
    weights = {cell: given.get(cell, 0) for cell in free_cells(puzzle) if cell not in position}
    if len(set(weights.values())) < 2:
        return None
    is_small = proof.kind in _LEGENDS and _SIGNS.keys() >= set(weights.values())
    marks = _signs(puzzle, weights) if is_small else _numbers(weights)
    marks |= _taken(puzzle, position)
    cause = why(verdict) if is_small else None
    words, named = _told(puzzle, position, proof, weights, is_small)
    pieces = {piece.name: piece for piece in puzzle.pieces}
    exhibits = [
        (title, [pieces[name] for name in names])
        for title, names in named
        if len(names) <= MOST_SHOWN
    ]
    return Argument(puzzle, position, marks, cause, words, exhibits)


def argument_for(verdict: Verdict) -> Argument:
    """As `argument_of`, for a verdict that was given to be drawn."""
    if not (argument := argument_of(verdict)):
        raise InputError(f"this verdict has no solution or proof to draw: {why(verdict)}")
    return argument


def arguments_in(verdicts: Verdicts) -> Iterator[tuple[int, Argument]]:
    """Yield a report's positions that have one, by their numbers."""
    for number in verdicts.where(_can_be_drawn).tolist():
        if argument := argument_of(verdicts[number]):
            yield number, argument


def _can_be_drawn(verdict: Verdict) -> bool:
    """A wrong volume or a piece that fits nowhere has nothing to show."""
    return bool(verdict.proof and verdict.proof.weights and verdict.proof.kind != "volume")


def _signs(puzzle: Puzzle, weights: dict[Cell, int]) -> dict[Cell, Mark]:
    labels = dict(puzzle.target.labels)
    darkness = {1: 1, 0: 0, -1: 0.3}
    return {
        cell: Mark(labels.get(cell, "") + _SIGNS[weight], grey(darkness[weight]))
        for cell, weight in weights.items()
    }


def _numbers(weights: dict[Cell, int]) -> dict[Cell, Mark]:
    """Write each cell's weight on a grey: the heavier, the darker."""
    ranked = sorted(set(weights.values()))
    marks = {each: Mark(str(each), grey(n / (len(ranked) - 1))) for n, each in enumerate(ranked)}
    return {cell: marks[weight] for cell, weight in weights.items()}


def _taken(puzzle: Puzzle, position: Cells) -> dict[Cell, Mark]:
    """Mark the placed pieces and the position."""
    labels, placed = dict(puzzle.target.labels), Solution(puzzle, puzzle.placed)
    looks = map(Mark, placed.labels(), solution_colours(placed))
    marks = {cell: mark for each, mark in zip(placed, looks, strict=True) for cell in each.cells}
    for cell in position:
        text = labels.get(cell, "") + STATUS_SIGNS["unsolvable"]
        marks[cell] = Mark(text, STATUS_COLOURS["unsolvable"])
    return marks


def _told(
    puzzle: Puzzle, position: Cells, proof: Proof, weights: dict[Cell, int], is_small: bool
) -> Telling:
    is_weighed = len(puzzle.target) <= MOST_WEIGHED
    if is_small and not (is_weighed and proof.kind in ("region", "shortage")):
        return Telling(_LEGENDS[proof.kind], [])
    weighing = None
    if is_weighed:
        weighing = _checker(puzzle).weigh(proof, position, mover(puzzle) if position else None)
    if not (is_small and weighing):
        return sums_told(weighing, proof, set(weights.values()))
    fitting = [name for name, (sums, _, most) in weighing.pieces.items() if most and any(sums)]
    return Telling(_LEGENDS[proof.kind], [("What fits there:", fitting)] if fitting else [])


@lru_cache(maxsize=1)  # it keeps the placements, for a report's next position
def _checker(puzzle: Puzzle) -> ProofChecker:
    return ProofChecker(puzzle)
