"""The verdicts of a report as arrays. A Position is made only when it is asked for."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from polysolve.base.arrays import entries_of, starts_of
from polysolve.base.deadline import parts_of
from polysolve.base.errors import InputError
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Piece, Placement
from polysolve.model.positions import every_position, free_cells
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import (
    Position,
    Solution,
    Verdict,
    labels_of,
    pieces_fit,
    shared_fields,
)
from polysolve.results.disassembly import Disassembly
from polysolve.results.reasons import Wording, without_cells


class PlacementTable(NamedTuple):
    """Placement p has items[starts[p] : starts[p + 1]]: its free cells, and then its piece.

    The cells are numbered in sorted order, and the pieces after them.
    """

    starts: NDArray[np.int64]
    items: NDArray[np.int32]
    colours: NDArray[np.int8]  # beside `items`, or empty if no cube has a colour

    def placement(self, number: int, cells: Sequence[Cell], pieces: Sequence[Piece]) -> Placement:
        start, end = self.starts[number : number + 2].tolist()
        *numbers, piece = self.items[start:end].tolist()
        colours = tuple(self.colours[start : end - 1].tolist())
        own = tuple([cells[each] for each in numbers])
        return Placement(pieces[piece - len(cells)].name, own, colours if any(colours) else ())


@dataclass(frozen=True, eq=False, repr=False)
class Verdicts(Sequence[Position]):
    """Each array has a row for each position."""

    puzzle: Puzzle
    sites: Sequence[Cell]
    rows: NDArray[np.int32]  # the position's cells, by their numbers among the sites
    shared_verdicts: list[Verdict]  # with no solutions. A proof with no reason serves many.
    verdict_number: NDArray[np.int32]  # among the shared ones
    table: PlacementTable
    solutions: NDArray[np.signedinteger[Any]]  # placements in any order, and -1; none was placed
    confirmed: NDArray[np.bool_]
    counts: NDArray[Any] | None = field(default=None, kw_only=True)  # of solutions, if graded
    is_ungraded: bool = field(default=False, kw_only=True)  # as the counts would take too long
    disassemblies: dict[int, Disassembly] = field(default_factory=dict, kw_only=True)  # by position
    buildable: bool = field(default=False, kw_only=True)  # every solution has its disassembly

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Position]:
        return map(self._position, range(len(self)))

    @overload
    def __getitem__(self, number: int) -> Position: ...
    @overload
    def __getitem__(self, number: slice) -> tuple[Position, ...]: ...
    def __getitem__(self, number: int | slice) -> Position | tuple[Position, ...]:
        numbers = range(len(self))[number]
        if isinstance(numbers, int):
            return self._position(numbers)
        return tuple(map(self._position, numbers))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Verdicts | tuple):
            return NotImplemented
        return len(self) == len(other) and all(map(Position.__eq__, self, other))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<{len(self):,} positions>"

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached, and the placements that no solution has."""
        return {each.name: getattr(self.compact, each.name) for each in fields(self)}

    @cached_property
    def tally(self) -> Counter[str]:
        """How many positions have each status."""
        tally = Counter[str]()
        uses = np.bincount(self.verdict_number).tolist()
        for verdict, positions in zip(self.shared_verdicts, uses, strict=False):
            if positions:
                tally[verdict.status] += positions
        return tally

    def having(self, status: str) -> NDArray[np.intp]:
        """Return the numbers of the positions with that status."""
        return self.where(lambda verdict: verdict.status == status)

    def where(self, suits: Callable[[Verdict], object]) -> NDArray[np.intp]:
        """Return the numbers of the positions whose shared verdicts suit."""
        suiting = np.array([bool(suits(each)) for each in self.shared_verdicts], np.bool_)
        return np.flatnonzero(suiting[self.verdict_number])

    def failures(self) -> NDArray[np.intp]:
        return np.concatenate((self.having("unsolvable"), self.having("unknown")))

    def cells(self, number: int) -> tuple[Cell, ...]:
        return tuple([self.sites[site] for site in self.rows[number].tolist()])

    def number_of(self, cells: Sequence[Cell]) -> int | None:
        """Return the number of the position that has just these cells."""
        sites = {site: number for number, site in enumerate(self.sites)}
        has_all = np.isin(self.rows, [sites.get(cell, -1) for cell in cells]).all(axis=1)
        is_found = has_all.any() and len(cells) == self.rows.shape[1]
        return int(has_all.argmax()) if is_found else None

    def table_rows(self) -> list[dict[str, Any]]:
        columns = [column.name for column in fields(Position)]
        positions = (self._position(number, with_solution=False) for number in range(len(self)))
        return [{name: getattr(each, name) for name in columns} for each in positions]

    def verdict(self, number: int) -> Verdict:
        """Return a position's verdict without its solution, and with a proof of its own."""
        shared = self.shared_verdicts[int(self.verdict_number[number])]
        if shared.proof is None or shared.reason is not None:
            return shared
        cells = self.cells(number)
        proof = without_cells(shared.proof, cells)
        return replace(shared, reason=self._wording.reason(proof, cells), proof=proof)

    def placement(self, number: int) -> Placement:
        if number not in self._placements:
            self._placements[number] = self.table.placement(number, self.free, self.puzzle.pieces)
        return self._placements[number]

    def solution(self, number: int) -> Solution:
        known = self._placements
        row = sorted(self.solutions[number].tolist())
        own = [known.get(each) or self.placement(each) for each in row if each >= 0]
        disassembly = self.disassemblies.get(number)
        return Solution(self.puzzle, (*self.puzzle.placed, *own), disassembly)

    def with_pulls_passed(self, is_plain: NDArray[np.bool_]) -> "Verdicts":
        """Return the same verdicts, where those marked say that their solutions come apart."""
        shared = list(self.shared_verdicts)
        passed = np.arange(len(shared), dtype=np.int32)
        for number, verdict in enumerate(self.shared_verdicts):
            if verdict.status == "solvable":
                passed[number] = len(shared)
                shared.append(Verdict(status="solvable", engine=verdict.engine, comes_apart=True))
        numbers = np.where(is_plain, passed[self.verdict_number], self.verdict_number)
        return replace(self, shared_verdicts=shared, verdict_number=numbers)

    @cached_property
    def free(self) -> Sequence[Cell]:
        return free_cells(self.puzzle)

    @cached_property
    def compact(self) -> "Verdicts":
        """The same verdicts with only the placements that they use, and sorted rows."""
        starts, items, colours = self.table
        numbers = np.zeros(len(starts), self.solutions.dtype)
        for part in parts_of(len(self), self.solutions.shape[1]):
            numbers[self.solutions[part]] = 1
        used = np.flatnonzero(numbers[:-1])
        numbers[used] = np.arange(len(used))
        numbers[-1] = -1  # so that padding stays padding
        solutions = np.empty_like(self.solutions)
        for part in parts_of(len(self), self.solutions.shape[1]):
            solutions[part] = numbers[self.solutions[part]]
        solutions.sort(axis=1)
        entries = entries_of(starts, used)
        if len(colours):
            colours = colours[entries]
        table = PlacementTable(starts_of(starts[used + 1] - starts[used]), items[entries], colours)
        return replace(self, table=table, solutions=solutions)

    @cached_property
    def _placements(self) -> dict[int, Placement]:
        return {}

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.puzzle)

    @cached_property
    def _labels(self) -> dict[Cell, str]:
        return dict(self.puzzle.target.labels)

    def _position(self, number: int, with_solution: bool = True) -> Position:
        verdict = self.verdict(number)
        cells = self.cells(number)
        return Position(
            **shared_fields(verdict),
            solution=self.solution(number) if with_solution and pieces_fit(verdict) else None,
            puzzle=self.puzzle,
            cell=cells[0] if len(cells) == 1 else None,
            cells=cells,
            labels=labels_of(cells, self._labels),
            confirmed=bool(self.confirmed[number]),
        )


