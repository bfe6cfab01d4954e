"""The fair figures: peers at their best, on puzzles that no constant of ours was fitted to.

Each job is timed twice: the search alone, and as a whole process. Needs the `bench` extra.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import polysolve as ps
from benchmarks.puzzles import UNTUNED
from polysolve.benchmark import peers
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.covers import SharedCount, position_covers
from polysolve.benchmark.race import Reply, race, race_calls
from polysolve.benchmark.trials import SHOWN, Case, try_solver
from polysolve.cover.problem import unwrap
from polysolve.puzzle.documents import puzzle_document
from polysolve.puzzle.promise import Promise
from polysolve.timings import digits, markdown

PEERS = ("miniexact", "xcover")
CUT_OFF = 1.0  # seconds for one shape
ALONE = Path(__file__).with_name("miniexact_alone.py")


def promises_kept(number: int, flat: bool, seed: int) -> list[ps.Puzzle]:
    shapes = ps.random_shapes(60, 100 * number, flat=flat, seed=seed)
    return list(islice((report.puzzle for report in map(ps.verify, shapes) if report), number))


def verified(puzzle: ps.Puzzle, stopwatch) -> Reply:
    """Our default, with its set-up, its checker, and its test that each solution comes apart."""
    with stopwatch.running():
        is_kept = ps.verify(puzzle, threads=1).ok
    return Reply(bytes([SHOWN]) * 60 * is_kept)


def verify_search(puzzles: list[ps.Puzzle], rounds: int) -> dict[ps.Puzzle, dict[str, float]]:
    """Leave out the shapes on which miniexact is cut off, as a few would outweigh all the rest."""

    def heat(puzzle: ps.Puzzle) -> dict:
        case = Case(puzzle.name, "verify", puzzle)
        theirs = {p: partial(try_solver, case, partial(peers.prepare, p, True)) for p in PEERS}
        return {"polysolve": partial(verified, puzzle), **theirs}

    results = dict(zip(puzzles, race(list(map(heat, puzzles)), rounds, CUT_OFF), strict=True))
    for puzzle, heats in results.items():
        if len({runs.last.answer for runs in heats.values() if runs.last.status != "timeout"}) > 1:
            raise SystemExit(f"{puzzle.name}: the solvers disagree")
    return {
        puzzle: {name: runs.seconds for name, runs in heats.items()}
        for puzzle, heats in results.items()
        if heats["miniexact"].last.status == "ok"
    }


def median_shape(timings: Collection[dict[str, float]]) -> dict[str, float]:
    return {name: median(each[name] for each in timings) for name in ("polysolve", *PEERS)}


def count_search(puzzle: ps.Puzzle, published: int, rounds: int) -> dict[str, float]:
    benchmark = ps.bench(puzzle, ["auto", *PEERS], rounds=rounds, time_limit=None)
    if {each.answer for each in benchmark} != {published}:
        raise SystemExit(f"not the published count:\n{benchmark}")
    return {each.solver.replace("auto", "polysolve"): each.seconds for each in benchmark}


def whole_processes(
    job: str, puzzles: list[ps.Puzzle], covers: Iterable[ps.ExactCover], rounds: int
) -> dict[str, float]:
    """Ours starts from the puzzles, and miniexact's from covers with the large pieces first."""
    with TemporaryDirectory() as folder:
        ours = Path(folder, "puzzles.jsonl" if job == "verify" else "puzzle.json")
        ours.write_text("".join(json.dumps(puzzle_document(each)) + "\n" for each in puzzles))
        with (theirs := Path(folder, "covers.jsonl")).open("w") as lines:
            for matrix in map(unwrap, covers):
                options = [matrix.items[a:b].tolist() for a, b in pairwise(matrix.starts)]
                options.sort(key=len, reverse=True)
                print(json.dumps([options, matrix.item_count]), file=lines)
        commands = {
            "polysolve": [sys.executable, "-m", "polysolve", job, ours, "--threads", "1"],
            "miniexact": [sys.executable, ALONE, job, theirs],
        }
        run = partial(subprocess.check_call, stdout=subprocess.DEVNULL)
        run(commands["polysolve"])  # so that its kernels are compiled
        results = race_calls({name: partial(run, each) for name, each in commands.items()}, rounds)
    return {name: runs.seconds for name, runs in results.items()}


def lead(seconds: dict[str, float]) -> float:
    return min(seconds[peer] for peer in PEERS if peer in seconds) / seconds["polysolve"]


def row(name: str, search: dict[str, float], whole: dict[str, float]) -> list[str]:
    halves = ([*map(digits, each.values()), f"{digits(lead(each))}×"] for each in (search, whole))
    return [name, *next(halves), *next(halves)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", type=int, default=50, help="flat ones, and solid ones")
    parser.add_argument("--seed", type=int, default=20261229)
    parser.add_argument("--rounds", type=int, default=3)
    given, rows, leads = parser.parse_args(), [], []
    for kind, flat in (("flat shapes", True), ("solids", False)):
        timings = verify_search(promises_kept(given.shapes, flat, given.seed), given.rounds)
        middle = sorted(timings, key=lambda puzzle: lead(timings[puzzle]))[len(timings) // 2]
        batches = {f"{len(timings)} of {given.shapes} {kind}": [*timings], "one of them": [middle]}
        for name, puzzles in batches.items():
            covers = (cover for each in puzzles for cover in position_covers(Promise(each)))
            whole = whole_processes("verify", puzzles, covers, given.rounds)
            rows.append(row(f"verify {name}", median_shape([*map(timings.get, puzzles)]), whole))
    for name, (puzzle, published) in UNTUNED.items():
        covers = (cover for _, cover in SharedCount(puzzle, "distinct").parts())
        whole = whole_processes("count", [puzzle], covers, given.rounds)
        search = count_search(puzzle, published, given.rounds)
        rows.append(row(f"count {name}", search, whole))
        leads.append((lead(search), lead(whole)))
    of_search, of_whole = (f"{digits(geometric_mean(each))}×" for each in zip(*leads, strict=True))
    rows.append(["the counts' geometric mean", "", "", "", of_search, "", "", of_whole])
    heads = ["job", "search: ours, s", *(f"{peer}, s" for peer in PEERS), "lead"]
    heads += ["process: ours, s", "miniexact, s", "lead"]
    print(markdown(heads, rows), hardware(), sep="")


if __name__ == "__main__":
    main()
