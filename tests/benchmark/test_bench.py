import os
import subprocess
import sys
import time
from itertools import count
from types import SimpleNamespace

import pandas
import pytest

import polysolve as ps
from polysolve.benchmark import peers
from polysolve.benchmark.peers import installed
from tests import brute

TRAY = ps.Puzzle({"D": {"shape": "##", "count": "any"}}, "4x4", name="tray")
ROW = ps.Puzzle({"A": "#", "B": "##", "C": "###"}, "6x1", name="row")
GAPS = ps.Puzzle({"A": "#", "B": {"shape": "##", "count": 2}}, "5x1", name="gaps")


def backtrack(cover):
    """A solver of our own: it yields every solution."""
    options, limits = cover.options, dict(zip(cover.items, cover.bounds, strict=True))

    def extend(chosen, used):
        if all(used.count(item) >= least for item, (least, _) in limits.items()):
            yield chosen
        for number in range(chosen[-1] + 1 if chosen else 0, len(options)):
            if all(used.count(item) != limits[item][1] for item in options[number]):
                yield from extend([*chosen, number], [*used, *options[number]])

    return extend([], [])


def never_returns(cover):
    while True:
        pass


def outcomes(benchmark):
    return {each.solver: (each.status, each.answer) for each in benchmark}


def test_a_right_a_wrong_and_an_endless_solver_are_each_reported():
    solvers = {
        "right": backtrack,
        "wrong": lambda cover: 2 * ps.count(cover),
        "endless": never_returns,
        "holds the lock": lambda cover: sum(count()),
        "raises": lambda cover: 1 / 0,
        "dies": lambda cover: os._exit(7),
        "exits": lambda cover: sys.exit("no"),
        "babbles": lambda cover: "many",
    }
    benchmark = ps.bench(TRAY, solvers, raw=True, time_limit=1, rounds=2)
    assert outcomes(benchmark) == {
        "auto": ("ok", 36),
        "right": ("ok", 36),
        "wrong": ("wrong", 72),
        "endless": ("timeout", None),
        "holds the lock": ("timeout", None),
        **dict.fromkeys(("raises", "dies", "exits", "babbles"), ("error", None)),
    }
    assert not benchmark.ok and [len(each.runs) for each in benchmark][:2] == [2, 2]
    for words in ("wrong: the count is 36", "over 1.00", "ZeroDivisionError", "with status 7"):
        assert words in str(benchmark)


def test_a_killed_solver_runs_again_and_leaves_no_process(tmp_path):
    def stuck_on_rows(cover):
        if "C" not in cover.items:
            return backtrack(cover)
        beat = f"while :; do echo >> {tmp_path}/beats; sleep 0.02; done"
        return subprocess.run(["sh", "-c", beat])

    benchmark = ps.bench([ROW, GAPS], stuck_on_rows, time_limit=0.3, rounds=1)
    assert [each.status for each in benchmark] == ["ok", "timeout", "ok", "ok"]
    beats = (tmp_path / "beats").read_text()
    time.sleep(0.1)
    assert (tmp_path / "beats").read_text() == beats


def test_runs_are_interleaved_and_a_later_wrong_answer_counts(tmp_path):
    def noting(name, right_runs):
        runs = count(1)

        def solver(cover):
            with (tmp_path / "order").open("a") as order:
                order.write(name)
            return 1 if next(runs) <= right_runs else 2

        return solver

    benchmark = ps.bench(ps.ExactCover(["a"]), [noting("a", 9), noting("b", 2)], rounds=3)
    assert (tmp_path / "order").read_text() == "aabbbaab"  # with a warm-up for each
    assert outcomes(benchmark) == {"auto": ("ok", 1), "solver": ("ok", 1), "solver 2": ("wrong", 2)}


@pytest.mark.parametrize("keywords", [{}, {"raw": True}, {"rotations_only": True}])
def test_a_solvers_parts_add_up_under_any_rules(keywords):
    puzzles = [*map(brute.random_puzzle, range(30)), *map(brute.twinned_puzzle, range(6))]
    puzzles += [brute.random_promise(seed)[0] for seed in range(10)]
    solvers = [lambda cover: ps.count(cover), *installed()]
    statuses = [
        each.status
        for each in ps.bench(puzzles, solvers, rounds=1, time_limit=60, **keywords)
        if each.solver == "lambda"
    ]
    assert set(statuses) <= {"ok", "unsuited"} and statuses.count("ok") > 38


@pytest.mark.parametrize("job", ["solve", "verify"])
def test_solutions_are_checked_and_refusals_compared(job):
    solvers = {
        "first": lambda cover: next(backtrack(cover), None),
        "all": backtrack,
        "a list": lambda cover: list(backtrack(cover)),
        "forger": lambda cover: [0],
        "stray": lambda cover: [-1],
        "pessimist": lambda cover: None,
        **{name: name for name in installed()},
    }
    found = outcomes(ps.bench(ROW, solvers, job=job, rounds=1, time_limit=60))
    assert {name for name, (status, _) in found.items() if status != "ok"} == {
        "forger",
        "stray",
        "pessimist",
    }
    assert found["all"][1] == ("solvable" if job == "solve" else "4 of 6 solvable")
    optimist = ps.bench(GAPS, lambda cover: True, job=job, at="1,0", rounds=1)
    assert "it claims a solution where none exists" in str(optimist)


