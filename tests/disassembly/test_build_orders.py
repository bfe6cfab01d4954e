"""The choice among moves, their words, and the same moves run backwards."""

import json
from dataclasses import replace

import polysolve as ps
from polysolve.results.build_order import build_order
from polysolve.results.schema import to_json
from tests.disassembly.plain import labyrinth, scattered
from tests.render.examples import lettered, packing


def order_of(solution):
    disassembly = ps.disassemble(solution)
    return build_order(disassembly, solution.labels()) if disassembly else []


def test_a_stack_is_built_from_the_bottom_up():
    assert list(map(str, order_of(lettered("CC//AA//BB")))) == [
        "start with C",
        "add A from above (moving -z)",
        "add B from above (moving -z)",
    ]


def test_so_is_a_stack_that_is_too_tall_for_a_maze():
    stack = packing({f"p{z}": [(0, 0, z)] for z in range(200)})
    assert [str(step) for step in order_of(stack)[1:]] == [
        f"add p{z} from above (moving -z)" for z in range(1, 200)
    ]


def test_a_piece_held_above_and_below_comes_from_the_side():
    solution = lettered("CC/CC/CC//CC/CA/CC//CC/CC/CC")
    assert str(order_of(solution)[-1]) == "add A from the right (moving -x)"


def test_moves_are_told_in_words_and_the_lighter_side_moves():
    assert str(ps.disassemble(labyrinth(2))).splitlines() == [
        " 1. slide runner to the right (+x) by 2 cells",
        " 2. slide runner upward (+z) by 2 cells",
        " 3. slide runner to the left (-x) by 2 cells",
        " 4. take out runner upward (+z)",
    ]
    assert list(map(str, order_of(labyrinth(1)))) == [
        "start with block",
        "add runner from above (moving -z)",
        "slide runner to the left (-x) by 2 cells",
    ]


def test_every_group_is_started_joined_aside_and_then_added():
    aside = 0
    for solution in map(scattered, range(300)):
        groups = {}
        for step in (steps := order_of(solution)):
            pieces = set(step.placements)
            assert (step.move is None) == (step.subassembly not in groups)
            if step.move and not step.move.separates:
                assert pieces < groups[step.subassembly]
                continue
            if len(pieces) > 1:
                [number] = (number for number in groups if groups[number] == pieces)
                assert str(step).startswith("add the group of ")
                del groups[number]
            elif step.subassembly and not step.move:
                assert str(step) == f"start group {step.subassembly} aside with {step.labels[0]}"
                aside += 1
            assert not any(pieces & others for others in groups.values())
            groups.setdefault(step.subassembly, set()).update(pieces)
        assert not steps or groups == {0: set(range(len(solution)))}
    assert aside > 3


def test_a_solution_without_pieces_takes_no_steps():
    nothing = ps.Solution(ps.Puzzle({"A": "#"}, "?"), ())
    assert (ps.disassemble(nothing).level, order_of(nothing)) == ([], [])


def test_a_lone_piece_is_only_started_with():
    assert list(map(str, order_of(packing({"A": [(0, 0, 0)]})))) == ["start with A"]


def test_the_document_is_plain_json():
    solution = lettered("A//B")
    solution = replace(solution, disassembly=ps.disassemble(solution))
    document = json.loads(to_json(solution))["build_order"]
    assert document[1] == {
        "pieces": ["B"],
        "placements": [1],
        "direction": [0, 0, -1],
        "group": 0,
        "text": "add B from above (moving -z)",
    }
