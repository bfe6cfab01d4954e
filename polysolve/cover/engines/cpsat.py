"""OR-Tools CP-SAT as an engine. It learns from dead ends, so it can refute what search cannot.

The solver runs in a thread of its own, since it cannot pause; `advance` only waits on it.
"""

import atexit
import platform
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, Full, Queue

import numpy as np
from numpy.typing import NDArray
from ortools.sat.python import cp_model

from polysolve.base.deadline import check_time, parts_of
from polysolve.base.errors import WrongAnswer
from polysolve.base.memory import check_memory
from polysolve.cover.problem import Matrix
from polysolve.cover.reduction import greatest_depth
from polysolve.cover.search import SLICE_SECONDS, Search, Setup, Solutions

STOPPING_SECONDS = 10  # after which a solver that does not stop is left to itself
OPTION_BYTES, ENTRY_BYTES = 200, 24  # at least


class CpSat(Search):
    """Finds every solution. With an `effort`, in deterministic seconds, it tries for only one.

    `linear` adds the linear relaxation, which sees colourings but slows all else tenfold.
    """

    def __init__(
        self, matrix: Matrix, setup: Setup, effort: float | None = None, linear: bool = False
    ) -> None:
        self.gave_up = False
        self._keep = setup.keep
        self._depth = greatest_depth(matrix)
        self._kept: list[list[int]] = []
        self._solver = _solver(setup.seed, effort, linear)
        self._collector = _Collector(setup.keep)
        self._status = cp_model.UNKNOWN
        self._first_only = effort is not None
        self._ended = threading.Event()  # Thread.is_alive can be wrong after Ctrl-C in a join
        self._model, self._chosen = _model(matrix)
        self._thread = threading.Thread(target=self._solve, daemon=True)

    def advance(self, steps: int) -> None:
        if self._thread.ident is None:
            atexit.register(self.close)  # a solver still running at exit aborts the process
            self._thread.start()
        self.steps += 1
        ended = self._ended.is_set()
        with suppress(Empty):
            while len(self._kept) < self._keep:
                wait = 0 if ended or self._kept else SLICE_SECONDS / 4
                self._kept.append(self._collector.queue.get(timeout=wait))
                self.found += 1
        if not self._keep:
            self._ended.wait(SLICE_SECONDS)
            self.found = self._collector.count
        if ended and self._collector.queue.empty():
            self._finish()

    def take(self) -> Solutions:
        rows = [options + [-1] * (self._depth - len(options)) for options in self._kept]
        self._kept.clear()
        return np.array(rows, np.int32).reshape(len(rows), self._depth)

    def close(self) -> None:
        self._collector.closed = True
        give_up = time.monotonic() + STOPPING_SECONDS
        while self._thread.ident and not self._ended.is_set() and time.monotonic() < give_up:
            self._solver.stop_search()
            self._ended.wait(SLICE_SECONDS / 4)
        atexit.unregister(self.close)

    def _solve(self) -> None:
        try:
            self._status = self._solver.solve(self._model, self._collector)
        finally:
            self._ended.set()

    def _finish(self) -> None:
        if self._status == cp_model.MODEL_INVALID:
            raise WrongAnswer("CP-SAT refused its model")
        self.done = True
        self.gave_up = self._status == cp_model.UNKNOWN
        if not self._first_only and self._status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise WrongAnswer("CP-SAT stopped before it had found every solution")


class Maximiser(CpSat):
    """Finds ever better solutions, by the sum of their options' values, and lowers a `bound`.

    It starts from a solution that is `known`, and from a bound that is already proven.
    """

    def __init__(
        self,
        matrix: Matrix,
        values: NDArray[np.int64],
        known: list[int],
        bound: int,
        seed: int,
        effort: float,
        threads: int,
    ) -> None:
        super().__init__(matrix, Setup(1, seed), effort, linear=True)
        total = cp_model.LinearExpr.weighted_sum(self._chosen, values.tolist())
        self._model.add_linear_constraint(total, int(values[known].sum()), bound)
        self._model.maximize(total)
        hints = np.isin(np.arange(matrix.option_count), known).tolist()
        for option, hint in zip(self._chosen, hints, strict=True):
            self._model.add_hint(option, hint)
        self.bound = bound
        self._solver.best_bound_callback = self._lower_bound
        # A second worker brings local searches, but on Apple silicon the two can deadlock.
        is_apple = (sys.platform, platform.machine()) == ("darwin", "arm64")
        self._solver.parameters.num_workers = 1 if is_apple else threads

    def _lower_bound(self, bound: float) -> None:
        self.bound = int(min(self.bound, bound + 1e-6))

    def _finish(self) -> None:
        super()._finish()
        if self._status == cp_model.INFEASIBLE:
            raise WrongAnswer("CP-SAT refutes a solution that is known")
        if not self.gave_up:
            self._lower_bound(self._solver.best_objective_bound)


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, keep: int) -> None:
        super().__init__()
        self.queue: Queue[list[int]] = Queue(keep)
        self.count = 0
        self.closed = False

    def on_solution_callback(self) -> None:
        self.count += 1
        while self.queue.maxsize and not self.closed:
            chosen = np.flatnonzero(list(self.response_proto.solution)).tolist()
            with suppress(Full):
                self.queue.put(chosen, timeout=5 * SLICE_SECONDS)
                return


def _solver(seed: int, effort: float | None, linear: bool) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    parameters = solver.parameters
    parameters.num_workers = 1  # we bring our own threads, and one worker repeats its results
    parameters.catch_sigint_signal = False  # or Ctrl-C would never reach Python again
    parameters.cp_model_presolve = False  # in 9.15 it can call a feasible model infeasible
    parameters.random_seed = seed % 2**31
    parameters.linearization_level = 2 if linear else 0
    if effort is None:
        parameters.enumerate_all_solutions = True
    else:
        parameters.max_deterministic_time = effort
    return solver


def _model(matrix: Matrix) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    model = cp_model.CpModel()
    check_memory(OPTION_BYTES * matrix.option_count + ENTRY_BYTES * len(matrix.items), "CP-SAT")
    parts = parts_of(matrix.option_count, 100)
    chosen = [model.new_bool_var("") for part in parts for _ in range(part.start, part.stop)]
    by_item = np.argsort(matrix.items, kind="stable")
    ends = np.cumsum(np.bincount(matrix.items, minlength=matrix.item_count))
    owners = matrix.owners()
    bounds = zip(matrix.least.tolist(), matrix.most.tolist(), strict=True)
    for entries, (least, most) in zip(np.split(by_item, ends), bounds, strict=False):
        check_time()
        options = [chosen[option] for option in owners[entries].tolist()]
        if most != 1:
            covered = cp_model.LinearExpr.weighted_sum(options, matrix.amounts[entries].tolist())
            model.add_linear_constraint(covered, least, most)
        elif least:
            model.add_exactly_one(options)
        else:
            model.add_at_most_one(options)
    return model, chosen
