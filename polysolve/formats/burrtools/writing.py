"""From puzzles and their solutions to a BurrTools file, which means the same or is refused."""

import logging
from collections.abc import Sequence
from colorsys import hsv_to_rgb
from dataclasses import replace
from itertools import accumulate, chain, count
from xml.etree.ElementTree import Element, SubElement, indent

from polysolve.base.errors import InputError, WrongAnswer, located, quoted
from polysolve.checkers.moves import check_disassembly
from polysolve.checkers.solutions import Checker, Form, form_of, forms, position_of
from polysolve.formats.burrtools.markup import checked_name, xml_text
from polysolve.formats.burrtools.separations import Slots, separation_element
from polysolve.formats.burrtools.shell import with_shell
from polysolve.formats.burrtools.voxels import (
    FILLED,
    TURNS,
    VARIABLE,
    Voxel,
    last_colour,
    origin_for,
    shifted,
    voxel_element,
)
from polysolve.formats.contents import SolutionList
from polysolve.geometry.cells import Cell, bounds
from polysolve.model.parts import Piece, Placement, Target
from polysolve.model.puzzle import EQUAL_COLOURS, Puzzle
from polysolve.model.single import without_promise
from polysolve.results.answers import Solution
from polysolve.results.disassembly import Disassembly
from polysolve.results.moves import Slide

MAX_COPIES = 2**16 - 1
NOT_SEARCHED, NOT_FINAL = "0", "3"  # states; the second shows solutions but claims no total
_GOLDEN_TURN = 0.382  # of the colour wheel, which keeps each new hue far from those before


def write(thing: Puzzle | Solution | SolutionList, solutions: Sequence[Solution]) -> str:
    """Write one problem, with the solutions for BurrTools to show. Labels go in the comment."""
    if isinstance(thing, SolutionList):
        return write(thing[0], [*thing[1:], *solutions])
    if not all(isinstance(solution, Solution) for solution in solutions):
        raise InputError(f"expected a list of a puzzle's solutions, not {quoted(solutions)}")
    puzzle = thing.puzzle if isinstance(thing, Solution) else thing
    labels = [f"label {label!a} on {list(cell)}" for cell, label in puzzle.target.labels]
    position = None
    if isinstance(thing, Solution):
        solutions = [thing, *solutions]
        position = position_of(puzzle, thing.placements) if thing.placements else None
    if puzzle.walls:
        puzzle, shell = with_shell(puzzle)
        solutions = [_in_shell(solution, puzzle, shell) for solution in solutions]
    puzzle = without_promise(puzzle.replace(openings=None), position)
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type="0")
    colours, shapes, listed = (SubElement(root, tag) for tag in ("colors", "shapes", "problems"))
    colour_count = _colours_needed(puzzle)
    for colour in range(colour_count):
        SubElement(colours, "color", _shade(colour))
    listed.append(_problem_element(puzzle, solutions, shapes, colour_count))
    SubElement(root, "comment").text = "\n".join(labels) or None
    indent(root, space=" ")
    return xml_text(root)


def _in_shell(solution: Solution, puzzle: Puzzle, shell: Placement) -> Solution:
    """Add the box as a piece. Moves that pass close by a thin wall may not pass a thick one."""
    shelled = Solution(puzzle, (*solution.placements, shell))
    if solution.disassembly is None:
        return shelled
    try:
        check_disassembly(shelled, solution.disassembly)
    except WrongAnswer:
        _leave_out("does not clear thick walls")
        return shelled
    return replace(shelled, disassembly=solution.disassembly)


