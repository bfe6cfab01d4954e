"""The computer's moves in Tower: a search ranks them, and the true rules veto any that topple."""

from functools import lru_cache

from polysolve.games.effort import Budget, Effort
from polysolve.games.moves import Move, Pick, Stone
from polysolve.games.tower.chimney import COLUMN, lowered, poses
from polysolve.games.tower.rules import Tower
from polysolve.games.tower.search import grow, new_tree
from polysolve.games.tower.sets import Stock
from polysolve.games.tower.sketch import Sketch, new_sketch
from polysolve.model.parts import Placement

TRIALS = {"easy": 0, "medium": 500, "hard": 20_000}
SLICE = 100

Action = tuple[Move, ...]  # a stone, or a placement with the pick that the touch rule puts first


def choose(game: Tower, effort: Effort) -> Move:
    actions = _actions(game)
    effort.random.shuffle(actions)
    if TRIALS[effort.level] and len(actions) > 1:
        actions = _ranked(game, actions, effort)
    safe = (action for action in actions if _outlasts_turn(game, action))
    return next(safe, actions[0])[0]


def _actions(game: Tower) -> list[Action]:
    if game.phase != "pick":
        return [(move,) for move in game.legal_moves()]
    picks = game.legal_moves()
    return [(pick, move) for pick in picks for move in _after(game, (pick,)).legal_moves()]


def _after(game: Tower, action: Action) -> Tower:
    twin = game.copy()
    for move in action:
        twin.play(move)
    return twin


def _outlasts_turn(game: Tower, action: Action) -> bool:
    after = _after(game, action)
    if after.phase == "stone":
        return any(_outlasts_turn(after, stone) for stone in _actions(after))
    return after.toppled_by is None


def _ranked(game: Tower, actions: list[Action], effort: Effort) -> list[Action]:
    """Sort the actions, the best first."""
    budget = Budget(effort, TRIALS[effort.level])
    sketch = sketch_of(game)
    history = [move_number(game, move) for move in game.moves if not isinstance(move, Pick)]
    moves = [move_number(game, action[-1]) for action in actions]
    seed = effort.random.getrandbits(32)
    tree = new_tree(sketch, history, moves, game.players, game.goal == "high", seed)
    while not budget.spent:
        grow(sketch, tree, SLICE)
        budget.spend(SLICE)
    records = tree.nodes[["visits", "won"]][1 : 1 + len(actions)].tolist()
    return sorted(actions, key=dict(zip(actions, records, strict=True)).__getitem__, reverse=True)


def sketch_of(game: Tower) -> Sketch:
    """Return the game's board with nothing on it yet."""
    blank = _blank_sketch(game.whole_stock, game.margin, game.stone_weight, game.cover)
    return blank._replace(rows=blank.rows.copy())


def move_number(game: Tower, move: Move) -> int:
    """Return a stone's or a placement's move in the sketch."""
    if isinstance(move, Stone):
        return COLUMN[move.cell[:2]]
    assert isinstance(move, Placement)
    cells, _ = lowered(move.cells)
    return _pose_numbers(game.whole_stock)[Placement(move.piece, cells)]


@lru_cache(maxsize=8)
def _blank_sketch(stock: Stock, margin: float, stone_weight: float, cover: str) -> Sketch:
    by_piece = [list(poses(shape).values()) for _, shape in stock]
    return new_sketch(by_piece, margin, stone_weight, cover)


@lru_cache
def _pose_numbers(stock: Stock) -> dict[Placement, int]:
    every = [Placement(name, cells) for name, shape in stock for cells in poses(shape)]
    return {placement: number for number, placement in enumerate(every)}
