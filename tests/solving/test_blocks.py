"""Large boxes: each pruning against brute force, and the puzzles that people post."""

import random
from collections import Counter
from functools import cache
from itertools import islice, product

import pytest

import polysolve as ps
from polysolve.base.deadline import Deadline
from polysolve.checkers.solutions import Checker
from polysolve.options import settings_of
from polysolve.solving.blocks.attempts import _by_skyline, _on_a_coarse_grid
from polysolve.solving.blocks.coarse import CoarseCover
from polysolve.solving.blocks.shapes import blocks_of
from polysolve.solving.result import Assembled, Refuted, first_decided
from tests import brute

SEEDS = range(400)
SQUARED_SQUARE = [50, 42, 37, 35, 33, 29, 27, 25, 24, 19, 18, 17, 16, 15, 11, 9, 8, 7, 6, 4, 2]


def box(*sides):
    return "x".join(map(str, sides))


def partridge(largest):
    side = largest * (largest + 1) // 2
    squares = [ps.Piece(str(each), box(each, each), each) for each in range(1, largest + 1)]
    return ps.Puzzle(squares, box(side, side))


def hoffman(*sides, copies=27):
    cube = box(*[sum(sides)] * 3)
    return ps.Puzzle([ps.Piece("B", box(*sides), copies)], ps.Target(cube, optional=cube))


