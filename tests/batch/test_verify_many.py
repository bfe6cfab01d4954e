import csv
import gzip
import io
import json
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from types import SimpleNamespace

import pytest

import polysolve as ps
from polysolve.cli import main
from polysolve.parallel.workers import Slot, Threads, one_by_one

SMALL = {"A": "#", "B": "##", "D": "##/#."}
LINES = '{"name": "café", "target": "2x3"}\n{"target": "###/###"}\n'


@pytest.fixture
def pieces(tmp_path):
    path = tmp_path / "set.toml"
    path.write_text('[pieces]\nA = "#"\nB = "##"\nD = "##/#."\n')
    return path


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "shapes"
    (path / "more").mkdir(parents=True)
    texts = {
        "s2.txt": "6x10",
        "s10.toml": 'target = "2x30"',
        "broken.json": '{"target": ',
        "more/lines.jsonl": '"3x4x5"\n{"target": "7x7"}\n"5x12"\n',
        "README.md": "not a puzzle",
        ".hidden.txt": "not a puzzle",
    }
    for name, text in texts.items():
        (path / name).write_text(text)
    return path


def test_a_folder_is_read_in_order_and_bad_inputs_stop_nothing(cli, folder):
    run = cli("verify", folder, "--json")
    found = [
        (each["source"][len(str(folder)) + 1 :], each["verdict"]) for each in run.json["shapes"]
    ]
    assert found == [
        ("broken.json", "error"),
        ("more/lines.jsonl:1", "solvable"),
        ("more/lines.jsonl:2", "error"),
        ("more/lines.jsonl:3", "solvable"),
        ("s2.txt", "solvable"),
        ("s10.toml", "unsolvable"),
    ]
    assert (run.status, run.json["ok"]) == (2, False)
    assert run.json["summary"]["positions"] == {"solvable": 228, "unsolvable": 12, "unknown": 0}
    first, second = run.err.splitlines()
    assert "broken.json: not valid JSON" in first and "lines.jsonl:2: wrong volume" in second


def test_people_get_a_line_for_each_shape_and_a_summary(cli, folder):
    out = cli("verify", folder).out
    assert "refuted s10: 60 positions: 48 solvable, 12 unsolvable" in out
    assert "proven for 3 of 4 shapes; 240 positions: 228 solvable, 12 unsolvable." in out
    assert out.endswith("2 inputs could not be verified.\n")


def test_globs_match_files_but_a_drawing_is_no_glob(cli, folder):
    assert [result.name for result in ps.verify_many(f"{folder}/s?.*")] == ["s2"]
    assert len(list(ps.verify_many(f"{folder}/**/*"))) == 6
    assert [result.ok for result in ps.verify_many("##?/###", pieces=SMALL)] == [True]
    run = cli("verify", f"{folder}/*.xmpuzzle")
    assert run.status == 2 and "no puzzle file matches" in run.err


@pytest.mark.parametrize("argument", ["missing.toml", "missing.jsonl", "7x7", "somaa"])
def test_a_lone_bad_argument_gives_one_message_and_no_result(cli, tmp_path, argument):
    run = cli("verify", argument, "--json", "-o", tmp_path / "out.csv")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1) and argument in run.err
    assert not list(tmp_path.iterdir())


def test_exit_statuses_rank_bad_input_then_no_then_unknown(cli, pieces, tmp_path):
    hard = ["3x4x5", "--time-limit", 0]
    assert cli("verify", "6x10", "3x4x5").status == 0
    assert cli("verify", "6x10", *hard).status == 3
    assert cli("verify", "7x7", *hard).status == 2
    assert cli("verify", "2x3", "1x6", "--pieces", pieces).status == 1
    assert cli("verify", "2x3", "1x6", "1x7x7", "--pieces", pieces).status == 2


@pytest.mark.parametrize("ending", ["json", "jsonl"])
def test_check_accepts_what_a_batch_saves(cli, folder, ending):
    saved = folder / f"results.{ending}"
    for _ in range(2):  # the second time, the results lie among the puzzles
        run = cli("verify", folder, f"--{ending}", "-o", saved)
        assert saved.read_text() == run.out
        audit = cli("check", saved, "--json", "--no-strict").json
        assert (audit["ok"], audit["solutions"], len(audit["unknown"])) == (True, 228, 2)


def test_pictures_hold_every_shape(cli, tmp_path):
    assert cli("verify", "6x10", "3x4x5", "-o", tmp_path / "both.html").status == 0
    page = (tmp_path / "both.html").read_text()
    assert "6x10" in page and "3x4x5" in page


def test_an_input_is_never_overwritten(cli, folder):
    lines = folder / "more/lines.jsonl"
    before = lines.read_text()
    run = cli("verify", lines, "-o", lines)
    assert run.status == 2 and "another use" in run.err and lines.read_text() == before


def test_names_stay_text_in_a_spreadsheet(cli, tmp_path, pieces):
    risky = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "007", "1e5", "1-2", "TRUE", "Mar 1", "'a"]
    plain = ["3x4x5", "café", 'a, "b"', "marble 2"]
    lines, table = tmp_path / "in.jsonl", tmp_path / "out.csv"
    names = [*risky, *plain, "a\n=b", "a;=b"]
    lines.write_text("\n".join(json.dumps({"name": name, "target": "2x3"}) for name in names))
    assert cli("verify", lines, "--pieces", pieces, "-o", table).status == 0
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    expected = [*(f"'{name}" for name in risky), *plain, "a\\n=b", "a;'=b"]
    assert [row["name"] for row in rows] == expected
    assert {(row["verdict"], row["positions"], row["solvable"]) for row in rows} == {
        ("solvable", "6", "6")
    }


