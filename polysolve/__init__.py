"""polysolve: solve, count and verify polycube puzzles.

>>> import polysolve as ps
>>> ps.verify("3x4x5").ok
True

Only the names below are public; the modules behind them may change.
"""

from polysolve.batch.api import count, verify_many
from polysolve.batch.shapes import random_shapes
from polysolve.batch.verifying import BadInput
from polysolve.cover.problem import ExactCover
from polysolve.design.api import design_sets
from polysolve.design.judging import Design
from polysolve.errors import InputError, LimitReached, WrongAnswer
from polysolve.formats.files import load, stored_solutions
from polysolve.geometry.enumeration import polycubes
from polysolve.geometry.polycube import Polycube
from polysolve.puzzle.answers import Estimate, Position, Proof, Report, Solution, Verdict
from polysolve.puzzle.model import Puzzle
from polysolve.puzzle.parts import Piece, Placement, Target
from polysolve.saving import save
from polysolve.solving.api import (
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
    "BadInput",
    "Design",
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
    "design_sets",
    "estimate",
    "estimate_by_position",
    "load",
    "polycubes",
    "random_shapes",
    "save",
    "solutions",
    "solve",
    "stored_solutions",
    "verify",
    "verify_many",
]
