"""Hints, held to brute force."""

import random
from collections import Counter
from itertools import combinations

import pytest

import polysolve as ps
from tests import brute
from tests.disassembly.plain import is_buildable, scattered

RODS = {"A": "#", "B": "##", "C": "###"}


def random_board(puzzle, chance):
    """Put down some more pieces wherever they fit."""
    board, placements = list(puzzle.placed), puzzle.placements()
    chance.shuffle(placements)
    wanted, most = chance.randint(0, 6), {piece.name: piece.most for piece in puzzle.pieces}
    for each in placements:
        is_free = all(set(each.cells).isdisjoint(other.cells) for other in board)
        has_copy = [other.piece for other in board].count(each.piece) != most[each.piece]
        if is_free and has_copy and len(board) < wanted + len(puzzle.placed):
            board.append(each)
    return board[len(puzzle.placed) :]


def held_to(solutions, hint, board):
    """Check a hint against all the solutions of the empty board, and say what sort it is."""
    on_board = brute.as_set(board)
    completions = [each for each in solutions if on_board <= each]
    if completions:
        assert hint.status == "solvable" and brute.as_set(hint.solution) in completions
        common = frozenset.intersection(*completions) - brute.as_set(hint.puzzle.placed)
        if hint.place is None:
            assert set(hint.solution) == set(hint.puzzle.placed)
            return "finished"
        assert hint.place in hint.solution and hint.place not in hint.puzzle.placed
        assert hint.forced == bool(common) == (brute.as_set([hint.place]) <= common)
        return "forced" if hint.forced else "free"
    assert hint.status != "solvable" and hint.place is None and hint.fewest in (True, None)
    fewest = min((len(on_board - each) for each in solutions), default=0)
    assert len(hint.take_back) == fewest
    kept = on_board - brute.as_set(hint.blockers)
    assert not solutions or (hint.fewest and any(kept <= each for each in solutions))
    return min(fewest, 3)


def test_under_every_rule():
    seen = Counter()
    for seed in range(400):
        puzzle = brute.random_puzzle(seed) if seed % 2 else brute.plain_puzzle(seed)
        board = random_board(puzzle, random.Random(seed))
        hint = ps.hint(puzzle, placed=board, buildable=False, threads=1, seed=seed)
        seen[held_to(brute.puzzle_solutions(puzzle), hint, board)] += 1
    assert min(seen[sort] for sort in ("finished", "forced", "free", 0, 1, 2, 3)) >= 5, seen


def test_with_open_cells():
    seen = Counter()
    for seed in range(0, 300, 2):
        puzzle, by_position = brute.random_promise(seed)
        board = random_board(puzzle, random.Random(seed))
        hint = ps.hint(puzzle, placed=board, buildable=False, threads=1)
        seen[held_to(set().union(*by_position.values()), hint, board)] += 1
    assert min(seen[sort] for sort in ("forced", "free", 1, 2)) >= 3, seen


def test_only_completions_that_come_apart_count():
    differences = 0
    for seed in range(60):
        cut = scattered(seed).puzzle
        room = ps.Target("4x4x4", optional="4x4x4")
        puzzle = ps.Puzzle(cut.pieces[:3], room, moves="mirror")
        assemblies = list(ps.solutions(puzzle, raw=True, limit=300))
        if not 1 < len(assemblies) < 300 or differences > 8:
            continue
        buildable = {brute.as_set(each) for each in assemblies if is_buildable(each)}
        for assembly in random.Random(seed).sample(assemblies, 2):
            for board in combinations(assembly, 1 + seed % 2):
                hint = ps.hint(puzzle, placed=board, threads=1)
                held_to(buildable, hint, board)
                fit = ps.hint(puzzle, placed=board, buildable=False, threads=1)
                differences += (hint.status, hint.forced) != (fit.status, fit.forced)
    assert differences > 3


def test_searches_that_take_several_turns_still_find_the_fewest(monkeypatch):
    monkeypatch.setattr("polysolve.solving.hints.blockers.FIRST_STEPS", 1)
    puzzle = ps.Puzzle("pentominoes", "4x15")
    solutions = {brute.as_set(each) for each in ps.solutions(puzzle, raw=True)}
    for seed in range(12):
        board = random_board(puzzle, random.Random(seed))
        held_to(solutions, ps.hint(puzzle, placed=board), board)


def test_the_puzzles_own_pieces_stay_unless_they_are_the_board():
    puzzle = ps.Puzzle(RODS, "6x1", placed=".A....")
    assert ps.hint(puzzle).take_back == ("A",)
    stuck = ps.hint(puzzle, placed=".ABB..")
    assert (stuck.status, stuck.take_back, stuck.fewest) == ("unsolvable", (), True)


def test_a_position_is_kept():
    covered = ps.hint("calendar", at="Feb,29", placed="IIIII..../" + "........./" * 3 + ".......")
    assert (covered.take_back, covered.reason) == (("I",), "I covers Feb, which is to stay open")
    for board in "..A...", "......":
        hint = ps.hint("6x1", pieces=RODS, at="2,0", placed=board)
        assert (hint.place, hint.forced) == (
            ps.Placement("C", ((3, 0, 0), (4, 0, 0), (5, 0, 0))),
            True,
        )


def test_an_empty_board_that_cannot_be_filled_has_the_plainest_reason():
    assert ps.hint("4x4", pieces="soma").reason.startswith("the volumes differ")
    assert ps.hint("3x2", pieces={"I": "####", "B": "##"}).reason == "piece 'I' fits nowhere"


def test_at_a_limit_nothing_is_claimed():
    hard = ps.Puzzle({str(n): {"shape": f"{n}x{n}", "count": n} for n in range(1, 9)}, "36x36")
    hint = ps.hint(hard, placed=[ps.Placement("1", ((17, 17, 0),))], time_limit=0)
    assert (hint.finishable, hint.place, hint.forced) == (None, None, None)
    assert not hint.fewest


@pytest.mark.parametrize(
    ("board", "status", "words", "keys"),
    [
        (
            "..A...",
            0,
            "Put C here: _ _ A C C C It is forced",
            {"hint": {"piece": "C", "cells": [[3, 0, 0], [4, 0, 0], [5, 0, 0]]}, "forced": True},
        ),
        ("A.....", 0, "It is not forced", {"forced": False}),
        ("ABBCCC", 0, "The board is finished", {"status": "solvable"}),
        (
            ".A..BB",
            1,
            "piece 'C' fits nowhere. Take back A, and it can be finished",
            {"status": "unsolvable", "take_back": ["A"], "fewest": True},
        ),
    ],
)
def test_the_command(cli, check, board, status, words, keys):
    arguments = "hint", "6x1", "--pieces", "A../BB./CCC", "--placed", board
    run, document = cli(*arguments), cli(*arguments, "--json").json
    assert run.status == status and words in " ".join(run.out.split())
    assert document.items() >= keys.items()
    audit = check(document).json
    assert (audit["faults"], len(audit["unchecked"])) == ([], int(board != "ABBCCC"))


def test_check_faults_advice_that_is_not_of_its_board(cli, check):
    arguments = "hint", "6x1", "--pieces", "A../BB./CCC", "--json", "--placed"
    elsewhere = {"piece": "B", "cells": [[3, 0, 0], [4, 0, 0]]}
    assert check(cli(*arguments, "..A...").json | {"hint": elsewhere}).status == 1
    assert check(cli(*arguments, ".A..BB").json | {"take_back": ["B"]}).status == 1
