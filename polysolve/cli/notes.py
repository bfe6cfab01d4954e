"""Remarks on a puzzle that may explain a surprising count."""

import logging
from collections import defaultdict

from polysolve.checkers.solutions import forms
from polysolve.model.puzzle import Puzzle


def note_congruent_pieces(puzzle: Puzzle) -> None:
    names_by_form = defaultdict(list)
    for piece in puzzle.pieces:
        names_by_form[forms(piece, puzzle.moves)].append(repr(piece.name))
    for names in names_by_form.values():
        if len(names) > 1:
            logging.getLogger("polysolve").info(
                "note: pieces %s are congruent but count as different; "
                "make them one piece with a count if they are interchangeable",
                ", ".join(names),
            )
