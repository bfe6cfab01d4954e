"""Results as data: saved, loaded, checked and tabulated."""

import copy
import json
import pickle
from dataclasses import replace
from pathlib import Path

import pandas
import pytest

import polysolve as ps

SAMPLES = Path(__file__).parents[1] / "samples"
GAPS = ps.Puzzle({"A": "#", "B": {"shape": "##", "count": 2}}, "5x1", name="=gaps")
BRICKS = ps.Puzzle({"A": "#", "B": {"shape": "##", "count": 4}, "C": "###"}, "2x2x3")


@pytest.mark.parametrize(
    ("puzzle", "keywords"),
    [
        (GAPS, {"confirm": True}),
        ("2x30", {"certify": True}),
        ("calendar", {}),
        (BRICKS, {"buildable": True}),
        (BRICKS.replace(placed=[ps.Placement("C", ((0, 0, 0), (0, 0, 1), (0, 0, 2)))]), {}),
        ("heart", {"time_limit": 0}),
    ],
)
def test_a_report_comes_back_whole(puzzle, keywords, tmp_path):
    report = ps.verify(puzzle, **keywords)
    ps.save(report, path := tmp_path / "report.json")
    assert (loaded := ps.load(path)) == report and repr(loaded) == repr(report)
    assert ps.check(loaded) == ps.check(path) and loaded.buildable == report.buildable


@pytest.mark.parametrize("ending", [".json", ".jsonl"])
@pytest.mark.parametrize("shapes", [[GAPS], [GAPS, "7x7", "heart"]])
def test_a_list_comes_back_as_a_list(shapes, ending, tmp_path):
    results = list(ps.verify_many(shapes))
    ps.save(iter(results), path := tmp_path / f"reports{ending}")
    assert ps.load(path) == results


def test_csv_has_the_totals(tmp_path, cli):
    ps.save(ps.verify_many([GAPS, "7x7"]), path := tmp_path / "totals.csv")
    good, bad = ps.load(path)
    assert (good["name"], good["verdict"], good["solvable"], good["unsolvable"]) == (
        "=gaps",
        "unsolvable",
        3,
        2,
    )
    assert (bad["verdict"], bad["solvable"]) == ("error", None)
    assert (
        path.read_text("utf-8-sig").split("\n")[0]
        == cli("verify", "heart", "--csv").out.split("\n")[0]
    )


def test_csv_as_a_spreadsheet_saves_it(write):
    lines = [
        "My shapes",
        "Name;Source;Verdict;Positions;Solvable;Unsolvable;Unknown;Seconds;Error;Version;Note",
        ";;;",
        "café;x;solvable;60;60;0;0;0,25;;1;",
    ]
    [row] = ps.load(write("saved.csv", "\r\n".join(lines).encode("cp1252")))
    assert (row["name"], row["seconds"], row["positions"]) == ("café", 0.25, 60)
    with pytest.raises(
        ps.InputError, match=r"line 4: positions must be a plain number, not '1\.500'"
    ):
        ps.load(write("saved.csv", "\n".join(lines).replace(";60;60", ";1.500;60")))
    with pytest.raises(ps.InputError, match="this is no table of reports"):
        ps.load(write("other.csv", "a,b\n1,2\n"))


def test_the_samples_of_each_version_open():
    for name in ("report-v1.json", "certified-v1.json", "promise-report-v1.json"):
        assert ps.check(ps.load(SAMPLES / name)) == ps.check(SAMPLES / name)
    assert [each.grade for each in ps.load(SAMPLES / "challenges-v1.json")] == [
        "easy",
        "fair",
        "hard",
    ]
    assert ps.load(SAMPLES / "totals-v1.csv")[0]["unsolvable"] == 12
    assert ps.check(SAMPLES / "packing-v1.json").solutions == 1


@pytest.mark.parametrize(
    ("name", "solutions", "proofs"),
    [
        ("report-v2.json", 3, 2),
        ("reports-v2.jsonl", 3, 2),
        ("solved-v2.json", 1, 0),
        ("solutions-v2.json", 2, 0),
        ("packing-v2.json", 1, 0),
        ("challenges-v2.json", 1, 0),
        ("counted-v2.json", 0, 0),
        ("estimated-v2.json", 0, 0),
    ],
)
def test_results_of_version_2_pass(name, solutions, proofs):
    audit = ps.check(SAMPLES / name)
    assert (audit.solutions, audit.proofs, audit.faults) == (solutions, proofs, [])