def _problem_element(
    puzzle: Puzzle, solutions: Sequence[Solution], shapes: Element, colour_count: int
) -> Element:
    _check_rules(puzzle)
    counts = [_count(piece, puzzle.target) for piece in puzzle.pieces]
    named = {"name": checked_name(puzzle.name)} if puzzle.name else {}
    problem = Element("problem", named, state=NOT_SEARCHED)
    if solutions:
        problem.attrib.update(state=NOT_FINAL, assemblies=str(len(solutions)))
    problem.attrib.update(_holes(puzzle, counts))
    entries = SubElement(problem, "shapes")
    for piece, (least, most) in zip(puzzle.pieces, counts, strict=True):
        copies = {"count": str(most)} if least == most else {"min": str(least), "max": str(most)}
        if most:  # BurrTools would place a piece with a count of 0 once
            shape = {"id": _shape_id(shapes, _piece_voxel(piece))}
            _add_groups(SubElement(entries, "shape", shape | copies), piece, most)
    if not len(entries):
        raise InputError("BurrTools cannot hold a puzzle in which no piece can be used")
    SubElement(problem, "result", id=_shape_id(shapes, _target_voxel(puzzle.target)))
    bitmap = SubElement(problem, "bitmap")
    for on_piece, on_cell in sorted(puzzle.colour_pairs):
        if max(on_piece, on_cell) <= colour_count:
            SubElement(bitmap, "pair", piece=str(on_piece - 1), result=str(on_cell - 1))
    if solutions:
        problem.append(_solutions_element(puzzle, solutions, counts))
    if buildable := problem.findall("solutions/solution/separation"):
        problem.set("solutions", str(len(buildable)))
    return problem


def _add_groups(entry: Element, piece: Piece, most: int) -> None:
    if not isinstance(piece.group, int):
        for group, copies in piece.group:
            SubElement(entry, "group", group=str(group), count=str(min(copies, most)))
    elif piece.group:
        entry.set("group", str(piece.group))


def _check_rules(puzzle: Puzzle) -> None:
    if puzzle.placed:
        raise InputError("BurrTools cannot hold pieces placed in advance; write .toml or .dlx")
    if puzzle.moves == "rotate":
        return
    for piece in puzzle.pieces:
        changed = forms(piece, puzzle.moves) ^ forms(piece, "rotate")
        if any(_could_fit(form, puzzle.target.shape.size) for form in changed):
            raise InputError(
                f"BurrTools cannot hold moves = {puzzle.moves!r}: it gives every piece the 24 "
                f"rotations, which changes what piece {quoted(piece.name)} can do"
            )


def _could_fit(form: Form, room: Cell) -> bool:
    low, high = bounds((x, y, z) for x, y, z, _ in form)
    return all(end - start < side for start, end, side in zip(low, high, room, strict=True))


