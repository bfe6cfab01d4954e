"""Shapes a second, memory and the slowest shape, for `polysolve verify` over random shapes.

    python benchmarks/batch.py --shapes 10000 -- --processes

Arguments after -- go to the command. Times run from its start, so they include imports. Memory is
the largest resident size of the command and its children together, sampled every 100 shapes.
"""

import argparse
import csv
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

POLYSOLVE = [sys.executable, "-m", "polysolve"]


def resident_megabytes(process):
    try:
        family = [process, *process.children(recursive=True)]
        return sum(each.memory_info().rss for each in family) / 2**20
    except psutil.NoSuchProcess:
        return 0


def measure(path, shapes, flags):
    command = [*POLYSOLVE, "verify", path, "--csv", "--time-limit", "10", *flags]
    began, tally, slowest, memory = time.perf_counter(), Counter(), (0.0, ""), 0.0
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for done, row in enumerate(csv.DictReader(process.stdout), 1):
            tally.update({key: int(row[key]) for key in ("solvable", "unsolvable", "unknown")})
            tally["shapes proven"] += row["verdict"] == "solvable"
            slowest = max(slowest, (float(row["seconds"]), row["name"]))
            if done % 100 == 0 or done == 1:
                memory = max(memory, resident_megabytes(process))
            if done % 1000 == 0 or done == shapes:
                print(
                    f"{done:>6,} shapes  {done / (time.perf_counter() - began):6.1f} a second  "
                    f"{memory:4.0f} MB  slowest {slowest[1]} {slowest[0]:.2f} s  {dict(tally)}",
                    flush=True,
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", type=int, default=10_000)
    parser.add_argument("--ragged", action="store_true")
    parser.add_argument("--file", help="shapes that were generated earlier")
    parser.add_argument("flags", nargs="*")
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        path = given.file or str(Path(folder, "shapes.jsonl"))
        if not given.file:
            growth = ["--random", str(given.shapes), *["--ragged"] * given.ragged]
            subprocess.run([*POLYSOLVE, "shapes", "60", *growth, "-o", path], check=True)
        measure(path, len(Path(path).read_text().splitlines()), given.flags)


if __name__ == "__main__":
    main()
