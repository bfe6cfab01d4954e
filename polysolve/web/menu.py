"""The menu's shapes: the user's own, and then the built-in ones."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count

from polysolve.base.errors import InputError, unknown
from polysolve.games import Blocking, Race, Tower
from polysolve.games.race.rules import cube_to_fix
from polysolve.geometry.drawing.marks import read_box
from polysolve.model import catalogue
from polysolve.model.documents import Document
from polysolve.model.lookup import as_puzzle, shape_class
from polysolve.model.puzzle import Puzzle

_CHECKS: dict[str, Callable[[Puzzle], object]] = {"race": cube_to_fix, "blocking": Blocking}


class Menu:
    """Gives each shape a name of its own. One that no game can be played on is refused."""

    def __init__(self, own: Iterable[Puzzle]) -> None:
        self._built_in = {name: _built_in(name) for name in catalogue.section("shapes")}
        self._own: dict[str, Puzzle] = {}
        self._refusals: dict[str, dict[str, str]] = {}  # by shape, and then by game
        for puzzle in own:
            refusals = self._refusals[self.add(puzzle)]
            if len(refusals) == len(_CHECKS):
                raise InputError("; ".join(dict.fromkeys(refusals.values())))
            for game, refusal in refusals.items():
                logging.getLogger("polysolve").warning(
                    "note: not for %s: %s", game.title(), refusal
                )

    def add(self, puzzle: Puzzle) -> str:
        """Offer a shape among the user's own, and return its name."""
        shapes = self._shapes
        name = self.name_of(puzzle)
        if name is None:
            stem = puzzle.name or "drawing"
            names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
            name = next(each for each in names if each not in shapes)
        self._own[name] = shapes.get(name) or puzzle.replace(name=name)
        self._refusals[name] = _refusals(self._own[name])
        return name

    def name_of(self, puzzle: Puzzle) -> str | None:
        """Return the name of a shape that is offered with the same pieces, if there is one."""
        shapes = self._shapes
        alike = [name for name in shapes if _are_alike(shapes[name], puzzle)]
        return next((name for name in alike if name.startswith(puzzle.name)), None)

    def shape(self, name: object) -> Puzzle:
        if not isinstance(name, str) or name not in self._shapes:
            raise unknown("shape", name, self._shapes)
        return self._shapes[name]

    def view(self) -> Document:
        shapes = [
            {
                "name": name,
                "class": shape_class(puzzle.target.shape),
                "cells": list(puzzle.target.shape),
                "refusals": self._refusals.get(name, {}),
            }
            for name, puzzle in self._shapes.items()
        ]
        race_players = list(range(1, Race.MAX_PLAYERS + 1))
        players = {"race": race_players, "blocking": [2], **Tower.PLAYERS}
        return {"shapes": shapes, "seconds": Race.SECONDS, "players": players}

    @property
    def _shapes(self) -> dict[str, Puzzle]:
        return self._own | self._built_in


def _built_in(name: str) -> Puzzle:
    """Return a built-in shape; a box lies on its broadest side, as it would on a table."""
    puzzle = as_puzzle(name)
    return puzzle.replace(target=puzzle.target.shape.canonical()) if read_box(name) else puzzle


def _refusals(puzzle: Puzzle) -> dict[str, str]:
    refusals = {}
    for game, check in _CHECKS.items():
        try:
            check(puzzle)
        except InputError as refusal:
            refusals[game] = str(refusal)
    return refusals


def _are_alike(one: Puzzle, other: Puzzle) -> bool:
    """Pass over the names of the pieces, since a match gives each copy its own."""

    def stock(puzzle: Puzzle) -> Counter[object]:
        return Counter(piece.shape for piece in puzzle.pieces for _ in range(piece.least))

    return (one.target, one.moves) == (other.target, other.moves) and stock(one) == stock(other)
