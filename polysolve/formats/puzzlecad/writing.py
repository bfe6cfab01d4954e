"""A puzzle's pieces as a model. A comment keeps the whole puzzle, so that we can read it back."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from math import sqrt

from polysolve.formats.puzzlecad.drawings import drawing_of
from polysolve.geometry.polycube import Polycube
from polysolve.making.measures import BEVEL, CLEARANCE, CUBE_SIZE, PRINTER_PLATE, Measures, Size
from polysolve.making.pieces import UPRIGHTING, best_way_up, pieces_of
from polysolve.model.documents import puzzle_document
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution

HEADING, SCAD_VERSION = "// for polysolve:", 1


def write(
    thing: Puzzle | Solution, cube_size: float = CUBE_SIZE, clearance: float = CLEARANCE
) -> str:
    """Return the file that `save` writes. Its bevel is the usual share of a cube."""
    Measures(cube_size, clearance)
    measures = Measures(cube_size, clearance, BEVEL * cube_size / CUBE_SIZE)
    return write_scad(thing, measures, PRINTER_PLATE)


def write_scad(
    thing: Puzzle | Solution,
    measures: Measures,
    plate: Size,
    has_joints: bool = True,
    has_target: bool = True,
) -> str:
    pieces = pieces_of(thing)
    drawings = [drawing_of(_lying(piece.shape)) for piece in pieces]
    puzzle = thing if isinstance(thing, Puzzle) else thing.puzzle
    stored = {
        "version": SCAD_VERSION,
        "parts": fingerprint(drawings),
        "puzzle": puzzle_document(puzzle) if has_target else None,
    }
    settings = {
        "burr_scale": measures.cube_size,
        "burr_inset": measures.clearance / 2,
        "burr_bevel": round(measures.bevel * sqrt(2), 3),  # the width of the cut face
        "plate_width": plate[0],
        "auto_layout": has_joints,
    }
    rows = zip(drawings, pieces, strict=True)
    lines = [
        "include <puzzlecad.scad>",
        "",
        *(f"${name} = {json.dumps(value)};" for name, value in settings.items()),
        "",
        "burr_plate([",
        *(f"    {json.dumps(drawing)},  // {json.dumps(piece.label)}" for drawing, piece in rows),
        "]);",
        "",
        f"{HEADING} {json.dumps(stored)}",
    ]
    return "\n".join(lines) + "\n"


def fingerprint(drawings: Iterable[Sequence[str]]) -> str:
    return sha256(json.dumps(list(drawings)).encode()).hexdigest()[:16]


def _lying(shape: Polycube) -> Polycube:
    turn = UPRIGHTING[best_way_up(shape.cells)]
    return Polycube([turn(cell) for cell in shape.cells])
