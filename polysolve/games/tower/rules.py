"""The rules of Tower, numbered as in docs/games.md."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from polysolve.base.deadline import clock
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.values import is_integer, one_of
from polysolve.games.game import Game, Outcome, number
from polysolve.games.moves import Move, Pick, Stone
from polysolve.games.tower.chimney import COLUMN, COVER_RULES, RING, Chimney, lowered, poses
from polysolve.games.tower.sets import SETS, read_stock
from polysolve.geometry.cells import Cell
from polysolve.geometry.polycube import Polycube
from polysolve.model.parts import Placement, ShapeLike

if TYPE_CHECKING:
    from polysolve.games.tower.topple import Motion

STONE_WEIGHT = 0.187  # in cubes: (0.4 in / 0.7 in) cubed
MARGIN = 0.02
GOALS = ("low", "high")

TOPPLED, BUILT, BLOCKED = "the tower toppled", "every piece is placed", "no piece can be placed"
_TOO_LITTLE = {
    "footprint": "more than half of its footprint must lie over pieces",
    "top": "it must cover more than half of the top of each piece that it rests on",
}


@dataclass(frozen=True, slots=True)
class _State:
    stock: tuple[str, ...]
    chimney: Chimney
    player: int = 0  # to move, or who moved last once the match has an ending
    touched: str | None = None
    owes_stone: bool = False
    ending: str | None = None


class Tower(Game[_State]):
    """Players in turn add a piece and a stone to a chimney, and score the piece's cubes.

    `pieces` is "standard" or "professional", and `stock`, a table of shapes, replaces that set's
    own. `cover` is the reading of rule 5, "footprint" or "top". With `touch`, a turn begins with a
    binding Pick. A solo player's `goal` is a "low" or a "high" tower. Contacts shrink by `margin`
    cubes, and a stone weighs `stone_weight` cubes.

    >>> game = Tower(players=3)
    >>> game.play(Placement("C", ((0, 0, 0), (1, 0, 0), (2, 0, 0))))
    >>> game.play(Stone((1, 0, 1)))
    >>> game
    <Tower: player 1 to place, scores (3, 0, 0)>
    """

    name = "Tower"
    PLAYERS: ClassVar = {"standard": (1, 2, 3, 4), "professional": (1, 2, 3, 4, 6, 8)}  # by set
    _last_rule = 10

    def __init__(
        self,
        *,
        players: int = 2,
        pieces: str = "standard",
        stock: Mapping[str, ShapeLike] | None = None,
        cover: str = "footprint",
        touch: bool = False,
        goal: str = "low",
        margin: float = MARGIN,
        stone_weight: float = STONE_WEIGHT,
    ) -> None:
        self.pieces = one_of("set", pieces, SETS)
        self.cover = one_of("cover", cover, COVER_RULES)
        self.goal = one_of("goal", goal, GOALS)
        self.margin = number("margin", margin, 0.001, 0.49)
        self.stone_weight = number("stone_weight", stone_weight, 0, 100)
        if not isinstance(touch, bool):
            raise InputError(f"touch must be true or false, not {quoted(touch)}")
        self.touch = touch
        with located("stock"):
            self.whole_stock = read_stock(SETS[self.pieces] if stock is None else stock)
        self._shapes = dict(self.whole_stock)
        counts = self.PLAYERS[self.pieces]
        if not is_integer(players) or players not in counts:
            raise InputError(
                f"the {self.pieces} set is for {', '.join(map(str, counts[:-1]))} "
                f"or {counts[-1]} players, not {quoted(players)}"
            )
        super().__init__(int(players), _State(tuple(self._shapes), Chimney()))

    @property
    def turn(self) -> int | None:
        return None if self._state.ending else self._state.player

    @property
    def phase(self) -> str:
        """One of "pick" (under the touch rule), "place", "stone" and "over"."""
        if self._state.ending:
            return "over"
        if self._state.owes_stone:
            return "stone"
        return "pick" if self.touch and self._state.touched is None else "place"

    @property
    def stock(self) -> dict[str, Polycube]:
        """The pieces not yet placed, by name."""
        return {piece: self._shapes[piece] for piece in self._state.stock}

    @property
    def placed(self) -> tuple[Placement, ...]:
        return self._state.chimney.placed

    @property
    def stones(self) -> tuple[Cell, ...]:
        return self._state.chimney.stones

    @property
    def tops(self) -> tuple[Cell, ...]:
        """The cell just above each of the eight columns, in order round the ring."""
        return tuple(map(self._state.chimney.above, range(len(RING))))

    @property
    def height(self) -> int:
        """The height of the highest piece, in cubes."""
        return max(self._state.chimney.heights)

    @property
    def toppled_by(self) -> int | None:
        return self._state.player if self._state.ending == TOPPLED else None

    @property
    def tiles(self) -> tuple[tuple[int, ...], ...]:
        """The scoring tiles that each player has taken. A piece that topples earns none."""
        fell = self._state.ending == TOPPLED and isinstance(self._moves[-1], Placement)
        values = [len(placement.cells) for placement in self.placed[: -1 if fell else None]]
        return tuple(tuple(values[player :: self.players]) for player in range(self.players))

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(map(sum, self.tiles))

    def legal_moves(self) -> list[Move]:
        """List the legal moves, among which are those that would topple the tower."""
        state = self._state
        match self.phase:
            case "over":
                return []
            case "stone":
                return [Stone(cell) for cell in state.chimney.stone_places()]
            case "pick":
                return [Pick(piece) for piece in state.stock if self._fits(piece, state.chimney)]
        return [
            pose.at(piece, height)
            for piece in (state.stock if state.touched is None else [state.touched])
            for pose, height in state.chimney.landings(self._shapes[piece], self.cover)
        ]

    def drops(self, piece: str) -> list[Placement]:
        """List each way that a piece can come to rest over the ring, whether legal or not."""
        landing = self._state.chimney.landing
        return [pose.at(piece, landing(pose)) for pose in poses(self._shapes[piece]).values()]

    def falling(self) -> dict[Placement, "Motion"]:
        """Return the pieces that have lost their balance, and how each begins to move."""
        if self.toppled_by is None:
            return {}
        from polysolve.games.tower.topple import falling

        pieces = [placement.cells for placement in self.placed]
        motions = falling(pieces, self.stones, margin=self.margin, stone_weight=self.stone_weight)
        return {self.placed[number]: motion for number, motion in motions.items()}

    def outcome(self) -> Outcome | None:
        if (ending := self._state.ending) is None:
            return None
        scores, loser = self.scores, self.toppled_by
        ranking = sorted(range(self.players), key=lambda p: (p == loser, -scores[p], -p))
        has_winner = self.players > 1 or ending == BUILT
        return Outcome((ranking[0],) if has_winner else (), tuple(ranking), ending)

    def _after(self, move: Move) -> _State:
        state = self._state
        match self.phase, move:
            case "pick", Pick(piece):
                self._check_in_stock(piece)
                if not self._fits(piece, state.chimney):
                    raise self._illegal(8, f"piece {quoted(piece)} has no place to be played")
                return replace(state, touched=piece)
            case "pick", _:
                raise self._illegal(8, "the turn begins by picking the piece to be played")
            case "place", Placement() as placement:
                self._check_in_stock(placement.piece)
                self._check_place(placement)
                stock = tuple(piece for piece in state.stock if piece != placement.piece)
                chimney = state.chimney.with_piece(placement)
                return self._settled(_State(stock, chimney, state.player, owes_stone=True))
            case "place", Pick() if state.touched is not None:
                raise self._illegal(8, f"piece {quoted(state.touched)} was touched first")
            case "stone", Stone(cell):
                self._check_stone(cell)
                chimney = state.chimney.with_stone(cell)
                return self._settled(_State(state.stock, chimney, state.player))
        due = "stone" if state.owes_stone else "piece"
        raise self._illegal(2, f"a turn is a piece and then a stone, and the {due} is due")

    def _settled(self, state: _State) -> _State:
        """See whether the tower stands, and if so, who does what next."""
        with clock.paused():
            from polysolve.games.tower.balance import stands
        chimney = state.chimney
        pieces = [placement.cells for placement in chimney.placed]
        if not stands(pieces, chimney.stones, margin=self.margin, stone_weight=self.stone_weight):
            return replace(state, ending=TOPPLED)
        if state.owes_stone:  # the top of the piece just placed is always free for one
            return state
        if not any(self._fits(piece, chimney) for piece in state.stock):
            return replace(state, ending=BLOCKED if state.stock else BUILT)
        return replace(state, player=(state.player + 1) % self.players)

    def _check_in_stock(self, piece: str) -> None:
        if any(piece == placement.piece for placement in self.placed):
            raise self._illegal(8, f"piece {quoted(piece)} is placed, and is never moved again")
        if piece not in self._state.stock:
            raise self._illegal(2, f"there is no piece {quoted(piece)} in the stock")
        if self._state.touched not in (None, piece):
            raise self._illegal(8, f"piece {quoted(self._state.touched)} was touched first")

    def _check_place(self, placement: Placement) -> None:
        chimney = self._state.chimney
        piece = f"piece {quoted(placement.piece)}"
        for cell in placement.cells:
            if cell[:2] not in COLUMN:
                where = "above the centre" if cell[:2] == (1, 1) else "outside the ring"
                raise self._illegal(1, f"{list(cell)} is {where}", cell)
        cells, height = lowered(placement.cells)
        pose = poses(self._shapes[placement.piece]).get(cells)
        if pose is None or placement.colours:
            raise self._illegal(2, f"those cells do not have the shape of {piece}")
        landing = chimney.landing(pose)
        contacts = chimney.contacts(pose, landing)
        if height < landing:
            raise self._illegal(4, f"{piece} comes from above, and stops at height {landing}")
        if capped := chimney.capped.intersection(contacts):
            raise self._illegal(6, f"{piece} would rest on a stone", chimney.above(min(capped)))
        if height > landing:
            raise self._illegal(4, f"{piece} hangs in the air; it rests at height {landing}")
        if not chimney.covers_enough(pose, contacts, self.cover):
            raise self._illegal(5, f"{piece} rests on another, so {_TOO_LITTLE[self.cover]}")

    def _check_stone(self, cell: Cell) -> None:
        x, y, z = cell
        chimney = self._state.chimney
        if cell in chimney.stone_places():
            return
        if cell in self.stones or (x, y, z - 1) in self.stones:
            raise self._illegal(7, "a stone may not go on a stone")
        if (x, y) in COLUMN and 0 <= z < chimney.heights[COLUMN[x, y]]:
            raise self._illegal(7, "a stone may not go under a piece, or inside one")
        reason = f"a stone goes on a piece, and none is just below {list(cell)}"
        raise self._illegal(2, reason, cell)

    def _fits(self, piece: str, chimney: Chimney) -> bool:
        return any(chimney.landings(self._shapes[piece], self.cover))
