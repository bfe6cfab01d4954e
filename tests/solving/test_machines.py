"""Limits of time and of the machine, and the faults of the libraries that we lean on."""

import json
import os
import platform
import sys
import threading

import numpy as np
import pytest

import polysolve as ps
from polysolve.base.deadline import Deadline, clock
from polysolve.cover.engines import cpsat
from polysolve.cover.exact_cover import unwrap
from polysolve.cover.search import Setup

VERSION_2 = {
    "self": "0::/jobs/mine\n",
    "jobs/cpu.max": "150000 100000\n",
    "jobs/memory.max": "300000000\n",
    "jobs/memory.stat": "anon 100000000\nfile 150000000\n",
    "jobs/mine/cpu.max": "max 100000\n",
    "jobs/mine/memory.max": "max\n",
}
VERSION_1 = {  # in a container, which sees its own group as the root
    "self": "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n1:name=systemd:/\n",
    "cpu/cpu.cfs_quota_us": "150000\n",
    "cpu/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": "300000000\n",
    "memory/memory.stat": "rss 5\ntotal_rss 100000000\n",
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs control groups")
@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_control_groups_limit_threads_and_memory(tmp_path, monkeypatch, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr("polysolve.base.quotas.MEMBERSHIP", tmp_path / "self")
    monkeypatch.setattr("polysolve.base.quotas.MOUNT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    assert ps.bench("soma", "auto", rounds=1).threads == 2
    with pytest.raises(ps.InputError, match=r"0\.2 GB is free"):
        ps.count("200x200", pieces={"S": {"shape": "50x50", "count": 16}})


def maximiser():
    matrix = unwrap(ps.ExactCover(["a", "ab", "b"]))
    return cpsat.Maximiser(matrix, np.ones(3, np.int64), [1], 3, 0, 1.0, threads=4)


def test_cpsat_does_without_its_presolve():
    for solver in (maximiser(), cpsat.CpSat(unwrap(ps.ExactCover(["a"])), Setup(1))):
        assert not solver._solver.parameters.cp_model_presolve


def test_cpsat_has_one_worker_on_apple_silicon(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    assert maximiser()._solver.parameters.num_workers == 1


def test_a_cpsat_that_hangs_is_not_waited_for(monkeypatch):
    solver, release = maximiser(), threading.Event()
    monkeypatch.setattr(cpsat, "STOPPING_SECONDS", 0.05)
    monkeypatch.setattr(solver._solver, "solve", lambda *_: release.wait(30))
    solver.advance(1)
    solver.close()
    assert solver._thread.is_alive()
    release.set()


def test_sample_heeds_its_time_limit_while_it_draws(monkeypatch):
    drawn = []

    def slowly(_, total):
        drawn.append(total)
        if len(drawn) == 1_000:  # from here on, the time is up
            monkeypatch.setattr(Deadline, "passed", True)
            monkeypatch.setattr("polysolve.base.deadline.clock.now", lambda: float("inf"))
        return 0

    monkeypatch.setattr("random.Random.randrange", slowly)
    with pytest.raises(ps.LimitReached):
        ps.sample("soma", 10**6, time_limit=60)
    assert len(drawn) < 3_000


def test_design_counts_its_set_up_against_its_time_limit(monkeypatch):
    from polysolve.design.sets import brief

    def slow_set_up(*arguments, real=brief.read_brief):
        monkeypatch.setattr("polysolve.base.deadline.clock._lost", clock._lost - 100)
        return real(*arguments)

    monkeypatch.setattr(brief, "read_brief", slow_set_up)
    with pytest.raises(ps.LimitReached, match="none of the 0 sets"):
        ps.design_sets("3x4", time_limit=50)


def test_a_great_many_positions_that_were_never_reached_are_only_counted(cli, check, tmp_path):
    ps.save(ps.Puzzle([ps.Piece("D", "##", "any")], "24x24", open=2), path := tmp_path / "a.toml")
    result = cli("verify", path, "--json", "--time-limit", 0).json
    [shape] = result["shapes"]
    assert (shape["unreached"], shape["positions"]) == (165_600, [])
    audit = check(result).json
    assert (audit["faults"], len(audit["unknown"])) == ([], 1)
    shape["unreached"] -= 1
    assert check(result).status == 1


def test_such_a_report_loads_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("polysolve.results.schema.MOST_UNREACHED", 5)
    whole = ps.verify("2x30", certify=True)
    unreached = {"status": "unknown", "reason": "the time limit was reached"}
    positions = [
        each if number % 3 else ps.Position(cell=each.cell, **unreached)
        for number, each in enumerate(whole.positions)
    ]
    ps.save(ps.Report(whole.puzzle, positions, 0.0), path := tmp_path / "r.json")
    assert json.loads(path.read_text())["shapes"][0]["unreached"] == 20
    assert list(ps.load(path).positions) == positions


def test_a_count_with_a_checkpoint_names_the_engine_that_it_used(cli, tmp_path):
    command = "count", "soma", "--json", "--checkpoint", tmp_path / "c.db"
    assert cli(*command, "--engine", "sweep").json["engine"] == "sweep"
    assert cli(*command, "--engine", "dlx").json["engine"] == "sweep"  # which has done it all


def test_a_target_that_placed_pieces_fill_is_confirmed():
    pieces = {"A": "#", "B": {"shape": "#", "count": [0, 1]}}
    puzzle = ps.Puzzle(pieces, "1x1", placed=[{"piece": "A", "cells": [[0, 0, 0]]}])
    assert ps.verify(puzzle, confirm=True).ok


def test_a_grade_that_the_puzzle_lacks_gives_way_to_another():
    puzzle = ps.Puzzle({"L": "##/#.", "A": "#"}, "2x2")
    assert [each.grade for each in ps.challenges(puzzle, 1)] == ["hard"]
    with pytest.raises(ps.LimitReached, match="more easy ones"):
        ps.challenges(puzzle, 1, grade="easy")


@pytest.mark.parametrize("command", ["", "verify", "bench", "design", "play", "shapes"])
def test_help_shows_flags_and_arguments_plainly(cli, command):
    text = cli(*command.split(), "--help").out
    assert "--help" in text and not any(each in text for each in ("<bool>", "[[", "...]..."))
