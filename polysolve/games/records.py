"""Matches to and from records: the settings and the moves, which replay under the rules."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from polysolve.base.disk import read_text
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.output import write_file
from polysolve.base.parsing import parse_json
from polysolve.base.uses import PathLike
from polysolve.base.values import one_of
from polysolve.formats.native import json_text
from polysolve.games.blocking.rules import Blocking
from polysolve.games.game import Game, number
from polysolve.games.moves import move_document, read_move
from polysolve.games.race.rules import Race
from polysolve.games.tower.rules import Tower
from polysolve.migrate.puzzles import upgraded_puzzle
from polysolve.migrate.records import upgraded_record
from polysolve.model.documents import Document, check_version, puzzle_document, read_puzzle
from polysolve.model.reading import check_keys

RECORD_VERSION = 3
_GAMES: dict[str, Any] = {"race": Race, "blocking": Blocking, "tower": Tower}
_OPTIONAL_KEYS = ["version", "settings", "shapes", "scores", "outcome", "seats", "used"]
_SETTINGS = {
    "race": ["players", "rounds", "seconds"],
    "blocking": ["rounds", "first"],
    "tower": ["players", "pieces", "stock", "cover", "touch", "goal", "margin", "stone_weight"],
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
    """Return the table that `save` writes as JSON."""
    name = game.name.lower()
    outcome = game.outcome()
    shapes = game.shapes if isinstance(game, Race | Blocking) else ()
    record: Document = {
        "version": RECORD_VERSION,
        "game": name,
        "scores": list(game.scores),
        "outcome": outcome and asdict(outcome),
        "settings": {key: getattr(game, key) for key in _SETTINGS[name]},
        "shapes": list(map(puzzle_document, shapes)),
        "moves": list(map(move_document, game.moves)),
    }
    if isinstance(game, Tower):
        record["settings"]["stock"] = {name: shape.drawing() for name, shape in game.whole_stock}
    if isinstance(game, Race):
        for move, at in zip(record["moves"], game.times, strict=True):
            move["at"] = at
        if game.phase == "build":
            record["used"] = game.seconds_used()
    return record


def read_record(document: Any) -> Game[Any]:
    """Replay the table of a record. The clock of a Race is left paused."""
    if not isinstance(document, Mapping) or "game" not in document:
        raise InputError("this is no game record: the key 'game' is missing")
    check_version(document, RECORD_VERSION)
    check_keys(document, ["game", "moves"], _OPTIONAL_KEYS)
    game = _new_game(upgraded_record(document))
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


def _new_game(document: Mapping[str, Any]) -> Game[Any]:
    name = one_of("game", document["game"], _GAMES)
    shapes = []
    for nth, shape in enumerate(_listed(document, "shapes"), 1):
        with located(f"shape {nth}"):
            shapes.append(read_puzzle(upgraded_puzzle(shape)))
    if name == "tower" and shapes:
        raise InputError("Tower is played on its own board, and takes no shapes")
    settings = document.get("settings", {})
    with located("settings"):
        check_keys(settings, [], _SETTINGS[name])
    game: Game[Any] = _GAMES[name](*shapes, **settings)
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
