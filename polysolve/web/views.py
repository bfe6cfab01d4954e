"""What the page is told. It knows no rules: it offers the legal moves that are listed here."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from itertools import cycle
from typing import Any

from polysolve.games import Blocking, Game, Race, Tower
from polysolve.games.moves import move_document
from polysolve.games.race.rules import MAX_PLAYERS, SECONDS
from polysolve.games.rounds import Result
from polysolve.games.tower.chimney import RING
from polysolve.games.tower.rules import chimney_of
from polysolve.games.tower.sets import SETS
from polysolve.geometry.polycube import Polycube
from polysolve.model.documents import Document
from polysolve.model.lookup import shape_class
from polysolve.model.parts import Placement
from polysolve.model.puzzle import Puzzle
from polysolve.render.palette import PALETTE, ink_on, piece_colours
from polysolve.web.refusals import why_unplayable
from polysolve.web.standings import fallen, history, places
from polysolve.web.table import Table

SEAT_COLOURS = tuple(PALETTE[number] for number in (0, 4, 2, 6, 5, 1, 8, 12))
UNOWNED = "#b9c0cc"


def menu_view(shapes: Mapping[str, Puzzle]) -> Document:
    return {
        "shapes": [
            {
                "name": name,
                "class": shape_class(each.target.shape),
                "cells": list(each.target.shape),
            }
            for name, each in shapes.items()
        ],
        "seconds": SECONDS,
        "players": {
            "race": list(range(1, MAX_PLAYERS + 1)),
            "blocking": [2],
            **{name: pieces.players for name, pieces in SETS.items()},
        },
    }


def table_view(table: Table) -> Document:
    game, outcome = table.game, table.game.outcome()
    moves = _moves(table)
    view: Document = {
        "game": game.name,
        "seats": [
            {**asdict(seat), "score": score, "colour": colour}
            for seat, score, colour in zip(table.seats, game.scores, SEAT_COLOURS, strict=False)
        ],
        "turn": game.turn,
        "phase": game.phase,
        "waitsFor": table.waits_for,
        "canUndo": table.can_undo,
        "outcome": outcome and asdict(outcome),
        "moves": moves,
        "held": _held(table, moves),
        "history": history(game),
        "places": places(game),
    }
    if isinstance(game, Tower):
        view |= _tower_view(game)
    else:
        assert isinstance(game, Race | Blocking)
        view |= _round_view(game, table.on_show)
    playable = {move.get("piece") for move in moves}
    stuck = [piece for piece in _to_play(table) if piece not in playable]
    return view | {"stuck": {piece: why_unplayable(game, piece) for piece in stuck}}


def clock_view(game: Game[Any]) -> Document:
    if not isinstance(game, Race):
        return {}
    return {"secondsLeft": game.seconds_left(), "paused": game.paused}


def _held(table: Table, moves: list[Document]) -> Document | None:
    """Return what the rules put in a person's hand: the single cube, a touched piece or a stone."""
    game = table.game
    is_touched = isinstance(game, Tower) and game.touch and game.phase == "place"
    is_forced = is_touched or game.phase in ("fix", "stone")
    return {"piece": moves[0].get("piece")} if moves and is_forced else None


def _to_play(table: Table) -> Collection[str]:
    """Return the pieces from which a person now has to choose one to place."""
    match table.game:
        case _ if table.waits_for != "person":
            return ()
        case Race(phase="build") as race:
            return race.hand
        case Blocking(phase="place", turn=int(turn)) as blocking:
            return blocking.hands[turn]
        case Tower(phase="pick" | "place") as tower:
            return tower.stock
    return ()


def _round_view(game: Race | Blocking, result: Result | None) -> Document:
    details = _race_view(game, result) if isinstance(game, Race) else _blocking_view(game, result)
    puzzle = (result or game).puzzle
    return {
        **details,
        "rounds": game.rounds,
        "shapeName": puzzle.name,
        "cells": list(puzzle.target.shape),
        "penalties": result and result.penalties,
    }


def _moves(table: Table) -> list[Document]:
    """List a person's moves. On the page, a placed piece is moved by taking it back first."""
    if table.waits_for != "person":
        return []
    placed = {each.piece for each in table.game.placed} if isinstance(table.game, Race) else ()
    moves = table.game.legal_moves()
    return [move_document(m) for m in moves if not (isinstance(m, Placement) and m.piece in placed)]


def _race_view(game: Race, result: Result | None) -> Document:
    board, attempt = result or game, len(game.results) - bool(result)
    colours = piece_colours(board.puzzle)
    return {
        "round": attempt // game.players + 1,
        "solver": attempt % game.players,
        **clock_view(game),
        **({"secondsLeft": None} if result else {}),
        **_pieces_view(_shapes(board.puzzle), colours, board.placed),
        "trays": [
            {"title": "Pieces", "pieces": _unplaced(colours, board.placed), "slots": [*colours]}
        ],
    }


def _blocking_view(game: Blocking, result: Result | None) -> Document:
    board, round_ = (result, len(game.results)) if result else (game, game.round)
    owners = game.owners(round_)
    shapes = _shapes(board.puzzle)
    colours = {name: SEAT_COLOURS[owners[name]] if name in owners else UNOWNED for name in shapes}
    left = _unplaced(shapes, board.placed)
    trays: list[Document] = []
    for seat in (0, 1):
        picked = [name for name, owner in owners.items() if owner == seat]
        slots = picked + [None] * (len(shapes) // 2 - len(picked))
        trays.append(
            {"seat": seat, "pieces": [name for name in left if name in picked], "slots": slots}
        )
    if pool := [name for name in left if name not in owners]:
        trays.insert(0, {"title": "To pick from", "pieces": pool, "slots": [*shapes]})
    return {"round": round_, **_pieces_view(shapes, colours, board.placed), "trays": trays}


def _tower_view(game: Tower) -> Document:
    shapes, chimney = SETS[game.pieces].pieces, chimney_of(game)
    return {
        "cells": [(x, y, 0) for x, y in RING],
        **_pieces_view(shapes, dict(zip(shapes, cycle(PALETTE))), game.placed),
        "trays": [{"title": "Stock", "pieces": list(game.stock), "slots": [*shapes]}],
        "stones": game.stones,
        "columns": [
            {"above": chimney.above(column), "capped": column in chimney.capped}
            for column in range(len(RING))
        ],
        "height": game.height,
        "goal": game.goal,
        "toppledBy": game.toppled_by,
        "fallen": fallen(game),
    }


def _pieces_view(
    shapes: Mapping[str, Polycube], colours: Mapping[str, str], placed: Iterable[Placement]
) -> Document:
    return {
        "pieces": [
            {"name": name, "cells": list(shapes[name]), "colour": colour, "ink": ink_on(colour)}
            for name, colour in colours.items()
        ],
        "placed": [{"piece": each.piece, "cells": each.cells} for each in placed],
    }


def _shapes(puzzle: Puzzle) -> dict[str, Polycube]:
    return {piece.name: piece.shape for piece in puzzle.pieces}


def _unplaced(pieces: Collection[str], placed: Iterable[Placement]) -> list[str]:
    names = {placement.piece for placement in placed}
    return [piece for piece in pieces if piece not in names]
