"""Why the rules refuse a move or a piece, in words for a board that shows no coordinates."""

from typing import Any

from polysolve.games import Game, IllegalMove, Move, Pick, Tower
from polysolve.games.tower.chimney import poses
from polysolve.games.tower.rules import chimney_of
from polysolve.model.documents import Document


def refusal_view(game: Game[Any], move: Move) -> Document | None:
    """Return the rule that a move would break, and the cell for the page to mark."""
    if (refusal := _refusal(game, move)) is None:
        return None
    return {"words": _words(refusal), "cell": refusal.cell}


def why_unplayable(game: Game[Any], piece: str) -> str:
    """Say why a piece of the player to move has no legal move."""
    if not isinstance(game, Tower):
        return f"Piece {piece} finds no room in the shape, however it is turned."
    broken = sorted(
        {_words(each) for move in _tries(game, piece) if (each := _refusal(game, move))}
    )
    return " ".join([f"Piece {piece} cannot be played anywhere now.", *broken])


def _tries(game: Tower, piece: str) -> list[Move]:
    if game.phase == "pick":
        return [Pick(piece)]
    landing = chimney_of(game).landing
    return [pose.at(piece, landing(pose)) for pose in poses(game.stock[piece]).values()]


def _refusal(game: Game[Any], move: Move) -> IllegalMove | None:
    try:
        game.copy().play(move)
    except IllegalMove as refusal:
        return refusal
    return None


def _words(refusal: IllegalMove) -> str:
    reason = refusal.reason
    if refusal.cell:
        reason = reason.replace(str(list(refusal.cell)), "the marked cell")
    return f"Rule {refusal.rule}: {reason}."
