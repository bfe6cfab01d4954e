"""Sweeps with far cells and with many kinds of piece, and counts by halves."""

import random
from collections import Counter
from functools import cache

import pytest

import polysolve as ps
from polysolve.cover.engines.halves import search
from tests import brute

PENTOMINOES = {piece.name: piece.shape for piece in ps.open_puzzle("pentominoes").pieces}
ONE_SIDED = PENTOMINOES | {name.lower(): PENTOMINOES[name].mirrored() for name in "FLNPYZ"}


def far_reaching_cover(seed):
    """Return runs of cells, some with a tally, and early ones with one more cell far ahead."""
    rng = random.Random(seed)
    cells, tallies, options = range(rng.randint(66, 72)), ["x", "y", "z"], []
    for start in cells:
        runs = [list(cells[start : start + length]) for length in rng.sample(range(1, 7), 3)]
        options += [runs[0], runs[1], [*runs[2], rng.choice(tallies)]]
        if start + 63 < len(cells):
            options.append([*runs[0], rng.choice(cells[start + 63 :])])
    bounds = {tally: (rng.randint(0, 1), 2) for tally in tallies}
    bounds |= dict.fromkeys(rng.sample(cells[-8:], 2), (0, 1))
    return ps.ExactCover(options, items=[*cells, *tallies], bounds=bounds)


def count_plainly(cover):
    limits = dict(zip(cover.items, cover.bounds, strict=True))
    cells = [item for item in cover.items if isinstance(item, int)]
    starting_at = {cell: [each for each in cover.options if each[0] == cell] for cell in cells}

    @cache
    def ways(cell, ahead, tallies):
        used = Counter(tallies)
        if cell == len(cells):
            return all(used[item] >= limits[item][0] for item in cover.items[cell:])
        if cell in ahead:
            return ways(cell + 1, ahead - {cell}, tallies)
        total = 0 if limits[cell][0] else ways(cell + 1, ahead, tallies)
        for option in starting_at[cell]:
            own = {item for item in option if isinstance(item, int)}
            names = [item for item in option if item not in own]
            if not own & ahead and all(used[name] < limits[name][1] for name in names):
                total += ways(cell, ahead | own, tuple(sorted([*tallies, *names])))
        return total

    return ways(0, frozenset(), ())


def test_far_cells_count_as_they_do_in_a_plain_sweep():
    for seed in range(20):
        cover = far_reaching_cover(seed)
        near = [option for option in cover.options if option[-1] not in range(option[0] + 63, 99)]
        without_the_far = ps.ExactCover(
            near, bounds=dict(zip(cover.items, cover.bounds, strict=True))
        )
        expected = count_plainly(cover)
        assert expected > ps.count(without_the_far, engine="memo")
        assert ps.count(cover, engine="memo") == expected, seed


@pytest.mark.parametrize("engine", ["sweep", "memo", "halves"])
def test_pieces_longer_than_the_window(engine):
    oblongs = ["1x9", "2x9", "3x9", "2x6", "3x6", "4x6", "5x6", "3x3", "3x4", "3x5", "2x3"]
    puzzle = ps.Puzzle([ps.Piece(each, each, (0, 1)) for each in oblongs], "9x9")
    assert ps.count(puzzle, raw=True, engine=engine) == len(brute.puzzle_solutions(puzzle)) > 100


@pytest.mark.parametrize("engine", ["sweep", "memo", "halves"])
def test_a_hundred_kinds_of_piece(engine):
    pieces = [
        ps.Piece(str(number), shape, (0, 1))
        for number, shape in enumerate(ps.polycubes(7, flat=True))
    ]
    puzzle = ps.Puzzle(pieces[:100], "3x7")
    expected = len(brute.puzzle_solutions(puzzle))
    assert ps.count(puzzle, raw=True, engine=engine, memory=1) == expected > 100


@pytest.mark.parametrize(("width", "published"), [(3, 46), (5, 686_628)])
@pytest.mark.parametrize("threads", [1, 3])
def test_the_one_sided_pentominoes_by_halves(width, published, threads):
    puzzle = ps.Puzzle(ONE_SIDED, f"{width}x{90 // width}", moves="one-sided")
    assert ps.count(puzzle, engine="halves", threads=threads) == published


def test_the_planner_finds_halves_for_a_long_count_of_different_pieces():
    count = ps.count_details(ps.Puzzle(ONE_SIDED, "6x15", moves="one-sided"), threads=1)
    assert (count.found, count.engine) == (2_567_183, "halves")


@pytest.mark.parametrize("entries", [1, 40, 3_000])
@pytest.mark.parametrize("labels", [22, 5])
def test_halves_needs_neither_room_for_lists_nor_a_label_for_each_piece(
    entries, labels, monkeypatch
):
    monkeypatch.setattr(search, "MOST_ENTRIES", entries)
    monkeypatch.setattr("polysolve.cover.engines.halves.graph.MOST_LABELS", labels)
    assert ps.count("4x15", pieces="pentominoes", engine="halves") == 368
    for seed in range(0, 240, 3):
        puzzle = brute.random_puzzle(seed)
        try:
            found = ps.count(puzzle, raw=True, engine="halves")
        except ps.Unsuited:
            continue
        assert found == len(brute.puzzle_solutions(puzzle)), seed


def test_halves_says_when_it_cannot_go_on_and_the_planner_goes_another_way():
    with pytest.raises(ps.LimitReached, match="halves engine needs more memory"):
        ps.count("6x10", pieces="pentominoes", engine="halves", memory=1)
    dominoes = ps.Puzzle([ps.Piece("D", "##", "any")], "4x60")
    with pytest.raises(ps.LimitReached, match="too many solutions for the halves engine"):
        ps.count(dominoes, engine="halves")
    assert ps.count("3x20", raw=True, memory=1) == ps.count("3x20", raw=True, engine="memo")
