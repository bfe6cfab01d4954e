"""The check of all that a search claims about many small shapes, in one call.

The shapes have the same pieces and the same number of cells, and no other rule. Each cell is a
position. The solutions go to the same kernels as those of any report, and a proof is checked by
trying every form of the pieces. Only that a search was finished has to be taken on trust.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.compiled_checkers import pulls
from polysolve.compiled_checkers.solutions import (
    AXES,
    NO_CUBE,
    NO_FAULT,
    Forms,
    Rules,
    fill_slots,
    first_fault,
    read_pairs,
    read_pieces,
    room_for_slots,
    slot_of,
)
from polysolve.model.parts import Piece
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf
from polysolve.results.verdicts import PlacementTable

# What is claimed of a position. The checker turns FITS into COMES_APART or HELD, unless the shape
# is flat. BARE is the shape's first proof, and the others follow it.
UNKNOWN, FITS, COMES_APART, HELD, SEARCHED, BARE = range(6)

Numbers = NDArray[np.int64]
Codes = NDArray[np.int32]

SUMMARY = np.dtype(
    [
        ("placements", np.int64),  # in the shape's table
        ("proofs", np.int64),
        ("steps", np.int64),
        ("is_final", np.int64),  # no other solver or prover would have more to say
    ]
)


class Claims(NamedTuple):
    """Each array has an entry for each shape."""

    summary: Annotated[NDArray[np.void], SUMMARY]
    verdicts: RowsOf[Codes]  # by position
    bare: RowsOf[Codes]  # by proof: a cell, or after those a piece, with no placement
    solutions: RowsOf[RowsOf[NDArray[np.int16]]]  # by position: placements, padded with -1
    starts: RowsOf[Numbers]  # of the PlacementTable
    items: RowsOf[NDArray[np.int32]]


def room_for_claims(shapes: int, cells: int, depth: int) -> Claims:
    """A solution has at most `depth` pieces."""
    return Claims(
        summary=np.empty(shapes, SUMMARY),
        verdicts=np.empty((shapes, cells), np.int32),
        bare=np.empty((shapes, cells), np.int32),
        solutions=np.empty((shapes, cells, depth), np.int16),
        starts=np.empty((shapes, cells * depth + 1), np.int64),
        items=np.empty((shapes, cells * (cells + depth)), np.int32),
    )


class ClaimChecker(NamedTuple):
    """The rules, and room to work in: so each thread needs its own."""

    forms: Forms
    rules: Rules  # whose keys are those of the shape in hand
    grid: pulls.Grid  # and so are its lines
    scratch: pulls.Scratch
    slots: NDArray[np.int32]
    legal: NDArray[np.bool_]
    uses: Numbers
    is_solved: NDArray[np.bool_]
    positions: RowsOf[Numbers]
    no_colours: NDArray[np.int8]


def claim_checker(
    pieces: tuple[Piece, ...], moves: str, single: str | None, cells: int
) -> ClaimChecker:
    forms, least, most = read_pieces(pieces, moves)
    rules = Rules(
        keys=np.empty(cells, np.int64),
        takes=read_pairs(frozenset()),
        shade=np.zeros(cells, np.int64),
        optional=np.zeros(cells, np.bool_),
        least=least,
        most=most,
        max_empty=0,
        cube=[piece.name for piece in pieces].index(single) if single else NO_CUBE,
    )
    lines = np.empty((cells, 3), np.int64)
    return ClaimChecker(
        forms=forms,
        rules=rules,
        grid=pulls.Grid(lines, np.arange(cells), np.full(cells, pulls.NOBODY), 0),
        scratch=pulls.scratch_for(cells),
        slots=room_for_slots(cells),
        legal=np.empty(cells * cells, np.bool_),
        uses=np.empty(cells + len(pieces), np.int64),
        is_solved=np.empty(cells, np.bool_),
        positions=np.arange(cells).reshape(cells, 1),
        no_colours=np.empty(0, np.int8),
    )


@kernel
def check_claims(
    checker: ClaimChecker, shapes: RowsOf[RowsOf[Numbers]], claims: Claims, minds_locks: bool
) -> tuple[int, int]:
    """Return the first shape and position with a false claim, or NO_FAULT twice."""
    for shape in range(len(shapes)):
        fault = _first_misplaced(shapes[shape], checker.rules.keys)
        placements = claims.summary[shape]["placements"]
        starts = claims.starts[shape, : placements + 1]
        table = PlacementTable(starts, claims.items[shape], checker.no_colours)
        verdicts, solutions = claims.verdicts[shape], claims.solutions[shape]
        if fault == NO_FAULT:
            fault = _first_false_solution(checker, table, verdicts, solutions)
        if fault == NO_FAULT:
            bare = claims.bare[shape, : claims.summary[shape]["proofs"]]
            fault = _first_false_proof(checker, verdicts, bare)
        if fault != NO_FAULT:
            return shape, fault
        if minds_locks and _draw_lines(shapes[shape], checker.grid.lines):
            claims.summary[shape]["is_final"] &= _take_apart(checker, table, verdicts, solutions)
    return NO_FAULT, NO_FAULT


@inline
def _first_misplaced(cells: Numbers, keys: Numbers) -> int:
    """Give the cells their keys, and return the first that is out of order."""
    for cell in range(len(cells)):
        keys[cell] = cells[cell, 0] * AXES[0] + cells[cell, 1] * AXES[1] + cells[cell, 2] * AXES[2]
        if cell and keys[cell] <= keys[cell - 1]:
            return cell
    return NO_FAULT


@inline
def _first_false_solution(
    checker: ClaimChecker, table: PlacementTable, verdicts: Codes, solutions: NDArray[Any]
) -> int:
    legal = checker.legal[: len(table.starts) - 1]
    for placement in range(len(legal)):
        legal[placement] = False
    for position in range(len(verdicts)):
        checker.is_solved[position] = verdicts[position] == FITS
    forms, rules, uses = checker.forms, checker.rules, checker.uses
    return first_fault(
        forms, rules, table, legal, uses, checker.is_solved, checker.positions, solutions
    )


@helper
def _first_false_proof(checker: ClaimChecker, verdicts: Codes, bare: Codes) -> int:
    """Return the first position with a false proof, or with a verdict that is not the search's."""
    if len(bare):
        fill_slots(checker.rules.keys, checker.slots)
    for position in range(len(verdicts)):
        verdict = verdicts[position]
        if BARE <= verdict < BARE + len(bare):
            if not _is_bare(checker, bare[verdict - BARE], position):
                return position
        elif verdict != UNKNOWN and verdict != FITS and verdict != SEARCHED:
            return position
    return NO_FAULT


