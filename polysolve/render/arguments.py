"""A proof as a puzzler would give it: a number on each cell, and why the pieces cannot add up."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from polysolve.base.errors import InputError
from polysolve.base.words import in_words
from polysolve.checkers.proofs import ProofChecker, Weighing
from polysolve.geometry.cells import Cell
from polysolve.model.opening import Cells, position_name
from polysolve.model.positions import free_cells, only_position
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import mover
from polysolve.model.weighing import can_add_up, extremes_of
from polysolve.render.palette import grey
from polysolve.render.words import why
from polysolve.results.answers import Position, Proof, Verdict
from polysolve.results.verdicts import Verdicts

MOST_WEIGHED = 2_000  # cells of a target whose pieces are weighed again, for the words
MOST_LISTED = 4  # sorts of piece, names of one sort, or sums of one piece
FARTHEST = 30  # from the target's sum, that the nearest sums are looked for

_OPENINGS = {
    frozenset({1, -1}): "Count each dark cell as 1 and each light one as -1.",
    frozenset({1, 0}): "Count each dark cell as 1 and each light one as 0.",
}


class Argument(NamedTuple):
    puzzle: Puzzle
    position: Cells
    weights: dict[Cell, int]  # of every cell that is still to fill
    words: str

    @property
    def headline(self) -> str:
        name = position_name(self.position, dict(self.puzzle.target.labels))
        return f"Why {f'position {name}' if name else 'it'} is impossible"

    def colours(self) -> dict[int, str]:
        """Give each weight a grey: the heavier, the darker."""
        ranked = sorted(set(self.weights.values()))
        return {each: grey(rank / (len(ranked) - 1)) for rank, each in enumerate(ranked)}


def _can_be_drawn(verdict: Verdict) -> bool:
    """A wrong volume or a piece that fits nowhere has nothing to show."""
    return bool(verdict.proof and verdict.proof.weights and verdict.proof.kind != "volume")


def argument_of(verdict: Verdict) -> Argument | None:
    """Put a verdict's proof into words, if it has one that can be drawn."""
    proof, puzzle = verdict.proof, verdict.puzzle
    if not (proof and puzzle and _can_be_drawn(verdict)):
        return None
    position = verdict.cells if isinstance(verdict, Position) else only_position(puzzle) or ()
    given = dict(proof.weights)
    weights = {cell: given.get(cell, 0) for cell in free_cells(puzzle) if cell not in position}
    different = frozenset(weights.values())
    if len(different) < 2:
        return None
    sentences = [_OPENINGS.get(different, "Give each cell the number shown.")]
    if proof.kind == "uncovered":
        sentences = ["The dark cell, marked 1, has to be filled, but no piece can be put on it."]
    elif len(puzzle.target) > MOST_WEIGHED:
        sentences.append("The pieces cannot add up to what the cells do.")
    else:
        weighing = _checker(puzzle).weigh(proof, position, mover(puzzle) if position else None)
        sentences += [*_sums(weighing, proof), _conclusion(weighing, proof)]
    return Argument(puzzle, position, weights, " ".join(sentences))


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


@lru_cache(maxsize=1)  # it keeps the placements, for a report's next position
def _checker(puzzle: Puzzle) -> ProofChecker:
    return ProofChecker(puzzle)


def _sums(weighing: Weighing, proof: Proof) -> list[str]:
    """Say what the target adds up to, and what each sort of piece can."""
    total, modulus = weighing.total, proof.modulus
    sentences = [f"The cells to fill add up to {total}."]
    if modulus:
        sentences.append(
            f"Leave out multiples of {modulus} from every sum, so that this is {total % modulus}."
        )
    sorts = defaultdict(list)
    for name, (weights, _, most) in weighing.pieces.items():
        if most and weights:
            sums = {each % modulus for each in weights} if modulus else weights
            sorts[tuple(sorted(sums))].append(name)
    if 0 < len(sorts) <= MOST_LISTED:
        clauses = [f"{_who(names, weighing)} {_values(sums)}" for sums, names in sorts.items()]
        sentences.append(f"Wherever it lies, {'; '.join(clauses)}.")
    return sentences


def _who(names: list[str], weighing: Weighing) -> str:
    _, lows, highs = zip(*map(weighing.pieces.__getitem__, names), strict=True)
    least, most = sum(lows), sum(highs)
    if least == most == len(names) <= MOST_LISTED:
        return f"each of {in_words(names)} covers" if most > 1 else f"{names[0]} covers"
    if most == 1:
        return f"{names[0]}, if it is used, covers"
    noun = f"copies of {names[0]}" if len(names) == 1 else "pieces"
    span = f"{least} to {most}" if least else f"up to {most}"
    return f"each of {most if least == most else span} {noun} covers"


def _values(sums: tuple[int, ...]) -> str:
    if len(sums) > MOST_LISTED:
        return f"one of {len(sums)} sums from {sums[0]} to {sums[-1]}"
    return in_words(list(map(str, sums))).replace(" and ", " or ")


def _conclusion(weighing: Weighing, proof: Proof) -> str:
    total, choices = weighing.total, weighing.choices
    may_stay_empty = any(most and weights for weights, _, most in weighing.gaps)
    who = "The pieces and the empty cells" if may_stay_empty else "The pieces"
    if proof.modulus:
        return f"{who} together never make {total % proof.modulus}."
    low, high = extremes_of(choices)
    if not low <= total <= high:
        bound = f"at most {high}" if total > high else f"at least {low}"
        return f"{who} together make {bound}, never {total}."
    nearby = (range(total + way, total + way * FARTHEST, way) for way in (-1, 1))
    nearest = [next((s for s in sums if can_add_up(choices, s, None)), None) for sums in nearby]
    if None in nearest:
        return f"{who} together never make {total}."
    return f"{who} together can make {nearest[0]} or {nearest[1]}, but never {total}."
