"""The rules of Race, numbered as in docs/games.md."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar, Unpack

from polysolve.api import hint, verify
from polysolve.base.errors import InputError, located, quoted, unknown
from polysolve.base.values import whole
from polysolve.games.board import board_of
from polysolve.games.game import IllegalMove, number
from polysolve.games.moves import Move, Start, Stop, TakeBack
from polysolve.games.rounds import GameOfRounds, Result, RoundState
from polysolve.inputs import PuzzleLike
from polysolve.model.lookup import shape_class
from polysolve.model.parts import Placement
from polysolve.model.puzzle import PiecesLike, Puzzle
from polysolve.model.single import single_cube
from polysolve.options import WatchOptions, takes
from polysolve.results.hints import Hint

MAX_SECONDS = 86_400
VERIFY_SECONDS = 60


@dataclass(frozen=True, kw_only=True)
class _State(RoundState):
    phase: str = "fix"  # after it, the single cube is the first of `placed`


class Race(GameOfRounds[_State]):
    """An opponent fixes the single cube, and the solver builds the rest against the clock.

    The rounds take the `shapes` in rotation. `seconds` replaces the time for every shape, or for
    the classes that it names: {"flat": 120}. `clock` is any function that tells seconds.

    >>> game = Race("6x10", players=1, rounds=1)
    >>> for move in Placement("A", ((4, 2, 0),)), Start(), Stop():
    ...     game.play(move)
    >>> game.scores
    (59,)
    """

    name = "Race"
    SECONDS: ClassVar = {"flat": 60.0, "two-high": 180.0, "3D": 300.0}  # by class of shape
    MAX_PLAYERS = 8
    _last_rule = 4

    def __init__(
        self,
        *shapes: PuzzleLike,
        pieces: PiecesLike | None = None,
        players: int = 2,
        rounds: int = 3,
        seconds: float | Mapping[str, float] | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        players = whole("players", players, 1, self.MAX_PLAYERS)
        self.seconds = _read_seconds(seconds)
        self._set_rounds(rounds, shapes or ["6x10", "2x5x6", "3x4x5"], pieces)
        for board in self._boards:
            _fair_starts(board.puzzle)
        self._clock = clock
        self._started = 0.0
        self._paused_at: float | None = None
        self._times: tuple[float, ...] = ()
        super().__init__(players, _State(board=self._board_after(0)))

    @property
    def turn(self) -> int | None:
        if self.phase == "over":
            return None
        return (self.solver + 1) % self.players if self.phase == "fix" else self.solver

    @property
    def phase(self) -> str:
        """One of "fix", "start", "build" and "over"."""
        return self._state.phase

    @property
    def solver(self) -> int:
        """The player whose attempt this is."""
        return (len(self.results) - (self.phase == "over")) % self.players

    @property
    def round(self) -> int:
        """The round in play, from 1."""
        return min(len(self.results) // self.players + 1, self.rounds)

    @property
    def hand(self) -> tuple[str, ...]:
        """The pieces that are not in the shape."""
        return _hand(self._state)

    @property
    def times(self) -> tuple[float, ...]:
        """Beside `moves`: the seconds that the solver had used when each was made."""
        return self._times

    @property
    def durations(self) -> tuple[float, ...]:
        """Beside `results`: the seconds that each attempt took."""
        moves = zip(self._times, pairwise(self._states), strict=True)
        return tuple(at for at, (old, new) in moves if len(new.results) > len(old.results))

    @property
    def paused(self) -> bool:
        """Whether the clock stands still in the middle of an attempt."""
        return self._paused_at is not None

    @property
    def time_limit(self) -> float:
        """The seconds allowed for this round's shape."""
        return self.seconds[shape_class(self.puzzle.target.shape)]

    def seconds_used(self) -> float:
        if self.phase != "build":
            return 0.0
        if self._paused_at is not None:
            return self._paused_at
        used = max(round(self._clock() - self._started, 3), self._times[-1])
        return min(used, self.time_limit)

    def seconds_left(self) -> float:
        return self.time_limit - self.seconds_used()

    def legal_moves(self) -> list[Move]:
        if self.phase == "fix":
            return list(_fair_starts(self.puzzle))
        if self.phase != "build":
            return [Start()] if self.phase == "start" else []
        moves: list[Move] = [Stop()]
        if self.seconds_left() > 0:
            board = self._state.board
            moves += board.fitting(self.hand, self.placed)
            for placement in self.placed[1:]:
                moves.append(TakeBack(placement.piece))
                moves += board.fitting([placement.piece], self._without(placement.piece))
        return moves

    def play(self, move: Move, *, at: float | None = None) -> None:
        """Make a move, or raise IllegalMove. `at` first sets the solver's clock, as in a replay."""
        used = self._reading(at)
        if used >= self.time_limit and not isinstance(move, Stop):
            raise self._illegal(2, "time has run out; the only move is to stop")
        sets_clock = at is not None or self.phase != "build" or self.paused
        super().play(move)
        self._times += (used,)
        if sets_clock:
            self._run_from(used)

    def pause(self, *, at: float | None = None) -> None:
        """Hold the solver's clock until `resume` or the next move. `at` sets it, as in `play`."""
        if self.phase == "build":
            self._paused_at = self._reading(at)

    def resume(self) -> None:
        if self._paused_at is not None:
            self._run_from(self._paused_at)

    def undo(self) -> Move:
        """Take back the last move. A running clock runs on, and a stopped one resumes."""
        self.resume()
        was_running = self.phase == "build"
        move = super().undo()
        if not was_running:
            self._run_from(self._times[-1])
        self._times = self._times[:-1]
        return move

    @takes(WatchOptions)
    def hint(self, time_limit: float = 5.0, **options: Unpack[WatchOptions]) -> Hint:
        """Say whether the shape can still be finished, and what to place or take back."""
        if self.phase not in ("start", "build"):
            raise InputError("there is no hint until the single cube is fixed for an attempt")
        seconds = number("time_limit", time_limit, 0.001, 3_600)
        cube, *others = self.placed
        puzzle = self.puzzle.replace(placed=[cube])
        return hint(
            puzzle, placed=others, buildable=False, time_limit=seconds, threads=1, **options
        )

    def _run_from(self, used: float) -> None:
        self._started = self._clock() - used
        self._paused_at = None

    def _reading(self, at: float | None) -> float:
        if at is None or self.phase != "build":
            return self.seconds_used()
        return number("at", at, self._times[-1], self.time_limit)

    def _after(self, move: Move) -> _State:
        state = self._state
        match self.phase, move:
            case "fix", Placement() as cube if cube in _fair_starts(self.puzzle):
                return replace(state, phase="start", placed=(cube,))
            case "fix", _:
                raise self._fault_in_fixing(move)
            case "start", Start():
                return self._ended_if_built(replace(state, phase="build"))
            case "start", _:
                raise self._illegal(2, "the solver starts the clock before anything else")
            case _, Stop():
                return self._ended(state)
            case _, TakeBack(piece):
                if piece in self.hand:
                    raise self._illegal(2, f"piece {quoted(piece)} is not in the shape")
                return replace(state, placed=self._without(piece))
            case _, Placement() as placement:
                others = self._without(placement.piece)
                if misfit := state.board.misfit(placement, others):
                    is_inside = self.puzzle.target.cells.issuperset(placement.cells)
                    raise self._illegal(2 if is_inside else 3, *misfit)
                return self._ended_if_built(replace(state, placed=(*others, placement)))
        raise self._illegal(2, "the solver may place a piece, take one back, or stop")

    def _fault_in_fixing(self, move: Move) -> IllegalMove:
        if not isinstance(move, Placement) or move.piece != single_cube(self.puzzle):
            return self._illegal(1, "an attempt begins with fixing the single cube")
        if misfit := self._state.board.misfit(move, ()):
            return self._illegal(1, *misfit)
        [cell] = move.cells
        reason = f"zero must be possible, and is not with the cube at {list(cell)}"
        return self._illegal(3, reason, cell)

    def _without(self, piece: str) -> tuple[Placement, ...]:
        """Return what is placed, less a piece that the solver wants to lift."""
        if piece == self.placed[0].piece:
            raise self._illegal(2, "the single cube stays where it was fixed")
        if piece not in self._state.board.sizes:
            raise self._illegal(2, f"there is no piece {quoted(piece)}")
        return tuple(placement for placement in self.placed if placement.piece != piece)

    def _ended_if_built(self, state: _State) -> _State:
        return state if _hand(state) else self._ended(state)

    def _ended(self, state: _State) -> _State:
        penalty = state.board.cubes(_hand(state))
        penalties = tuple(penalty if each == self.solver else 0 for each in range(self.players))
        results = (*state.results, Result(self.puzzle, state.placed, penalties))
        finished_rounds = len(results) // self.players
        if finished_rounds == self.rounds:
            return replace(state, results=results, phase="over")
        return _State(board=self._board_after(finished_rounds), results=results)


