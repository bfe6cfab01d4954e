"""The independent check of an impossibility proof, in integers and with no search.

Every solution weighs exactly what the target does, since its pieces and empty cells share the
target between them. So if no choice of a placement for each copy adds up to that weight, there
is no solution.
"""

from collections import Counter
from collections.abc import Iterable

from polysolve.errors import WrongAnswer
from polysolve.geometry.cells import Cell
from polysolve.puzzle.answers import Proof
from polysolve.puzzle.checker import Checker
from polysolve.puzzle.model import Puzzle

MAX_SPAN = 1 << 24  # of the sums that are followed one by one

Choice = tuple[set[int], int, int]  # the weights that one copy can have, least and most copies


class ProofChecker:
    """Checks proofs about one puzzle."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        checker = Checker(puzzle)
        self._ways = {
            piece.name: [way.cells for way in checker.ways_to_place(piece)]
            for piece in puzzle.pieces
        }

    def check(self, proof: Proof, cell: Cell | None = None, single: str | None = None) -> None:
        """Check a proof, for the puzzle with `cell` taken by the piece `single`, or left empty."""
        puzzle, weight = self._puzzle, Counter(dict(proof.weights))
        taken = {each for placement in puzzle.placed for each in placement.cells}
        used = Counter(placement.piece for placement in puzzle.placed)
        if cell is not None:
            taken.add(cell)
            used.update([single] if single else [])
        free = puzzle.target.cells - taken
        choices: list[Choice] = []
        for piece in puzzle.pieces:
            ways = (way for way in self._ways[piece.name] if taken.isdisjoint(way))
            room = len(free) // len(piece.shape)
            least = max(piece.least - used[piece.name], 0)
            most = max(least, room) if piece.most is None else piece.most - used[piece.name]
            weights = {sum([weight[each] for each in way]) for way in ways}
            choices.append((weights, least, min(most, max(least, room))))
        loose = free & puzzle.target.optional
        gaps = len(loose) if puzzle.max_empty is None else min(len(loose), puzzle.max_empty)
        if gaps < len(loose):
            choices.append(({weight[each] for each in loose}, 0, gaps))
        else:
            choices += [({w}, 0, n) for w, n in Counter(weight[each] for each in loose).items()]
        total = sum(weight[each] for each in free)
        if can_add_up(choices, total, proof.modulus):
            raise WrongAnswer(f"the proof fails: it does not rule out the weight {total}")


def can_add_up(choices: Iterable[Choice], total: int, modulus: int | None) -> bool:
    """Say whether the choices can add up to `total`, or it would take too long to tell."""
    choices = list(choices)
    if any(least and not weights for weights, least, _ in choices):
        return False
    choices = [choice for choice in choices if choice[0]]
    low = sum(min(min(ws) * least, min(ws) * most) for ws, least, most in choices)
    high = sum(max(max(ws) * least, max(ws) * most) for ws, least, most in choices)
    if modulus is None and not low <= total <= high:
        return False
    # Sums from low to high differ modulo their span, so one method serves both kinds of proof.
    span = modulus or high - low + 1
    if span > MAX_SPAN:
        return True
    sums = 1  # bit s is set if some choice so far weighs s
    for weights, least, most in choices:
        shifts = {weight % span for weight in weights}
        for copy in range(most):
            before, sums = sums, (0 if copy < least else sums)
            for shift in shifts:
                sums |= before << shift
            sums = (sums | sums >> span) & ((1 << span) - 1)
            if sums == before:
                break
    return bool(sums >> (total % span) & 1)
