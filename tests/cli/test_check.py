import json
import sys
from pathlib import Path

import pytest

import polysolve as ps
from polysolve.base.errors import OutOfTime
from polysolve.base.limits import MAX_COUNT_DIGITS
from polysolve.results.counts import Count
from polysolve.results.schema import to_json

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def report():
    """Five cells, of which the first is solvable and the second has a proof."""
    return json.loads((SAMPLES / "report-v1.json").read_text())


@pytest.mark.parametrize(
    ("name", "solutions", "proofs"),
    [("report-v1.json", 3, 2), ("solved-v1.json", 1, 0), ("counted-v1.json", 0, 1)],
)
def test_results_of_version_1_still_pass(cli, name, solutions, proofs):
    run = cli("check", SAMPLES / name, "--json")
    assert (run.status, run.json["ok"], run.json["solutions"], run.json["proofs"]) == (
        0,
        True,
        solutions,
        proofs,
    )


def test_what_rests_on_a_search_is_listed_apart(cli, check):
    run = check(cli("verify", "2x30", "--json").json, "--no-strict")
    assert (run.status, run.json["solutions"]) == (0, 48)
    assert len(run.json["unchecked"]) + run.json["proofs"] == 12


@pytest.mark.parametrize("command", ["solve", "count"])
def test_a_colouring_is_checked_again(cli, check, command):
    result = cli(command, "14x15", "--pieces", "hexominoes", "--json").json
    assert check(result).json["proofs"] == 1
    result["proof"]["weights"].pop()
    assert check(result).status == 1


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda shape, at: at.pop(), "missing"),
        (lambda shape, at: at.append(at[0]), "listed twice"),
        (lambda shape, at: at[0]["solution"].pop(), "is used 1 times"),
        (lambda shape, at: at[0].pop("solution"), "solution must be a list"),
        (lambda shape, at: at[0].update(solution=at[2]["solution"]), "not on cell"),
        (lambda shape, at: at[0].update(status="unsolvable", proof=at[1]["proof"]), "proof fails"),
        (lambda shape, at: at[1]["proof"].update(weights=[]), "proof fails"),
        (lambda shape, at: at[1]["proof"].update(weights=[[0, 0, 0, 0.5]]), "whole number"),
        (lambda shape, at: shape.update(ok=True), "against its positions"),
    ],
)
def test_a_tampered_report_fails(check, report, tamper, words):
    tamper(report["shapes"][0], report["shapes"][0]["positions"])
    run = check(report)
    assert (run.status, run.json["ok"]) == (1, False)
    assert words in run.json["faults"][0]["reason"]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ([], "no result"),
        ({"version": 3, "shapes": []}, "newer polysolve"),
        ({"shapes": [{}]}, "shape 1: the key 'puzzle'"),
    ],
)
def test_a_file_that_is_no_report_is_bad_input(check, document, words):
    run = check(document)
    assert run.status == 2
    assert words in run.err


ROW = ["5x1", "--pieces", "ABBCC/....."]


@pytest.fixture
def saved(cli):
    def run(command, *options):
        return cli(command, *ROW, *options, "--json").json

    return run


def forge_a_promise(report):
    [shape] = report["shapes"]
    solution = shape["positions"][0]["solution"]
    for position in shape["positions"]:
        position.update(status="solvable")
    shape.update(status="solvable", solution=solution, ok=True, verdict="solvable")
    report.update(ok=True)


def as_unsolvable(position):
    position.update(status="unsolvable", reason="a finished search found no solution")


@pytest.mark.parametrize(
    ("command", "tamper"),
    [
        ("verify", forge_a_promise),
        ("verify", lambda it: it["summary"]["shapes"].update(solvable=1, unsolvable=0)),
        ("verify", lambda it: it["summary"]["positions"].update(solvable=500)),
        ("verify", lambda it: it.pop("summary")),
        ("verify", lambda it: it.update(shapes=[])),
        ("verify", lambda it: it.update(status="solvable")),
        ("verify", lambda it: it["shapes"][0].update(verdict="solvable")),
        ("verify", lambda it: it["shapes"][0].update(name="3x4x5")),
        ("verify", lambda it: it["shapes"][0].update(error="skip me", ok=True)),
        ("verify", lambda it: it["shapes"][0].update(count=1)),
        ("verify", lambda it: it["shapes"][0].update(moving=None)),
        ("verify", lambda it: it["shapes"][0].update(confirmed=5)),
        ("verify", lambda it: as_unsolvable(it["shapes"][0]["positions"][0])),
        ("verify 3x1x1", lambda it: it["shapes"].pop()),
        ("solve", as_unsolvable),
        ("solve", lambda it: it.update(status="unknown")),
        ("solve", lambda it: it.update(positions=[], ok=True)),
        ("solve", lambda it: it.update(proof={"weights": []})),
        ("count", lambda it: it.update(count=-5)),
        ("count", lambda it: it.update(count="many")),
        ("count", lambda it: it.update(count=1.5)),
        ("count", lambda it: it.update(moves="mirror")),
        ("count", lambda it: it.update(status="unsolvable")),
        ("count", lambda it: it.update(status="solvable", solution=[])),
        ("count --estimate", lambda it: it.update(complete=True)),
        ("count --estimate", lambda it: it.update(estimate=-1)),
        ("count --by-position", lambda it: it.update(count=99)),
        ("count --by-position", lambda it: it["positions"].pop(1)),
    ],
)
def test_nothing_is_accepted_unseen(check, saved, command, tamper):
    result = saved(*command.split())
    assert command != "verify" or check(result).status == 0
    tamper(result)
    assert check(result).status in (1, 2)


