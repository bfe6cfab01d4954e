"""Other people's solvers, each at its best: large pieces first, and its input built beforehand."""

import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from polysolve.base.errors import Unsuited
from polysolve.cover.exact_cover import ExactCover, unwrap

MINIEXACT_FOUND = 10

Options = list[list[int]]
Listing = Callable[[], Iterator[Any]]


class Input(NamedTuple):
    options: Options
    exact: list[int]
    optional: list[int]
    wants_all: bool  # and not only the first solution


def installed() -> list[str]:
    return [name for name in PEERS if find_spec(name)]


def prepare(name: str, wants_solution: bool, cover: ExactCover) -> Callable[[], Any]:
    matrix = unwrap(cover)
    if (matrix.most != 1).any() or not matrix.option_sums(matrix.exact()).all():
        raise Unsuited("it takes no copies of a piece, and no option without an exact item")
    if not (matrix.item_sums(np.ones(matrix.option_count)) >= matrix.least).all():
        return lambda: 0  # none can be given an item with no option,
    if not matrix.option_count:
        return lambda: 1  # or no option at all
    order = np.argsort(-matrix.lengths(), kind="stable")
    ordered, exact = matrix.take(order), matrix.exact()
    options = [ordered.items[start:end].tolist() for start, end in pairwise(ordered.starts)]
    items = np.flatnonzero(exact).tolist(), np.flatnonzero(~exact).tolist()
    listed = PEERS[name](Input(options, *items, wants_all=not wants_solution))
    if wants_solution:
        return lambda: next((order[read()] for read in listed()), None)
    return listed


def _xcover(given: Input) -> Listing:
    with warnings.catch_warnings(action="ignore"):  # numba's, about its code
        from xcover.dancing_cells import algorithm_c
        from xcover.solvers import input_as_arrays

    list(algorithm_c(*input_as_arrays([[0], [1], [0, 1]], [0, 1], [])))  # so that it is compiled
    arrays = input_as_arrays(given.options, given.exact, given.optional)
    return lambda: (solution.copy for solution in algorithm_c(*arrays))


def _miniexact(given: Input) -> Listing:
    import miniexact

    solver = miniexact.miniexacts_x()
    numbers = {item: solver.primary(f"i{item}") for item in given.exact}
    numbers |= {item: solver.secondary(f"i{item}") for item in given.optional}
    for option in given.options:
        solver.add([numbers[item] for item in option])

    def read() -> list[int]:
        return [number - 1 for number in solver.selected_options()]

    return lambda: (read for _ in iter(lambda: solver.solve() == MINIEXACT_FOUND, False))


def _pyxcc(given: Input) -> Listing:
    """Its one call both numbers the items' names and searches, so that much set-up is timed."""
    pyxcc = import_module("pyxcc")  # out of sight of mypy, since its stubs are wrong

    exact = set(given.exact)
    options = [
        pyxcc.Option(
            str(number),
            [str(item) for item in option if item in exact],
            [(str(item), "") for item in option if item not in exact],
        )
        for number, option in enumerate(given.options)
    ]
    problem = pyxcc.Problem([*map(str, given.exact)], [*map(str, given.optional)], options)

    def listed() -> Iterator[Any]:
        found = pyxcc.solve(problem, given.wants_all)
        return repeat(lambda: [*map(int, found.first())], found.count())

    return listed


# Each yields, for each solution, a function that reads its options. A count does not pay for that.
PEERS = {"xcover": _xcover, "miniexact": _miniexact, "pyxcc": _pyxcc}
