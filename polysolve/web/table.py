"""The table: a match, who sits in its seats, and what the page may do with it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from secrets import randbits
from typing import Any

from polysolve import games
from polysolve.base.errors import InputError, located, quoted
from polysolve.games import Blocking, Computer, Game, Move, Race, Result
from polysolve.model.documents import Document
from polysolve.model.reading import check_keys
from polysolve.web.timekeeper import Timekeeper

MAX_NAME = 40


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    level: str | None = None  # the computer's; None for a person


class Table:
    """A match in progress. After each round it pauses, so that people can look at the board."""

    def __init__(self, game: Game[Any], seats: Any = None, seed: int | None = None) -> None:
        self.game = game
        with located("seats"):
            self.seats = _read_seats(seats, game.players)
        self._seed = randbits(32) if seed is None else seed
        self.timekeeper = Timekeeper(game)
        # A saved match opens on its last result, if nobody has moved since.
        before = game.copy()
        if before.moves:
            before.undo()
        self._results_seen = len(_results(before))

    def record(self) -> Document:
        return games.record_document(self.game) | {"seats": list(map(asdict, self.seats))}

    @property
    def on_show(self) -> Result | None:
        """The round or attempt that has just ended, until someone goes on."""
        results = _results(self.game)
        is_new = len(results) > self._results_seen
        return results[-1] if results and (is_new or self.game.turn is None) else None

    @property
    def waits_for(self) -> str | None:
        """One of "person", "computer" and "next", or None when the match is over."""
        if self.game.turn is None:
            return None
        if self.on_show:
            return "next"
        has_no_opponent = self.game.phase == "fix" and self.game.players == 1
        return "computer" if self.seats[self.game.turn].level or has_no_opponent else "person"

    @property
    def can_undo(self) -> bool:
        return self._undone() is not None

    def play(self, move: Move) -> None:
        self._expect("person")
        self.game.play(move)

    def advance(self) -> None:
        """Go on to the next round, or let the computer move."""
        if self.waits_for == "next":
            self._results_seen = len(_results(self.game))
            return
        self._expect("computer")
        computer = self._computer(self.seats[self.game.turn or 0].level or "hard")
        self.game.play(computer.choose(self.game))
        while self.game.phase == "build":  # in one go, so that a closed page costs it no time
            self.game.play(computer.choose(self.game))

    def undo(self) -> None:
        if (earlier := self._undone()) is None:
            raise InputError("there is no move to undo")
        self.game = earlier
        self._results_seen = len(_results(self.game))

    def hint(self) -> Document:
        """Return a good `move`, or in Race the pieces to take back."""
        self._expect("person")
        if isinstance(self.game, Race) and self.game.phase == "build":
            hint = self.game.hint()
            move = hint.place and games.move_document(hint.place)
            return {"move": move, "finishable": hint.finishable, "takeBack": hint.take_back}
        return {"move": games.move_document(self._computer("hard").choose(self.game))}

    def _undone(self) -> Game[Any] | None:
        """Return the match before a person's last move. Race has taking back instead."""
        game = self.game.copy()
        while game.moves and not isinstance(game, Race):
            game.undo()
            if self.seats[game.turn or 0].level is None:
                return game
        return None

    def _computer(self, level: str) -> Computer:
        return Computer(level, seed=self._seed * 1_000 + len(self.game.moves))

    def _expect(self, mover: str) -> None:
        if self.waits_for != mover:
            raise InputError(f"it is not the turn of a {mover}")


def _results(game: Game[Any]) -> tuple[Result, ...]:
    return game.results if isinstance(game, Race | Blocking) else ()


def _read_seats(given: Any, players: int) -> list[Seat]:
    if given is None:
        given = [{}] * players
    if not isinstance(given, list) or len(given) != players:
        raise InputError(f"expected a list of {players}, not {quoted(given)}")
    return [_read_seat(seat, number) for number, seat in enumerate(given, 1)]


def _read_seat(given: Mapping[str, Any], number: int) -> Seat:
    check_keys(given, [], ["name", "level"])
    name, level = given.get("name", ""), given.get("level")
    if not isinstance(name, str) or len(name) > MAX_NAME:
        raise InputError(f"a name is text of at most {MAX_NAME} characters, not {quoted(name)}")
    level = None if level is None else Computer(level).level
    return Seat(name.strip() or f"Player {number}", level)
