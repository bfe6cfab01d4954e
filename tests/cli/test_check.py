import json
from pathlib import Path

import pytest

import polysolve as ps

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def check(cli, tmp_path):
    def run(document):
        (path := tmp_path / "saved.json").write_text(json.dumps(document))
        return cli("check", path, "--json")

    return run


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
    run = check(cli("verify", "2x30", "--json").json)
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
        ({"version": 2, "shapes": []}, "newer polysolve"),
        ({"shapes": [{}]}, "shape 1: the key 'puzzle'"),
    ],
)
def test_a_file_that_is_no_report_is_bad_input(check, document, words):
    run = check(document)
    assert run.status == 2
    assert words in run.err


def test_the_solutions_in_a_burrtools_file_are_checked(cli, tmp_path):
    ps.save(ps.solve("soma"), path := tmp_path / "soma.xmpuzzle")
    assert cli("check", path, "--json").json["solutions"] == 1