@pytest.mark.parametrize(
    "command",
    [
        "count",
        "count --limit 1",
        "count --estimate",
        "count --by-position",
        "count --by-position --time-limit 0",
        "count --by-position --estimate",
        "count --buildable",
    ],
)
def test_what_only_a_search_could_check_is_read_and_listed(check, saved, command):
    audit = check(saved(*command.split()), "--no-strict").json
    assert (audit["ok"], len(audit["unchecked"]), audit["unknown"]) == (True, 1, [])


def test_a_count_of_any_length_is_printed_and_read(cli, tmp_path):
    cubes = {f"{number}": {"shape": "#", "count": "any"} for number in range(30)}
    ps.save(ps.Puzzle(cubes, "3000x1"), puzzle := tmp_path / "row.toml")
    limit, printed = sys.get_int_max_str_digits(), cli("count", puzzle, "--raw", "--json").out
    assert f'"count": {3**3000}{"0" * 3000},' in printed
    (path := tmp_path / "count.json").write_text(printed)
    assert len(cli("check", path, "--json").json["unchecked"]) == 1
    assert sys.get_int_max_str_digits() == limit


def test_the_solutions_in_a_burrtools_file_are_checked(cli, tmp_path):
    ps.save(ps.solve("soma"), path := tmp_path / "soma.xmpuzzle")
    assert cli("check", path, "--json").json["solutions"] == 1


@pytest.mark.parametrize("digits", [20, 5_000, MAX_COUNT_DIGITS])
def test_counts_past_64_bits_are_written_and_checked_exactly(tmp_path, digits):
    puzzle, each = ps.Puzzle({"A": "#", "B": "##"}, "3x1"), 2 * 10 ** (digits - 1) + 1
    text = to_json(Count(each + 1, True, by_position=[each, 0, 1], puzzle=puzzle))
    (path := tmp_path / "count.json").write_text(text)
    assert f'"count": 2{"0" * (digits - 2)}2,' in text and not ps.check(path).faults
    path.write_text(text.replace('"count": 1,', '"count": 2,'))
    assert "not the sum" in ps.check(path).faults[0]["reason"]


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (
            lambda shape, at: shape.update(kind="reprot"),
            "unknown kind 'reprot'; did you mean 'report'?",
        ),
        (lambda shape, at: shape.pop("ok"), "the key 'ok' is missing"),
        (lambda shape, at: shape.update(ok=1), "ok must be true or false, not 1"),
        (lambda shape, at: shape.update(seconds=-1), "seconds must be a number from 0, not -1"),
        (lambda shape, at: shape.update(positions=3), "positions must be a list of tables, not 3"),
        (
            lambda shape, at: at.update(stats=1),
            "position 2: unknown key 'stats'; did you mean 'status'?",
        ),
        (
            lambda shape, at: at.update(status="no"),
            "position 2: status must be solvable, unsolvable or unknown, not 'no'",
        ),
        (
            lambda shape, at: at.update(cell=[1, "0", 0]),
            "position 2: cell must be three whole numbers [x, y, z], not [1, '0', 0]",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_place(check, tamper, message):
    batch = json.loads((SAMPLES / "report-v2.json").read_text())
    tamper(batch["shapes"][0], batch["shapes"][0]["positions"][1])
    run = check(batch)
    assert run.status == 2 and f"saved.json: shape 1: {message}" in run.err


def test_running_out_of_time_is_not_taken_for_a_limit_of_the_checker(monkeypatch):
    def out_of_time():
        raise OutOfTime

    monkeypatch.setattr("polysolve.checkers.levels.check_time", out_of_time)
    with pytest.raises(OutOfTime):
        ps.check(SAMPLES / "disassembled-v1.json")


def test_whole_numbers_may_have_a_point(check):
    result = json.loads((SAMPLES / "solved-v2.json").read_text(), parse_int=float)
    assert check(result).json["disassemblies"] == 1
