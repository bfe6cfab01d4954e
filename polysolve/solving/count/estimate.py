"""Estimate a count from samples of the search tree."""

from contextlib import suppress
from itertools import count
from math import sqrt

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, LimitReached, OutOfTime, Unsuited
from polysolve.cover.engines.bitset.survey import Surveyor
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import remainder
from polysolve.cover.subject import Subject
from polysolve.options import Settings
from polysolve.results.counts import Convention, Estimate
from polysolve.solving.instance import Instance

ESTIMATE_SECONDS = 2.0
SAMPLES = 24
PRECISE_ENOUGH = 0.005  # a relative error at which even a time limit buys no more samples


def estimate_count(subject: Subject, convention: Convention, settings: Settings) -> Estimate:
    deadline = None if settings.time_limit is None else settings.deadline()
    with suppress(OutOfTime), settings.deadline():
        instance = Instance(subject, convention == "rotations-only")
        seconds = min(ESTIMATE_SECONDS, settings.time_limit or np.inf)
        total = sum(each.pieces is not None for each in instance.symmetries)
        symmetries = 1 if convention == "raw" else max(total, 1)
        value, error = estimate_raw(instance.matrix, seconds, settings.seed, deadline)
        return Estimate(value / symmetries, error / symmetries)
    raise LimitReached("the time limit was reached before any sample was taken")


def estimate_raw(matrix: Matrix, seconds: float, seed: int, deadline: Deadline | None) -> Estimate:
    """Take samples worth about `seconds`, and then more until the deadline, if there is one."""
    try:
        surveyor, values = Surveyor(remainder(matrix).matrix, seed), []
    except Unsuited:
        raise InputError("this is too large to estimate") from None
    for taken in count(1):
        values.append(surveyor.sample(seconds / SAMPLES).solutions)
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
