"""Whole puzzles: the filter, its locks and the symmetries, against each assembly taken alone."""

import gc
import random
import tracemalloc
from collections import Counter
from itertools import product
from unittest.mock import Mock

import pytest

import polysolve as ps
from benchmarks.interlocking import caged, six_piece_burr
from polysolve.batch import count as batch_count
from polysolve.disassembly import filter as filtering
from polysolve.disassembly.shortest import comes_apart
from tests.disassembly import plain
from tests.render.examples import SCREW, rings

SOMA_IN_A_BOX = caged("soma", (3, 3, 3), 2)
DOMINOES = {"D": {"shape": "##", "count": "any"}}


def tangle(seed):
    """A few scattered pieces, some of them mirror twins, that fit a small box in many ways."""
    chance = random.Random(seed)
    cells = chance.sample(box := list(product(range(3), repeat=3)), 21)
    shapes = [ps.Polycube(cells[:9]), ps.Polycube(cells[9:15]), ps.Polycube(cells[15:])]
    counts = [1, chance.choice([1, (0, 1)]), chance.choice([1, (0, 2)])]
    if seed % 2:
        shapes, counts = shapes + [each.mirrored() for each in shapes], [(0, 1)] * 6
    group = chance.choice([0, 0, 1, {1: 1}])
    pieces = [
        ps.Piece(f"p{n}", shape, count, group=group if n % 3 < 2 else 0)
        for n, (shape, count) in enumerate(zip(shapes, counts, strict=True))
    ]
    return ps.Puzzle(pieces, ps.Target(box, optional=box), max_empty=12)


def levels_of(puzzle, **convention):
    """Take each assembly apart alone. Return its first level, or None."""
    found = map(ps.disassemble, ps.solutions(puzzle, **convention))
    return [each and (each.level or [0])[0] for each in found]


def test_counts_and_listings_are_those_of_each_assembly_alone():
    totals = Counter()
    for seed in range(12):
        puzzle, convention = tangle(seed), {"rotations_only": seed % 3 == 0}
        levels = levels_of(puzzle, **convention)
        buildable = len(levels) - levels.count(None)
        keywords = {"threads": 1 + seed % 2, "engine": "dlx" if seed % 5 == 0 else "auto"}
        assert ps.count(puzzle, buildable=True, **convention, **keywords) == buildable
        listed = list(ps.solutions(puzzle, buildable=True, **convention))
        assert len(listed) == len(set(listed)) == buildable
        assert all(each.disassembly is not None for each in listed)
        hardest = ps.solve(puzzle, hardest=True, **keywords)
        highest = max((level for level in levels if level is not None), default=None)
        assert (hardest and (hardest.disassembly.level or [0])[0]) == highest
        totals.update(levels)
    assert min(totals[None], totals[1], totals[2]) > 5


def test_a_raw_count_is_that_of_every_assembly_alone():
    for puzzle in map(tangle, (2, 3, 6, 9)):
        buildable = sum(comes_apart(each, 64) for each in ps.solutions(puzzle, raw=True))
        assert ps.count(puzzle, buildable=True, raw=True) == buildable
        assert len(list(ps.solutions(puzzle, buildable=True, raw=True))) == buildable > 0


def test_pruning_by_locks_loses_no_solution():
    burrs = six_piece_burr(12, 8)
    assert sum(comes_apart(each, 64) for each in ps.solutions(burrs)) == 88
    for engine in ("bitset", "dlx"):  # only the first prunes
        assert ps.count(burrs, buildable=True, engine=engine) == 88
        assert ps.count(SOMA_IN_A_BOX, buildable=True, engine=engine) == 41


def test_all_pentomino_blocks_come_apart():
    assert ps.count("3x4x5", pieces="pentominoes", buildable=True) == 3_940


@pytest.mark.parametrize("keep", [False, True])
def test_locks_settle_more_assemblies_than_could_be_listed(tmp_path, keep):
    sealed = plain.shut_in(DOMINOES, (4, 4, 6))  # has some 10**15
    checkpoint = tmp_path / "work.db" if keep else None
    assert ps.count(sealed, buildable=True, checkpoint=checkpoint, time_limit=60) == 0
    reason = ps.decide(sealed, buildable=True, time_limit=60).reason
    assert reason == "no assembly comes apart by slides; moves that turn a piece were not tried"


def test_mirror_images_count_apart_where_the_mirror_changes_groups():
    ring, other = rings().values()
    spurs = [(-1, 0, 1), (-1, 0, 2)], [(4, 1, 0), (4, 0, 0)]
    left, right = ps.Polycube(ring + spurs[0]), ps.Polycube(other + spurs[1])
    twins = [ps.Piece(f"{n}'", each.mirrored(), (0, 1)) for n, each in enumerate((left, right))]
    room = list(product(range(6), range(3), range(3)))

    def counted(group):
        pieces = [
            ps.Piece(f"{n}", each, (0, 1), group=group) for n, each in enumerate((left, right))
        ]
        puzzle = ps.Puzzle(pieces + twins, ps.Target(room, optional=room), max_empty=34)
        every = sum(comes_apart(each, 64) for each in ps.solutions(puzzle, raw=True))
        assert ps.count(puzzle, buildable=True, raw=True) == every
        return every

    assert counted(1) > counted(0)


def test_a_flat_puzzle_is_counted_as_it_is():
    tilings = ps.count("10x10", pieces=DOMINOES, raw=True, buildable=True, time_limit=60)
    assert tilings == 258_584_046_368


