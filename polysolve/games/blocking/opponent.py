"""The computer's moves in Blocking."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from polysolve.games.blocking.draft import UNPICKED, deal_and_play
from polysolve.games.blocking.rules import Blocking
from polysolve.games.blocking.search import Search, advance, new_search, restart
from polysolve.games.board import board_of
from polysolve.games.effort import Budget, Effort
from polysolve.games.moves import Move, Pick
from polysolve.native.bits import random_state

ENDGAME = 40  # with no more placements left than this, every level searches to the end
ENDGAME_STEPS = 10**10  # only a freak set of pieces comes near it
STEPS = 200_000_000  # for a move at the hard level
SLICE = 1_000_000
DEALS = {"easy": 12, "medium": 150, "hard": 3_000}
EASY_CHOICE = 3  # the easy level looks at so many placements


def choose(game: Blocking, effort: Effort) -> Move:
    assert game.turn is not None
    board = board_of(game.puzzle)
    mine, theirs = game.hands[game.turn], game.hands[1 - game.turn]
    pieces = sorted([*game.pool, *mine, *theirs], key=lambda piece: -board.sizes[piece])
    options = [list(board.fitting([piece], game.placed)) for piece in pieces]
    for each in options:
        effort.random.shuffle(each)  # so that equal moves vary
    search = new_search(
        sizes=[board.sizes[piece] for piece in pieces],
        owners=[int(piece in theirs) for piece in pieces],
        masks=[[board.masks[each.piece][each] for each in fits] for fits in options],
    )
    if game.pool:
        return Pick(_best_pick(search, pieces, game.pool, effort))
    placements = [placement for each in options for placement in each]
    if effort.level == "easy" and len(placements) > ENDGAME:
        own = [placement for placement in placements if placement.piece in mine]
        return max(effort.random.choices(own, k=EASY_CHOICE), key=lambda each: len(each.cells))
    return placements[_best_placement(search, len(placements) <= ENDGAME, effort)]


def _best_pick(search: Search, pieces: list[str], pool: Sequence[str], effort: Effort) -> str:
    picked = np.where([piece in pool for piece in pieces], UNPICKED, search.owners)
    random = random_state(effort.random.getrandbits(32))
    worth = np.zeros(len(pieces))
    deal_and_play(search, picked, DEALS[effort.level], random, worth)
    return max(pool, key=lambda piece: worth[pieces.index(piece)])


def _best_placement(search: Search, is_endgame: bool, effort: Effort) -> int:
    """Search ever further, and return the choice of the last search that finished."""
    budget = Budget(effort, STEPS)
    if is_endgame:
        budget = Budget(replace(effort, seconds=None), ENDGAME_STEPS)
    status = search.status[0]
    choice = -1
    for depth, width in _ever_further(len(search.sizes), is_endgame):
        restart(search, depth, width)
        while status["ply"] >= 0:
            if choice >= 0 and budget.spent:
                return choice
            budget.spend(advance(search, SLICE))
        choice = int(search.plies[0]["best_move"])
        if status["exact"] or (effort.level != "hard" and not is_endgame):
            break
    return choice


def _ever_further(pieces: int, is_endgame: bool) -> Iterator[tuple[int, int]]:
    """Yield depths and widths: one ply, then the whole round with ever more moves at each ply."""
    yield 1, 1
    width = ENDGAME if is_endgame else 2
    while True:
        yield pieces + 1, width
        width += 1 + width // 3
