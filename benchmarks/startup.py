"""Whole processes: a first run, a later one, and a plain script beside ours.

Needs the `bench` extra.
"""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polysolve as ps
from benchmarks.unseen import promises_kept, run
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.model.catalogue import section
from polysolve.results.benchmark import digits, markdown

ROUNDS, FIRST_RUNS = 9, 3
SEED = 20261230
SCRIPT = Path(__file__).with_name("plain_script.py")
COMMANDS = ("verify", "verify 2x30", "count pentominoes", "verify 3x4x5", "compile")
POLYSOLVE = [sys.executable, "-m", "polysolve"]
ANSWERS = (0, 1)  # exit statuses

Rows = Iterator[list[str]]


def polysolve(command: str, **environment: str) -> None:
    run([*POLYSOLVE, *command.split()], ANSWERS, **environment)


def first_runs() -> dict[str, float]:
    """Run the commands in turn, from an empty cache."""
    with TemporaryDirectory() as cache:
        calls = {each: partial(polysolve, each, NUMBA_CACHE_DIR=cache) for each in COMMANDS}
        return {each: runs.every[0].seconds for each, runs in race_calls(calls, 1).items()}


def commands() -> Rows:
    yield ["command", "first run, s", "later, s", "later ÷ `import numpy`"]
    firsts = [first_runs() for _ in range(FIRST_RUNS)]
    programs = ["import polysolve as ps; ps.verify('3x4x5')", "import numpy"]
    calls = {each: partial(polysolve, each) for each in COMMANDS}
    calls |= {each: partial(run, [sys.executable, "-c", each]) for each in programs}
    later = {name: runs.seconds for name, runs in race_calls(calls, ROUNDS).items()}
    for name, seconds in later.items():
        first = digits(median(each[name] for each in firsts)) if name in COMMANDS else ""
        command = f"polysolve {name}" if name in COMMANDS else name
        yield [command, first, digits(seconds), f"{digits(seconds / later['import numpy'])}×"]


def beside_a_script() -> Rows:
    yield ["verify", "polysolve, s", "the script, s", "lead"]
    flat, solid = (promises_kept(25, is_flat, SEED) for is_flat in (True, False))
    jobs = {
        "25 random flat shapes": flat,
        "the first of them": flat[:1],
        "25 random solids": solid,
        "the first of those": solid[:1],
        "3x4x5": [ps.open_puzzle("3x4x5")],
        "the 25 built-in shapes": list(map(ps.open_puzzle, section("shapes"))),
    }
    for name, puzzles in jobs.items():
        ours, theirs = both_processes(puzzles)
        yield [name, digits(ours), digits(theirs), f"{digits(theirs / ours)}×"]


def both_processes(puzzles: list[ps.Puzzle]) -> list[float]:
    """Both start from the cells of the targets, and have to say that the promise is kept."""
    targets = [list(puzzle.target.shape) for puzzle in puzzles]
    pieces = [list(piece.shape) for piece in puzzles[0].pieces]
    with TemporaryDirectory() as folder:
        shapes, job = Path(folder, "shapes.jsonl"), Path(folder, "job.json")
        shapes.write_text("".join(json.dumps(target) + "\n" for target in targets))
        job.write_text(json.dumps({"pieces": pieces, "targets": targets}))
        calls = {
            "ours": partial(run, [*POLYSOLVE, "verify", shapes, "--threads", "1"]),
            "theirs": partial(run, [sys.executable, SCRIPT, job]),
        }
        return [runs.seconds for runs in race_calls(calls, 5).values()]


def main() -> None:
    ps.compile()
    for table in (commands, beside_a_script):
        heads, *rows = table()
        print(markdown(heads, rows), flush=True)
    print(hardware())


if __name__ == "__main__":
    main()
