"""The keywords that the public functions share, and the flags that are made of them."""

import inspect
import pydoc
import re
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import polysolve as ps
from polysolve.cli.options import FLAGS
from polysolve.options import OPTIONS

FUNCTIONS = [each for each in map(ps.__getattr__, ps.__all__) if hasattr(each, "__wrapped__")]
DOMINOES = {"D": {"shape": "##", "count": "any"}}
HARD = ps.Puzzle({str(n): {"shape": f"{n}x{n}", "count": n} for n in range(1, 9)}, "36x36")
HARD_PROMISE = HARD.replace(moving="1")


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_help_explains_just_the_keywords_that_the_type_checker_is_told_of(function):
    [table] = get_args(get_type_hints(function.__wrapped__)["options"])
    own = inspect.signature(function.__wrapped__).parameters
    assert {*inspect.signature(function).parameters} - {*own} == {*table.__annotations__}
    text = pydoc.plain(pydoc.render_doc(function))
    assert all(f"{name}: {OPTIONS[name].help}" in text for name in table.__annotations__)


def test_every_option_has_a_flag():
    assert OPTIONS.keys() - FLAGS.keys() == {"progress", "cancel"}


@pytest.mark.parametrize("keyword", ["tme_limit", "confirm"])
def test_a_strange_keyword_is_refused(keyword):
    with pytest.raises(TypeError, match=f"solve.. got an unexpected keyword argument '{keyword}'"):
        ps.solve("soma", **{keyword: 1})


def test_the_type_checker_refuses_it_too(monkeypatch, tmp_path):
    mypy = pytest.importorskip("mypy.api")
    monkeypatch.chdir(Path(__file__).parent.parent)
    lines = ["import polysolve as ps", "ps.solve('soma', time_limit=1, threads=None)"]
    lines += ["ps.solve('soma', tme_limit=1)", "ps.count('soma', threads='two')"]
    (script := tmp_path / "script.py").write_text("\n".join(lines))
    output, *_ = mypy.run([str(script)])
    assert set(re.findall(r":(\d+): error", output)) == {"3", "4"}


def raises(call):
    def stops(**keywords):
        with pytest.raises(ps.LimitReached):
            call(**keywords)
        return True

    return stops


ENDLESS = {
    "solve": raises(lambda **kw: ps.solve(HARD, **kw)),
    "decide": lambda **kw: ps.decide(HARD, **kw).status == "unknown",
    "verify": lambda **kw: ps.verify(HARD_PROMISE, **kw).unknown > 0,
    "verify_many": raises(lambda **kw: list(ps.verify_many([HARD_PROMISE, "6x10"], **kw))),
    "count": raises(lambda **kw: ps.count("3x4x5", **kw)),
    "count on processes": raises(lambda **kw: ps.count("3x4x5", processes=True, **kw)),
    "count_details": lambda **kw: not ps.count_details("3x4x5", **kw).complete,
    "count_by_position": raises(lambda **kw: ps.count_by_position("3x4x5", **kw)),
    "solutions": raises(lambda **kw: sum(1 for _ in ps.solutions("3x4x5", **kw))),
    "solution_array": raises(lambda **kw: ps.solution_array("hexominoes", **kw)),
    "sample": raises(lambda **kw: ps.sample("3x4x5", **kw)),
    "estimate": lambda **kw: ps.estimate("hexominoes", time_limit=1e6, **kw).value >= 0,
    "pack": lambda **kw: not ps.pack(HARD, **kw).optimal,
    "challenges": raises(lambda **kw: ps.challenges(HARD, **kw)),
    "design_sets": raises(lambda **kw: ps.design_sets("2x30", sizes=[6, 5], time_limit=None, **kw)),
    "bench": raises(
        lambda **kw: ps.bench("soma", lambda _: time.sleep(1e6), time_limit=None, **kw)
    ),
    "polycubes": raises(lambda **kw: ps.polycubes(10, moves="fixed", **kw)),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_long_call_reports_and_ends_when_it_is_cancelled(name):
    cancel, reports = threading.Event(), []

    def cancel_soon(now):
        reports.append(now)
        if len(reports) > 4:
            cancel.set()

    assert ENDLESS[name](progress=cancel_soon, cancel=cancel)
    assert cancel.is_set() and all(isinstance(each, ps.Progress) for each in reports)
    assert all(each.share is None or 0 <= each.share <= 1 for each in reports)


def test_a_check_can_be_cancelled_by_a_function(monkeypatch):
    monkeypatch.setattr("polysolve.base.deadline.GRACE_SECONDS", -1)
    report, reports = ps.verify("3x4x5"), []
    with pytest.raises(ps.LimitReached):
        ps.check(report, progress=reports.append, cancel=lambda: len(reports) > 9)
    with pytest.raises(ps.LimitReached):
        ps.disassemble(ps.solve("soma"), cancel=lambda: True)


def test_progress_has_the_best_packing_so_far():
    reports = []
    best = ps.pack(
        "7x7", pieces={"X": {"shape": ".#./###/.#.", "count": 9}}, progress=reports.append
    )
    assert reports[-1].so_far == best


def test_a_cancelled_batch_keeps_what_was_finished(tmp_path):
    cancel, path = threading.Event(), tmp_path / "work.db"
    batch = ps.verify_many(["6x10", HARD_PROMISE], checkpoint=path, cancel=cancel, threads=1)
    first = next(batch)
    cancel.set()
    with pytest.raises(ps.LimitReached, match="cancelled after 1 shape"):
        next(batch)
    assert next(ps.verify_many("6x10", checkpoint=path)).seconds == first.seconds


def test_an_array_has_only_buildable_solutions_if_asked():
    cage = ps.Polycube([cell for cell in ps.Polycube("3x3x3") if cell != (1, 1, 1)])
    locked = ps.Puzzle({"cage": cage, "key": "#"}, "3x3x3")
    assert len(ps.solution_array(locked)) == 1
    assert len(ps.solution_array(locked, buildable=True)) == 0
    assert len(ps.solution_array("soma", buildable=True)) == 240


def test_any_function_takes_a_files_problem():
    path = Path(__file__).parent / "samples" / "typed.xml"
    assert ps.open_puzzle(path, problem=2) == ps.load(path, 2) != ps.load(path, 1)
    assert ps.count(path, problem=2) == ps.count(ps.load(path, 2))


def test_a_count_runs_on_processes():
    assert ps.count("6x6", pieces=DOMINOES, raw=True, processes=True, threads=2) == 6728


def test_a_piece_that_is_replaced_keeps_all_else():
    piece = ps.Piece("A", "##", (1, 3), colours={(0, 0, 0): 2}, group=4)
    assert replace(piece, least=2) == ps.Piece("A", "##", (2, 3), colours={(0, 0, 0): 2}, group=4)
    with pytest.raises(ps.InputError, match="runs backwards"):
        replace(piece, least=4)


def test_the_help_groups_the_commands(cli):
    headings = [line for line in cli("--help").out.splitlines() if line.endswith(":")]
    assert headings[1:3] == ["Solving:", "Puzzles and shapes:"]
