"""Estimate a count from samples of the search tree."""

from itertools import count
from math import sqrt

import numpy as np

from polysolve.base.deadline import Deadline
from polysolve.base.errors import InputError, OutOfTime, Unsuited
from polysolve.cover.engines.bitset.survey import Surveyor
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import remainder
from polysolve.cover.subject import Subject
from polysolve.options import Settings, deadline_of
from polysolve.results.counts import Estimate
from polysolve.solving.instance import Instance

ESTIMATE_SECONDS = 2.0
SAMPLES = 24
PRECISE_ENOUGH = 0.005  # a relative error at which even a time limit buys no more samples


def estimate_count(subject: Subject, settings: Settings) -> Estimate:
    limit = settings["time_limit"]
    try:
        with deadline_of(settings) as deadline:
            instance = Instance(subject, settings)
            total = sum(each.pieces is not None for each in instance.symmetries)
            seconds = min(ESTIMATE_SECONDS, limit or np.inf)
            raw = estimate_raw(
                instance.matrix, seconds, settings["seed"], deadline, limit is not None
            )
    except OutOfTime:
        raise OutOfTime("the time limit was reached before any sample was taken") from None
    symmetries = 1 if settings["raw"] else max(total, 1)
    return Estimate(raw.value / symmetries, raw.error / symmetries)


def estimate_raw(
    matrix: Matrix, seconds: float, seed: int, deadline: Deadline, goes_on: bool
) -> Estimate:
    """Take samples worth about `seconds`. If it `goes_on`, take more until the deadline."""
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
        enough = taken >= SAMPLES and (not goes_on or error <= PRECISE_ENOUGH * value)
        if enough or deadline.passed:
            break
    return Estimate(float(value), float(error))
