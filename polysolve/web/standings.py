"""What the page is told of how a match has gone: the rounds, the places, and what fell."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from polysolve.games import Blocking, Game, Race, Stone, Tower
from polysolve.geometry.cells import Cell
from polysolve.model.documents import Document
from polysolve.model.lookup import shape_class

# A topple is shown up to where a piece has turned or a cube has moved this far.
MOST_RADIANS, MOST_CUBES = 0.4, 1.2


def places(game: Game[Any]) -> list[int] | None:
    """Return each seat's place, from 1, once the match is over. Only Tower breaks ties."""
    if (outcome := game.outcome()) is None:
        return None
    if isinstance(game, Tower):
        return [1 + outcome.ranking.index(seat) for seat in range(game.players)]
    return [1 + sum(other < score for other in game.scores) for score in game.scores]


def history(game: Game[Any]) -> list[Sequence[Document]]:
    """List the rounds so far, each with an entry for every seat that has finished it."""
    if isinstance(game, Blocking):
        return [[{"score": cubes} for cubes in result.penalties] for result in game.results]
    assert isinstance(game, Race | Tower)
    turns = _attempts(game) if isinstance(game, Race) else _tower_turns(game)
    return [turns[first : first + game.players] for first in range(0, len(turns), game.players)]


def fallen(game: Tower) -> list[Document]:
    """List the pieces that have lost their balance, each with a way to draw it tipping."""
    motions = game.falling()
    reaches = [np.linalg.norm(motion.spin) / MOST_RADIANS for motion in motions.values()]
    for placement, motion in motions.items():
        reaches += [np.linalg.norm(motion.at(cell)) / MOST_CUBES for cell in placement.cells]
    return [
        {
            "piece": placement.piece,
            "pivot": motion.pivot.tolist(),
            "spin": (motion.spin / np.max(reaches)).tolist(),
            "shift": (motion.shift / np.max(reaches)).tolist(),
        }
        for placement, motion in motions.items()
    ]


def fatal_stone(game: Tower) -> Cell | None:
    """Return the cell of the stone that has toppled the tower, if one has."""
    last = game.moves[-1] if game.toppled_by is not None else None
    return last.cell if isinstance(last, Stone) else None


def _attempts(game: Race) -> list[Document]:
    return [
        {
            "score": sum(result.penalties),
            "seconds": seconds,
            "timedOut": seconds >= game.seconds[shape_class(result.puzzle.target.shape)],
        }
        for result, seconds in zip(game.results, game.durations, strict=True)
    ]


def _tower_turns(game: Tower) -> list[Document]:
    heights = accumulate((1 + max(z for _, _, z in each.cells) for each in game.placed), max)
    turns: list[Document] = []
    for number, (placement, height) in enumerate(zip(game.placed, heights, strict=True)):
        round_, seat = divmod(number, game.players)
        score = sum(game.tiles[seat][round_ : round_ + 1])  # a piece that topples earns no tile
        turns.append({"score": score, "piece": placement.piece, "height": height})
    if fatal_stone(game):
        turns[-1]["byStone"] = True
    return turns
