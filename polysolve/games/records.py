"""Matches to and from records: the settings and the moves, which replay under the rules."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from polysolve.base.disk import read_text
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.output import write_file
from polysolve.base.uses import PathLike
from polysolve.base.values import one_of
from polysolve.formats.native import json_text, parse_json
from polysolve.games.blocking.rules import Blocking
from polysolve.games.game import Game, number
from polysolve.games.moves import move_document, read_move
from polysolve.games.race.rules import Race
from polysolve.games.tower.rules import Tower
from polysolve.model.documents import Document, check_version, puzzle_document, read_puzzle
from polysolve.model.reading import check_keys

RECORD_VERSION = 2  # which adds "used"; a record without it is still written as version 1
GAMES: dict[str, Any] = {"race": Race, "blocking": Blocking, "tower": Tower}
_OPTIONAL_KEYS = ["version", "settings", "shapes", "scores", "outcome", "seats", "used"]
_SETTINGS = {
    "race": ["players", "rounds", "seconds"],
    "blocking": ["rounds", "first"],
    "tower": ["players", "pieces", "cover", "touch", "goal", "margin", "stone_weight"],
}


def save(game: Game[Any], path: PathLike) -> None:
    """Write a match, finished or not, as a JSON record."""
    write_file(path, json_text(record_document(game)))


def load(path: PathLike) -> Game[Any]:
    """Replay a record, checking every move, and return the match as it was saved."""
    with located(path):
        game = read_record(parse_json(read_text(path)))
    if isinstance(game, Race):
        game.resume()
    return game


def record_document(game: Game[Any]) -> Document:
    name, outcome = game.name.lower(), game.outcome()
    moves = list(map(move_document, game.moves))
    clock = {}
    if isinstance(game, Race):
        moves = [move | {"at": at} for move, at in zip(moves, game.times, strict=True)]
        if game.phase == "build":
            clock["used"] = game.seconds_used()
    shapes = game.shapes if isinstance(game, Race | Blocking) else ()
    return {
        "version": RECORD_VERSION if clock else 1,
        "game": name,
        "scores": list(game.scores),
        "outcome": outcome and asdict(outcome),
        "settings": {key: getattr(game, key) for key in _SETTINGS[name]},
        "shapes": list(map(puzzle_document, shapes)),
        "moves": moves,
        **clock,
    }


def read_record(document: Any) -> Game[Any]:
    """Replay a record. The clock of a Race is left paused."""
    if not isinstance(document, Mapping) or "game" not in document:
        raise InputError("this is no game record: the key 'game' is missing")
    check_version(document, RECORD_VERSION)
    check_keys(document, ["game", "moves"], _OPTIONAL_KEYS)
    name = one_of("game", document["game"], GAMES)
    shapes = []
    for nth, shape in enumerate(_listed(document, "shapes"), 1):
        with located(f"shape {nth}"):
            shapes.append(read_puzzle(shape))
    game = new_game(name, shapes, document.get("settings", {}))
    for nth, move in enumerate(_listed(document, "moves"), 1):
        with located(f"move {nth}"):
            _replay(game, move)
    if document.get("scores", list(game.scores)) != list(game.scores):
        raise InputError(
            f"the moves score {list(game.scores)}, but the record says {quoted(document['scores'])}"
        )
    if isinstance(game, Race) and game.phase == "build":
        used = document.get("used", game.times[-1])
        game.pause(at=number("used", used, game.times[-1], game.time_limit))
    elif "used" in document:
        raise InputError("the key 'used' is for a Race whose clock has been started")
    return game


def new_game(name: str, shapes: list[Any], settings: Any) -> Game[Any]:
    """Begin the game of that name, with settings as a record holds them."""
    if name == "tower" and shapes:
        raise InputError("Tower is played on its own board, and takes no shapes")
    with located("settings"):
        check_keys(settings, [], _SETTINGS[name])
    game: Game[Any] = GAMES[name](*shapes, **settings)
    return game


def _replay(game: Game[Any], move: Any) -> None:
    if isinstance(game, Race) and isinstance(move, Mapping):
        untimed = {key: value for key, value in move.items() if key != "at"}
        game.play(read_move(untimed), at=move.get("at"))
    else:
        game.play(read_move(move))


def _listed(document: Mapping[str, Any], key: str) -> list[Any]:
    items = document.get(key, [])
    if not isinstance(items, list):
        raise InputError(f"{key} must be a list, not {quoted(items)}")
    return items
