"""What can be solved and counted."""

from polysolve.cover.problem import ExactCover
from polysolve.model.puzzle import Puzzle

Subject = Puzzle | ExactCover
