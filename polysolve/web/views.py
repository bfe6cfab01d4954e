"""What the page is told. It knows no rules: it offers the legal moves that are listed here."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from itertools import cycle
from typing import Any

from polysolve import games
from polysolve.games import Blocking, Game, IllegalMove, Move, Pick, Race, Result, Tower
from polysolve.geometry.polycube import Polycube
from polysolve.model.documents import Document
from polysolve.model.parts import Placement
from polysolve.render.palette import PALETTE, ink_on, piece_colours
from polysolve.web.standings import fallen, fatal_stone, history, places
from polysolve.web.table import Table

SEAT_COLOURS = tuple(PALETTE[number] for number in (0, 4, 2, 6, 5, 1, 8, 12))
UNOWNED = "#b9c0cc"


def table_view(table: Table) -> Document:
    game = table.game
    outcome = game.outcome()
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
    return view | {"stuck": {piece: _why_unplayable(game, piece) for piece in stuck}}


def clock_view(game: Game[Any]) -> Document:
    if not isinstance(game, Race):
        return {}
    return {"secondsLeft": game.seconds_left(), "paused": game.paused}


def refusal_view(game: Game[Any], move: Move) -> Document | None:
    """Say which rule a move would break. The page shows no coordinates, so it marks the cell."""
    try:
        game.copy().play(move)
    except IllegalMove as refusal:
        reason = refusal.reason
        if refusal.cell:
            reason = reason.replace(str(list(refusal.cell)), "the marked cell")
        return {"words": f"Rule {refusal.rule}: {reason}.", "cell": refusal.cell}
    return None


def _why_unplayable(game: Game[Any], piece: str) -> str:
    """Say why a piece of the player to move has no legal move."""
    if not isinstance(game, Tower):
        return f"Piece {piece} finds no room in the shape, however it is turned."
    tries = [Pick(piece)] if game.phase == "pick" else game.drops(piece)
    refusals = [refusal_view(game, move) for move in tries]
    broken = sorted({refusal["words"] for refusal in refusals if refusal})
    return " ".join([f"Piece {piece} cannot be played anywhere now.", *broken])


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


def _moves(table: Table) -> list[Document]:
    """List a person's moves. On the page, a placed piece is moved by taking it back first."""
    if table.waits_for != "person":
        return []
    placed = {each.piece for each in table.game.placed} if isinstance(table.game, Race) else ()
    moves = map(games.move_document, table.game.legal_moves())
    return [move for move in moves if not (move["move"] == "place" and move["piece"] in placed)]


def _round_view(game: Race | Blocking, result: Result | None) -> Document:
    """Describe the board of the `result` that is on show, or else the one in play."""
    board = result or game
    shapes = {piece.name: piece.shape for piece in board.puzzle.pieces}
    placed = {placement.piece for placement in board.placed}
    left = [name for name in shapes if name not in placed]
    view: Document = {
        "rounds": game.rounds,
        "cells": list(board.puzzle.target.shape),
        "penalties": result and result.penalties,
    }
    if isinstance(game, Race):
        attempt = len(game.results) - 1 if result else len(game.results)
        view["round"] = attempt // game.players + 1
        view["solver"] = attempt % game.players
        view["trays"] = [{"title": "Pieces", "pieces": left, "slots": [*shapes]}]
        view |= clock_view(game)
        if result:
            view["secondsLeft"] = None
        return view | _pieces_view(shapes, piece_colours(board.puzzle), board.placed)
    view["round"] = len(game.results) if result else game.round
    owners = game.owners(view["round"])
    view["trays"] = _blocking_trays([*shapes], left, owners)
    colours = {name: SEAT_COLOURS[owners[name]] if name in owners else UNOWNED for name in shapes}
    return view | _pieces_view(shapes, colours, board.placed)


def _blocking_trays(pieces: list[str], left: list[str], owners: dict[str, int]) -> list[Document]:
    trays: list[Document] = []
    if pool := [name for name in left if name not in owners]:
        trays.append({"title": "To pick from", "pieces": pool, "slots": pieces})
    for seat in (0, 1):
        picked = [name for name, owner in owners.items() if owner == seat]
        in_hand = [name for name in left if name in picked]
        slots = picked + [None] * (len(pieces) // 2 - len(picked))
        trays.append({"seat": seat, "pieces": in_hand, "slots": slots})
    return trays


def _tower_view(game: Tower) -> Document:
    shapes = dict(game.whole_stock)
    return {
        "cells": [(x, y, 0) for x, y, _ in game.tops],
        **_pieces_view(shapes, dict(zip(shapes, cycle(PALETTE))), game.placed),
        "trays": [{"title": "Stock", "pieces": list(game.stock), "slots": [*shapes]}],
        "stones": game.stones,
        "columns": [{"above": top, "capped": top in game.stones} for top in game.tops],
        "height": game.height,
        "goal": game.goal,
        "toppledBy": game.toppled_by,
        "fallen": fallen(game),
        "fatalStone": fatal_stone(game),
        "set": game.pieces,
    }


def _pieces_view(
    shapes: Mapping[str, Polycube], colours: Mapping[str, str], placed: Iterable[Placement]
) -> Document:
    marks = _marks(list(colours))
    pieces = [
        {
            "name": name,
            "mark": marks[name],
            "cells": list(shapes[name]),
            "colour": colour,
            "ink": ink_on(colour),
        }
        for name, colour in colours.items()
    ]
    return {"pieces": pieces, "placed": [{"piece": p.piece, "cells": p.cells} for p in placed]}


def _marks(names: list[str]) -> dict[str, str]:
    """Shorten the names to fit a square of a map, or number them if they would read alike.

    >>> _marks(["Y.1", "Y.12", "hook"]), _marks(["small hook", "small fork"])
    ({'Y.1': 'Y1', 'Y.12': 'Y12', 'hook': 'hok'}, {'small hook': '1', 'small fork': '2'})
    """
    plain = [name.replace(".", "") for name in names]
    marks = [each if len(each) <= 3 else each[:2] + each[-1] for each in plain]
    if len(set(marks)) < len(names):
        marks = [str(number) for number in range(1, len(names) + 1)]
    return dict(zip(names, marks, strict=True))
