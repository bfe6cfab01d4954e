"""What there is to cut: a bare shape, or a user's puzzle with the pieces of its solution."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from polysolve.base.errors import InputError, LimitReached, located
from polysolve.design.pieces import read_names
from polysolve.geometry.cells import Cell, bounds, check_box, neighbours, regions
from polysolve.geometry.polycube import Polycube
from polysolve.model import catalogue
from polysolve.model.box import Openings
from polysolve.model.opening import Cells
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import read_pieces
from polysolve.options import Settings
from polysolve.results.answers import Solution
from polysolve.solving.solve import solve_one


class Stock(NamedTuple):
    """It lies at the origin, so that its designs can be saved as drawings."""

    shape: Polycube
    optional: frozenset[Cell]  # the cells that the user has marked so
    openings: Openings | None
    kept: tuple[Placement, ...] = ()
    others: tuple[Cells, ...] = ()  # the pieces that may change
    empty: frozenset[Cell] = frozenset()  # its holes so far

    @property
    def loose(self) -> frozenset[Cell]:
        return self.shape.cells.difference(*(placement.cells for placement in self.kept))


def stock_of_target(puzzle: Puzzle) -> Stock:
    target = puzzle.target
    corner, _ = bounds(target.cells)
    optional = frozenset(_shifted(target.optional, corner))
    return Stock(target.shape.at_origin(), optional, _openings_of(puzzle, corner))


def stock_of_puzzle(puzzle: Puzzle, keep: str | Iterable[str], settings: Settings) -> Stock:
    """Solve a puzzle. Its optional cells that stay empty are holes, and so are its cavities."""
    if not keep and puzzle.pieces == read_pieces(catalogue.DEFAULT_SET):
        raise InputError("say with `count=` how many pieces to cut, or give a puzzle to begin with")
    solution = first_assembly(puzzle, settings)
    filled = {cell for placement in solution for cell in placement.cells}
    empty = puzzle.target.cells.difference(filled) if puzzle.walls else _holes(puzzle, filled)
    corner, _ = bounds(filled | empty)
    kept, others = _parted(solution, keep)
    return Stock(
        shape=Polycube(filled | empty).at_origin(),
        optional=frozenset(_shifted(puzzle.target.optional, corner)),
        openings=_openings_of(puzzle, corner),
        kept=tuple(Placement(each.piece, _shifted(each.cells, corner)) for each in kept),
        others=tuple(_shifted(each.cells, corner) for each in others),
        empty=frozenset(_shifted(empty, corner)),
    )


def first_assembly(puzzle: Puzzle, settings: Settings) -> Solution:
    verdict = solve_one(puzzle, settings | {"buildable": None})
    if not verdict.solution:
        failure = InputError if verdict.status == "unsolvable" else LimitReached
        raise failure(f"the puzzle has no solution to begin with: {verdict.reason}")
    return verdict.solution


def _holes(puzzle: Puzzle, filled: set[Cell]) -> frozenset[Cell]:
    return puzzle.target.optional.difference(filled) | _cavities(filled)


def _openings_of(puzzle: Puzzle, corner: Cell) -> Openings | None:
    if not puzzle.walls:
        return None
    return tuple((side, _shifted(cells, corner)) for side, cells in puzzle.openings or ())


def _shifted(cells: Iterable[Cell], corner: Cell) -> Cells:
    x0, y0, z0 = corner
    return tuple((x - x0, y - y0, z - z0) for x, y, z in cells)


def _parted(
    solution: Solution, keep: str | Iterable[str]
) -> tuple[list[Placement], list[Placement]]:
    """Return the placements that some names or labels keep, and the others."""
    labelled = dict(zip(solution.labels(), solution, strict=True))
    with located("keep"):
        names = read_names(keep, [*{each.piece: None for each in solution} | labelled])
    kept = [each for label, each in labelled.items() if label in names or each.piece in names]
    if kept and len(kept) == len(solution):
        raise InputError("every piece is kept, so there is nothing to cut")
    return kept, [each for each in solution if each not in kept]


def hidden_cells(cells: frozenset[Cell]) -> frozenset[Cell]:
    """Return the cells that are not on the surface, or in a flat shape, not on the border."""
    low, high = bounds(cells)
    thin = [axis for axis in range(3) if low[axis] == high[axis]]

    def is_inside(cell: Cell) -> bool:
        return cell in cells or any(cell[axis] != low[axis] for axis in thin)

    return frozenset(cell for cell in cells if all(map(is_inside, neighbours(cell))))


def _cavities(cells: set[Cell]) -> set[Cell]:
    """Return the empty cells that are shut in."""
    low, high = bounds(cells)
    xs, ys, zs = (range(least - 1, most + 2) for least, most in zip(low, high, strict=True))
    check_box((len(xs), len(ys), len(zs)))
    spaces = regions(set(product(xs, ys, zs)) - cells)
    return {cell for space in spaces if (xs[0], ys[0], zs[0]) not in space for cell in space}
