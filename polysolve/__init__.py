"""polysolve: solve, count and verify polycube puzzles.

>>> import polysolve as ps
>>> ps.verify("3x4x5").ok
True

Only the names below are public; the modules behind them may change.
"""

from polysolve.cover.problem import ExactCover
from polysolve.errors import InputError, LimitReached, WrongAnswer
from polysolve.formats.files import load
from polysolve.geometry.enumeration import polycubes
from polysolve.geometry.polycube import Polycube
from polysolve.puzzle.answers import Estimate, Position, Proof, Report, Solution, Verdict
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Piece, Placement, Target
from polysolve.saving import save
from polysolve.solving.api import (
    count,
    count_by_position,
    decide,
    estimate,
    estimate_by_position,
    solutions,
    solve,
    verify,
)

__version__ = "0.1.0"
__all__ = [
    "Estimate",
    "ExactCover",
    "InputError",
    "LimitReached",
    "Piece",
    "Placement",
    "Polycube",
    "Position",
    "Proof",
    "Puzzle",
    "Report",
    "Solution",
    "Target",
    "Verdict",
    "WrongAnswer",
    "count",
    "count_by_position",
    "decide",
    "estimate",
    "estimate_by_position",
    "load",
    "polycubes",
    "save",
    "solutions",
    "solve",
    "verify",
]