@pytest.mark.parametrize(
    "data",
    [
        LINES.encode("utf-8-sig"),
        LINES.replace("\n", "\r\n").encode("utf-16"),
        LINES.replace("\n", "\r").encode("cp1252"),
        LINES.strip().encode() + b"\n\n \n# the end\n",
        LINES.replace("}\n", "},\n").encode(),
        gzip.compress(LINES.encode(), mtime=0),
    ],
)
def test_json_lines_read_alike_however_they_were_saved(tmp_path, data):
    (tmp_path / "in.jsonl").write_bytes(data)
    results = ps.verify_many(tmp_path / "in.jsonl", pieces=SMALL)
    assert [(result.name, result.ok) for result in results] == [("café", True), ("in:2", True)]


def test_a_file_cut_short_is_reported_after_its_good_lines(tmp_path):
    (tmp_path / "in.jsonl").write_text(LINES[:-9], "utf-8")
    good, bad = ps.verify_many(tmp_path / "in.jsonl", pieces=SMALL)
    assert good.ok and "in.jsonl:2: not valid JSON" in bad.error
    (tmp_path / "in.jsonl").write_bytes(gzip.compress(LINES.encode(), mtime=0)[:-6])
    assert "cut short" in list(ps.verify_many(tmp_path / "in.jsonl", pieces=SMALL))[-1].error


def test_indented_json_gets_one_message(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps([{"target": "2x3"}] * 3, indent=2))
    [bad] = ps.verify_many(tmp_path / "in.jsonl")
    assert bad.error.endswith("in.jsonl: line 2: put each puzzle on one line, with no breaks")


def test_shapes_can_be_piped_into_verify(cli, monkeypatch):
    boxes = cli("shapes", 60, "--solid").out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(boxes.encode())))
    run = cli("verify", "-", "--csv")
    assert [row["source"] for row in csv.DictReader(run.out.splitlines())] == [
        f"stdin:{number}" for number in (1, 2, 3, 4)
    ]


def test_an_endless_batch_is_read_only_a_little_ahead():
    numbers = count()
    endless = (ps.Puzzle(SMALL, "2x3", name=str(number)) for number in numbers)
    results = ps.verify_many(endless, threads=2)
    assert [report.name for report in islice(results, 3)] == ["0", "1", "2"]
    results.close()
    assert next(numbers) < 200


@pytest.mark.parametrize("workers", [{"threads": 3}, {"threads": 2, "processes": True}])
def test_a_batch_says_what_verify_says(workers):
    shapes = list(ps.random_shapes(60, 8))
    expected = [ps.verify(shape, threads=1).positions for shape in shapes]
    assert [report.positions for report in ps.verify_many(shapes, **workers)] == expected


def test_bad_arguments_are_refused_at_the_call():
    with pytest.raises(ps.InputError, match="unknown piece set"):
        ps.verify_many(["6x10"], pieces="pentominos")
    with pytest.raises(ps.InputError, match="expected a list of puzzles"):
        ps.verify_many(60)


def test_a_terminal_gets_a_progress_bar(cli, monkeypatch, shapes_file):
    path = shapes_file(4)
    monkeypatch.setattr("polysolve.cli.progress.QUIET_SECONDS", 0)
    assert cli("verify", path, "--csv").err == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "4 shapes, " in (err := cli("verify", path, "--csv").err) and "100%" in err
    reports = []
    list(ps.verify_many(path, progress=reports.append))
    assert sorted({each.share for each in reports}) == [0, 0.25, 0.5, 0.75, 1]


def test_windows_leaves_the_globs_to_us(tmp_path, monkeypatch, capsys):
    (tmp_path / "box.txt").write_text("6x10")
    (tmp_path / "notes.md").write_text("no puzzle")
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["polysolve", "verify", str(tmp_path / "*")])
    with pytest.raises(SystemExit) as ending:
        main()
    assert ending.value.code == 0, capsys.readouterr().err


def test_windows_gets_no_more_processes_than_it_can_wait_for(monkeypatch):
    def on_windows(pool, workers, *arguments):
        assert workers <= 61
        monkeypatch.undo()
        pool.__init__(1, *arguments)

    list(ps.verify_many([], processes=True))  # loads what would not load on a false platform
    monkeypatch.setattr(ProcessPoolExecutor, "__init__", on_windows)
    monkeypatch.setattr(sys, "platform", "win32")
    assert all(ps.verify_many(["6x10"], processes=True, threads=64))


def test_quick_tasks_travel_in_bundles_and_slow_ones_are_handed_back():
    trips = []

    class Watched(Threads):
        def _submit(self, work, given):
            trips.append(len(given))
            return super()._submit(work, given)

    def work(number, _):
        time.sleep(0.2 if number == 2_000 else 0)
        return -number

    with Watched(2) as workers:
        outputs = list(workers.fill(one_by_one(work), map(Slot, range(1, 3_001)), lambda *_: None))
    assert outputs == [(number, -number) for number in range(1, 3_001)]
    assert len(trips) < 600 and sum(trips) >= 3_000


def test_a_slow_task_does_not_hold_back_the_finished_ones_of_its_bundle(monkeypatch):
    monkeypatch.setattr("polysolve.parallel.workers.LONGEST_HOLD", 0)
    kept = []

    def work(number, deadline):
        while number == 3 and not (deadline.passed or len(kept) == 2):
            time.sleep(0.001)
        return "cut short" if deadline.passed else number

    with Threads(1) as workers:
        workers.start(one_by_one(work), *map(Slot, (1, 2, 3)))
        while workers.busy:
            kept += [slot.output for slot in workers.finished()]
    assert kept == [1, 2, 3]