def _count(piece: Piece, target: Target) -> tuple[int, int]:
    """Return a piece's range. BurrTools has no "any", so that becomes as many as could fit."""
    most = piece.most
    if most is None or most > MAX_COPIES:
        most = max(piece.least, min(len(target) // len(piece.shape), most or len(target)))
    if most > MAX_COPIES:
        raise InputError(
            f"piece {quoted(piece.name)}: BurrTools holds {MAX_COPIES:,} copies at most"
        )
    return piece.least, most


def _holes(puzzle: Puzzle, counts: list[tuple[int, int]]) -> dict[str, str]:
    """Return the attribute for `max_empty`, which BurrTools obeys only if the volume can vary."""
    if puzzle.max_empty is None:
        return {}
    if all(least == most for least, most in counts):
        holes = len(puzzle.target) - sum(len(p.shape) * p.least for p in puzzle.pieces)
        if puzzle.max_empty < holes <= len(puzzle.target.optional):
            raise InputError(
                f"BurrTools cannot hold max_empty = {puzzle.max_empty}: it ignores the limit where "
                f"the pieces have one volume, and these always leave {holes} cells empty"
            )
    return {"maxHoles": str(min(puzzle.max_empty, len(puzzle.target)))}


def _shape_id(shapes: Element, voxel: Voxel) -> str:
    with located(f"shape {quoted(voxel.name)}"):
        shapes.append(voxel_element(voxel))
    return str(len(shapes) - 1)


def _piece_voxel(piece: Piece) -> Voxel:
    cells, colours = list(piece.shape), dict(piece.colours)
    marks = [(FILLED, colours.get(cell, 0)) for cell in cells]
    return Voxel(piece.name, dict(zip(shifted(cells, bounds(cells)[0]), marks, strict=True)))


def _target_voxel(target: Target) -> Voxel:
    cells, colours = list(target.shape), dict(target.colours)
    marks = [(VARIABLE if c in target.optional else FILLED, colours.get(c, 0)) for c in cells]
    return Voxel("target", dict(zip(shifted(cells, origin_for(cells)), marks, strict=True)))


def _colours_needed(puzzle: Puzzle) -> int:
    paired = () if puzzle.colour_pairs == EQUAL_COLOURS else chain(*puzzle.colour_pairs)
    return max([last_colour(puzzle.target, puzzle.pieces), *paired])


def _shade(colour: int) -> dict[str, str]:
    levels = (str(round(255 * level)) for level in hsv_to_rgb(colour * _GOLDEN_TURN % 1, 0.8, 0.9))
    return dict(zip(("red", "green", "blue"), levels, strict=True))


def _solutions_element(
    puzzle: Puzzle, solutions: Sequence[Solution], counts: list[tuple[int, int]]
) -> Element:
    element = Element("solutions")
    checker = Checker(puzzle)
    origin = origin_for(puzzle.target.cells)
    turns = {piece.name: _turns(piece) for piece in puzzle.pieces}
    ends = [0, *accumulate(most for _, most in counts)]  # of each piece's slots
    for number, solution in enumerate(solutions):
        try:
            checker.check(solution.placements)
            if solution.disassembly:
                check_disassembly(replace(solution, puzzle=puzzle), solution.disassembly)
        except WrongAnswer as fault:
            raise InputError(f"solution {number + 1} does not solve this puzzle: {fault}") from None
        texts = ["x"] * ends[-1]
        slots = []
        free = {piece.name: count(end) for piece, end in zip(puzzle.pieces, ends, strict=False)}
        for placement in solution:
            position, turn = _position(placement, turns[placement.piece], origin)
            slot = next(free[placement.piece])
            slots.append((slot, position))
            texts[slot] = " ".join(map(str, (*position, turn)))
        stored = SubElement(element, "solution", {"asmNum": str(number)} if number else {})
        SubElement(stored, "assembly").text = " ".join(texts)
        if solution.disassembly and solution.disassembly.steps:
            _add_separation(stored, solution.disassembly, slots)
    for number, stored in enumerate(element.iterfind("solution[separation]")):
        if number:
            stored.set("solNum", str(number))
    return element


def _add_separation(stored: Element, disassembly: Disassembly, slots: Slots) -> None:
    slides = [step for step in disassembly.steps if isinstance(step, Slide)]
    if disassembly.turns:
        _leave_out("has turns, which BurrTools lacks")
    elif (separation := separation_element(slides, slots)) is None:
        _leave_out("is too large for a BurrTools file")
    else:
        stored.append(separation)


def _leave_out(why: str) -> None:
    logging.getLogger("polysolve").warning("note: a disassembly %s, so it is left out", why)


def _turns(piece: Piece) -> dict[Form, tuple[int, Cell]]:
    """Return, for each form of a piece, a turn that gives it and where its first cube lands."""
    voxel = _piece_voxel(piece)
    turns = {}
    for turn in reversed(range(len(TURNS))):
        cubes = voxel.placed(turn, (0, 0, 0))
        turns[form_of(list(cubes), list(cubes.values()))] = turn, min(cubes)
    return turns


def _position(
    placement: Placement, turns: dict[Form, tuple[int, Cell]], origin: Cell
) -> tuple[Cell, int]:
    cells = shifted(placement.cells, origin)
    turn, first = turns[form_of(cells, placement.colours)]
    return shifted([min(cells)], first)[0], turn
