"""From a BurrTools file to puzzles, and to the solutions stored with them."""

import logging
import re
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain, count, product
from typing import NamedTuple
from xml.etree.ElementTree import Element

from polysolve.base.errors import InputError, WrongAnswer, located, quoted
from polysolve.base.limits import MAX_COLOUR
from polysolve.checkers.moves import check_disassembly
from polysolve.checkers.solutions import Checker
from polysolve.formats.burrtools.markup import number, parse_xml, xml_text
from polysolve.formats.burrtools.separations import Slots, read_separation
from polysolve.formats.burrtools.voxels import (
    FILLED,
    TURNS,
    VARIABLE,
    Voxel,
    last_colour,
    read_voxel,
    shifted,
)
from polysolve.formats.contents import Contents, PieceSet
from polysolve.geometry.cells import Cell, bounds
from polysolve.model.parts import Piece, Placement, Target
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import check_kinds, read_pieces
from polysolve.results.answers import Solution

GRIDS = ("cubes", "triangular prisms", "spheres", "rhombic tetrahedra", "tetrahedra and octahedra")
UNPLACED = 255  # as a turn, which some versions write in place of x
_SLOT = re.compile(r"x|-?[0-9]{1,9}(?:\s+-?[0-9]{1,9}){3}|(\S+)")


class Part(NamedTuple):
    """One entry of a problem's list of pieces."""

    name: str
    voxel: Voxel
    least: int
    most: int
    groups: tuple[tuple[int, int], ...] = ()  # each with how many copies may be in it


class Stored(NamedTuple):
    """A stored solution, which has its disassembly only if the checker accepted that too."""

    solution: Solution
    fault: str | None  # of its disassembly
    unchecked: str | None = None  # why its moves could not be replayed


def read(contents: Contents) -> Puzzle:
    book = Book(contents)
    return book.puzzle(book.chosen)


def pieces(contents: Contents) -> PieceSet:
    return PieceSet(read_pieces(Book(contents).pieces()))


def solutions(contents: Contents) -> list[Solution]:
    book = Book(contents)
    stored = book.solutions(book.chosen)
    if fault := next((each.fault for each in stored if each.fault), None):
        logging.getLogger("polysolve").warning("note: a wrong disassembly is left out: %s", fault)
    return [each.solution for each in stored]


