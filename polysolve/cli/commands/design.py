"""polysolve design"""

import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from polysolve.api import run_design, save
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.values import whole
from polysolve.base.words import counted
from polysolve.cli import batches, options
from polysolve.cli.exits import Exit
from polysolve.cli.output import print_json, say
from polysolve.cli.progress import progress_bar
from polysolve.formats.burrtools.converting import is_burrtools
from polysolve.formats.files import check_destination
from polysolve.inputs import Amendment
from polysolve.model.documents import Document, puzzle_document
from polysolve.model.puzzle import Puzzle
from polysolve.model.single import without_promise
from polysolve.options import read_settings
from polysolve.parallel.settings import BatchSettings
from polysolve.results.designs import DEFAULT_SECONDS, DEFAULT_SETS, Design, Findings
from polysolve.results.documents import RESULT_VERSION

ENDINGS = (".toml", ".json", ".xmpuzzle", ".xml")
MOST_LISTED = 5


def run(
    shapes: Annotated[
        list[str], Argument(metavar="SHAPE", help="Shapes of one volume, as verify takes them.")
    ],
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Save the hardest: .toml, .json, .xmpuzzle."),
    ] = None,
    open_cells: options.Open = None,
    at: options.At = None,
    sizes: Annotated[
        str, Option(metavar="LIST", help="Sizes allowed, as 3-5; or of every piece, as 1,3,4,4.")
    ] = "1-6",
    count: Annotated[
        int | None, Option(metavar="N", help="How many pieces.", show_default="any")
    ] = None,
    flat: Annotated[bool, Option("--flat", help="Only pieces of one layer.")] = False,
    all_different: Annotated[
        bool, Option("--all-different/--repeats", help="Whether a piece may come twice.")
    ] = True,
    sets: Annotated[
        int, Option(metavar="N", help="Stop once N sets keep the promise.")
    ] = DEFAULT_SETS,
    best: Annotated[
        int, Option(metavar="N", help="Save the N hardest, as FILE, FILE-2 and so on.")
    ] = 1,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    checkpoint: batches.Checkpoint = None,
    scheduler: batches.Scheduler = None,
    processes: batches.Processes = False,
    json: options.Json = False,
) -> None:
    """Find sets of pieces that keep the promise on every shape, and rank them by difficulty."""
    settings = read_settings(threads=threads, seed=seed, time_limit=time_limit)
    batch = BatchSettings(checkpoint, scheduler, processes)
    sets = max(whole("the number of sets", sets, 1), whole("--best", best, 1))
    paths = _paths(output, best) if output else []
    sources = list(batches.open_sources(shapes, None, None, Amendment(open_cells), checkpoint))
    first = sources[0].puzzle if sources else None
    if output and is_burrtools(output) and isinstance(first, Puzzle):
        with located(output):
            without_promise(first)  # to be refused now, and not after the search
    with progress_bar() as update:
        findings = run_design(
            sources,
            at,
            _sizes(sizes),
            count,
            flat,
            all_different,
            sets,
            settings,
            batch,
            lambda now: update(_tally(now), len(now.designs) / sets),
        )
    ranked = findings.ranked()
    saved = dict(zip(paths, ranked, strict=False))
    for path, design in saved.items():  # first, in case nobody reads to the end of the output
        save(design.puzzles[0], path)
    if json:
        print_json(_document(findings, list(saved)))
    else:
        _print(findings, max(best, MOST_LISTED))
        for path in saved:
            say(f"wrote {path}")
    raise typer.Exit(Exit.YES if ranked else Exit.NO if findings.complete else Exit.UNKNOWN)


def _sizes(text: str) -> list[int]:
    """
    >>> _sizes("1, 4-6"), _sizes("3 4 4")
    ([1, 4, 5, 6], [3, 4, 4])
    """
    sizes: list[int] = []
    for part in re.split(r"[,+\s]+", text.strip(" ,")):
        span = re.fullmatch(r"([0-9]{1,2})(?:(?:-|–|\.\.)([0-9]{1,2}))?", part)
        if not span or not (within := range(int(span[1]), int(span[2] or span[1]) + 1)):
            raise InputError(f"--sizes is a list such as 3-5 or 1,3,4,4, not {quoted(text)}")
        sizes += within
    return sizes


def _paths(output: Path, best: int) -> list[Path]:
    if output.suffix.lower() not in ENDINGS:
        raise InputError(f"{output}: a set is saved as one of {', '.join(ENDINGS)}")
    paths = [output, *(output.with_stem(f"{output.stem}-{n}") for n in range(2, best + 1))]
    for path in paths:
        check_destination(Puzzle, path)
    return paths


def _tally(findings: Findings) -> str:
    return f"{len(findings.designs):,} of {counted(findings.tried.total(), 'set')} kept the promise"


def _print(findings: Findings, most: int) -> None:
    undecided = findings.tried["unknown"]
    ending = "; there are no others" if findings.complete else ""
    say(
        _tally(findings)
        + (f", and {undecided:,} were left undecided" if undecided else ending)
        + "."
    )
    for rank, design in enumerate(findings.ranked()[:most], 1):
        pieces = counted(sum(piece.least for piece in design.pieces), "piece")
        say(f"{rank}. {pieces}, about {design.solutions_per_position:.2g} solutions a position")
        drawings = [piece.shape.drawing() for piece in design.pieces for _ in range(piece.least)]
        say("   " + "  ".join(drawings))


def _document(findings: Findings, paths: list[Path]) -> Document:
    sets = list(map(_set_document, findings.ranked()))
    for document, path in zip(sets, paths, strict=False):
        document["file"] = str(path)
    return {
        "version": RESULT_VERSION,
        "tried": findings.tried.total(),
        "undecided": findings.tried["unknown"],
        "complete": findings.complete,
        "sets": sets,
    }


def _set_document(design: Design) -> Document:
    estimates = zip(design.puzzles, design.solutions, strict=True)
    return {
        "pieces": puzzle_document(design.puzzles[0])["pieces"],
        "solutions_per_position": design.solutions_per_position,
        "shapes": [{"name": p.name, "estimate": e.value, "error": e.error} for p, e in estimates],
    }