@cache
def random_blocks(seed, is_flat):
    """Return boxes of about the target's volume, in a box that may lack a corner or a middle."""
    rng = random.Random(seed)
    while True:
        size = [rng.randint(4, 8), rng.randint(4, 7), 1] if is_flat else rng.choices([3, 4, 5], k=3)
        cells = set(product(*map(range, size)))
        if rng.random() < 0.4:
            low = [rng.randrange(side) for side in size]
            cells -= set(product(*(range(start, start + rng.randint(1, 3)) for start in low)))
        is_loose, room, pieces = rng.random() < 0.5, len(cells), []
        for name in "ABCDEFGH":
            sides = [min(rng.choice([1, 2, 2, 3, 3, 4]), side) for side in size]
            volume = sides[0] * sides[1] * sides[2]
            if (copies := min(rng.randint(1, 3), room // volume)) and volume > 1 + (not is_flat):
                pieces.append(ps.Piece(name, box(*sides), (copies, copies + (rng.random() < 0.2))))
                room -= copies * volume
        if not is_loose and room:
            pieces.append(ps.Piece("o", "#", room))
        if room <= 6 and sum(piece.least for piece in pieces if piece.name != "o") <= 8:
            target = ps.Target(cells, optional=cells if is_loose else ())
            puzzle = ps.Puzzle(pieces, target, moves=rng.choice(["rotate", "rotate", "fixed"]))
            if blocks_of(puzzle):
                return puzzle


@cache
def has_a_solution(puzzle):
    """Fill the first free cell in every way, with no pruning but the count of empty cells."""
    starting_at = {cell: [] for cell in puzzle.target.cells}
    for piece, cubes in brute.placements_of(puzzle):
        cells = frozenset(cell for cell, _ in cubes)
        starting_at[min(cells)].append((puzzle.pieces.index(piece), cells))

    @cache
    def fill(free, used):
        pairs = zip(puzzle.pieces, used, strict=True)
        owed = sum(len(piece.shape) * max(piece.least - copies, 0) for piece, copies in pairs)
        if owed > len(free) or not free:
            return not owed
        cell = min(free)
        for number, cells in starting_at[cell]:
            if cells <= free and used[number] < puzzle.pieces[number].most:
                more = (*used[:number], used[number] + 1, *used[number + 1 :])
                if fill(free - cells, more):
                    return True
        return cell in puzzle.target.optional and fill(free - {cell}, used)

    return fill(puzzle.target.cells, (0,) * len(puzzle.pieces))


def outcome_of(puzzle, moments):
    found = first_decided(islice(moments, 10_000))
    if isinstance(found, Assembled):
        Checker(puzzle).check(found.placements)
    return {Assembled: True, Refuted: False}.get(type(found))


def test_the_skyline_decides_as_brute_force_does():
    kinds = Counter()
    for seed in SEEDS:
        blocks = blocks_of(puzzle := random_blocks(seed, is_flat=True))
        assert outcome_of(puzzle, _by_skyline(blocks, False)) == has_a_solution(puzzle), seed
        kinds[has_a_solution(puzzle), blocks.is_loose, blocks.is_free.all()] += 1
    assert len(kinds) == 8 and min(kinds.values()) >= 5, kinds


def test_a_hasty_skyline_finds_most_loose_packings_and_refutes_none():
    outcomes = Counter()
    for seed in SEEDS:
        blocks = blocks_of(puzzle := random_blocks(seed, is_flat=True))
        if blocks.is_loose:
            outcomes[has_a_solution(puzzle), outcome_of(puzzle, _by_skyline(blocks, True))] += 1
    assert set(outcomes) <= {(True, True), (True, None), (False, None)}
    assert outcomes[True, True] > 5 * outcomes[True, None]


@pytest.mark.parametrize("is_flat", [True, False])
def test_the_coarse_grid_and_its_weights_decide_as_brute_force_does(is_flat):
    kinds, settings = Counter(), settings_of({"threads": 1})
    for seed in SEEDS[:: 1 if is_flat else 3]:
        blocks = blocks_of(puzzle := random_blocks(seed, is_flat))
        outcome = outcome_of(puzzle, _on_a_coarse_grid(blocks, settings, Deadline()))
        if outcome is not None:
            assert outcome == has_a_solution(puzzle), seed
            cover = CoarseCover(blocks)
            kinds.update({(outcome, "coarser"): cover.is_coarser})
            kinds.update({(outcome, "tightened"): cover.is_tightened})
    assert len(kinds) == 4 and min(kinds.values()) >= 3, kinds


@pytest.mark.parametrize(
    ("largest", "status"), [(6, "unsolvable"), (7, "unsolvable"), (8, "solvable")]
)
def test_the_partridge_puzzle_is_first_solvable_with_squares_up_to_eight(largest, status):
    assert ps.decide(partridge(largest), threads=1).status == status


def test_the_smallest_squared_square_needs_no_list_of_placements():
    puzzle = ps.Puzzle({str(side): box(side, side) for side in SQUARED_SQUARE}, "112x112")
    verdict = ps.decide(puzzle)
    assert (verdict.engine, len(verdict.solution)) == ("skyline", 21)
    assert ps.check(verdict).ok
    square = next(each for each in verdict.solution if each.piece == "50")
    assert square in ps.solve(puzzle.replace(placed=[square])).placements


def test_large_squares_of_the_right_area_that_fill_no_square():
    sides = range(5, 70, 5)
    puzzle = ps.Puzzle({str(side): box(side, side) for side in sides}, box(5 * 21, 5 * 39))
    verdict = ps.decide(puzzle)
    assert (verdict.status, verdict.engine) == ("unsolvable", "skyline")


@pytest.mark.parametrize("sides", [(4, 5, 6), (5, 6, 8), (13, 15, 17), (3, 4, 5)], ids=str)
def test_hoffmans_blocks_of_any_size(sides):
    verdict = ps.decide(hoffman(*sides), threads=1)
    assert (len(verdict.solution), verdict.comes_apart) == (27, True)


def test_hoffmans_blocks_with_single_cubes_in_the_holes_and_with_their_moves():
    filled = ps.Puzzle([ps.Piece("B", "4x5x6", 27), ps.Piece("o", "#", 135)], "15x15x15")
    assert len(ps.solve(filled)) == 162
    assert ps.solve(hoffman(4, 5, 6), buildable=True).disassembly is not None


def test_blocks_keep_the_time_limit():
    squares = [ps.Piece(str(side), box(4 * side, 4 * side), side) for side in range(1, 12)]
    assert ps.decide(ps.Puzzle(squares, "264x264"), time_limit=0.3).status == "unknown"


def test_a_skyline_that_grows_too_deep_refutes_nothing(monkeypatch):
    monkeypatch.setattr("polysolve.solving.blocks.skyline.MOST_BYTES", 0)
    puzzle = ps.Puzzle([ps.Piece("D", "##", 200)], "20x20")
    assert outcome_of(puzzle, _by_skyline(blocks_of(puzzle), False)) is None
