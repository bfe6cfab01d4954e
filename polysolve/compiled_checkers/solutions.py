"""The independent checker, compiled: all the solutions of a report or a listing in one pass.

It takes the pieces' forms from the plain checker, and reads the rules from the puzzle itself. So
it too shares no code with placement generation or search. For proofs, it lists placements of its
own.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polysolve.base.deadline import parts_of
from polysolve.base.errors import WrongAnswer
from polysolve.base.limits import MAX_CELLS, MAX_COLOUR
from polysolve.checkers.solutions import Checker, forms
from polysolve.geometry.cells import Cell
from polysolve.model.opening import position_name
from polysolve.model.parts import Piece
from polysolve.model.positions import free_cells, is_position
from polysolve.model.puzzle import Puzzle
from polysolve.native.bits import peek
from polysolve.native.jit import helper, inline, kernel
from polysolve.native.signatures import RowsOf
from polysolve.results.answers import pieces_fit
from polysolve.results.verdicts import PlacementTable, Verdicts

AXES = np.array([1 << 40, 1 << 20, 1])  # a cell's *key* is its coordinates times these
NO_CUBE, NO_FAULT = -1, -1

Numbers = NDArray[np.int64]


class Forms(NamedTuple):
    """Piece p has the forms first[p] : first[p + 1], and form f the cubes starts[f] : ... ."""

    first: Numbers
    starts: Numbers
    offsets: Numbers  # by cube: its key less that of the form's first cube
    colours: Numbers  # by cube
    sums: Numbers  # by form: of its offsets, which tells most forms apart at a glance


class Rules(NamedTuple):
    """What is asked of the free cells, and of the pieces that are not yet placed."""

    keys: Numbers  # by cell, sorted
    takes: RowsOf[NDArray[np.bool_]]  # by a cell's colour and a cube's
    shade: Numbers  # by cell: its colour
    optional: NDArray[np.bool_]  # by cell
    least: Numbers  # by piece
    most: Numbers  # by piece
    max_empty: int
    cube: int  # the piece that lies on a position, or NO_CUBE


class BulkChecker:
    """Checks answers about the positions of one puzzle, which the piece `single` takes, if any."""

    def __init__(self, puzzle: Puzzle, single: str | None) -> None:
        self._puzzle = puzzle
        self._single = single
        self._cells = cells = free_cells(puzzle)
        self._seen = set[tuple[int, ...]]()  # positions
        target = puzzle.target
        self._forms, least, most = read_pieces(puzzle.pieces, puzzle.moves)
        names = [piece.name for piece in puzzle.pieces]
        if puzzle.placed:
            placed = Counter(placement.piece for placement in puzzle.placed)
            used = np.array([placed[name] for name in names])
            least, most = np.maximum(least - used, 0), most - used
        shade, optional = np.zeros(len(cells), np.int64), np.zeros(len(cells), np.bool_)
        for cell, colour in target.colours:
            if cell in self._numbers:
                shade[self._numbers[cell]] = colour
        if target.optional:
            optional[[self._numbers[c] for c in target.optional if c in self._numbers]] = True
        self.rules = Rules(
            keys=np.fromiter(chain.from_iterable(cells), np.int64).reshape(-1, 3) @ AXES,
            takes=read_pairs(puzzle.colour_pairs),
            shade=shade,
            optional=optional,
            least=least,
            most=most,
            max_empty=len(cells) if puzzle.max_empty is None else min(puzzle.max_empty, len(cells)),
            cube=names.index(single) if single else NO_CUBE,
        )

    @cached_property
    def _numbers(self) -> dict[Cell, int]:
        return dict(zip(self._cells, count()))

    def numbers_of(self, cells: Sequence[Cell]) -> Numbers:
        if cells == self._cells:
            return np.arange(len(cells))
        return np.array([self._numbers[each] for each in cells])

    def check(self, verdicts: Verdicts) -> None:
        """Check the assembly of every position that has one. The plain checker words any fault."""
        sites = self.numbers_of(verdicts.sites)
        solvable = np.array([pieces_fit(each) for each in verdicts.shared_verdicts])
        find_fault = self._fault_finder(verdicts.table)
        for part in parts_of(len(verdicts), (len(self._cells) + len(self.rules.least)) // 4):
            claimed = solvable[verdicts.verdict_number[part]]
            solutions = verdicts.solutions[part].astype(np.int64)
            row = find_fault(claimed, sites[verdicts.rows[part]], solutions)
            if row != NO_FAULT:
                self._blame(verdicts, part.start + row)

    def check_listed(self, table: PlacementTable, positions: Numbers, solutions: Numbers) -> None:
        """Check rows of placements, each at the position beside it if the puzzle names those."""
        puzzle = self._puzzle
        for numbers in set(map(tuple, positions.tolist() if positions.size else ())) - self._seen:
            cells = [self._cells[each] for each in numbers]
            if not is_position(puzzle, cells):
                raise WrongAnswer(f"{puzzle.name}: {position_name(cells, {})} is no position")
            self._seen.add(numbers)
        claimed = np.ones(len(solutions), np.bool_)
        if self._fault_finder(table)(claimed, positions, solutions) != NO_FAULT:
            raise WrongAnswer(f"{puzzle.name}: a listed solution breaks the rules")

    def placements(self, count: int, entries: int) -> PlacementTable:
        """List every placement by trying them all. Their number is known, and has to agree."""
        starts = np.zeros(count + 1, np.int64)
        items = np.empty(entries, np.int32)
        slots = room_for_slots(len(self._cells))
        found = 0
        for part in parts_of(len(self._forms.starts) - 1, len(self._cells)):
            found = _place(
                self._forms, self.rules, slots, part.start, part.stop, found, starts, items
            )
        if found != count or starts[-1] != entries:
            raise WrongAnswer("the checker finds other placements than the search has")
        return PlacementTable(starts, items, np.empty(0, np.int8))

    def _fault_finder(self, table: PlacementTable) -> Callable[..., int]:
        legal = np.zeros(len(table.starts) - 1, np.bool_)
        uses = np.empty(len(self._cells) + len(self.rules.least), np.int64)
        return partial(first_fault, self._forms, self.rules, table, legal, uses)

    def _blame(self, verdicts: Verdicts, number: int) -> None:
        cells = verdicts.cells(number)
        place = f"{self._puzzle.name}: at position {position_name(cells, {})}"
        try:
            placements = verdicts.solution(number).placements
            Checker(self._puzzle).check_position(placements, cells, self._single)
        except (WrongAnswer, IndexError, ValueError) as fault:
            raise WrongAnswer(f"{place}: {fault}") from None
        raise WrongAnswer(f"{place}: the solution is malformed")


@lru_cache(maxsize=16)
def read_pieces(pieces: tuple[Piece, ...], moves: str) -> tuple[Forms, Numbers, Numbers]:
    by_piece = [sorted(forms(piece, moves)) for piece in pieces]
    every = list(chain.from_iterable(by_piece))
    cubes = np.array(list(chain.from_iterable(every)))
    first, starts = (np.cumsum([0, *map(len, lists)]) for lists in (by_piece, every))
    least = np.array([piece.least for piece in pieces])
    most = np.array([2 * MAX_CELLS if piece.most is None else piece.most for piece in pieces])
    offsets = cubes[:, :3] @ AXES
    sums = np.add.reduceat(offsets, starts[:-1])
    return Forms(first, starts, offsets, cubes[:, 3].copy(), sums), least, most


@lru_cache(maxsize=16)
def read_pairs(pairs: frozenset[tuple[int, int]]) -> NDArray[np.bool_]:
    takes = np.zeros((MAX_COLOUR + 1, MAX_COLOUR + 1), np.bool_)
    takes[0, :] = takes[:, 0] = True
    for cube, cell in pairs:
        takes[cell, cube] = True
    return takes


@kernel
def first_fault(
    forms: Forms,
    rules: Rules,
    table: PlacementTable,
    legal: NDArray[np.bool_],
    uses: Numbers,
    solvable: NDArray[np.bool_],
    positions: RowsOf[Numbers],
    solutions: RowsOf[Numbers],
) -> int:
    """Return the first solvable row that is no solution. `legal` remembers placements."""
    cells, starts, items = len(rules.keys), table.starts, table.items
    for row in range(len(solutions)):
        if not solvable[row]:
            continue
        for item in range(len(uses)):
            uses[item] = 0
        is_taken = rules.cube == NO_CUBE
        for placement in solutions[row]:
            if placement < 0:
                continue
            if placement >= len(legal) or not (
                legal[placement] or _is_legal(forms, rules, table, placement)
            ):
                return row
            legal[placement] = True
            start, end = starts[placement], starts[placement + 1]
            for entry in range(start, end):
                uses[np.uint64(items[np.uint64(entry)])] += 1  # unsigned, which spares a test
            if rules.cube != NO_CUBE and items[end - 1] == cells + rules.cube:
                is_taken |= items[start] == positions[row, 0]
        for cell in positions[row]:
            uses[cell] += rules.cube == NO_CUBE
        holes = 0
        is_wrong = not is_taken
        for cell in range(cells):
            holes += uses[cell] == 0
            is_wrong |= (uses[cell] > 1) | ((uses[cell] == 0) & ~rules.optional[cell])
        for piece in range(len(rules.least)):
            copies = uses[cells + piece]
            is_wrong |= (copies < rules.least[piece]) | (copies > rules.most[piece])
        if is_wrong or holes > rules.max_empty:
            return row
    return NO_FAULT


@helper
def _is_legal(forms: Forms, rules: Rules, table: PlacementTable, placement: int) -> bool:
    """Say whether a placement is a form of its piece, on free cells whose colours suit it."""
    items = table.items
    start, end = table.starts[placement], table.starts[placement + 1] - 1
    piece = items[end] - len(rules.keys) if start < end else -1
    if not 0 <= piece < len(rules.least):
        return False
    total = 0
    for entry in range(start, end):
        if not 0 <= peek(items, entry) < len(rules.keys):
            return False
        total += peek(rules.keys, peek(items, entry)) - peek(rules.keys, peek(items, start))
    for form in range(forms.first[piece], forms.first[piece + 1]):
        if peek(forms.sums, form) == total and _has_form(forms, rules, table, start, end, form):
            return True
    return False


@inline
def _has_form(
    forms: Forms, rules: Rules, table: PlacementTable, start: int, end: int, form: int
) -> bool:
    first_cube, anchor = forms.starts[form], peek(rules.keys, peek(table.items, start))
    if forms.starts[form + 1] - first_cube != end - start:
        return False
    for entry in range(start, end):
        cell, cube = peek(table.items, entry), first_cube + entry - start
        colour = table.colours[entry] if len(table.colours) else 0
        if (
            peek(rules.keys, cell) - anchor != peek(forms.offsets, cube)
            or colour != peek(forms.colours, cube)
            or (colour and not rules.takes[rules.shade[cell], colour])
        ):
            return False
    return True


@kernel
def _place(
    forms: Forms,
    rules: Rules,
    slots: NDArray[np.int32],
    first_form: int,
    last_form: int,
    found: int,
    starts: Numbers,
    items: NDArray[np.int32],
) -> int:
    """Add the placements of some forms to those `found`, and count even those with no room."""
    keys = rules.keys
    piece = 0
    fill_slots(keys, slots)
    for form in range(first_form, last_form):
        while forms.first[piece + 1] <= form:
            piece += 1
        for anchor in range(len(keys)):
            end = starts[min(found, len(starts) - 1)]
            for cube in range(forms.starts[form], forms.starts[form + 1]):
                cell = slots[slot_of(keys, slots, keys[anchor] + forms.offsets[cube])]
                if cell < 0 or not rules.takes[rules.shade[cell], forms.colours[cube]]:
                    break
                if end < len(items):
                    items[end] = cell
                end += 1
            else:
                found += 1
                if found < len(starts) and end < len(items):
                    items[end] = len(keys) + piece
                    starts[found] = end + 1
    return found


def room_for_slots(cells: int) -> NDArray[np.int32]:
    return np.empty(8 << cells.bit_length(), np.int32)


@helper
def fill_slots(keys: Numbers, slots: NDArray[np.int32]) -> None:
    """Make a hash table from the cells' keys to their numbers."""
    for slot in range(len(slots)):
        slots[slot] = -1
    for cell in range(len(keys)):
        slots[slot_of(keys, slots, keys[cell])] = cell


@helper
def slot_of(keys: Numbers, slots: NDArray[np.int32], key: int) -> int:
    """Return where a hash table has the cell with that key, or would have it."""
    slot = (key * 0x2545F4914F6CDD1D >> 42) & (len(slots) - 1)
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot
