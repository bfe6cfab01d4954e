import json
import shutil
import tomllib
from functools import partial
from pathlib import Path

import pytest

import polysolve as ps
from polysolve.geometry.cells import is_connected, neighbours
from tests import brute
from tests.disassembly.plain import bodies_of, first_separation, locked_parts, replay

SAMPLES = Path(__file__).parents[1] / "samples"
LEVEL = {"goal": "level", "holes": 1}

cut = partial(ps.cut, threads=1)  # so that every run of a test is the same


def sizes_of(design):
    return sorted(len(placement.cells) for placement in design.solution)


def holes_of(design):
    return design.puzzle.target.cells.difference(*(each.cells for each in design.solution))


def assemblies_anywhere(design):
    shape = design.puzzle.target.shape
    return ps.count(design.puzzle.replace(target=ps.Target(shape, optional=shape)), engine="dlx")


@pytest.fixture(scope="module")
def interlocking():
    return cut("4x4x4", 4, rounds=2, **LEVEL)[0]


@pytest.mark.parametrize(
    ("target", "count"), [("4x4", 4), ("2x2x3", 3), ("###./####/.###", 3), ("###.####/###.####", 3)]
)
def test_brute_force_finds_one_solution_of_a_unique_cut(target, count):
    [design] = cut(target, count)
    assert len(brute.orbits(design.puzzle, list(brute.puzzle_solutions(design.puzzle)))) == 1
    assert len(design.solution) == count and not holes_of(design)
    assert all(is_connected(each.cells) for each in design.solution)


@pytest.mark.parametrize(("target", "count"), [("3x3x3", 6), ("4x4x4", 10), ("6x10", 9)])
def test_a_unique_cut_comes_apart_and_has_no_small_piece(target, count):
    [design] = cut(target, count)
    assert ps.count(design.puzzle) == ps.count(design.puzzle, buildable=True) == 1
    assert 2 * count * sizes_of(design)[0] >= len(design.puzzle.target)
    assert all(len(part) == 1 for part in replay(design.solution, design.disassembly))


def test_more_rounds_give_a_solution_that_is_harder_to_find():
    [first], [later] = (cut("3x3x3", 5, rounds=rounds) for rounds in (1, 12))
    assert later.tries > first.tries


def test_too_many_assemblies_are_brought_down_to_one():
    [design] = cut("8x8", 12)
    assert ps.count(design.puzzle) == 1


def test_a_level_is_that_of_the_plain_search(interlocking):
    solution = interlocking.solution
    moves, *_ = first_separation(bodies_of(solution, range(4)))
    assert moves == interlocking.level[0] > 6  # the best that is published
    assert not locked_parts(solution)
    assert sizes_of(interlocking)[0] >= 8


def test_there_is_one_assembly_wherever_the_hidden_hole_may_lie(interlocking):
    [hole] = holes_of(interlocking)
    assert set(neighbours(hole)) <= interlocking.puzzle.target.cells
    assert assemblies_anywhere(interlocking) == 1
    [flat] = cut("5x5", 4, holes=2)
    assert assemblies_anywhere(flat) == 1
    assert [0 < x < 4 and 0 < y < 4 for x, y, _ in holes_of(flat)] == [True, True]


def test_a_start_is_built_where_chance_would_find_none():
    [design] = cut("6x6x6", 3, rounds=1, **LEVEL)
    assert design.level[0] > 5 and assemblies_anywhere(design) == 1


def test_large_pieces_are_carved_so_as_to_come_apart():
    [design] = cut("9x9x9", 4, rounds=1)
    assert all(len(part) == 1 for part in replay(design.solution, design.disassembly))


def test_holes_lie_on_optional_cells_if_the_target_has_any():
    [design] = cut("?###/####/###?", 3, holes=1)
    assert holes_of(design) < {(0, 2, 0), (3, 0, 0)} and ps.is_unique(design.puzzle)


def test_with_no_hole_just_one_piece_can_come_out_first(caplog):
    [design] = cut("4x4x4", 4, goal="level", rounds=1)
    assert design.level[0] == 1 and "so the level is 1" in caplog.text
    [key] = design.disassembly.steps[0].placements
    bodies = bodies_of(design.solution, range(4))
    others = [body for piece, body in enumerate(bodies) if piece != key]
    for number, body in enumerate(others):
        assert not first_separation((body, frozenset().union(bodies[key], *others) - body)), number


@pytest.mark.parametrize("goal", ["unique", "level"])
@pytest.mark.parametrize("sizes", [[13, 16, 16, 18], range(14, 18), [12, 17]], ids=str)
def test_sizes_are_obeyed(goal, sizes):
    [design] = cut("4x4x4", 4, holes=1, sizes=sizes, goal=goal, rounds=2)
    assert sizes_of(design) == sizes if len(set(sizes)) == 3 else set(sizes_of(design)) <= {*sizes}


def test_congruent_pieces_are_copies_of_one():
    [design] = cut("2x3", sizes=[3, 3])
    assert [piece.least for piece in design.puzzle.pieces] == [2]


@pytest.mark.parametrize(("goal", "holes"), [("unique", 0), ("level", 1)])
def test_a_seed_repeats_on_one_thread(goal, holes):
    def designs(seed):
        return cut("3x3x4", 4, holes=holes, goal=goal, seed=seed, rounds=2, best=2)

    assert designs(1) == designs(1) != designs(2)


def test_the_best_so_far_is_shown_and_only_gets_better():
    seen = []
    designs = cut("4x4x4", 5, rounds=3, best=2, progress=lambda now: seen.append(now.text), **LEVEL)
    assert seen[0] == "no design yet, after 0 rounds" and seen[-1] == designs.summary
    levels = [int(text.split()[6].split(".")[0].strip(",")) for text in seen if "level" in text]
    assert levels == sorted(levels)
    assert len(designs) == 2 and designs[0].level[0] >= designs[1].level[0]


def test_a_cancelled_search_returns_what_it_has():
    found = []

    def progress(now):
        found.extend(now.so_far)

    designs = cut("4x4x4", 4, rounds=10**6, progress=progress, cancel=lambda: found, **LEVEL)
    assert designs[0] == found[0]


def test_finding_none_says_what_was_lacking(cli):
    with pytest.raises(ps.LimitReached, match="in 2 rounds that interlocks and comes apart"):
        cut("2x2x2", 3, goal="level", rounds=2)
    run = cli("cut", "1x7", "--sizes", "1,1,2,3", "--rounds", 1, "--json")
    assert (run.status, run.json["designs"]) == (3, []) and "just one assembly" in run.err


# Beginning with a puzzle


def test_a_puzzle_to_begin_with_never_gets_worse(interlocking):
    [design] = cut(interlocking.puzzle, goal="level", rounds=1, seed=5)
    assert design.level[0] >= interlocking.level[0] and len(design.solution) == 4


def test_the_cavity_of_a_puzzle_is_a_hole():
    [design] = cut(SAMPLES / "level-9.puz", goal="level", rounds=1)
    assert design.level[0] >= 9 and len(design.puzzle.target) == 64
    assert assemblies_anywhere(design) == 1


@pytest.mark.parametrize(("count", "sizes"), [(None, None), (6, None), (None, [3, 4, 6, 7, 7])])
def test_kept_pieces_stay_as_they_are(count, sizes):
    soma = {piece.name: piece.shape.canonical() for piece in ps.open_puzzle("soma").pieces}
    [design] = cut("soma", count, keep="v, A", sizes=sizes)
    pieces = {piece.name: piece.shape for piece in design.puzzle.pieces}
    assert (pieces["V"], pieces["A"]) == (soma["V"], soma["A"])
    assert len(design.solution) == (count or len(sizes or soma)) and ps.is_unique(design.puzzle)


def test_a_kept_piece_stays_in_an_interlocking_puzzle(interlocking):
    kept = interlocking.puzzle.pieces[0]
    [design] = cut(interlocking.puzzle, 3, keep=[kept.name], goal="level", rounds=2)
    assert kept in design.puzzle.pieces and design.level[0] > 1


# Files


def test_a_design_is_saved_as_drawings_and_as_a_page_that_plays(cli, tmp_path):
    puzzle, page, burr = (tmp_path / f"new.{ending}" for ending in ("toml", "html", "xmpuzzle"))
    command = ["cut", "4x4x4", "--count", 4, "--holes", 1, "--goal", "level", "--rounds", 2]
    run = cli(*command, "--best", 2, "-o", puzzle, "-o", page, "-o", burr, "--json")
    best, second = run.json["designs"]
    assert (run.status, best["file"], second["file"]) == (0, str(puzzle), f"{tmp_path}/new-2.toml")
    document = tomllib.loads(puzzle.read_text())
    assert "placed" not in document and "[" not in puzzle.read_text().replace("[pieces]", "")
    assert document["target"].startswith("####\n####\n####\n####\n\n####\n#??#\n")
    assert ps.solve(puzzle, buildable=True).disassembly.level == best["level"]
    assert best["steps"][0]["text"] in page.read_text()
    assert ps.stored_solutions(burr)[0].disassembly.level == best["level"]


def test_a_sparse_piece_is_drawn_too(tmp_path):
    corner = [(n, 0, 0) for n in range(8)] + [(0, n, 0) for n in range(1, 8)]
    corner += [(0, 0, n) for n in range(1, 8)]
    puzzle = ps.Puzzle({"corner": corner}, "8x8x8", name="##/" * 20)
    ps.save(puzzle, tmp_path / "corner.toml")
    assert "#.......\n########\n\n" in (tmp_path / "corner.toml").read_text()
    assert ps.load(tmp_path / "corner.toml") == puzzle


def test_a_target_away_from_the_origin_is_saved_as_a_drawing(tmp_path):
    [design] = cut([(x - 9, y + 2, 5) for x, y, _ in ps.Polycube("###./####/.###")], 3)
    ps.save(design, tmp_path / "new.toml")
    assert 'target = "###./####/.###"' in (tmp_path / "new.toml").read_text()


def test_the_terminal_shows_the_pieces_and_the_level(cli):
    run = cli("cut", "3x3x3", "--count", 3, "--holes", 1, "--goal", "level", "--rounds", 1)
    assert run.status == 0 and "3x3x3 in 3 pieces: one assembly.\nLevel 2" in run.out
    assert "z=0" in run.out and "_" in run.out


def test_saved_designs_are_checked_and_loaded(check, tmp_path):
    designs = ps.load(SAMPLES / "cuts-v2.json")
    assert [design.level[0] for design in designs] == [12, 11]
    ps.save(designs, tmp_path / "again.json")
    assert ps.load(tmp_path / "again.json") == designs
    assert ps.check(designs, strict=False).disassemblies == 2
    document = json.loads((SAMPLES / "cuts-v2.json").read_text())
    assert check(document).status == 3  # that there is no other assembly rests on a search
    document["designs"][1]["level"][0] += 1
    assert check(document).status == 1


def test_a_checkpoint_goes_on_as_if_the_search_had_never_stopped(tmp_path):
    def designs(rounds, **options):
        return cut("3x3x4", 4, rounds=rounds, best=2, **options)

    designs(3, checkpoint=tmp_path / "work.db")
    resumed = designs(7, checkpoint=tmp_path / "work.db")
    assert resumed == designs(7) and resumed.rounds == 7
    with pytest.raises(ps.InputError, match="made for other work"):
        cut("3x3x4", 5, checkpoint=tmp_path / "work.db")


def test_the_sample_checkpoint_has_its_designs(tmp_path):
    path = shutil.copy(SAMPLES / "cut-checkpoint-v2.sqlite", tmp_path)
    designs = cut("4x4x4", 4, rounds=1, best=2, checkpoint=path, **LEVEL)
    assert designs == ps.load(SAMPLES / "cuts-v2.json")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("4x4x4", "say with --count how many pieces"),
        ("4x4x4 --count 1", "the number of pieces must be a whole number from 2 to 63, not 1"),
        ("2x2 --count 5", "4 cubes cannot be cut into 5 pieces"),
        ("4x4x4 --count 4 --sizes 3-9", "4 pieces of 3 to 9 cubes cannot add up to the 64"),
        ("3x3x3 --count 5 --sizes 4,6", "5 pieces of 4 or 6 cubes cannot add up to the 27"),
        ("3x3x3 --sizes 9,9,8", "the sizes add up to 26 cubes, and 27 are to be cut"),
        ("3x3x3 --count 4 --sizes 9,9,9", "3 sizes are listed for 4 pieces"),
        ("3x3x3 --count 3 --sizes big", "--sizes is a list such as"),
        ("3x3x3 --count 3 --holes 2", "has 1 cell where a hole can hide, too few for 2 holes"),
        ("3x3x3 --count 3 --holes -1", "the number of holes must be a whole number from 0"),
        ("6x10 --count 4 --goal level", "a flat target cannot interlock"),
        ("2x2x2 --count 4 --goal level", "too thin for 4 pieces to interlock"),
        ("3x3x3 --count 3 --goal levle", "did you mean 'level'"),
        ("#.#.# --count 2", "in 3 parts, too many for 2 connected pieces"),
        ("#.####### --count 2", "the part at [0, 0, 0] has 1 cell, and the smallest piece has 2"),
        ("soma --keep Q", "keep: unknown piece 'Q'"),
        ("soma --keep V,L,T,Z,A,B,P", "every piece is kept"),
        ("20x20x20 --count 4", "8,000 cells are past the limit of 4,096"),
        ("16x16x16 --count 60", "past the limit of 20,000,000"),
        ("3x3x3 --count 3 --rounds 0", "the number of rounds must be"),
        ("3x3x3 --count 3 -o new.csv", ".csv cannot hold a solution"),
    ],
)
def test_what_cannot_be_is_refused_at_once(cli, arguments, words):
    run = cli("cut", *arguments.split())
    assert (run.status, run.out) == (2, "") and words in run.err and run.err.count("\n") == 1


def test_a_puzzle_with_no_solution_is_no_start():
    with pytest.raises(ps.InputError, match="no solution to begin with: the volumes differ"):
        cut(ps.Puzzle("soma", "4x4"))
