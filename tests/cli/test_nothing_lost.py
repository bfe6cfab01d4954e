"""No command writes over a file that it reads, and what one writes is whole."""

import gzip
import json
import os
import re
import sys
import threading
from pathlib import Path

import pytest

import polysolve as ps
from polysolve.cli.app import COMMANDS

ROW = {"target": "4x1", "pieces": {"A": "#", "C": "###"}}
# Each command that writes, with IN for an input and OUT for what it writes.
TAKING_A_PUZZLE = ["solve", "pack", "show", "challenges", "bench", "verify", "design"]
USES = [
    *(f"{command} IN -o OUT" for command in TAKING_A_PUZZLE),
    *(f"{command} 4x1 --pieces IN -o OUT" for command in TAKING_A_PUZZLE if command != "design"),
    "convert IN OUT",
    "convert 4x1 OUT --pieces IN",
    "match blocking --shape IN -o OUT",
    "match blocking --shape 4x1 --pieces IN -o OUT",
    "verify IN --checkpoint OUT",
    "design IN --checkpoint OUT",
    "design 3x3 --keep IN -o OUT",
    "cut IN -o OUT",
    "make IN -o OUT",
    "make 4x1 --pieces IN -o OUT",
    "cut IN --checkpoint OUT",
    "count IN --checkpoint OUT",
    "count 4x1 --pieces IN --checkpoint OUT",
]
READING_NO_FILE = {"shapes"}
SPELLINGS = [
    ("own/row.json", "own/row.json"),
    ("own/row.json", "./own/../own/row.json"),
    ("soft.json", "own/row.json"),
    ("own/row.json", "soft.json"),
    ("hard.json", "own/row.json"),
    ("door/row.json", "own/row.json"),
]
MANY = ["own", "door", ".", "own/*.json", "**/*.json", "*", "6x10 own", "links"]


@pytest.fixture
def row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("own", "links"):
        Path(folder).mkdir()
    (path := Path("own/row.json")).write_text(json.dumps(ROW))
    Path("own/other.json").write_text(json.dumps(ROW))
    Path("soft.json").symlink_to(path)
    Path("hard.json").hardlink_to(path)
    Path("door").symlink_to("own")
    Path("links/far.json").symlink_to(path.absolute())
    return path


def assert_refused(cli, command, path):
    before = path.read_bytes()
    run = cli(*command.split())
    assert path.read_bytes() == before, command
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 1), command
    assert re.search("is an input|no polysolve checkpoint", run.err), command


def test_every_command_that_writes_is_walked(cli):
    helps = {command: cli(command, "--help").out for command in COMMANDS}
    writers = {name for name, text in helps.items() if re.search("--output|--checkp|OUT", text)}
    assert writers == {use.split()[0] for use in USES} | READING_NO_FILE


@pytest.mark.parametrize("use", USES)
def test_no_command_writes_over_its_input_under_any_name(cli, row, use):
    for source, output in SPELLINGS:
        assert_refused(cli, use.replace("IN", source).replace("OUT", output), row)


@pytest.mark.parametrize("use", ["verify IN -o", "design IN -o", "verify IN --checkpoint"])
@pytest.mark.parametrize("many", MANY)
def test_nor_over_a_member_of_a_folder_or_a_glob(cli, row, use, many):
    assert_refused(cli, f"{use.replace('IN', many)} own/row.json", row)


def test_nor_over_a_later_design(cli, row):
    (second := Path("own/set-2.json")).write_text(json.dumps(ROW))
    assert_refused(cli, "design own --best 2 -o own/set.json", second)


@pytest.mark.parametrize("source", ["-", "own", "own/lines.jsonl"])
def test_nor_over_json_lines(cli, row, monkeypatch, source):
    (lines := Path("own/lines.jsonl")).write_text('"6x10"\n')
    with lines.open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        assert_refused(cli, f"verify {source} -o {lines}", lines)


def test_nor_does_save_write_over_what_a_lazy_batch_reads(row):
    with pytest.raises(ps.InputError, match="is an input"):
        ps.save(ps.verify_many("own"), row)
    assert json.loads(row.read_text()) == ROW


@pytest.mark.parametrize("name", ["report.json", "report.jsonl", "report.jsonl.gz"])
def test_an_earlier_report_among_the_puzzles_is_replaced(cli, row, name):
    for _ in range(2):
        assert "of 2 shapes" in cli("verify", "own", "-o", f"own/{name}").out
        ps.save(ps.verify_many("own"), f"own/{name}")
        assert len(ps.load(f"own/{name}")) == 2


def test_the_checkpoint_is_not_the_output(cli, row):
    run = cli("verify", "6x10", "-o", "both.json", "--checkpoint", "both.json")
    assert (run.status, Path("both.json").exists()) == (2, False)