def as_verdicts(puzzle: Puzzle, positions: Sequence[Position], buildable: bool = False) -> Verdicts:
    """Put positions that are objects into arrays."""
    sites: dict[Cell, int] = {}
    shared: dict[Verdict, int] = {}
    rows, verdict_numbers, solutions = [], [], []
    for each in positions:
        rows.append([sites.setdefault(cell, len(sites)) for cell in each.cells])
        verdict_numbers.append(shared.setdefault(Verdict(**shared_fields(each)), len(shared)))
        own = [placement for placement in each.solution or () if placement not in puzzle.placed]
        solutions.append(own)
    moves = [each.solution and each.solution.disassembly for each in positions]
    placements, numbers = _numbered(puzzle, solutions, keep_order=any(moves))
    padded = np.full((len(rows), max(map(len, solutions), default=0)), -1, np.int32)
    for row, own_numbers in zip(padded, numbers, strict=True):
        row[: len(own_numbers)] = own_numbers
    return Verdicts(
        puzzle,
        list(sites),
        np.array(rows, np.int32).reshape(len(rows), -1 if rows else 1),
        list(shared),
        np.array(verdict_numbers, np.int32),
        table_of(puzzle, placements),
        padded,
        np.array([each.confirmed for each in positions], np.bool_),
        disassemblies={n: each for n, each in enumerate(moves) if each},
        buildable=buildable,
    )


