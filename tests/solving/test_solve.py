import pytest

import polysolve as ps

PENTACUBES = [ps.Piece(p.name, p.shape, (0, 1)) for p in ps.Puzzle("pentacubes", "5x5x5").pieces]
TETROMINOES = {"I": "####", "O": "##/##", "L": "###/#..", "T": "###/.#.", "S": ".##/##."}
DOMINOES = {"D": {"shape": "##", "count": "any"}}


@pytest.mark.parametrize(
    ("puzzle", "pieces"),
    [
        ("hexominoes", 35),
        ("conway", 18),
        ("y-cube", 25),
        ("pentacubes", 29),
        (ps.Puzzle(PENTACUBES, "5x5x5"), 25),
    ],
    ids=str,
)
def test_hard_first_solutions(puzzle, pieces):
    assert len(ps.solve(puzzle, time_limit=120)) == pieces


@pytest.mark.parametrize(
    ("pieces", "target", "kind", "words"),
    [
        ("soma", "3x3x4", "volume", "the pieces have 27 cubes and the target has 36 cells"),
        (
            "60-cube",
            "####/####/####/####//" * 3 + "..../####/####/####",
            "misfit",
            "piece 'J' fits nowhere",
        ),
        (DOMINOES, "###.#", "uncovered", "no piece can cover cell [4, 0, 0]"),
        (DOMINOES, "###.###", "region", "covers just cells [0, 0, 0], [1, 0, 0] and [2, 0, 0]"),
        (DOMINOES, ".#######/" + "########/" * 6 + "#######.", "checkerboard", "dark cells"),
        (TETROMINOES, "4x5", "checkerboard", "dark cells"),
        ("hexominoes", "14x15", "checkerboard", "as many dark cells as light ones"),
        ({"I": {"shape": "####", "count": 25}}, "10x10", "stripes", "dark cells"),
        ({"B": {"shape": "1x2x4", "count": 27}}, "6x6x6", "stripes", "dark cells"),
        (DOMINOES, "#..#/####/#..#", "bottleneck", "each need a piece that covers"),
        (DOMINOES, "##.###/##.##./#####./.#..#.", "linear", "can be numbered"),
    ],
)
def test_an_impossible_puzzle_gets_a_proof(pieces, target, kind, words):
    verdict = ps.decide(target, pieces=pieces, time_limit=60)
    assert (verdict.status, verdict.proof.kind) == ("unsolvable", kind)
    assert words in verdict.reason
    assert ps.solve(target, pieces=pieces) is None
    assert ps.count(target, pieces=pieces, time_limit=60) == 0
    assert list(ps.solutions(target, pieces=pieces)) == []


@pytest.mark.parametrize(
    ("moves", "piece", "target", "forbidden"),
    [
        ("one-sided", "###/#..", "###/..#", "turning it over"),
        ("fixed", "###/#..", "..#/###", "turning it"),
        ("rotate", "#./##//#./..", "#./##//../.#", "its mirror image"),
    ],
)
def test_a_misfit_blames_the_moves_if_they_are_the_cause(moves, piece, target, forbidden):
    reason = ps.decide(ps.Puzzle({"P": piece}, target, moves=moves)).reason
    assert reason == f"piece 'P' fits nowhere, since moves = {moves!r} forbids {forbidden}"
    assert ps.decide(ps.Puzzle({"P": piece}, "4x1", moves=moves)).reason.endswith("nowhere")


def test_a_drawing_in_reverse_is_pointed_out():
    hint = "its drawing's 6 empty cells would match"
    assert hint in ps.decide("*../.../*.*", pieces={"D": {"shape": "##", "count": 3}}).reason
    assert "drawing" not in ps.decide("*../.../*.*", pieces={"D": "##"}).reason
    with pytest.raises(ps.InputError, match=hint):
        ps.verify("*../.../*.*", pieces={"A": "#", "P": "##/##/#."})


def test_only_a_yes_is_true():
    assert ps.decide("soma") and not ps.decide("4x7", pieces="soma")
    assert not ps.decide("hexominoes", time_limit=0)
    assert [bool(each) for each in ps.verify("3x1", pieces="ABB/...").positions] == [1, 0, 1]
    assert not all(ps.verify_many(["6x10", "7x7"]))


def test_without_a_proof_the_reason_is_a_finished_search():
    verdict = ps.decide(ps.Puzzle("60-cube", "2x30", placed=[{"piece": "A", "cells": [[0, 2]]}]))
    assert (verdict.status, verdict.proof) == ("unsolvable", None)
    assert verdict.reason == "a finished search found no solution"


@pytest.mark.parametrize("engine", ["auto", "dlx", "bitset", "cpsat"])
def test_a_time_limit_is_never_an_answer(engine):
    assert ps.decide("hexominoes", engine=engine, time_limit=0).status == "unknown"
    with pytest.raises(ps.LimitReached):
        ps.solve("hexominoes", engine=engine, time_limit=0)


@pytest.mark.parametrize("engine", ["auto", "dlx", "cpsat"])
def test_on_one_thread_a_seed_repeats_its_solution(engine):
    first, again, *others = (
        ps.solve("soma", engine=engine, threads=1, seed=s) for s in (1, 1, 2, 3, 4)
    )
    assert first == again
    assert engine == "cpsat" or set(others) != {first}


def test_a_solution_keeps_the_targets_coordinates_and_its_placed_pieces():
    cells = [(x - 40, y + 7, 3) for x in range(3) for y in range(2)]
    placed = ps.Placement("D", ((-39, 7, 3), (-38, 7, 3)))
    solution = ps.solve(ps.Puzzle(DOMINOES, cells, placed=[placed]))
    assert placed in solution
    assert sorted(cell for placement in solution for cell in placement.cells) == cells


def test_a_chiral_piece_fills_its_twin_only_with_mirror_moves():
    screw = ps.Polycube("#./##//#./..")
    assert ps.solve(ps.Puzzle([screw], screw.mirrored())) is None
    assert ps.solve(ps.Puzzle([screw], screw.mirrored(), moves="mirror"))


def test_only_a_solution_that_comes_apart_is_buildable():
    caged = ps.Puzzle({"cage": "###/###/###//###/#.#/###//###/###/###", "pea": "#"}, "3x3x3")
    assert ps.solve(caged)
    assert ps.solve(caged, buildable=True) is None
    assert ps.solve("soma", buildable=True)


def test_a_target_of_4096_cells():
    assert len(ps.solve(ps.Puzzle(DOMINOES, "16x16x16"), time_limit=120)) == 2048


def test_256_kinds_of_piece():
    pieces = {f"P{number}": "##" for number in range(256)}
    assert len(ps.solve(ps.Puzzle(pieces, "2x256"), time_limit=120)) == 256


def test_a_puzzle_past_the_limits_is_refused():
    blocks = {"block": {"shape": "8x10x25", "count": "any"}}
    with pytest.raises(ps.InputError, match="too large"):
        ps.count(ps.Puzzle(blocks, "50x50x40"))
    assert len(ps.solve(ps.Puzzle(blocks, "50x50x40"))) == 50  # which lists no placements


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"engine": "dxl"}, "unknown engine 'dxl'; did you mean 'dlx'"),
        ({"threads": 0}, "threads must be a whole number from 1"),
        ({"seed": -1}, "the seed must be"),
        ({"time_limit": float("nan")}, "the time limit must be"),
        ({"pieces": "pentominos"}, "did you mean 'pentominoes'"),
    ],
)
def test_a_bad_setting_is_named(keywords, words):
    with pytest.raises(ps.InputError, match=words):
        ps.solve("soma", **keywords)
