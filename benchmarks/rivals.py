"""The other solvers, behind one interface. Building a solver's input is not timed here."""

import time
from collections.abc import Sequence

Options = list[list[int]]  # every item is covered exactly once


def xcover_count(matrices: Sequence[tuple[Options, int]]) -> tuple[list[int], float]:
    """Count the solutions of each (options, number of items)."""
    from xcover.dancing_cells import algorithm_c
    from xcover.solvers import input_as_arrays

    list(algorithm_c(*input_as_arrays([[0], [1], [0, 1]], [0, 1], [])))  # compiles
    inputs = [input_as_arrays(options, list(range(items)), []) for options, items in matrices]
    began = time.perf_counter()
    counts = [sum(1 for _ in algorithm_c(*arrays)) for arrays in inputs]
    return counts, time.perf_counter() - began


def miniexact_count(matrices: Sequence[tuple[Options, int]]) -> tuple[list[int], float]:
    import miniexact

    solvers = []
    for options, items in matrices:
        solver = miniexact.miniexacts_x()
        numbers = [solver.primary(f"i{item}") for item in range(items)]
        for option in options:
            solver.add([numbers[item] for item in option])
        solvers.append(solver)
    satisfiable = 10
    began = time.perf_counter()
    counts = [sum(1 for _ in iter(lambda s=s: s.solve() == satisfiable, False)) for s in solvers]
    return counts, time.perf_counter() - began


def cpsat_first(
    options: Options, bounds: Sequence[tuple[int, int | None]], time_limit: float
) -> tuple[bool | None, float]:
    """Say whether CP-SAT, on one worker and by default, finds a solution; None at the limit."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    covering: list[list[cp_model.IntVar]] = [[] for _ in bounds]
    for option in options:
        chosen = model.new_bool_var("")
        for item in option:
            covering[item].append(chosen)
    for literals, (least, most) in zip(covering, bounds, strict=True):
        if (least, most) == (1, 1):
            model.add_exactly_one(literals)
        else:
            model.add_linear_constraint(
                sum(literals), least, len(literals) if most is None else most
            )
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, time_limit
    began = time.perf_counter()
    status = solver.solve(model)
    answer = None if status == cp_model.UNKNOWN else status != cp_model.INFEASIBLE
    return answer, time.perf_counter() - began


def as_lists(starts: Sequence[int], items: Sequence[int]) -> Options:
    return [list(map(int, items[starts[o] : starts[o + 1]])) for o in range(len(starts) - 1)]
