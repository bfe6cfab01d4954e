from collections import Counter
from itertools import combinations

import pytest

import polysolve as ps
from tests import brute


@pytest.fixture(scope="module")
def twenty():
    return ps.challenges("3x4x5", 20)


def without(puzzle, placement):
    return puzzle.replace(placed=[each for each in puzzle.placed if each != placement])


def has_two_solutions(puzzle):
    return len(list(ps.solutions(puzzle, raw=True, limit=2, engine="dlx"))) == 2


def test_brute_force_finds_each_unique(twenty):
    placements = [
        (piece.name, {c for c, _ in cubes})
        for piece, cubes in brute.placements_of(ps.Puzzle("60-cube", "3x4x5"))
    ]

    def ways(free, fitting):
        if not free:
            return 1
        cell = min(free, key=lambda cell: sum(cell in cells for _, cells in fitting))
        return sum(
            ways(free - cells, [(n, c) for n, c in fitting if n != name and c.isdisjoint(cells)])
            for name, cells in fitting
            if cell in cells
        )

    for challenge in twenty:
        free = challenge.puzzle.target.cells.difference(*(p.cells for p in challenge.puzzle.placed))
        names = {piece.name for piece in challenge.to_place}
        assert (
            ways(free, [(n, cells) for n, cells in placements if n in names and cells <= free]) == 1
        )
    assert ps.check(twenty).solutions == 20


def test_the_grades_have_equal_shares_and_follow_the_measure(twenty):
    assert [each.grade for each in twenty] == ["easy"] * 7 + ["fair"] * 7 + ["hard"] * 6
    assert sorted(tries := [each.tries for each in twenty]) == tries
    assert tries[6] < tries[7] and tries[13] < tries[14]
    chosen = ps.challenges("3x4x5", 3, grade="Fair", seed=9)
    assert all(each.grade == "fair" and tries[6] < each.tries < tries[14] for each in chosen)


def test_in_a_hard_one_no_piece_can_be_spared(twenty):
    for challenge in twenty[14:]:
        assert all(has_two_solutions(without(challenge.puzzle, p)) for p in challenge.puzzle.placed)


def test_a_seed_repeats_them_and_another_does_not():
    first, again, other = (ps.challenges("soma", 4, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("seed", range(24))
def test_random_puzzles_give_unique_and_unlike_challenges(seed, monkeypatch):
    monkeypatch.setattr("polysolve.design.challenges.PATIENCE", 4)
    puzzle = brute.random_puzzle(seed)
    solutions = brute.puzzle_solutions(puzzle)
    try:
        made = ps.challenges(puzzle, 3)
    except ps.LimitReached:  # then no one piece has a forced place
        fewer = (each - {p} for each in solutions for p in each - brute.as_set(puzzle.placed))
        assert all(sum(placed <= each for each in solutions) > 1 for placed in fewer)
        return
    assert solutions or not made
    for challenge in made:
        assert brute.puzzle_solutions(challenge.puzzle) == {brute.as_set(challenge.solution)}
        assert set(puzzle.placed) <= set(challenge.puzzle.placed)
    for one, other in combinations((brute.as_set(each.solution) for each in made), 2):
        assert not any({one, other} <= orbit for orbit in brute.orbits(puzzle, solutions))


def test_at_places_the_single_cube():
    for challenge in ps.challenges("3x4x5", 3, at="1,1,2"):
        assert ps.Placement("A", ((1, 1, 2),)) in challenge.puzzle.placed
        assert ps.count(challenge.puzzle, raw=True) == 1


@pytest.mark.parametrize("at", [None, "Feb,29"])
def test_a_calendars_challenge_has_one_date(at):
    for challenge in ps.challenges("calendar", 3, at=at):
        [position] = ps.verify(challenge.puzzle).positions
        assert at in (None, ",".join(position.labels))
        assert ps.count(challenge.puzzle, raw=True) == 1


def test_too_few_solutions_give_fewer_and_say_so(cli, caplog):
    tray = ps.Puzzle({"L": {"shape": "##/#.", "count": 2}}, "2x3")
    assert len(ps.challenges(tray, 5)) == 1
    assert "1 of 5 challenges were made" in caplog.text
    run = cli("challenges", "2x3", "--pieces", "AAB/ABB", "--json")
    assert (run.status, len(run.json["challenges"])) == (3, 1)
    assert ps.challenges("2x30", at="0,0") == []
    assert cli("challenges", "4x4", "--pieces", "soma").status == 1
    with pytest.raises(ps.LimitReached, match="the time limit"):
        ps.challenges("3x4x5", time_limit=0)


def test_the_command_prints_saves_and_checks(cli, check, tmp_path):
    run = cli("challenges", "soma", "--number", 6, "--json", "-o", path := tmp_path / "c.json")
    assert Counter(each["grade"] for each in run.json["challenges"]) == dict.fromkeys(
        ("easy", "fair", "hard"), 2
    )
    assert ps.load(path) == ps.challenges("soma", 6)
    assert (check(run.json, "--no-strict").status, check(run.json).status) == (0, 3)
    forged = run.json
    forged["challenges"][2]["solution"].pop()
    assert check(forged).status == 1
    assert "Challenge 2, hard" in cli("challenges", "soma", "--number", 2, "--grade", "hard").out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--grade hrad", "did you mean 'hard'?"),
        ("--number 0", "the number of challenges must be a whole number from 1"),
        ("-o book.stl", ".stl cannot hold a challenge; use .svg, .html, .json"),
        ("--view sideways", "unknown view 'sideways'"),
    ],
)
def test_bad_flags_are_refused(cli, flags, words):
    run = cli("challenges", "soma", *flags.split())
    assert run.status == 2 and words in run.err
