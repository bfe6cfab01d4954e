"""The beam, and filling a box by parts."""

from collections import Counter

import pytest

import polysolve as ps
from polysolve.base.deadline import Deadline
from polysolve.checkers.solutions import Checker
from polysolve.cover.engines.beam import Beam
from polysolve.cover.problem import check_cover
from polysolve.cover.reduction import remainder
from polysolve.cover.search import Setup
from polysolve.encode.encoding import Encoding
from polysolve.options import settings_of
from polysolve.solving.parts import by_parts
from polysolve.solving.result import Assembled, first_decided
from tests import brute

T, Y, N = "###/.#.", "####/.#..", "###./..##"


def tiling(shape, target, cubes=0, **keywords):
    copies = (len(ps.Polycube(target)) - cubes) // len(ps.Polycube(shape))
    pieces = [ps.Piece("A", shape, copies), ps.Piece("o", "#", cubes)]
    return ps.Puzzle(pieces[: 1 + bool(cubes)], target, **keywords)


def beam_of(puzzle):
    encoding = Encoding(puzzle, tuned=True)
    rest = remainder(encoding.matrix)
    return Beam(rest.matrix, Setup(order=rest.own_order(encoding.cell_orders()[0]))), rest.matrix


@pytest.mark.parametrize("width", [1, 128])
def test_a_beam_of_any_first_width_decides_as_brute_force_does(width, monkeypatch):
    monkeypatch.setattr("polysolve.cover.engines.beam.FIRST_WIDTH", width)
    outcomes = Counter()
    for seed in range(240):
        puzzle = brute.random_puzzle(seed)
        try:
            beam, matrix = beam_of(puzzle)
        except ps.Unsuited:
            continue
        while not (beam.found or beam.done):
            beam.advance(1)
        assert bool(beam.found) == bool(brute.puzzle_solutions(puzzle)), seed
        if beam.found:
            check_cover(matrix, beam.take()[0].tolist())
        outcomes[beam.found] += 1
    assert outcomes[0] > 10 and outcomes[1] > 100, outcomes


@pytest.mark.parametrize("side", [19, 21, 25, 29])
def test_an_odd_square_takes_t_tetrominoes_and_five_single_cells(side):
    verdict = ps.decide(tiling(T, f"{side}x{side}", 5), threads=1)
    assert (verdict.engine, len(verdict.solution)) == ("beam", (side * side - 5) // 4 + 5)


def test_a_window_of_several_words():
    beam, matrix = beam_of(tiling("####/#...", "9x9x9", 4))
    while not beam.found:
        beam.advance(10**6)
    check_cover(matrix, beam.take()[0].tolist())


def test_the_same_seed_gives_the_same_tiling():
    puzzle = tiling(T, "21x21", 5)
    assert ps.solve(puzzle, threads=1, seed=3) == ps.solve(puzzle, threads=1, seed=3)


@pytest.mark.parametrize(
    "puzzle",
    [
        tiling(T, "40x44"),
        tiling(Y, "50x35"),
        tiling(N, "10x10x10"),
        tiling("##/#.", "20x20", 1),
        tiling("###/#..", "16x19", moves="one-sided"),
        tiling("1x2x3", "12x7x9", moves="mirror"),
        ps.Puzzle([ps.Piece("A", "##/#.", "any"), ps.Piece("B", "4x4")], "25x25"),
    ],
    ids=repr,
)
def test_parts_make_a_whole(puzzle):
    moments = by_parts(puzzle, settings_of({"threads": 1}), Deadline(60))
    found = first_decided(moments)
    assert isinstance(found, Assembled)
    Checker(puzzle).check(found.placements)


def test_a_target_away_from_the_origin_is_filled_by_parts():
    cells = [(x + 3, 7, z - 2) for x in range(40) for z in range(40)]
    verdict = ps.decide(ps.Puzzle([ps.Piece("Y", Y, 320)], cells), threads=1)
    assert (verdict.engine, len(verdict.solution)) == ("parts", 320)