def test_an_answer_that_we_cannot_reach_is_unconfirmed():
    solvers = {"large": lambda cover: 10**30, "small": lambda cover: 0}
    cover = ps.Puzzle(TRAY.pieces, "14x14").exact_cover()
    found = outcomes(ps.bench(cover, {"dlx": "dlx"} | solvers, time_limit=0.3, rounds=1))
    assert [status for status, _ in found.values()] == ["timeout", "unconfirmed", "wrong"]


def test_every_engine_named_can_be_chosen(cli):
    run = cli("bench", "2x5", "--pieces", "AB/AB/AC/DC/DD", "--rounds", 1, "--json")
    ours = [each for each in run.json["timings"] if each["solver"] not in peers.PEERS]
    assert run.status == 0 and "cores" in run.json["hardware"] and len(ours) == 8
    for each in ours:
        assert ps.count("2x5", pieces="AB/AB/AC/DC/DD", engine=each["solver"]) == each["answer"]
    with pytest.raises(ps.InputError, match="the memo engine only counts"):
        ps.solve("soma", engine="memo")


def test_the_command_prints_its_table(cli):
    run = cli("bench", "soma", "--solvers", "dlx", "--rounds", 1)
    heads, row, *_ = map(str.split, run.out.splitlines())
    assert heads[:4] == ["puzzle", "job", "solver", "answer"]
    assert row[:4] == ["soma", "count", "dlx", "240"]


def test_the_standard_suite_has_every_job(cli):
    run = cli("bench", "--solvers", "auto,memo", "--rounds", 1, "--time-limit", 60, "--json")
    assert run.status == 0
    assert {each["job"] for each in run.json["timings"]} == {"count", "solve", "verify"}
    assert [each["answer"] for each in run.json["timings"][:6:2]] == [240, 368, 12]


def test_it_is_a_table_a_chart_and_data(tmp_path):
    benchmark = ps.bench({"=<b>|": ROW}, {"<i>": backtrack}, rounds=2)
    assert pandas.DataFrame(benchmark).solver.tolist() == ["auto", "<i>"]
    for ending in ("svg", "json", "csv", "md"):
        ps.save(benchmark, tmp_path / f"times.{ending}")
    assert pandas.read_csv(tmp_path / "times.csv").puzzle.tolist() == ["'=<b>|"] * 2
    assert r"| =\<b\>\| | count | auto | 3 |" in (tmp_path / "times.md").read_text()
    for markup in ((tmp_path / "times.svg").read_text(), benchmark._repr_html_()):
        assert "&lt;i&gt;" in markup and "<b>" not in markup and markup.count("<circle") == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("soma --job cuont", "did you mean 'count'?"),
        ("soma --solvers dxl", "did you mean 'dlx'?"),
        ("soma --job verify", "soma: no piece is a single cube"),
        ("soma --job solve --solvers memo", "the memo engine only counts"),
        ("soma --rounds 0", "rounds must be a whole number from 1"),
        ("--pieces soma", "the standard suite has its own pieces"),
        ("soma -o times.html", ".html cannot hold a benchmark"),
    ],
)
def test_bad_input_is_refused(cli, arguments, words):
    run = cli("bench", *arguments.split())
    assert run.status == 2 and words in run.err


def test_a_solver_that_miscounts_the_parts_is_shown_both_counts():
    puzzle = ps.Puzzle({"L": {"shape": "##/#.", "count": 2}, "D": "##", "A": "#"}, "3x3")
    right = ps.count(puzzle)
    for solver in (lambda cover: 1, lambda cover: 700):
        _, timing = ps.bench(puzzle, {"mine": solver}, rounds=1)
        assert timing.status == "wrong"
        assert timing.note.startswith(f"the count is {right}, but it gives ")


def test_a_solver_may_say_that_it_is_unsuited():
    def fussy(cover):
        raise ps.Unsuited("it takes no bounds")

    benchmark = ps.bench(TRAY, fussy, rounds=1)
    assert [(each.status, each.note) for each in benchmark][1] == ("unsuited", "it takes no bounds")
    assert benchmark.ok


def test_on_macos_no_process_is_forked_and_a_lambda_still_runs(monkeypatch):
    parent = os.getpid()
    monkeypatch.setattr("polysolve.benchmark.race.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os, "fork", None)
    solver = {"mine": lambda cover: ps.count(cover) if os.getpid() != parent else 0}
    assert [each.status for each in ps.bench(ROW, solver, rounds=1)] == ["ok", "ok"]


def test_numbas_compiling_of_a_solver_does_not_count_against_its_limit():
    def compiled_late(cover):
        from numba import njit
        from numba.extending import overload

        def one(): ...

        @overload(one)
        def slowly():
            time.sleep(2)
            return lambda: 1

        return njit(lambda: one())()

    cover = ps.ExactCover(["a"])
    benchmark = ps.bench(cover, {"late": compiled_late}, time_limit=1.5, rounds=1)
    assert outcomes(benchmark)["late"] == ("ok", 1)
