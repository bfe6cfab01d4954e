"""What Race and Blocking share: rounds on shapes, in which cubes left over are penalties."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from polysolve.api import open_puzzle
from polysolve.base.errors import InputError
from polysolve.base.values import whole
from polysolve.games.board import Board, board_of
from polysolve.games.game import Game, Outcome
from polysolve.inputs import PuzzleLike
from polysolve.model.parts import Placement
from polysolve.model.puzzle import PiecesLike, Puzzle

MAX_ROUNDS = 100


@dataclass(frozen=True, slots=True)
class Result:
    """A board as it was left, and what it cost each player."""

    puzzle: Puzzle
    placed: tuple[Placement, ...]
    penalties: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class RoundState:
    board: Board
    results: tuple[Result, ...] = ()
    placed: tuple[Placement, ...] = ()


State = TypeVar("State", bound=RoundState)


class GameOfRounds(Game[State]):
    """A match whose rounds take some shapes in rotation, and which the lowest total wins."""

    def _set_rounds(
        self, rounds: int, shapes: Sequence[PuzzleLike], pieces: PiecesLike | None
    ) -> None:
        self.rounds = whole("rounds", rounds, 1, MAX_ROUNDS)
        if len(shapes) > MAX_ROUNDS:
            raise InputError(f"{len(shapes)} shapes are past the limit of {MAX_ROUNDS} rounds")
        self._boards = [board_of(open_puzzle(shape, pieces=pieces)) for shape in shapes]

    def _board_after(self, finished_rounds: int) -> Board:
        return self._boards[finished_rounds % len(self._boards)]

    @property
    def shapes(self) -> tuple[Puzzle, ...]:
        return tuple(board.puzzle for board in self._boards)

    @property
    def puzzle(self) -> Puzzle:
        """This round's shape and pieces."""
        return self._state.board.puzzle

    @property
    def placed(self) -> tuple[Placement, ...]:
        """The pieces in the shape, in the order that they were put there."""
        return self._state.placed

    @property
    def results(self) -> tuple[Result, ...]:
        """The finished boards, each with its `puzzle`, `placed` and `penalties` by player."""
        return self._state.results

    @property
    def scores(self) -> tuple[int, ...]:
        players = range(self.players)
        return tuple(sum(result.penalties[each] for result in self.results) for each in players)

    def outcome(self) -> Outcome | None:
        if self.turn is not None:
            return None
        scores = self.scores
        ranking = tuple(sorted(range(self.players), key=scores.__getitem__))
        winners = tuple(player for player in ranking if scores[player] == min(scores))
        reason = "the lowest total" if len(winners) == 1 else "equal totals share the win"
        return Outcome(winners, ranking, reason)