@pytest.mark.parametrize("first_to_end", [0, 1])
def test_two_runs_that_race_each_write_a_whole_file(tmp_path, first_to_end):
    path, reports = tmp_path / "out.json", [ps.verify("6x10"), ps.verify("5x12")]
    has_begun, may_end = ([threading.Event(), threading.Event()] for _ in range(2))

    def slowly(number):
        yield reports[number]
        has_begun[number].set()
        may_end[number].wait(30)
        yield reports[number]

    runs = [threading.Thread(target=ps.save, args=(slowly(n), path)) for n in range(2)]
    for run, begun in zip(runs, has_begun, strict=True):
        run.start()
        begun.wait(30)
    for number in (first_to_end, 1 - first_to_end):
        may_end[number].set()
        runs[number].join()
        assert [each.name for each in ps.load(path)] == [reports[number].name] * 2
    assert os.listdir(tmp_path) == ["out.json"]  # noqa: PTH208


def test_a_failed_batch_keeps_the_earlier_file_and_its_own_results(tmp_path):
    def failing():
        yield ps.verify("6x10")
        yield ps.verify("5x12")
        raise KeyboardInterrupt

    (path := tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        ps.save(failing(), path)
    assert path.read_text() == "earlier"
    assert len((tmp_path / "out.jsonl.partial").read_text().splitlines()) == 2


@pytest.fixture
def commented(tmp_path):
    puzzle = ps.Puzzle({"A": "#", "C": "###"}, "4x1")
    ps.save(puzzle, path := tmp_path / "a.xml", ps.solutions(puzzle))
    path.write_text(path.read_text().replace("<comment />", "<comment>by Ada</comment>"))
    return path


def test_burrtools_files_keep_their_solutions_and_comment_or_are_refused(cli, commented):
    copy = commented.with_name("b.xmpuzzle")
    run = cli("convert", commented, copy, "--pieces", "AABB")
    assert (run.status, copy.exists()) == (2, False)
    run = cli("convert", commented, copy, "--pieces", "AA/BB")
    assert (run.status, copy.exists()) == (2, False)
    assert "stored solutions, the comment" in run.err
    assert cli("convert", commented, copy, "--pieces", commented).status == 0
    assert b"by Ada" in gzip.decompress(copy.read_bytes())
    assert ps.stored_solutions(copy) == ps.stored_solutions(commented) != []


def test_labels_and_groups_are_kept_where_a_format_has_only_comments(tmp_path):
    puzzle = ps.Puzzle({"D": {"shape": "##", "group": 3}}, {"labels": "Mon Tue"})
    ps.save(puzzle, dlx := tmp_path / "a.dlx")
    ps.save(puzzle, xml := tmp_path / "a.xml")
    assert "| piece 'D' is in group 3" in dlx.read_text()
    for path in (dlx, xml):
        assert "label 'Tue' on [1, 0, 0]" in path.read_text()
        assert ps.count(path) == 1


@pytest.mark.parametrize(
    ("command", "passed"),
    [
        ("solve soma", "1 solution and 0 proofs"),
        ("solve soma --hardest", "1 solution, 0 proofs and 1 disassembly"),
        ("solve 3x4x5 --at 0,0,0", "1 solution and 0 proofs"),
        ("solve calendar --at Feb,29", "1 solution and 0 proofs"),
        ("solve 2x30 --at 0,2 --certify", "0 solutions, 0 proofs and 1 certified verdict"),
        ("solve 4x4 --pieces soma", "0 solutions and 1 proof"),
        ("pack soma", "1 solution and 0 proofs"),
    ],
)
def test_what_is_saved_is_checked_and_loads_as_its_puzzle(cli, tmp_path, command, passed):
    printed = cli(*command.split(), "--json", "-o", path := tmp_path / "r.json").json
    run = cli("check", path)
    assert (run.status, run.out) == (0, f"OK: {passed} passed.\n")
    assert len(ps.load(path).placed) == len(printed.get("solution", ()))


def test_a_solution_saved_as_a_puzzle_is_checked_too(cli, tmp_path):
    cli("solve", "soma", "-o", path := tmp_path / "r.toml")
    assert cli("check", path).status == 0
    puzzle = ps.load(path)
    ps.save(puzzle.replace(placed=puzzle.placed[1:]), path)
    assert cli("check", path).status == 1


def test_any_verdict_or_position_can_be_saved(tmp_path):
    report, path = ps.verify("2x30", certify=True), tmp_path / "one.json"
    for verdict in (ps.decide("2x30", at="0,2", certify=True), report[0, 2, 0], report[0, 1, 0]):
        ps.save(verdict, path)
        assert ps.check(path, strict=True)
        assert ps.decide(path).status == verdict.status
    ps.save(report[0, 2, 0], path)
    moved = json.loads(path.read_text()) | {"cell": [0, 1, 0], "cells": [[0, 1, 0]]}
    path.write_text(json.dumps(moved))
    assert ps.check(path).faults
