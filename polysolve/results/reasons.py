"""Why a puzzle has no solution, in its own labels and pieces."""

from collections.abc import Collection, Sequence

from polysolve.base.limits import MAX_TURNED_AT_ONCE
from polysolve.base.words import counted, in_words
from polysolve.geometry.cells import Cell, neighbours, reading_order
from polysolve.model.opening import Cells
from polysolve.model.positions import free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import mover
from polysolve.results.answers import Proof, labels_for

SEARCHED = "a finished search found no solution"
NO_WAY_FOUND = "the pieces fit, but no way was found to take them apart"
UNPRINTED = f"{NO_WAY_FOUND}; to print them all the same, solve or make with `buildable=False`"
LOCKS_ARE_UNCERTIFIED = "a certificate cannot show that no solution is buildable"
MOST_NAMED = 6  # cells in one reason


def none_comes_apart(play: float | None) -> str:
    """Say what a finished search for moves has shown. With a play, it has tried turns."""
    if play is None:
        return "no assembly comes apart by slides; moves that turn a piece were not tried"
    return (
        f"slides and quarter turns were searched at a play of {play:g}; tilts, slides of part of a "
        f"cell, and turns of over {MAX_TURNED_AT_ONCE} pieces or with a wide drift were not tried"
    )


class Wording:
    """Puts the proofs of one puzzle into words."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._free = frozenset(free_cells(puzzle))
        self._labels = dict(puzzle.target.labels)
        names = labels_for([placement.piece for placement in puzzle.placed])
        placed = zip(names, puzzle.placed, strict=True)
        self._piece_on = {cell: name for name, placement in placed for cell in placement.cells}

    def reason(self, proof: Proof, position: Cells) -> str:
        """Say what a proof's weights show, at a position or with none."""
        cells = [cell for cell, _ in proof.weights]
        total = sum(weight for _, weight in proof.weights)
        match proof.kind:
            case "uncovered" if cells:
                pocket = self._pocket(cells[0], position)
                bare = f"no piece can cover {self._named(cells)}"
                return self._walled_off(pocket, position) or bare
            case "region" if cells:
                unfilled = f"no choice of pieces covers just {self._named(cells)}"
                return self._walled_off(cells, position) or unfilled
            case "checkerboard":
                more = f"{counted(total, 'more dark cell')} than"
                dark = more if total else "as many dark cells as"
                return (
                    f"on a checkerboard, the target has {dark} light ones, "
                    "which the pieces cannot match"
                )
            case "stripes":
                dark = counted(total, "dark cell")
                return f"on a striped board, the pieces cannot cover exactly the {dark}"
        return "the cells can be numbered so that the pieces never add up to what the target does"

    def shortage(self, cells: Sequence[Cell], pieces: Sequence[str], copies: int) -> str:
        """Say that some cells need a piece each, and that those which fit them are too few."""
        those = " of those" if len(pieces) > 1 else ""
        left = " left" if self._puzzle.placed else ""
        stock = f"there {'is' if copies == 1 else 'are'} only {copies}{those}{left}"
        places = f"{len(cells)} places ({self._named(cells)})"
        return f"{places} take only {in_words(pieces, 'or')}, and {stock}"

    def bottleneck(self, rivals: Sequence[Cell], needed: Cell) -> str:
        both, through = self._named(rivals), self._named([needed])
        return f"{both} each need a piece that covers {through}, and no piece covers all three"

    def covered(self, position: Cells) -> str:
        """Say that a placed piece lies on a position."""
        cell = next(cell for cell in position if cell in self._piece_on)
        return f"{self._piece_on[cell]} covers {self._named([cell])}, which is to stay open"

    def _pocket(self, cell: Cell, position: Cells) -> list[Cell]:
        """Return the free cells that hang together with one, or nothing if they are many."""
        pocket = [cell]
        for each in pocket:  # which grows as it goes
            for beside in neighbours(each):
                if beside in self._free and beside not in position and beside not in pocket:
                    pocket.append(beside)
            if len(pocket) > MOST_NAMED:
                return []
        return pocket

    def _walled_off(self, region: Collection[Cell], position: Cells) -> str | None:
        """Name the open cells and placed pieces that part a region from the other free cells."""
        around = {beside for cell in region for beside in neighbours(cell)}.difference(region)
        is_closed = self._free.isdisjoint(around.difference(position))
        if not (region and is_closed and len(region) + len(position) < len(self._free)):
            return None
        walls = [self._wall(cell) for cell in position if cell in around]
        walls += sorted({self._piece_on[cell] for cell in around if cell in self._piece_on})
        if not walls:
            return None
        verb = "walls" if len(walls) == 1 else "wall"
        return f"{in_words(walls)} {verb} off {self._named(region)}, which the pieces cannot fill"

    def _wall(self, cell: Cell) -> str:
        if mover(self._puzzle):
            return "the single cube"
        return self._labels.get(cell) or f"the open cell {list(cell)}"

    def _named(self, cells: Collection[Cell]) -> str:
        """Name cells in the order that they are read, or if they are many, only the first."""
        ordered = sorted(cells, key=reading_order)
        names = [self._labels.get(cell) or str(list(cell)) for cell in ordered[:MOST_NAMED]]
        if len(ordered) > MOST_NAMED:
            return f"the {len(ordered):,} cells round {names[0]}"
        if any(cell in self._labels for cell in ordered):
            return in_words(names)
        return f"{'cell' if len(names) == 1 else 'cells'} {in_words(names)}"


def without_cells(proof: Proof, taken: tuple[Cell, ...]) -> Proof:
    """Leave out a position's own cells. On a checkerboard, the colour with more is the dark one."""
    weights = [(cell, weight) for cell, weight in proof.weights if cell not in taken]
    if proof.kind == "checkerboard" and sum(weight for _, weight in weights) < 0:
        weights = [(cell, -weight) for cell, weight in weights]
    return Proof(proof.kind, tuple(weights), proof.modulus)
