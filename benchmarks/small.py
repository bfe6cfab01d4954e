"""Small puzzles in bulk: shapes a second on one thread and on two, and a designer's loop.

Each figure is the median of some rounds, in which all the runs take turns. Every round has shapes
of its own. The time outside the kernels is the most that can hold Python's interpreter lock. Two
processes that share nothing show what this machine's second core is worth at the time. Needs Linux.
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from multiprocessing import get_context
from statistics import median

import numpy as np

import polysolve as ps
from benchmarks.puzzles import PENTOMINOES
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.native.jit import Kernel
from polysolve.results.benchmark import digits, markdown

KINDS = {
    "flat": ({"flat": True}, 4000),
    "solid": ({"flat": False}, 1500),
    "ragged solid": ({"flat": False, "ragged": True}, 300),
}
TRIPLES = list(combinations(PENTOMINOES.values(), 3))


def seconds_of(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def share_outside_kernels(call: Callable[[], object]) -> float:
    inside, run = [], Kernel.__call__

    def timed(*arguments):
        began = time.thread_time()
        result = run(*arguments)
        inside.append(time.thread_time() - began)
        return result

    Kernel.__call__ = timed
    began = time.process_time()
    call()
    Kernel.__call__ = run
    return 1 - sum(inside) / (time.process_time() - began)


def as_reports(shapes: list[ps.Polycube], threads: int) -> int:
    return sum(map(bool, ps.verify_many(shapes, threads=threads)))


def in_processes(call: Callable[[], object], processes: int) -> None:
    def pinned(core: int) -> None:
        os.sched_setaffinity(0, [core])
        call()

    cores = sorted(os.sched_getaffinity(0))[:processes]
    children = [get_context("fork").Process(target=pinned, args=[core]) for core in cores]
    for child in children:
        child.start()
    for child in children:
        child.join()


def one_round(call: Callable, shapes: int) -> tuple[float, float, float, float]:
    alone = partial(call, threads=1)
    first, *both, last = (seconds_of(partial(call, threads=n)) for n in (1, 2, 2, 1))
    single, pair = (seconds_of(partial(in_processes, alone, n)) for n in (1, 2))
    one, two = (first + last) / 2, sum(both) / 2
    return 1e6 * one / shapes, one / two, 2 * single / pair, share_outside_kernels(alone)


def batches(seed: int, rounds: int) -> str:
    rows = []
    for kind, (growth, number) in KINDS.items():
        figures = {"verify_array": [], "verify_many": []}
        for turn in range(rounds):
            shapes = list(ps.random_shapes(60, number, seed=seed + turn, **growth))
            cells = np.array([list(shape) for shape in shapes], np.int8)
            as_reports(shapes[:100], threads=1)  # so that all the code is loaded
            figures["verify_array"].append(one_round(partial(ps.verify_array, cells), number))
            figures["verify_many"].append(one_round(partial(as_reports, shapes), number))
        for call, by_round in figures.items():
            each, gain, most, outside = map(median, zip(*by_round, strict=True))
            gains = f"{gain:.2f}×", f"{most:.2f}×"
            rows.append([kind, call, digits(each), *gains, f"{outside:.1%}"])
    heads = ["shapes", "call", "µs a shape", "two threads", "two processes", "outside the kernels"]
    return markdown(heads, rows)


def peak_memory(seed: int) -> str:
    """The shapes repeat, since making 100,000 takes longer than verifying them."""
    shapes = list(ps.random_shapes(60, 1000, flat=True, seed=seed))
    cells = np.array([list(shape) for shape in shapes], np.int8)

    def as_table(times: int) -> int:
        return len(ps.verify_array(np.tile(cells, (times, 1, 1))))

    def as_stream(times: int) -> int:
        return sum(1 for _ in ps.verify_many(shape for _ in range(times) for shape in shapes))

    rows = []
    for name, call in {"verify_array": as_table, "verify_many": as_stream}.items():
        runs = race_calls({str(times): partial(call, times) for times in (10, 100)}, rounds=1)
        rows.append([name, *(f"{each.megabytes:.0f}" for each in runs.values())])
    return markdown(["peak MB", "10,000 shapes", "100,000 shapes"], rows)


def designers_loop(rounds: int) -> str:
    def loop(ask: Callable) -> int:
        return sum(bool(ask("3x5", pieces=triple)) for triple in TRIPLES)

    calls = {ask.__name__: partial(loop, ask) for ask in (ps.count, ps.is_unique, ps.solve)}
    calls["count, by the bitset engine"] = partial(loop, partial(ps.count, engine="bitset"))
    runs = race_calls(calls, rounds)
    if {each.last.answer for each in runs.values()} != {7}:
        raise SystemExit("seven triples fill the box")
    rows = [[name, digits(1e6 * each.seconds / len(TRIPLES))] for name, each in runs.items()]
    return markdown(["three pentominoes in 3x5", "µs a set"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=20261231)
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    print(peak_memory(given.seed), flush=True)
    print(designers_loop(given.rounds), flush=True)
    print(batches(given.seed, given.rounds), hardware(), sep="")


if __name__ == "__main__":
    main()
