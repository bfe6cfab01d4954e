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
        ("6x10 --sizes 1-9", "a piece's size must be a whole number from 1 to 8, not 9"),
        ("6x10 --keep A,ZZ", "keep: unknown piece 'ZZ'"),
        ("6x10 --keep pentominoes", "have 60 cubes, which leaves none of 60 to design"),
        ("3x3 --keep ####", "piece '1' does not fit in every shape"),
        ("6x10 --keep A --no-single-cube", "--no-single-cube cannot be, as one is kept"),
        ("6x10 --at 0,0 --no-single-cube", "a shape's positions are those of one"),
        ("6x10 --sizes 5-3", "--sizes is a list such as"),
        ("6x10 --sizes 4", "no set of different pieces of those sizes"),
        ("6x10 --count 3", "no set of 3 different pieces"),
        ("6x10 -o new.csv", "a set is saved as one of"),
        ("##?/###", "no optional cells"),
        ("missing.toml", "no such file"),
    ],
)
def test_bad_requests_are_refused(cli, arguments, words):
    run = cli("design", *arguments.split())
    assert (run.status, run.out) == (2, "") and words in run.err


def checkerboard_holes():
    return ps.Puzzle("60-cube", "5x5", open=[[c for c in ps.Polycube("5x5") if sum(c) % 2 == 0]])


@pytest.mark.parametrize("options", [{"sizes": [6]}, {"count": 4}], ids=str)
def test_listing_tilings_finds_the_one_set_of_46376(options):
    found = ps.design_sets(checkerboard_holes(), **options)
    assert len(found) == 1 and found.complete and ps.verify(found[0].puzzles[0]).ok
    assert found.tried < 200 and found.tried + found.ruled_out == 46_376


@pytest.mark.parametrize(
    ("shapes", "options"),
    [
        (["4x4"], {"sizes": [4, 5, 6], "open": 1}),
        (["3x4", "2x2x3"], {"sizes": [2, 3, 4, 5], "count": 4}),
        (["3x4", "2x6"], {"sizes": [3, 4, 6], "single_cube": False, "all_different": False}),
        (["2x2x3"], {"sizes": [3, 4, 5], "keep": ["##/#."], "single_cube": False}),
        (["4x4"], {"sizes": [3, 4, 5], "keep": ["#", "##"]}),
        (["3x4"], {"sizes": [1, 1, 5, 5], "all_different": False}),
        (["3x4"], {"sizes": [5], "keep": {"dot": {"shape": "#", "count": 2}}}),
    ],
)
def test_listing_tilings_finds_what_trying_every_set_finds(monkeypatch, shapes, options):
    monkeypatch.setattr("polysolve.design.sets.search.BLIND_DRAWS", 10**9)
    expected = ps.design_sets(shapes, sets=999, **options)
    monkeypatch.setattr("polysolve.design.sets.search.BLIND_DRAWS", 0)
    monkeypatch.setattr("polysolve.design.sets.tilings.FEW", 0)
    found = ps.design_sets(shapes, sets=999, **options)
    assert expected and sorted(map(forms, found)) == sorted(map(forms, expected))
    assert found.complete and found.tried + found.ruled_out == expected.tried > found.tried


def test_a_set_has_no_single_cube_where_none_adds_up(cli):
    [pentominoes] = ps.design_sets(["6x10", "3x20"], sizes=[5])
    assert [len(piece.shape) for piece in pentominoes.pieces] == [5] * 12
    assert pentominoes.solutions[1].value == 8  # two, each in four symmetries
    assert "solutions a shape" in cli("design", "3x3x3", "--sizes", "3,4,4,4,4,4,4").out


def test_a_set_can_be_asked_to_have_no_single_cube():
    for design in ps.design_sets(["4x6", "2x3x4"], single_cube=False, sets=3):
        assert min(len(piece.shape) for piece in design.pieces) > 1
        counts = [ps.count(puzzle, raw=True) for puzzle in design.puzzles]
        assert 0.5 < design.solutions_per_position / (counts[0] * counts[1]) ** 0.5 < 2


@pytest.mark.parametrize("keep", [None, ["2x2x2"]])
def test_large_pieces_come_from_cuts_as_blind_draws_never_fit(keep):
    found = ps.design_sets("4x4x4", sizes=[8], keep=keep, sets=2)
    for design in found:
        assert [len(piece.shape) for piece in design.pieces] == [8] * 8
        assert ps.decide(design.puzzles[0]).comes_apart
    assert len(found) == 2


@pytest.mark.parametrize("sizes", ["4,5", "4,4,4,4,4,4,3", "4,4,4,4,4"])
def test_only_the_pieces_that_are_not_kept_change(cli, tmp_path, sizes):
    command = ["design", "soma", "--keep", "V,A", "--sizes", sizes, "--no-single-cube"]
    assert cli(*command, "--sets", 2, "-o", tmp_path / "new.toml").status == 0
    soma, new = ps.open_puzzle("soma"), ps.load(tmp_path / "new.toml")
    assert new.pieces[:2] == tuple(piece for piece in soma.pieces if piece.name in "VA")
    assert len({piece.shape.canonical() for piece in new.pieces}) == len(new.pieces)
    assert ps.solve(new)


@pytest.mark.parametrize("sizes", [range(1, 7), [5, 5, 5], [4, 5, 5, 5], [1, 4, 5, 5, 5]], ids=str)
def test_a_kept_cube_takes_the_positions(tmp_path, sizes):
    (kept := tmp_path / "kept.toml").write_text('[pieces]\nsquare = "##/##"\ndot = "#"\n')
    designs = ps.design_sets("4x5", keep=kept, sizes=sizes, count=5, sets=2, at="0,0")
    assert designs
    for design in designs:
        assert [piece.name for piece in design.pieces] == ["square", "dot", "A", "B", "C"]
        assert design.puzzles[0].moving == "dot" and ps.verify(design.puzzles[0]).ok


def test_a_date_that_walls_off_a_cell_rules_out_every_set(cli, tmp_path):
    (tmp_path / "week.toml").write_text(
        'target = { labels = "1 2 3 Mon\\n4 5 6 Tue\\n7 8 9 Wed" }\n'
        'open = [[1, 2, 4, 5, 9], ["Mon", "Tue"]]\nskip = [[2, "Mon"]]\n'
    )
    run = cli("design", tmp_path / "week.toml", "--sizes", "5", "--json")
    assert (run.status, run.json["tried"], run.json["complete"]) == (1, 0, True)
    assert "9 and Tue wall off" in run.json["cause"]
    assert run.json["cause"] in cli("design", tmp_path / "week.toml", "--sizes", "5").out


def test_a_shape_that_nothing_tiles_is_a_cause(monkeypatch):
    monkeypatch.setattr("polysolve.design.sets.search.BLIND_DRAWS", 0)
    comb = "#.#.#/#####"
    found = ps.design_sets(comb, sizes=[2], all_different=False)
    assert (
        found.complete and found.cause == "in the shape, no choice of those pieces fills the cells"
    )


def test_with_no_cause_the_nearest_miss_is_given(cli):
    found = ps.design_sets("5x5", sizes=[6], open=1)
    assert found == [] and (found.nearest.solved, found.nearest.positions) == (13, 25)
    report = ps.verify(found.nearest.puzzles[0])
    assert sum(position.status == "solvable" for position in report.positions) == 13
    run = cli("design", "5x5", "--sizes", 6, "--open", 1)
    assert run.status == 1 and "The nearest miss solves 13 of 25 positions, and fails" in run.out
    assert cli("design", "5x5", "--sizes", 6, "--open", 1, "--json").json["nearest"]["solved"] == 13
