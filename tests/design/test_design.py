from itertools import combinations, combinations_with_replacement

import pytest

import polysolve as ps
from polysolve.design.sets.candidates import Candidates


def forms(design):
    return sorted(piece.shape.drawing() for piece in design.pieces for _ in range(piece.least))


@pytest.mark.parametrize("all_different", [True, False])
def test_a_small_search_finds_what_brute_force_finds(all_different):
    shapes, stock = ["2x2x3"], [s for size in (2, 3, 4) for s in ps.polycubes(size)]
    choose = combinations if all_different else combinations_with_replacement
    expected = [
        sorted(["#", *(shape.drawing() for shape in others)])
        for others in choose(stock, 3)
        if sum(map(len, others)) == 11
        if all(ps.verify(shape, pieces=["#", *others]).ok for shape in shapes)
    ]
    found = ps.design_sets(shapes, sizes=[2, 3, 4], count=4, all_different=all_different, sets=999)
    assert expected and sorted(map(forms, found)) == sorted(expected)


@pytest.mark.parametrize("repeats", [True, False])
def test_sets_drawn_at_random_are_those_that_can_be_listed(monkeypatch, repeats):
    candidates = Candidates({n: ps.polycubes(n) for n in (1, 2, 3, 4)}, 12, {1: 1}, None, repeats)
    listed = list(candidates.in_order(0))
    monkeypatch.setattr("polysolve.design.sets.candidates.MOST_LISTED", 0)
    assert len(set(listed)) == len(listed) == candidates.total
    assert set(candidates.in_order(0)) == set(listed)


def test_the_hardest_comes_first_and_its_estimate_is_near_the_count():
    found = ps.design_sets("4x6", flat=True, sets=8)
    counts = [ps.count(design.puzzles[0], raw=True) for design in found]
    assert counts[0] < counts[-1]
    for design, exact in zip(found, counts, strict=True):
        assert exact / 2 < 24 * design.solutions_per_position < exact * 2


def test_a_seed_repeats_its_sets_on_any_number_of_threads():
    def found(seed, threads):
        return list(map(forms, ps.design_sets("4x6", sets=3, seed=seed, threads=threads)))

    assert found(1, 1) == found(1, 3) != found(2, 1)


def test_constraints_are_obeyed():
    for design in ps.design_sets("2x3x3", sizes=[3, 4, 5, 5], flat=True, sets=3):
        assert [len(piece.shape) for piece in design.pieces] == [1, 3, 4, 5, 5]
        assert all(min(piece.shape.size) == 1 for piece in design.pieces)
    solid = ps.design_sets("2x3x3", sizes=[3, 4, 5, 5], sets=5)
    assert any(min(piece.shape.size) > 1 for design in solid for piece in design.pieces)


def test_a_checkpoint_spares_the_judging(tmp_path, monkeypatch):
    first = ps.design_sets("3x4", count=4, sets=999, checkpoint=tmp_path / "work.db")
    monkeypatch.setattr("polysolve.design.sets.judge.promise_status", None)
    assert ps.design_sets("3x4", count=4, sets=999, checkpoint=tmp_path / "work.db") == first


def test_a_new_60_cube_set_passes_verify(cli, tmp_path):
    boxes, path = ["6x10", "2x5x6", "3x4x5"], tmp_path / "new.toml"
    sizes = "1,2,3,3,4,4,4,5,5,5,6,6,6,6"
    run = cli("design", *boxes, "-o", path, "--sizes", sizes, "--sets", 2, "--best", 2, "--json")
    assert run.status == 0
    assert [each["file"] for each in run.json["sets"]] == [str(path), str(tmp_path / "new-2.toml")]
    built_in = {piece.shape.canonical() for piece in ps.Puzzle("60-cube", "6x10").pieces}
    assert {piece.shape for piece in ps.load(path).pieces} != built_in
    assert cli("verify", *boxes, "--pieces", path).status == 0


def test_cp_sat_confirms_a_designed_set(cli, tmp_path):
    shapes, path = ["4x6", "2x3x4"], tmp_path / "new.xmpuzzle"
    assert f"wrote {path}" in cli("design", *shapes, "-o", path, "--sets", 2).out
    run = cli("verify", *shapes, "--pieces", path, "--confirm")
    assert run.status == 0 and run.out.count("24 confirmed by CP-SAT") == 2


def test_none_is_told_from_none_found(cli, tmp_path):
    run = cli("design", "1x6", "-o", tmp_path / "new.toml")
    assert run.status == 1 and "there are no others" in run.out
    assert cli("design", "6x10", "--time-limit", 0, "-o", tmp_path / "new.toml").status == 3
    assert not list(tmp_path.iterdir())
    assert ps.design_sets("1x6") == []
    with pytest.raises(ps.LimitReached):
        ps.design_sets("6x10", time_limit=0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("6x10 3x3", "3x3 has 9 cells but the first shape has 60"),
        ("6x10 --sizes 1-7", "a piece's size must be a whole number from 1 to 6, not 7"),
        ("6x10 --sizes 5-3", "--sizes is a list such as"),
        ("6x10 --sizes 5", "no set of different pieces of those sizes"),
        ("6x10 --count 3", "no set of 3 different pieces"),
        ("6x10 -o new.csv", "a set is saved as one of"),
        ("##?/###", "no optional cells"),
        ("missing.toml", "no such file"),
    ],
)
def test_bad_requests_are_refused(cli, arguments, words):
    run = cli("design", *arguments.split())
    assert (run.status, run.out) == (2, "") and words in run.err
