"""Estimate a count from samples of the search tree."""

from itertools import count
from math import sqrt

import numpy as np

from polysolve.clock import Deadline
from polysolve.cover.bitset.layout import fits_in_bitsets
from polysolve.cover.bitset.survey import Surveyor
from polysolve.cover.problem import ExactCover
from polysolve.cover.reduction import remainder
from polysolve.errors import InputError
from polysolve.puzzle.answers import Estimate
from polysolve.puzzle.model import Puzzle
from polysolve.solving.engines import root_seconds
from polysolve.solving.planning import sample_width
from polysolve.solving.problem import Problem
from polysolve.solving.settings import Settings

ESTIMATE_SECONDS = 2.0
SAMPLES = 24
PRECISE_ENOUGH = 0.005  # a relative error at which even a time limit buys no more samples


def estimate_count(
    source: Puzzle | ExactCover, settings: Settings, raw: bool, rotations_only: bool
) -> Estimate:
    deadline = None if settings.time_limit is None else settings.deadline()
    problem = Problem(source, rotations_only)
    value, error = estimate_raw(
        problem, min(ESTIMATE_SECONDS, settings.time_limit or np.inf), settings.seed, deadline
    )
    symmetries = 1 if raw else problem.group.size
    return Estimate(value / symmetries, error / symmetries)


def estimate_raw(
    problem: Problem, seconds: float, seed: int, deadline: Deadline | None
) -> Estimate:
    """Take samples worth about `seconds`, and then more until the deadline, if there is one."""
    matrix = remainder(problem.matrix).matrix
    if not fits_in_bitsets(matrix):
        raise InputError("this is too large to estimate")
    surveyor = Surveyor(matrix, seed)
    width = sample_width(matrix, root_seconds(matrix), seconds / SAMPLES)
    values = []
    for taken in count(1):
        values.append(surveyor.sample(width).solutions)
        if not np.isfinite(scale := max(*values, 1.0)):
            raise InputError("there are too many solutions to estimate: more than 1e308")
        if taken < 2:
            continue
        scaled = np.array(values) / scale  # whose squares cannot overflow
        value, error = scale * scaled.mean(), scale * scaled.std(ddof=1) / sqrt(taken)
        enough = taken >= SAMPLES and (deadline is None or error <= PRECISE_ENOUGH * value)
        if enough or (deadline is not None and deadline.passed):
            break
    return Estimate(float(value), float(error))
