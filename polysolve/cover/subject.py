"""What can be solved and counted."""

from polysolve.cover.exact_cover import ExactCover
from polysolve.model.puzzle import Puzzle

Subject = Puzzle | ExactCover
