"""A model's pieces, and where it allows, its puzzle.

Published models disable every call with *, for the reader to choose from. If none is enabled, all
are read together. Each call that draws pieces is also a problem of its own.
"""

import logging
import re
from collections import Counter
from typing import Any

from polysolve.base.errors import InputError, located
from polysolve.base.limits import MAX_PIECES
from polysolve.base.parsing import parse_json
from polysolve.formats.contents import Contents, PieceSet, listed
from polysolve.formats.puzzlecad.mating import Doubt, mated
from polysolve.formats.puzzlecad.plates import Drawn, Follower, is_enabled
from polysolve.formats.puzzlecad.syntax import Call, parsed
from polysolve.formats.puzzlecad.writing import HEADING, SCAD_VERSION, fingerprint
from polysolve.geometry.polycube import Polycube
from polysolve.model.documents import check_version, read_puzzle
from polysolve.model.parts import Piece, Target
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import check_keys, read_pieces

LEAST_FILL = 0.8  # the share of a cube that some pieces must fill, for it to be their target
_notes = logging.getLogger("polysolve")


def pieces(contents: Contents) -> PieceSet:
    own, puzzle = _read(contents)
    return PieceSet(own, puzzle.moves, puzzle) if puzzle else PieceSet(own)


def read(contents: Contents) -> Puzzle:
    own, puzzle = _read(contents)
    return puzzle or Puzzle(own, _cube_for(own), name=contents.name)


def _read(contents: Contents) -> tuple[tuple[Piece, ...], Puzzle | None]:
    """Return the pieces, and the puzzle too if we wrote the file."""
    parts, choices = _chosen_parts(contents)
    try:
        shapes = [Polycube(cells).at_origin() for cells in mated(parts)]
    except Doubt as doubt:
        raise InputError(f"{doubt}{choices}") from None
    first_alike: dict[Polycube, Polycube] = {}
    copies = Counter(first_alike.setdefault(shape.canonical(), shape) for shape in shapes)
    own = read_pieces([{"shape": shape, "count": count} for shape, count in copies.items()])
    if not (heading := re.search(rf"(?m)^\s*{HEADING}(.*)", contents.text)):
        return own, None
    with located("its line for polysolve"):
        stored: Any = parse_json(heading[1])
        check_keys(stored, ["version", "parts", "puzzle"])
        check_version(stored, SCAD_VERSION)
        puzzle = stored["puzzle"] and read_puzzle(stored["puzzle"])
    if not puzzle:
        return own, None
    if stored["parts"] != fingerprint(part.layers for part in parts):  # they have been edited
        puzzle = puzzle.replace(pieces=own, placed=(), moving=None)
    return puzzle.pieces, puzzle


def _chosen_parts(contents: Contents) -> tuple[list[Drawn], str]:
    """Return the parts to read, and words on how to choose others."""
    model = parsed(contents.text)
    follower = Follower(model)
    drawn: list[tuple[Call, list[Drawn] | InputError]] = []
    for call in model.calls:
        try:
            drawn += [(call, parts)] if (parts := follower.parts_of(call)) else []
        except InputError as refusal:  # which matters only if the call is chosen
            drawn.append((call, refusal))
    if not drawn:
        raise InputError("it draws no piece; expected a call of burr_plate or burr_piece")
    titles = [call.name for call, _ in drawn]
    choices = f"; enable the calls that you want, or pick with `problem=` one of {listed(titles)}"
    alone = [each for each in drawn if "!" in each[0].modifiers][:1]
    chosen = alone or [each for each in drawn if is_enabled(each[0])]
    if contents.problem is not None:
        chosen = [drawn[contents.choose(titles)]]
    if chosen or len(drawn) == 1:
        choices = ""
    all_parts = []
    for _, outcome in chosen or drawn:
        if isinstance(outcome, InputError):
            raise InputError(f"{outcome}{choices}")
        all_parts += outcome
    if len(all_parts) > MAX_PIECES:
        raise InputError(f"{len(all_parts):,} parts are past the limit of {MAX_PIECES:,}")
    if choices:
        _notes.warning("note: no call is enabled, so all are read together%s", choices)
    return all_parts, choices


def _cube_for(own: tuple[Piece, ...]) -> Target:
    """A model has no target. Most are of a cube, so take one that the pieces fill, or nearly."""
    cubes = sum(len(piece.shape) * piece.least for piece in own)
    side = max(max(piece.shape.size) for piece in own)
    side = max(side, round(cubes ** (1 / 3)))
    if not LEAST_FILL * side**3 <= cubes <= side**3:
        raise InputError(
            f"it has pieces of {cubes:,} cubes and no target; name one, and give this as `pieces=`"
        )
    box = f"{side}x{side}x{side}"
    _notes.warning("note: a puzzlecad model has no target, so %s is taken for it", box)
    return Target(box, optional=box if cubes < side**3 else ())
