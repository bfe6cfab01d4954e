"""Weights from a linear program, where not even fractions of options can cover the items."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from ortools.linear_solver import linear_solver_pb2 as messages
from ortools.linear_solver import pywraplp

from polysolve.cover.problem import Matrix

MOST_ENTRIES = 150_000
MOST_SECONDS = 0.5  # the solver cannot be interrupted
SCALES = (1, 2, 3, 4, 6, 12, 60, 840, 100_000)


def linear_weights(matrix: Matrix, seconds: float) -> Iterator[NDArray[np.int64]]:
    """Yield roundings, coarse to fine, of the weights by item that Farkas's lemma promises.

    The program covers the items with fractions of options, and pays for each unit that an item
    is short or over. If it must pay, the items' prices are the weights.
    """
    if len(matrix.items) > MOST_ENTRIES:
        return
    request = messages.MPModelRequest(
        solver_type=messages.MPModelRequest.GLOP_LINEAR_PROGRAMMING,
        solver_time_limit_seconds=min(max(seconds, 0.001), MOST_SECONDS),
    )
    options = matrix.option_count
    for variable in range(options + 2 * matrix.item_count):
        request.model.variable.add(lower_bound=0, objective_coefficient=int(variable >= options))
    owners = matrix.owners()
    for item in range(matrix.item_count):
        entries = matrix.items == item
        request.model.constraint.add(
            lower_bound=matrix.least[item],
            upper_bound=matrix.most[item],
            var_index=[*owners[entries].tolist(), options + 2 * item, options + 2 * item + 1],
            coefficient=[*matrix.amounts[entries].tolist(), 1, -1],
        )
    response = messages.MPSolutionResponse()
    pywraplp.Solver.SolveWithProto(request, response)
    if response.status == messages.MPSOLVER_OPTIMAL and response.objective_value > 1e-6:
        prices = np.array(response.dual_value)
        yield from (np.rint(prices * scale).astype(np.int64) for scale in SCALES)
