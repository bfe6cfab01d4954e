"""What certificates cost: their size, and the times to make and check them, on one thread."""

import json
import tempfile
from pathlib import Path
from statistics import median

import polysolve as ps
from benchmarks.harness import digits, hardware, table
from polysolve.clock import clock
from polysolve.formats.audit import audit_file
from polysolve.formats.streams import JSON_LINES, file_stream

ROUNDS = 3
WORK = {
    "2x30": ["2x30"],
    "100 ragged solids": list(ps.random_shapes(60, 100, flat=False, ragged=True)),
}


def verify(shapes: list, certify: bool, path: Path) -> float:
    began = clock.now()
    reports = [ps.verify(shape, certify=certify, threads=1) for shape in shapes]
    seconds = clock.now() - began
    with file_stream(path, JSON_LINES) as stream:
        for report in reports:
            stream.add(report.name, report)
    return seconds


def check(path: Path) -> float:
    began, audit = clock.now(), audit_file(path, None, lambda *_: None)
    if audit.faults or audit.unchecked or audit.unknown:
        raise SystemExit("a report did not pass check --strict")
    return clock.now() - began


def row(name: str, path: Path) -> list[str]:
    shapes = WORK[name]
    verify(shapes[:1], True, path)  # loads the kernels
    rounds = [
        (verify(shapes, False, path), verify(shapes, True, path), check(path))
        for _ in range(ROUNDS)
    ]
    positions = [p for line in path.read_text().splitlines() for p in json.loads(line)["positions"]]
    held = [each["certificate"] for each in positions if "certificate" in each]
    return [
        name,
        f"{len(held):,}",
        str(sum("steps" in each for each in held)),
        digits(sum(len(json.dumps(each)) for each in held) / 1000),
        *(digits(median(seconds)) for seconds in zip(*rounds, strict=True)),
        *(f"{digits(median(each[part] / each[0] for each in rounds))}×" for part in (1, 2)),
    ]


def main() -> None:
    heads = ["shapes", "positions certified", "certificates", "kB", "plain, s", "certified, s"]
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(name, Path(folder) / "reports.jsonl") for name in WORK]
    print(table([*heads, "check, s", "certified ÷ plain", "check ÷ plain"], rows), hardware())


if __name__ == "__main__":
    main()
