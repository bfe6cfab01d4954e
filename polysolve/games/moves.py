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
class _NamesPiece:
    piece: str

    def __post_init__(self) -> None:
        if not isinstance(self.piece, str):
            raise InputError(f"a piece's name must be some text, not {quoted(self.piece)}")


@dataclass(frozen=True, slots=True)
class Pick(_NamesPiece):
    """Take a piece: in Blocking's draft, or in Tower when the touch rule is on."""


@dataclass(frozen=True, slots=True)
class TakeBack(_NamesPiece):
    """Return a placed piece to the hand, in Race."""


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


def move_document(move: Move) -> Document:
    """Return a move as a record holds it."""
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
    """Return the move that a table of a record stands for."""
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
