"""What certificates cost: their size, and the times to make and check them, on one thread."""

import json
import tempfile
from functools import partial
from pathlib import Path

import polysolve as ps
from polysolve.benchmark.compare import hardware
from polysolve.benchmark.race import race_calls
from polysolve.results.benchmark import digits, markdown

ROUNDS = 3
WORK = {
    "2x30": ["2x30"],
    "100 ragged solids": list(ps.random_shapes(60, 100, flat=False, ragged=True)),
}


def verify(shapes: list, certify: bool) -> None:
    for shape in shapes:
        ps.verify(shape, certify=certify, threads=1)


def check(path: Path) -> None:
    if not ps.check(path, strict=True):
        raise ps.WrongAnswer("a report did not pass check --strict")


def row(name: str, path: Path) -> list[str]:
    shapes = WORK[name]
    ps.save(ps.verify_many(shapes, certify=True), path)
    calls = {
        "plain": partial(verify, shapes, False),
        "certified": partial(verify, shapes, True),
        "check": partial(check, path),
    }
    plain, *others = (runs.seconds for runs in race_calls(calls, ROUNDS).values())
    positions = [p for line in path.read_text().splitlines() for p in json.loads(line)["positions"]]
    held = [each["certificate"] for each in positions if "certificate" in each]
    return [
        name,
        f"{len(held):,}",
        str(sum("steps" in each for each in held)),
        digits(sum(len(json.dumps(each)) for each in held) / 1000),
        *map(digits, (plain, *others)),
        *(f"{digits(seconds / plain)}×" for seconds in others),
    ]


def main() -> None:
    heads = ["shapes", "positions certified", "certificates", "kB", "plain, s", "certified, s"]
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(name, Path(folder) / "reports.jsonl") for name in WORK]
    print(markdown([*heads, "check, s", "certified ÷ plain", "check ÷ plain"], rows), hardware())


if __name__ == "__main__":
    main()
