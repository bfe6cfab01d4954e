"""The rules of Blocking, numbered as in docs/games.md."""

from dataclasses import dataclass, replace

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import whole
from polysolve.games.board import Board
from polysolve.games.moves import Move, Pick
from polysolve.games.rounds import GameOfRounds, Result, RoundState
from polysolve.inputs import PuzzleLike
from polysolve.model.parts import Placement
from polysolve.model.puzzle import PiecesLike

MAX_BLOCKING_CELLS = 64  # the computer keeps a board in one word

Hands = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, kw_only=True)
class _State(RoundState):
    turn: int | None
    pool: tuple[str, ...]
    hands: Hands = ((), ())


class Blocking(GameOfRounds[_State]):
    """Two players share the pieces and place them in turn. Cubes left in hand count against.

    The rounds take the `shapes` in rotation; `first` has the first pick of the first round.

    >>> game = Blocking("6x10")
    >>> game.play(Pick("A"))
    >>> game.play(Pick("A"))
    Traceback (most recent call last):
    polysolve.games.game.IllegalMove: Blocking rule 1: piece 'A' is not there to be picked
    """

    name = "Blocking"
    _last_rule = 6

    def __init__(
        self, *shapes: PuzzleLike, pieces: PiecesLike | None = None, rounds: int = 4, first: int = 0
    ) -> None:
        self._set_rounds(rounds, shapes or ["6x10"], pieces)
        self.first = whole("first", first, 0, 1)
        for board in self._boards:
            _check_fit_for_blocking(board)
        super().__init__(2, self._new_round(()))

    @property
    def turn(self) -> int | None:
        return self._state.turn

    @property
    def phase(self) -> str:
        """One of "pick", "place" and "over"."""
        if self.turn is None:
            return "over"
        return "pick" if self.pool else "place"

    @property
    def round(self) -> int:
        """The round in play, from 1."""
        return min(len(self.results) + 1, self.rounds)

    @property
    def pool(self) -> tuple[str, ...]:
        """The pieces that nobody has picked yet."""
        return self._state.pool

    @property
    def hands(self) -> Hands:
        """The pieces that each player has picked and not placed."""
        return self._state.hands

    def owners(self, round: int) -> dict[str, int]:
        """Return who has picked each piece in a round, counted from 1."""
        return {
            move.piece: state.turn
            for state, move in zip(self._states, self._moves, strict=False)
            if isinstance(move, Pick) and state.turn is not None and len(state.results) == round - 1
        }

    def legal_moves(self) -> list[Move]:
        if self.turn is None:
            return []
        if self.pool:
            return [Pick(piece) for piece in self.pool]
        return list(self._state.board.fitting(self.hands[self.turn], self.placed))

    def _after(self, move: Move) -> _State:
        assert self.turn is not None
        if self.pool:
            return self._after_pick(move, self.turn)
        return self._after_placement(move, self.turn)

    def _after_pick(self, move: Move, player: int) -> _State:
        if not isinstance(move, Pick):
            raise self._illegal(1, "the pieces must all be picked before anything else")
        if move.piece not in self.pool:
            raise self._illegal(1, f"piece {quoted(move.piece)} is not there to be picked")
        state = replace(
            self._state,
            turn=1 - player,
            pool=tuple(piece for piece in self.pool if piece != move.piece),
            hands=_with_hand(self.hands, player, (*self.hands[player], move.piece)),
        )
        return state if state.pool else self._handed_to(1 - self._second_to_place(state), state)

    def _second_to_place(self, state: _State) -> int:
        """Return who places second: whoever picked the single cube, or else picked first."""
        first = self._first_to_pick(state.results)
        for pair in zip(state.hands[first], state.hands[1 - first], strict=True):
            for player, piece in zip((first, 1 - first), pair, strict=True):
                if state.board.sizes[piece] == 1:
                    return player
        return first

    def _after_placement(self, move: Move, player: int) -> _State:
        if not isinstance(move, Placement):
            raise self._illegal(4, "a player who can place a piece must, and none is taken back")
        if any(move.piece == placement.piece for placement in self.placed):
            raise self._illegal(4, f"piece {quoted(move.piece)} is placed, and never moves")
        if move.piece not in self.hands[player]:
            rule = 4 if self.placed else 3
            raise self._illegal(rule, f"the player to place does not hold {quoted(move.piece)}")
        if misfit := self._state.board.misfit(move, self.placed):
            raise self._illegal(4, *misfit)
        hand = tuple(piece for piece in self.hands[player] if piece != move.piece)
        hands = _with_hand(self.hands, player, hand)
        state = replace(self._state, hands=hands, placed=(*self.placed, move))
        return self._handed_to(1 - player, state)

    def _handed_to(self, player: int, state: _State) -> _State:
        """Give the turn to `player`, or to the other if only they can place, or end the round."""
        for candidate in (player, 1 - player):
            if any(state.board.fitting(state.hands[candidate], state.placed)):
                return replace(state, turn=candidate)
        penalties = tuple(map(state.board.cubes, state.hands))
        results = (*state.results, Result(state.board.puzzle, state.placed, penalties))
        if len(results) == self.rounds:
            return replace(state, results=results, turn=None)
        return self._new_round(results)

    def _new_round(self, results: tuple[Result, ...]) -> _State:
        board = self._board_after(len(results))
        first = self._first_to_pick(results)
        return _State(board=board, results=results, turn=first, pool=tuple(board.sizes))

    def _first_to_pick(self, results: tuple[Result, ...]) -> int:
        return (self.first + len(results)) % 2


def _with_hand(hands: Hands, player: int, hand: tuple[str, ...]) -> Hands:
    return (hands[0], hand) if player else (hand, hands[1])


def _check_fit_for_blocking(board: Board) -> None:
    if len(board.sizes) % 2:
        raise InputError(f"two players cannot share {len(board.sizes)} pieces equally")
    if len(board.puzzle.target) > MAX_BLOCKING_CELLS:
        raise InputError(
            f"shape {quoted(board.puzzle.name)} has {len(board.puzzle.target)} cells; "
            f"Blocking takes at most {MAX_BLOCKING_CELLS}"
        )
