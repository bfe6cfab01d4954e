"""The moves of all three games. Putting a piece down is the puzzle's own `Placement`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from polysolve.base.errors import InputError, quoted, unknown
from polysolve.geometry.cells import Cell, as_cell
from polysolve.model.documents import Document, placement_document
from polysolve.model.parts import Placement, set_fields
from polysolve.model.reading import check_keys, read_placement


@dataclass(frozen=True, slots=True)
class Pick:
    """Take a piece: in Blocking's draft, or in Tower when the touch rule is on."""

    piece: str

    def __post_init__(self) -> None:
        _check_name(self.piece)


@dataclass(frozen=True, slots=True)
class TakeBack:
    """Return a placed piece to the hand, in Race."""

    piece: str

    def __post_init__(self) -> None:
        _check_name(self.piece)


@dataclass(frozen=True, slots=True)
class Stone:
    """Put a balance stone in `cell`, on the cube just below it, in Tower."""

    cell: Cell

    def __post_init__(self) -> None:
        set_fields(self, cell=as_cell(self.cell))


@dataclass(frozen=True, slots=True)
class Start:
    """Start the solver's clock, in Race."""


@dataclass(frozen=True, slots=True)
class Stop:
    """End an attempt in Race, at the limit or before it, and take the penalty."""


Move = Placement | Pick | TakeBack | Stone | Start | Stop

_KINDS: dict[str, Any] = {
    "place": Placement,
    "pick": Pick,
    "take back": TakeBack,
    "stone": Stone,
    "start": Start,
    "stop": Stop,
}


def as_move(given: object) -> Move:
    """Refuse what is no move, and sort a placement's cells."""
    if not isinstance(given, Move):
        raise InputError(f"{quoted(given)} is not a move; legal_moves() lists them")
    return read_placement(given) if isinstance(given, Placement) else given


def move_document(move: Move) -> Document:
    kind = next(name for name, each in _KINDS.items() if isinstance(move, each))
    match move:
        case Placement():
            return {"move": kind, **placement_document(move)}
        case Pick(piece) | TakeBack(piece):
            return {"move": kind, "piece": piece}
        case Stone(cell):
            return {"move": kind, "cell": list(cell)}
    return {"move": kind}


def read_move(document: Any) -> Move:
    check_keys(document, ["move"], document if isinstance(document, Mapping) else ())
    details = dict(document)
    name = details.pop("move")
    if not isinstance(name, str) or name not in _KINDS:
        raise unknown("move", name, _KINDS)
    if _KINDS[name] is Placement:
        return read_placement(details)
    check_keys(document, ["move", *(field.name for field in fields(_KINDS[name]))])
    move: Move = _KINDS[name](**details)
    return move


def _check_name(piece: object) -> None:
    if not isinstance(piece, str):
        raise InputError(f"a piece's name must be some text, not {quoted(piece)}")
