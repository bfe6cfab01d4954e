"""Time and memory in every phase. Nothing is timed: the clock is made to run, or sizes shrink."""

import threading
from itertools import count

import pytest

import polysolve as ps
from polysolve.base.deadline import Deadline, clock
from polysolve.cover.search import Search
from polysolve.model.weighing import can_add_up
from tests import brute

DOMINOES = {"D": {"shape": "##", "count": "any"}}
PENTACUBES = [ps.Piece(str(n), shape, "any") for n, shape in enumerate(ps.polycubes(5))]
JOBS = {
    "count": lambda puzzle, **limit: ps.count(puzzle, **limit),
    "solve": lambda puzzle, **limit: len(ps.solve(puzzle, **limit)),
    "list": lambda puzzle, **limit: len(list(ps.solutions(puzzle, **limit))),
    "by position": lambda puzzle, **limit: ps.count_by_position(puzzle, **limit),
    "verify": lambda puzzle, **limit: [p.status for p in ps.verify(puzzle, **limit).positions],
}


@pytest.fixture
def tiny_parts(monkeypatch):
    monkeypatch.setattr("polysolve.base.deadline.AT_ONCE", 40)
    monkeypatch.setattr("polysolve.cover.problem.AT_ONCE", 40)


@pytest.mark.parametrize("engine", ["auto", "dlx"])
@pytest.mark.usefixtures("general_way")
def test_a_matrix_that_is_handled_in_parts_has_the_same_solutions(tiny_parts, monkeypatch, engine):
    monkeypatch.setattr("polysolve.encode.placements.WORTH_COUNTING", 0)
    for seed in range(40):
        solutions = brute.puzzle_solutions(puzzle := brute.random_puzzle(seed))
        assert ps.count(puzzle, engine=engine) == len(brute.orbits(puzzle, solutions)), seed
        assert (ps.solve(puzzle, engine=engine) is None) == (not solutions), seed


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.usefixtures("general_way")
def test_time_may_run_out_at_any_moment(tiny_parts, monkeypatch, job):
    """Each look at the clock takes a second here, so the limits fall all over the set-up."""
    puzzle = ps.Puzzle({"A": "#", "L": {"shape": "##/#.", "count": 2}} | DOMINOES, "3x3")
    whole, ticks, cut_short = JOBS[job](puzzle), count(), 0
    monkeypatch.setattr(clock, "now", lambda: next(ticks))
    for limit in [*range(0, 60, 3), *range(60, 600, 40), 10**6]:
        try:
            answer = JOBS[job](puzzle, time_limit=limit, threads=1)
        except ps.LimitReached as stop:
            assert job != "count" or stop.found <= whole
            cut_short += 1
        else:
            if job == "verify":
                assert all(a in (b, "unknown") for a, b in zip(answer, whole, strict=True))
                cut_short += "unknown" in answer
            else:
                assert answer == whole
    assert cut_short > 3 and answer == whole


def test_a_time_limit_ends_the_making_of_placements(monkeypatch):
    monkeypatch.setattr("polysolve.base.deadline.GRACE_SECONDS", 0)
    monkeypatch.setattr("polysolve.encode.encoding.Encoding._build_matrix", None)
    puzzle = ps.Puzzle(PENTACUBES, "10x10x10")
    assert ps.decide(puzzle, time_limit=0).status == "unknown"
    for job in (ps.count, ps.estimate):
        with pytest.raises(ps.LimitReached):
            job(puzzle, time_limit=0)


def test_what_cannot_fit_in_memory_is_refused_before_it_is_built(monkeypatch):
    monkeypatch.setattr("polysolve.base.memory._free_bytes", lambda: 2e8)
    monkeypatch.setattr("polysolve.encode.encoding.Encoding._build_matrix", None)
    with pytest.raises(ps.InputError, match=r"placements would take 0\.\d GB.* 0\.2 GB is free"):
        ps.count(ps.Puzzle(PENTACUBES, "15x15x15"))


def test_huge_pieces_are_refused_from_their_sizes():
    with pytest.raises(ps.InputError, match="398,688,256 cubes in all, past the limit"):
        ps.Puzzle([{"shape": "46x46x46", "count": [0, 1]}] * 4_096, "2x2")


def test_any_number_of_copies_adds_up_at_once():
    verdict = ps.decide(ps.Puzzle(PENTACUBES, "36x36x36"))
    assert (verdict.status, verdict.proof.kind) == ("unsolvable", "volume")
    for least, most, modulus in [(0, 6, None), (2, 9, None), (3, 3, None), (1, 4, 7)]:
        sums = {5 * a + 3 * b for a in range(least, most + 1) for b in (1, 2)}
        for total in range(60):
            expected = any(s == total or (modulus and (s - total) % modulus == 0) for s in sums)
            assert can_add_up([({5}, least, most), ({3}, 1, 2)], total, modulus) == expected


def test_slices_stay_short_while_another_thread_has_paused_the_clock():
    class Slow(Search):
        def __init__(self):
            self.asked = []

        def advance(self, steps):
            threading.Event().wait(0.015)
            self.asked.append(steps)
            self.steps, self.done = self.steps + steps, len(self.asked) == 3

    with clock.paused():
        list((search := Slow()).slices(Deadline()))
    assert max(search.asked) == search.asked[0]


def test_a_count_with_a_limit_does_not_wait_for_the_memo(cli):
    result = cli("count", "3x4x5", "--raw", "--limit", 100_000, "--threads", 1, "--json").json
    assert result["count"] == 100_000 and result["engine"] != "memo"


def test_cells_that_cannot_stay_empty_do_not_spoil_a_proof():
    verdict = ps.decide(
        ".???????/" + "????????/" * 6 + "???????.", pieces={"D": {"shape": "##", "count": 31}}
    )
    assert verdict.proof.kind == "checkerboard"


def test_a_loose_packing_is_built_with_no_search():
    shapes = [
        "###/.#./###",
        "###/#../###",
        "###/##./#..",
        "##./.##/..#",
        "###/###/#..",
        "#.#/###/##.",
    ]
    pieces = [{"shape": shape, "count": 24} for shape in shapes]
    verdict = ps.decide("/".join(["?" * 36] * 36), pieces=pieces)
    assert (verdict.engine, len(verdict.solution)) == ("greedy", 144)