def test_totals_of_version_2_open():
    assert [row["verdict"] for row in ps.load(SAMPLES / "totals-v2.csv")] == ["unsolvable", "error"]


@pytest.mark.parametrize("name", ["audit-v2.json", "benchmark-v2.json", "designs-v2.json"])
def test_results_without_claims_fit_the_schema(name):
    with pytest.raises(ps.InputError, match="no solution, proof or count that could be checked"):
        ps.check(SAMPLES / name)


def test_a_report_is_written_in_ascii_and_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr("polysolve.base.deadline.AT_ONCE", 1)
    report = ps.verify(ps.Puzzle({"é": "#", "😀": "##"}, {"labels": "ä ö ü"}))
    ps.save(replace(report, source="caf\udce9.toml"), path := tmp_path / "report.json")
    loaded = ps.load(path)
    assert path.read_bytes().isascii() and (loaded, loaded.source) == (report, "caf\udce9.toml")


def test_a_benchmark_keeps_the_keys_of_its_sample(cli):
    stored = json.loads((SAMPLES / "benchmark-v2.json").read_text())
    fresh = cli("bench", "soma", "--solvers", "dlx", "--rounds", 1, "--json").json
    assert stored.keys() <= fresh.keys()
    assert stored["timings"][0].keys() <= fresh["timings"][0].keys()


def test_a_forged_report_is_not_loaded(cli, write):
    document = cli("verify", "heart", "--json").json
    document["shapes"][0]["positions"][3]["solution"].pop()
    path = write("forged.json", json.dumps(document))
    with pytest.raises(ps.InputError, match=r"forged\.json: it fails its check: heart \["):
        ps.load(path)
    assert not ps.check(path) and len(ps.check(path).faults) == 1


def test_objects_are_checked():
    report, solution = ps.verify(GAPS), ps.solve("soma")
    assert ps.check(
        [solution, *report.positions, ps.decide("14x15", pieces="hexominoes")], strict=True
    )
    assert not ps.check(replace(solution, placements=solution.placements[1:]))
    moved = replace(report[0, 0], solution=report[4, 0].solution)
    assert "the single cube is not on" in ps.check(moved).faults[0]["reason"]
    assert not ps.check(replace(report, positions=(moved, *report.positions[1:])))
    searched = ps.verify("2x30", at="0,2")
    assert ps.check(searched, strict=False) and not ps.check(searched)
    for stranger in (GAPS, None, [], [3]):
        with pytest.raises(ps.InputError, match=r"cannot check|nothing to check"):
            ps.check(stranger)


def test_pandas_takes_reports_and_positions_as_they_are():
    table = pandas.DataFrame(ps.verify_many([GAPS, "heart", "7x7"]))
    assert table.status.tolist() == ["unsolvable", "solvable", "error"]
    assert table.solvable.tolist()[:2] == [3, 60] and "wrong volume" in table.error[2]
    report = ps.verify("calendar")
    assert pandas.DataFrame(report.positions).equals(pandas.DataFrame(report.rows()))
    assert not {"puzzle", "positions", "solution", "proof"} & {*table, *report.rows()[0]}
    assert report.rows()[0]["labels"] == ("Jan", "1")


def test_a_position_is_still_copied_whole():
    position = ps.verify(GAPS)[0, 0]
    for twin in (pickle.loads(pickle.dumps(position)), copy.copy(position), replace(position)):
        assert twin == position and twin.solution and twin.puzzle == GAPS


def test_a_report_is_a_plain_value():
    report = ps.verify(GAPS)
    named = pickle.loads(pickle.dumps(replace(report, source="gaps.toml")))
    assert (named, named.source) == (report, "gaps.toml")
    solvable = replace(report, positions=report.positions[::2])
    assert (report.ok, solvable.ok, solvable.solvable, solvable.unsolvable) == (False, True, 3, 0)