def with_the_rest(some: Verdicts, verdict: Verdict) -> Verdicts:
    """Add the positions of the promise that some verdicts lack, all with one verdict."""
    sites, rows = every_position(some.puzzle)
    numbers = {site: number for number, site in enumerate(sites)}
    own = (sorted(numbers[cell] for cell in some.cells(each)) for each in range(len(some)))
    places = [bisect_left(rows, row, key=np.ndarray.tolist) for row in own]

    def spread(values: NDArray[Any], filler: int) -> NDArray[Any]:
        column = np.full((len(rows), *values.shape[1:]), filler, values.dtype)
        column[places] = values
        return column

    return replace(
        some,
        sites=sites,
        rows=rows,
        shared_verdicts=[*some.shared_verdicts, verdict],
        verdict_number=spread(some.verdict_number, len(some.shared_verdicts)),
        solutions=spread(some.solutions, -1),
        confirmed=spread(some.confirmed, False),
        disassemblies={places[number]: each for number, each in some.disassemblies.items()},
    )


def _numbered(
    puzzle: Puzzle, solutions: list[list[Placement]], keep_order: bool
) -> tuple[list[Placement], list[Sequence[int]]]:
    """Number the placements. A solution comes back in their order, on which its moves depend."""
    if keep_order:
        spans = pairwise([0, *accumulate(map(len, solutions))])
        return list(chain(*solutions)), [range(*span) for span in spans]
    order = {piece.name: number for number, piece in enumerate(puzzle.pieces)}
    placements = sorted(set().union(*solutions), key=lambda each: (order.get(each.piece, 0), each))
    numbers = {placement: number for number, placement in enumerate(placements)}
    return placements, [[numbers[each] for each in solution] for solution in solutions]


def table_of(puzzle: Puzzle, placements: Sequence[Placement]) -> PlacementTable:
    names = [*free_cells(puzzle), *(piece.name for piece in puzzle.pieces)]
    numbers = {name: number for number, name in enumerate(names)}
    try:
        items = [numbers[item] for each in placements for item in (*each.cells, each.piece)]
    except KeyError as stray:
        raise InputError(f"a solution has {stray}, which is no piece or free cell") from None
    colours = [c for each in placements for c in (*(each.colours or [0] * len(each.cells)), 0)]
    starts = starts_of([len(each.cells) + 1 for each in placements])
    return PlacementTable(starts, np.array(items, np.int32), np.array(colours, np.int8))