def test_a_count_resumes_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(batch_count, "GRAIN_SECONDS", (0.005, 0.005))
    keywords = {"buildable": True, "checkpoint": tmp_path / "work.db"}
    with pytest.raises(ps.LimitReached):
        ps.count(six_piece_burr(12, 8), limit=5, **keywords)
    assert ps.count(six_piece_burr(12, 8), engine="dlx", seed=3, **keywords) == 88
    with pytest.raises(ps.InputError, match="made for other work"):
        ps.count(six_piece_burr(12, 8), checkpoint=keywords["checkpoint"])


def test_groups_do_not_spoil_the_checkpoint_of_a_plain_count(tmp_path):
    def screws(group):
        return ps.Puzzle([ps.Piece("S", SCREW, 2, group=group)], "2x2x2")

    assert ps.count(screws(0), checkpoint=tmp_path / "work.db") == 1
    assert ps.count(screws(1), checkpoint=tmp_path / "work.db") == 1


def test_at_a_limit_of_memory_or_time_nothing_is_claimed(cli, tmp_path):
    both = {1: 9, 2: 9}  # so that no few pieces are a lock
    room = set(product(range(1, 5), repeat=3))
    box = sorted(set(product(range(6), repeat=3)) - room)
    pieces = [ps.Piece("box", box, group=both), ps.Piece("pea", "#", 6, group=both)]
    puzzle = ps.Puzzle(pieces, ps.Target([*box, *room], optional=sorted(room)))
    for limit, words in (({"memory": 2}, "2 MB of memory"), ({"time_limit": 0.05}, "time limit")):
        for hardest in (False, True):
            verdict = ps.decide(puzzle, buildable=True, hardest=hardest, **limit)
            assert (verdict.status, words in verdict.reason) == ("unknown", True)
        with pytest.raises(ps.LimitReached, match=words):
            ps.count(puzzle, buildable=True, **limit)
        with pytest.raises(ps.LimitReached, match=words):
            next(ps.solutions(puzzle, buildable=True, **limit))
    ps.save(puzzle, path := tmp_path / "peas.toml")
    run = cli("count", path, "--buildable", "--memory", 2, "--checkpoint", tmp_path / "work.db")
    assert (run.status, "MB of memory" in " ".join(run.out.split())) == (3, True)


PROMISE = plain.shut_in(
    {"A": "#", "D": {"shape": "##", "count": 2}, "L": "##/#."}, (2, 2, 2), [(1, 1, 3), (2, 1, 3)]
)


@pytest.mark.parametrize("opening", [{}, {"open": 1}])
def test_a_promise_is_held_to_what_comes_apart(opening):
    pieces = [piece for piece in PROMISE.pieces if not (opening and piece.name == "A")]
    puzzle = PROMISE.replace(pieces=pieces, **opening)
    loose, report = ps.verify(puzzle), ps.verify(puzzle, buildable=True)
    assert report.buildable and not loose.buildable
    for position in report.positions:
        assemblies = ps.solutions(puzzle, at=position.cells, raw=True)
        assert bool(position) == any(map(ps.disassemble, assemblies))
        if position:
            parts = plain.replay(position.solution, position.solution.disassembly)
            assert len(parts) == len(position.solution)
    assert 0 < sum(map(bool, report.positions)) <= sum(map(bool, loose.positions))


def test_a_promise_that_only_locked_solutions_keep_is_refuted(cli, check, tmp_path):
    ps.save(plain.shut_in({"A": "#", "D": "##"}, (3, 1, 1)), path := tmp_path / "sealed.toml")
    positions = cli("verify", path, "--buildable", "--certify", "--json").json["shapes"][0][
        "positions"
    ]
    locked = [each for each in positions if "comes apart" in each["reason"]]
    assert [each["cell"] for each in locked] == [[1, 1, 1], [3, 1, 1]]
    assert all("uncertified" in each for each in locked)
    assert cli("verify", path, "--buildable", "--confirm").status == 2


def test_a_batch_keeps_buildable_reports_apart_from_plain_ones(tmp_path):
    def verified(**keywords):
        return next(ps.verify_many([PROMISE], checkpoint=tmp_path / "work.db", **keywords))

    first, loose, again = verified(buildable=True), verified(), verified(buildable=True)
    assert (again.seconds, loose.buildable, verified().seconds) == (
        first.seconds,
        False,
        loose.seconds,
    )
    moves = [[p.solution.disassembly for p in each.positions if p] for each in (first, again)]
    assert moves[0] == moves[1] != []


def test_a_bare_cover_has_nothing_to_build():
    with pytest.raises(ps.InputError, match="no pieces to build with"):
        ps.count(ps.Puzzle({"A": "#"}, "1x1").exact_cover(), buildable=True)


@pytest.mark.parametrize("option", ["buildable", "hardest"])
def test_a_search_frees_its_tables_without_waiting_for_the_collector(option):
    ps.solve(SOMA_IN_A_BOX, **{option: True})  # so that no import is counted
    gc.disable()
    tracemalloc.start()
    try:
        assert ps.solve(SOMA_IN_A_BOX, **{option: True})
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < 2_000_000


def test_a_count_is_the_same_when_its_cache_of_gaps_has_to_grow(monkeypatch):
    puzzle = six_piece_burr(12, 8)
    enlarge = Mock(wraps=filtering.with_empty_cache)
    monkeypatch.setattr(filtering, "with_empty_cache", enlarge)
    expected = ps.count(puzzle, buildable=True, threads=1)
    assert not enlarge.called
    monkeypatch.setattr(filtering, "SMALL_CACHE", 256)
    assert ps.count(puzzle, buildable=True, threads=1) == expected > 0
    assert enlarge.call_count == 1
