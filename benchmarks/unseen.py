"""The fair figures: peers at their best, on puzzles that no constant of ours was fitted to.

Each job is timed twice: the search alone, and as a whole process. Needs the `bench` extra.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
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
from polysolve.benchmark.race import Reply, Trial, race, race_calls
from polysolve.benchmark.trials import SHOWN, Case, try_solver
from polysolve.cover.exact_cover import unwrap
from polysolve.encode.promise import Promise
from polysolve.model.documents import puzzle_document
from polysolve.results.benchmark import digits, markdown

PEERS = tuple(peers.PEERS)
TURN = 5  # shapes
CUT_OFF = 1.0  # seconds for one shape
MINIEXACT = Path(sys.executable).with_name("miniexact")  # its own program, in C
MINIEXACT_ENDINGS = (10, 20)  # its exit statuses for a solution and for no more


def promises_kept(number: int, flat: bool, seed: int) -> list[ps.Puzzle]:
    shapes = ps.random_shapes(60, 100 * number, flat=flat, seed=seed)
    return list(islice((report.puzzle for report in map(ps.verify, shapes) if report), number))


def verified(puzzle: ps.Puzzle, stopwatch) -> Reply:
    """Our default, with its set-up, its checker, and its test that each solution comes apart."""
    puzzle = puzzle.replace(target=list(puzzle.target.shape))  # so that no forked page is copied
    with stopwatch.running():
        is_kept = ps.verify(puzzle, threads=1).ok
    return Reply(bytes([SHOWN]) * 60 * is_kept)


def verify_search(puzzles: list[ps.Puzzle], turn: int) -> dict[ps.Puzzle, dict[str, float]]:
    """Time each shape once, since a repeat is quicker. The solvers take turns of so many shapes.

    A peer that is cut off counts as the limit, which errs in its favour.
    """

    def trial(name: str, puzzle: ps.Puzzle) -> Trial:
        if name == "polysolve":
            return partial(verified, puzzle)
        case = Case(puzzle.name, "verify", puzzle)
        return partial(try_solver, case, partial(peers.prepare, name, True))

    warm_up = ps.open_puzzle("3x4x5")
    turns = [[warm_up], *(puzzles[first : first + turn] for first in range(0, len(puzzles), turn))]
    order = [(name, each) for some in turns for name in ("polysolve", *PEERS) for each in some]
    heats = [{name: trial(name, puzzle)} for name, puzzle in order]
    timings = defaultdict(dict)
    for (name, puzzle), heat in zip(order, race(heats, 1, CUT_OFF, quick=0), strict=True):
        if heat[name].last.status != "timeout" and heat[name].last.answer != bytes([SHOWN]) * 60:
            raise SystemExit(f"{puzzle.name}: {name} does not find that the promise is kept")
        timings[puzzle][name] = heat[name].seconds
    return {puzzle: timings[puzzle] for puzzle in puzzles}


def median_shape(timings: Collection[dict[str, float]]) -> dict[str, float]:
    return {name: median(each[name] for each in timings) for name in ("polysolve", *PEERS)}


def count_search(puzzle: ps.Puzzle, published: int, rounds: int) -> dict[str, float]:
    benchmark = ps.bench(puzzle, ["auto", *PEERS], rounds=rounds, time_limit=None)
    if {each.answer for each in benchmark} != {published}:
        raise SystemExit(f"not the published count:\n{benchmark}")
    return {each.solver.replace("auto", "polysolve"): each.seconds for each in benchmark}


def miniexact_text(cover: ps.ExactCover) -> str:
    """Write a cover whose items are all exact, with the large pieces first."""
    matrix = unwrap(cover)
    options = [matrix.items[start:end].tolist() for start, end in pairwise(matrix.starts)]
    lists = [range(matrix.item_count), *sorted(options, key=len, reverse=True)]
    items, *rows = (" ".join(f"i{item}" for item in each) for each in lists)
    return f"< {items} >\n" + "".join(f"{row};\n" for row in rows)


def run(command: list, endings: Collection[int] = (0,), **environment: str) -> None:
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    ended = subprocess.run(command, env=os.environ | environment, text=True, **streams)
    if ended.returncode not in endings:
        raise RuntimeError(f"{command[0]} failed:\n{ended.stderr}")


def whole_processes(
    job: str, puzzles: list[ps.Puzzle], covers: Iterable[ps.ExactCover], rounds: int
) -> dict[str, float]:
    """Ours starts from the puzzles, and miniexact's from covers that are made for it beforehand."""
    with TemporaryDirectory() as folder:
        given = Path(folder, "puzzles.jsonl" if job == "verify" else "puzzle.json")
        given.write_text("".join(json.dumps(puzzle_document(each)) + "\n" for each in puzzles))
        ours = [sys.executable, "-m", "polysolve", job, given, "--threads", "1"]
        theirs = [MINIEXACT, "-x", *["-e"] * (job == "count")]
        for number, cover in enumerate(covers):
            theirs.append(path := Path(folder, f"{number}.xc"))
            path.write_text(miniexact_text(cover))
        calls = {
            "polysolve": partial(run, ours),
            "miniexact": partial(run, theirs, MINIEXACT_ENDINGS),
        }
        calls["polysolve"]()  # so that its kernels are compiled
        return {name: runs.seconds for name, runs in race_calls(calls, rounds).items()}


def best_peer(seconds: dict[str, float]) -> float:
    return min(seconds[peer] for peer in PEERS if peer in seconds)


def lead(seconds: dict[str, float]) -> float:
    return best_peer(seconds) / seconds["polysolve"]


def row(name: str, *timings: dict[str, float]) -> list[str]:
    cells = [name]
    for each in timings:
        cells += [digits(each["polysolve"]), digits(best_peer(each)), f"{digits(lead(each))}×"]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", type=int, default=25, help="flat ones, and solid ones")
    parser.add_argument("--seed", type=int, default=20261231)
    parser.add_argument("--rounds", type=int, default=3)
    given, rows, leads = parser.parse_args(), [], []
    for kind, flat in (("flat shapes", True), ("solids", False)):
        kept = promises_kept(given.shapes, flat, given.seed)
        in_turns, alone = verify_search(kept, TURN), verify_search(kept, 1)
        middle = sorted(kept, key=lambda puzzle: lead(alone[puzzle]))[len(kept) // 2]
        for name, timings, puzzles in (
            (f"{len(kept)} random {kind}", in_turns, kept),
            ("one of them alone", alone, [middle]),
        ):
            covers = (cover for each in puzzles for cover in position_covers(Promise(each)))
            whole = whole_processes("verify", puzzles, covers, given.rounds)
            rows.append(row(f"verify {name}", median_shape(timings.values()), whole))
    for name, (puzzle, published) in UNTUNED.items():
        covers = (cover for _, cover in SharedCount(puzzle, "distinct").parts())
        whole = whole_processes("count", [puzzle], covers, given.rounds)
        search = count_search(puzzle, published, given.rounds)
        rows.append(row(f"count {name}", search, whole))
        leads.append((lead(search), lead(whole)))
    of_search, of_whole = (f"{digits(geometric_mean(each))}×" for each in zip(*leads, strict=True))
    rows.append(["the counts' geometric mean", "", "", of_search, "", "", of_whole])
    heads = ["job", "search: ours, s", "peer, s", "lead"]
    heads += ["process: ours, s", "peer, s", "lead"]
    print(markdown(heads, rows), hardware(), sep="")


if __name__ == "__main__":
    main()