def _hand(state: _State) -> tuple[str, ...]:
    placed = {placement.piece for placement in state.placed}
    return tuple(piece for piece in state.board.sizes if piece not in placed)


def cube_to_fix(shape: Puzzle) -> str:
    """Name the single cube, or refuse a shape that is plainly not one for Race."""
    puzzle = board_of(shape).puzzle
    with located(f"shape {quoted(puzzle.name)}"):
        if (cube := single_cube(puzzle)) is None:
            raise InputError("Race needs a set with a single cube")
    return cube


@lru_cache(maxsize=128)
def _fair_starts(puzzle: Puzzle) -> tuple[Placement, ...]:
    """Return the places of the single cube from which the shape is proven to be solvable."""
    cube = cube_to_fix(puzzle)
    with located(f"shape {quoted(puzzle.name)}"):
        positions = verify(puzzle, buildable=False, time_limit=VERIFY_SECONDS).positions
        places = [each.cells for each in positions if each.status == "solvable"]
        if not places:
            raise InputError("no way to build it was found, so zero would not be possible")
    return tuple(Placement(cube, cells) for cells in places)


def _read_seconds(seconds: float | Mapping[str, float] | None) -> dict[str, float]:
    if seconds is None:
        return dict(Race.SECONDS)
    given = seconds if isinstance(seconds, Mapping) else dict.fromkeys(Race.SECONDS, seconds)
    for name in given:
        if name not in Race.SECONDS:
            raise unknown("class of shape", name, Race.SECONDS)
    return Race.SECONDS | {name: number("seconds", given[name], 1, MAX_SECONDS) for name in given}