class Book:
    """The problems of one file, by their index. Each is read only when it is asked for."""

    def __init__(self, contents: Contents) -> None:
        self._root = root = parse_xml(contents.text)
        self._contents = contents
        if root.tag != "puzzle":
            raise InputError(f"a BurrTools file starts with <puzzle>, not {quoted(root.tag)}")
        if (version := number(root, "version")) not in (1, 2, 3):
            raise InputError(f"BurrTools' format has the versions 1 to 3, not {version}")
        for grid in root.iterfind("gridType"):
            _check_grid(number(grid, "type"))
        self._shapes = root.findall("shapes/voxel")
        self._problems = root.findall("problems/problem")
        self._colour_count = len(root.findall("colors/color"))
        self.titles = [problem.get("name") for problem in self._problems]

    @cached_property
    def chosen(self) -> int:
        if not self._problems:
            raise InputError(
                "the file has shapes but no problem; add one, or use it with `pieces=`"
            )
        return self._contents.choose(self.titles)

    def puzzle(self, problem: int) -> Puzzle:
        element = self._problems[problem]
        with located(f"problem {problem + 1}"):
            parts, target = self._parts(element), self._target(element)
            pieces = _pieces(parts)
            volume_varies = any(part.least != part.most for part in parts)
            holes = number(element, "maxHoles", -1, least=-1)
            return Puzzle(
                pieces,
                target,
                name=self._contents.name_of(problem, self.titles),
                colour_pairs=self._pairs(element, pieces, target),
                max_empty=holes if volume_varies and 0 <= holes < 2**32 - 1 else None,
            )

    def pieces(self) -> list[Piece]:
        """Return the chosen problem's pieces, or if there is none every shape with a cube, once."""
        if self._problems or self._contents.problem is not None:
            return _pieces(self._parts(self._problems[self.chosen]))
        filled = [n for n, shape in enumerate(self._shapes) if FILLED in (shape.text or "")]
        return _pieces(self._named([(shape, 1, 1) for shape in filled]))

    def solutions(self, problem: int) -> list[Stored]:
        """Return the stored assemblies, each of which has passed the checker."""
        puzzle = self.puzzle(problem)
        element = self._problems[problem]
        parts = self._parts(element)
        checker = Checker(puzzle)
        found = []
        for nth, stored in enumerate(_stored_in(element), 1):
            place = f"problem {problem + 1}: stored solution {nth}"
            with located(place):
                placements, slots = _read_assembly(stored.findtext("assembly", ""), parts)
                try:
                    checker.check(placements)
                except WrongAnswer as fault:
                    raise InputError(str(fault)) from None
            found.append(_with_separation(Solution(puzzle, placements), stored, slots, place))
        return found

    def problems_with_solutions(self) -> list[int]:
        """Return, of the problem asked for or else of all, those that store any."""
        asked = range(len(self._problems)) if self._contents.problem is None else [self.chosen]
        return [problem for problem in asked if _stored_in(self._problems[problem])]

    def text(self) -> str:
        """Return the whole file, with all its problems or with just the one asked for."""
        problem = None if self._contents.problem is None else self.chosen
        for each in range(len(self.titles)) if problem is None else [problem]:
            self.puzzle(each)  # so that a broken file is refused rather than passed on
        root = copy(self._root)
        for place, child in enumerate(root):
            if child.tag == "problems" and problem is not None:
                root[place] = Element("problems")
                root[place].append(self._problems[problem])
        return xml_text(root)

    def extras(self, problem: int) -> list[str]:
        """Name what the file holds for a problem, beyond its puzzle."""
        element = self._problems[problem]
        used = {each.get("id") for each in element.iterfind(".//*[@id]")}
        extras = {
            "stored solutions": _stored_in(element),
            "other shapes": len(used) < len(self._shapes),
            "the colours' shades": self._colour_count,
            "the weights": self._root.findall("shapes/voxel[@weight]"),
            "the comment": self._root.findtext("comment", "").strip(),
        }
        return [what for what, present in extras.items() if present]

    def _voxel(self, shape: int) -> Voxel:
        if shape >= len(self._shapes):
            raise InputError(
                f"it uses shape id {shape}, but the file has {len(self._shapes)} shapes"
            )
        with located(f"shape S{shape + 1}"):
            return read_voxel(self._shapes[shape])

    def _parts(self, problem: Element) -> list[Part]:
        entries = problem.findall("shapes/shape")
        check_kinds(len(entries))
        parts = self._named([(number(entry, "id"), *_read_count(entry)) for entry in entries])
        return [
            part._replace(groups=_read_groups(entry, part.most))
            for part, entry in zip(parts, entries, strict=True)
        ]

    def _named(self, entries: list[tuple[int, int, int]]) -> list[Part]:
        """Name each entry apart, with BurrTools' own S1, S2, ... for shapes that have no name."""
        parts: dict[str, Part] = {}
        for shape, least, most in entries:
            voxel = self._voxel(shape)
            stem = voxel.name if voxel.name.strip() else f"S{shape + 1}"
            names = chain([stem], (f"{stem}~{n}" for n in count(2)))
            name = next(name for name in names if name not in parts)
            parts[name] = Part(name, voxel, least, most)
        return list(parts.values())

    def _target(self, problem: Element) -> Target:
        result = problem.find("result")
        shape = -1 if result is None else number(result, "id", least=-1)
        if not 0 <= shape < len(self._shapes):
            raise InputError("no result shape is chosen, so there is no target")
        voxel = self._voxel(shape)
        colours = {cell: colour for cell, (_, colour) in voxel.cells.items() if colour}
        with located(f"the result, shape S{shape + 1}"):
            return Target(list(voxel.cells), optional=list(voxel.marked(VARIABLE)), colours=colours)

    def _pairs(
        self, problem: Element, pieces: list[Piece], target: Target
    ) -> set[tuple[int, int]] | None:
        """Return the colours that match, or None if they are just the equal ones."""
        if not self._colour_count:
            on_pieces = {colour for piece in pieces for _, colour in piece.colours}
            return set(product(on_pieces, {colour for _, colour in target.colours})) or None
        listed = problem.iterfind("bitmap/pair")
        pairs = {(number(pair, "piece") + 1, number(pair, "result") + 1) for pair in listed}
        last = min(max(self._colour_count, last_colour(target, pieces)), MAX_COLOUR)
        return None if pairs == {(colour, colour) for colour in range(1, last + 1)} else pairs


