"""Search some ready-made exact covers with miniexact, in a process that loads nothing else.

Usage: miniexact_alone.py verify|count FILE. It prints how many are solvable, or their solutions.
"""

import json
import sys
from pathlib import Path

import miniexact

FOUND = 10


def solutions(options: list[list[int]], items: int, wants_all: bool) -> int:
    solver = miniexact.miniexacts_x()
    numbers = [solver.primary(f"i{item}") for item in range(items)]
    for option in options:
        solver.add([numbers[item] for item in option])
    found = 0
    while (wants_all or not found) and solver.solve() == FOUND:
        found += 1
    return found


if __name__ == "__main__":
    job, path = sys.argv[1:]
    with Path(path).open() as covers:
        print(sum(solutions(*json.loads(line), job == "count") for line in covers))