@inline
def _is_bare(checker: ClaimChecker, item: int, position: int) -> bool:
    """Say whether a solution at a position would need a cell or a piece that has no placement."""
    forms, rules, cells = checker.forms, checker.rules, len(checker.rules.keys)
    if not 0 <= item < cells + len(rules.least) or item == position:
        return False
    for piece in range(len(rules.least)):
        moved = piece == rules.cube
        if item == cells + piece and rules.least[piece] <= moved:
            return False
        if item != cells + piece and (item >= cells or rules.most[piece] <= moved):
            continue
        for form in range(forms.first[piece], forms.first[piece + 1]):
            offsets = forms.offsets[forms.starts[form] : forms.starts[form + 1]]
            for trial in range(len(offsets) if item < cells else cells):
                anchor = rules.keys[item] - offsets[trial] if item < cells else rules.keys[trial]
                if _fits(checker, offsets, anchor, position):
                    return False
    return True


@inline
def _fits(checker: ClaimChecker, offsets: Numbers, anchor: int, taken: int) -> bool:
    for offset in offsets:
        cell = checker.slots[slot_of(checker.rules.keys, checker.slots, anchor + offset)]
        if cell < 0 or cell == taken:
            return False
    return True


@helper
def _draw_lines(cells: Numbers, lines: Numbers) -> bool:
    """Number the lines of the grid by their first cells, and say whether the shape is solid."""
    for axis in range(3):
        is_level = True
        for cell in range(len(cells)):
            is_level &= cells[cell, axis] == cells[0, axis]
        if is_level:
            return False
    for axis in range(3):
        across, up = (axis + 1) % 3, (axis + 2) % 3
        for cell in range(len(cells)):
            first = cell
            for other in range(cell):
                apart = (
                    cells[other, across] ^ cells[cell, across] | cells[other, up] ^ cells[cell, up]
                )
                first = min(first, other if apart == 0 else cell)
            lines[cell, axis] = 3 * first + axis
    return True


@helper
def _take_apart(
    checker: ClaimChecker, table: PlacementTable, verdicts: Codes, solutions: NDArray[np.int16]
) -> bool:
    """Test each solution by straight pulls, and say whether all come apart."""
    grid, scratch, are_plain = checker.grid, checker.scratch, True
    for position in range(len(verdicts)):
        if verdicts[position] == FITS:
            kind = pulls.kind_of(grid, scratch, table.starts, table.items, solutions[position])
            verdicts[position] = COMES_APART if kind == pulls.PLAIN else HELD
            are_plain &= kind == pulls.PLAIN
    return are_plain