def _stored_in(problem: Element) -> list[Element]:
    lists = ("solutions", "solutionsWithRotations")
    return [stored for tag in lists for stored in problem.iterfind(f"{tag}/solution")]


def _check_grid(grid: int) -> None:
    if grid >= len(GRIDS):
        raise InputError(f"unknown grid type {grid}; polysolve handles only cubes, type 0")
    if grid:
        raise InputError(f"its grid is of {GRIDS[grid]}; polysolve handles only cubes")


def _read_count(entry: Element) -> tuple[int, int]:
    if not entry.get("count") and entry.get("min") and entry.get("max"):
        return number(entry, "min"), number(entry, "max")
    copies = number(entry, "count", 1)
    return copies, copies


def _read_groups(entry: Element, copies: int) -> tuple[tuple[int, int], ...]:
    some = [
        (number(each, "group", 0), number(each, "count", 0)) for each in entry.iterfind("group")
    ]
    return *some, (number(entry, "group", 0), copies)


def _pieces(parts: list[Part]) -> list[Piece]:
    """Make pieces at the origin. An empty shape is harmless only if it is never used."""
    pieces = []
    for name, voxel, least, most, groups in parts:
        cubes = voxel.marked(FILLED)
        if cubes or most:
            cells = shifted(cubes, bounds(cubes)[0]) if cubes else []
            colours = {cell: c for cell, c in zip(cells, cubes.values(), strict=True) if c}
            pieces.append(Piece(name, cells, (least, most), colours=colours, group=groups))
    return pieces


def _read_assembly(text: str, parts: list[Part]) -> tuple[tuple[Placement, ...], Slots]:
    slots = list(_SLOT.finditer(text))
    if strange := next((slot[1] for slot in slots if slot[1]), None):
        raise InputError(
            f"a piece is placed by four numbers or left out by x, not {quoted(strange)}"
        )
    copies = sum(part.most for part in parts)
    if len(slots) != copies:
        raise InputError(f"it accounts for {len(slots)} pieces, but the problem has {copies}")
    owners = (part for part in parts for _ in range(part.most))
    placements, used = [], []
    for place, (part, slot) in enumerate(zip(owners, slots, strict=True)):
        x, y, z, turn = (0, 0, 0, UNPLACED) if slot[0] == "x" else map(int, slot[0].split())
        if turn != UNPLACED:
            placements.append(_placement(part, turn, (x, y, z)))
            used.append((place, (x, y, z)))
    return tuple(placements), used


def _with_separation(solution: Solution, stored: Element, slots: Slots, place: str) -> Stored:
    if (separation := stored.find("separation")) is None:
        if stored.find("separationInfo") is None:
            return Stored(solution, None)
        return Stored(solution, None, f"{place} has a level, but not its moves")
    if _has_turns(separation):
        return Stored(solution, None, f"{place} has moves that turn a piece")
    try:
        disassembly = read_separation(separation, slots, solution.labels())
        check_disassembly(solution, disassembly)
    except (InputError, WrongAnswer) as fault:
        return Stored(solution, f"{place}: {fault}")
    return Stored(replace(solution, disassembly=disassembly), None)


def _has_turns(separation: Element) -> bool:
    """A state may give its pieces' turns, which matter only if they change."""
    if separation.find(".//rotation") is not None:
        return True
    for part in separation.iter("separation"):
        if len({(*(turns.text or "").split(),) for turns in part.iterfind("state/dt")}) > 1:
            return True
    return False


def _placement(part: Part, turn: int, position: Cell) -> Placement:
    if not 0 <= turn < len(TURNS):
        raise InputError(f"piece {quoted(part.name)} has turn {turn}; the rotations are 0 to 23")
    cells, colours = zip(*sorted(part.voxel.placed(turn, position).items()), strict=True)
    return Placement(part.name, cells, colours if any(colours) else ())
