"""What the three games have in common: turns, moves that can be undone, and an outcome."""

import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Generic, Self, TypeVar

from polysolve.base.errors import InputError, quoted
from polysolve.games.moves import Move
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Placement
from polysolve.model.reading import read_placement

State = TypeVar("State")


class IllegalMove(InputError):
    """The move breaks a rule. `rule` is its number in docs/games.md, and `reason` says how.

    Where one cell is at fault, that is `cell`.
    """

    def __init__(self, game: str, rule: int, reason: str, cell: Cell | None = None) -> None:
        super().__init__(f"{game} rule {rule}: {reason}")
        self.game, self.rule, self.reason, self.cell = game, rule, reason, cell

    def __reduce__(self) -> tuple[Any, ...]:
        return IllegalMove, (self.game, self.rule, self.reason, self.cell)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a match ended. Players count from 0, and `ranking` lists them all, the best first."""

    winners: tuple[int, ...]
    ranking: tuple[int, ...]
    reason: str


class Game(ABC, Generic[State]):
    """A whole match. A move makes a new, immutable state, so a refused one changes nothing."""

    name: ClassVar[str]
    _last_rule: ClassVar[int]  # the one that ends the match

    def __init__(self, players: int, start: State) -> None:
        self.players = players
        self._states = [start]
        self._moves: list[Move] = []

    def __repr__(self) -> str:
        now = "over" if self.turn is None else f"player {self.turn} to {self.phase}"
        return f"<{self.name}: {now}, scores {self.scores}>"

    @property
    @abstractmethod
    def turn(self) -> int | None:
        """The player to move, counted from 0; None once the match is over."""

    @property
    @abstractmethod
    def phase(self) -> str:
        """What the player to move must do, such as "place"; "over" at the end."""

    @property
    @abstractmethod
    def scores(self) -> tuple[int, ...]:
        """Each player's total so far."""

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves played, the first one first."""
        return tuple(self._moves)

    @abstractmethod
    def legal_moves(self) -> list[Move]:
        """List every move that `play` would accept. Only a finished match has none."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """Say who won, or return None while the match goes on."""

    def play(self, move: Move) -> None:
        """Make a move for the player whose turn it is, or raise IllegalMove."""
        if not isinstance(move, Move):
            raise InputError(f"{quoted(move)} is not a move; legal_moves() lists them")
        if isinstance(move, Placement):
            move = read_placement(move)  # which sorts its cells
        if self.turn is None:
            raise self._illegal(self._last_rule, "the match is over")
        self._states.append(self._after(move))
        self._moves.append(move)

    def undo(self) -> Move:
        """Take back the last move and return it."""
        if not self._moves:
            raise InputError("there is no move to undo")
        self._states.pop()
        return self._moves.pop()

    def copy(self) -> Self:
        """Return a match that goes its own way from here."""
        twin = copy.copy(self)
        twin._states, twin._moves = list(self._states), list(self._moves)
        return twin

    @property
    def _state(self) -> State:
        return self._states[-1]

    @abstractmethod
    def _after(self, move: Move) -> State:
        """Return the state that a move leads to, or raise IllegalMove."""

    def _illegal(self, rule: int, reason: str, cell: Cell | None = None) -> IllegalMove:
        return IllegalMove(self.name, rule, reason, cell)


def number(setting: str, value: Any, least: float, most: float) -> float:
    """Return a setting that must be a number within bounds."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= most):
        raise InputError(f"{setting} must be from {least:g} to {most:g}, not {quoted(value)}")
    return float(value)
