"""Write what is to be made: a file for each plate, in the format that its ending names."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from polysolve.base.errors import InputError, located, unknown
from polysolve.base.lazy import imported
from polysolve.base.output import claim, numbered_paths, write_file
from polysolve.base.uses import PathLike
from polysolve.formats.puzzlecad.writing import write_scad
from polysolve.making.measures import CUTTER_PLATE, PRINTER_PLATE, WALL, Measures, Size
from polysolve.making.pieces import Wanted, pieces_of
from polysolve.making.prints import box_parts, on_plates, piece_parts, sample_joint
from polysolve.making.trays import Tray, tray_of, wants_a_box
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution

PRINTED = {".3mf": "making.threemf:write_3mf", ".stl": "making.stl:write_stl"}
CUT = {".svg": "making.sheets:write_svg", ".dxf": "making.sheets:write_dxf"}
ENDINGS = (*PRINTED, *CUT, ".scad")
TEST_OF_FIT = Puzzle({"U": "#.#/###", "cube": "#"}, "3x2", name="fit")
_LIBRARIES = ("manifold3d", "matplotlib", "ezdxf")


@dataclass(frozen=True)
class Order:
    """How a puzzle is to be made. None leaves a choice to the puzzle or the machine."""

    ending: str
    measures: Measures
    plate: Size | None
    has_joints: bool
    has_box: bool | None
    title: str | None
    font: PathLike | None
    has_target: bool = True  # or else the puzzle stands only for its pieces
    is_a_test: bool = False

    def gives_a_box(self, puzzle: Puzzle) -> bool:
        if self.has_box and not self.has_target:
            raise InputError(
                "a set of pieces has no box; name a target, and give the set as `pieces=`"
            )
        return self.has_target and wants_a_box(puzzle) if self.has_box is None else self.has_box


def ending_to_make(path: PathLike) -> str:
    """Refuse now, before any search, a file that could not be made."""
    with located(path):
        if (ending := Path(path).suffix.lower()) not in ENDINGS:
            raise unknown("file ending", ending, ENDINGS)
    if ending != ".scad" and not all(map(find_spec, _LIBRARIES)):
        raise InputError(
            'making a puzzle needs more libraries; in the checkout, run: pip install ".[make]"'
        )
    claim(path)
    return ending


def measures_for(
    ending: str,
    cube_size: float,
    clearance: float,
    bevel: float,
    joint_gap: float,
    wall: float | None,
    kerf: float,
) -> Measures:
    """Keep the sizes that a machine has use for, so that no other can be in the way."""
    if ending in CUT:
        frame = max(Measures(cube_size, clearance).cube_size, WALL) if wall is None else wall
        return Measures(cube_size, clearance, wall=frame, kerf=kerf)
    return Measures(cube_size, clearance, bevel, joint_gap, WALL if wall is None else wall)


def write_plates(thing: Puzzle | Solution, order: Order, path: PathLike) -> list[Path]:
    """Write nothing until all is made, and every file is known to be writable."""
    contents = _contents(thing, order)
    *paths, following = numbered_paths(Path(path), len(contents) + 1)
    for each in paths:
        claim(each)
    for each, content in zip(paths, contents, strict=True):
        write_file(each, content)
    if following.exists():
        note = "note: %s was there before, and is no plate of this puzzle"
        logging.getLogger("polysolve").warning(note, following)
    return paths


def _contents(thing: Puzzle | Solution, order: Order) -> list[str | bytes]:
    ending = order.ending
    if ending == ".scad":
        plate = order.plate or PRINTER_PLATE
        return [write_scad(thing, order.measures, plate, order.has_joints, order.has_target)]
    puzzle = thing if isinstance(thing, Puzzle) else thing.puzzle
    title = puzzle.name if order.title is None else order.title
    tray = tray_of(puzzle, ending in CUT) if order.gives_a_box(puzzle) else None
    pieces = pieces_of(thing)
    if ending in CUT:
        return _sheets(pieces, tray, title, order, imported(CUT[ending]))
    parts = piece_parts(pieces, order.measures, order.has_joints)
    if order.is_a_test and order.has_joints:
        parts += sample_joint(order.measures)
    if tray:
        parts += box_parts(tray, title, order.font, order.measures)
    plates = on_plates(parts, order.plate or PRINTER_PLATE)
    return [imported(PRINTED[ending])(plate, title) for plate in plates]


def _sheets(
    pieces: list[Wanted], tray: Tray | None, title: str, order: Order, write: Callable[..., str]
) -> list[str | bytes]:
    from polysolve.making.cutouts import on_sheets, piece_cutouts, tray_cutouts
    from polysolve.making.lettering import Font

    sheet, cutouts = order.plate or CUTTER_PLATE, piece_cutouts(pieces, order.measures)
    if tray:
        cutouts += tray_cutouts(tray, title, Font(order.font), order.measures)
    return [write(each, title, sheet) for each in on_sheets(cutouts, sheet)]
