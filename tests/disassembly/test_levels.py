"""One solution at a time, against a plain breadth-first search."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

import polysolve as ps
from polysolve.checkers.moves import check_disassembly
from tests.disassembly import plain
from tests.render.examples import lettered, packing, rings


def regrouped(solution, groups):
    pieces = [
        ps.Piece(p.name, p.shape, p.least, group=groups.get(p.name, 0))
        for p in solution.puzzle.pieces
    ]
    return replace(solution, puzzle=solution.puzzle.replace(pieces=pieces))


def test_levels_are_those_of_a_plain_search():
    levels = Counter()
    for solution in map(plain.scattered, range(400)):
        disassembly = ps.disassemble(solution)
        assert (disassembly is not None) == plain.is_buildable(solution)
        if disassembly:
            moves, *_ = plain.first_separation(plain.bodies_of(solution, range(len(solution))))
            assert disassembly.level[0] == moves
            assert sum(disassembly.level) == len(disassembly.steps)
            assert len(plain.replay(solution, disassembly)) == len(solution)
        levels[disassembly and disassembly.level[0]] += 1
    assert min(levels[level] for level in (None, 1, 2, 3)) > 5


def test_groups_may_stay_together():
    outcomes = Counter()
    for seed in range(150):
        chance, loose = random.Random(seed), plain.scattered(seed)
        choices = [0, 1, 1, 1, 2, {1: 1, 2: 1}]
        solution = regrouped(loose, {name: chance.choice(choices) for name in loose.labels()})
        comes_apart = ps.disassemble(solution) is not None
        assert comes_apart == plain.is_buildable(solution)
        outcomes[ps.disassemble(loose) is not None, comes_apart] += 1
    assert min(outcomes[False, True], outcomes[False, False]) > 10


@pytest.mark.parametrize(
    ("group", "comes_apart"),
    [(1, True), ({1: 4}, True), ({1: 2, 2: 2}, True), ({1: 3}, False), ({1: 3, 2: 1}, False)],
)
def test_two_linked_pairs_need_room_in_the_groups(group, comes_apart):
    links = [[(x + far, y, z) for x, y, z in ring] for ring in rings().values() for far in (0, 5)]
    puzzle = ps.Puzzle([ps.Piece("ring", links[0], 4, group=group)], sum(links, []))  # noqa: RUF017
    assert (ps.disassemble(ps.solve(puzzle)) is not None) == comes_apart
    assert ps.count(puzzle, buildable=True) == comes_apart


def test_a_long_way_out_has_a_move_for_each_stretch():
    assert ps.disassemble(plain.labyrinth(150)).level == [300]


def test_linked_rings_stay_linked_even_in_a_crowd():
    crowd = {f"p{x}": [(x, 9, 9)] for x in range(100)}
    assert ps.disassemble(packing(rings())) is None
    assert ps.disassemble(packing(rings() | crowd)) is None
    assert len(ps.disassemble(regrouped(packing(rings() | crowd), {"R": 1, "S": 1})).steps) == 100


def test_a_crowd_that_holds_together_is_unknown():
    with pytest.raises(ps.LimitReached, match="65 pieces of an assembly hold one another"):
        ps.disassemble(ps.solve(plain.shut_in({"A": {"shape": "#", "count": 64}}, (4, 4, 4))))


def rattling(peas, groups):
    """Some peas with room to roam in a shut box: a vast maze with no way out."""
    room = list(product(range(1, 5), repeat=3))
    box = set(product(range(6), repeat=3)).difference(room)
    solution = packing({"box": box} | {f"p{n}": [room[9 * n]] for n in range(peas)})
    return regrouped(solution, dict.fromkeys(solution.labels(), groups))


def test_one_prisoner_settles_a_vast_maze():
    assert ps.disassemble(rattling(7, 0), memory=1) is None


def test_at_a_limit_the_answer_is_not_known():
    vast = rattling(7, {1: 1, 2: 1})  # with these groups, no few pieces are a lock
    with pytest.raises(ps.LimitReached, match="more than 4 MB of memory"):
        ps.disassemble(vast, memory=4)
    with pytest.raises(ps.LimitReached, match="the time limit"):
        ps.disassemble(vast, time_limit=0)


def test_only_an_assembly_can_be_taken_apart():
    solution = lettered("AB")
    with pytest.raises(ps.InputError, match="expected a puzzle's solution"):
        ps.disassemble(solution.puzzle)
    with pytest.raises(ps.InputError, match="cells that no other cube has"):
        ps.disassemble(replace(solution, placements=solution.placements * 2))


def forged(disassembly, number, **changes):
    steps = list(disassembly.steps)
    steps[number] = replace(steps[number], **changes)
    return ps.Disassembly(tuple(steps))


@pytest.mark.parametrize(
    ("number", "changes", "words"),
    [
        (0, {"distance": 3}, "move 1 .* 'runner' would pass through piece 'block'"),
        (0, {"distance": 10**30}, "would pass through"),
        (0, {"distance": None}, "would pass through"),
        (0, {"distance": 1}, "move 2 .* would pass through"),
        (0, {"distance": -2, "direction": (-1, 0, 0)}, "1 or more"),
        (0, {"direction": (1, 0, 1)}, "along one axis"),
        (0, {"placements": (0, 1), "labels": ("block", "runner")}, "leave some"),
        (0, {"placements": (-1,)}, "does not have"),
        (0, {"labels": ("block",)}, "names other pieces"),
        (3, {"distance": 50}, "leaves 'block and runner' together"),
    ],
)
def test_the_checker_rejects_a_false_move(number, changes, words):
    check_disassembly(solution := plain.labyrinth(2), disassembly := ps.disassemble(solution))
    with pytest.raises(ps.WrongAnswer, match=words):
        check_disassembly(solution, forged(disassembly, number, **changes))


def test_the_checker_agrees_with_a_plain_replay_on_altered_moves():
    outcomes = Counter()
    for seed in range(300):
        chance, solution = random.Random(seed), plain.scattered(seed)
        if not (genuine := ps.disassemble(solution)):
            continue
        change = {"direction": chance.choice(plain.DIRECTIONS)}
        number = chance.randrange(len(genuine.steps))
        if genuine.steps[number].distance and seed % 2:
            change = {"distance": chance.randint(1, 3)}
        altered = forged(genuine, number, **change)
        try:
            plain.replay(solution, altered)
        except (AssertionError, TypeError):
            outcomes["false"] += 1
            with pytest.raises(ps.WrongAnswer, match="would pass through"):
                check_disassembly(solution, altered)
        else:
            outcomes["true"] += 1
            check_disassembly(solution, altered)
    assert min(outcomes["true"], outcomes["false"]) > 20
