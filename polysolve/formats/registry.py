"""The table of formats. Loading, saving, converting and batches know a format only from here."""

from collections.abc import Callable
from typing import Any, NamedTuple

from polysolve.base.limits import MAX_BULK_BYTES, MAX_FILE_BYTES
from polysolve.cover.problem import ExactCover
from polysolve.cover.subject import Subject
from polysolve.formats import bundgaard, busche, dlx, native, npy, plain, yass
from polysolve.formats.burrtools import reading, writing
from polysolve.formats.contents import Contents, PieceSet, SolutionList
from polysolve.formats.solved import check_has_puzzle
from polysolve.geometry.polycube import Polycube
from polysolve.making.stl import stl
from polysolve.model.puzzle import Puzzle
from polysolve.render.booklet import booklet
from polysolve.render.look import Look
from polysolve.render.page import MovesOf, page
from polysolve.render.svg import svg
from polysolve.results import streams
from polysolve.results.answers import Solution, Verdict
from polysolve.results.benchmark import HEADS, Benchmark, markdown
from polysolve.results.challenge import Challenge
from polysolve.results.packing import Packing
from polysolve.results.report import Report
from polysolve.results.schema import to_json


class Format(NamedTuple):
    ending: str
    read: Callable[[Contents], Subject] | None = None
    write: Callable[..., str | bytes] | None = None
    holds: tuple[type, ...] = ()  # what `write` can be given, or for reports `stream`
    takes: tuple[str, ...] = ()  # the keywords of `save` that `write` wants too
    limit: int = MAX_FILE_BYTES  # for reading
    pieces: Callable[[Contents], PieceSet] | None = None  # by default, those of its puzzle
    solutions: Callable[[Contents], list[Solution]] | None = None  # that it stores
    several: bool = False  # a file may hold several problems
    is_binary: bool = False  # `read` wants the bytes, and not their text
    shapes: bool = True  # `read` gives a puzzle, and not a bare exact cover
    recognises: Callable[[str], bool] | None = None  # a .txt file that is in this format
    stream: streams.Framing | None = None  # how it takes a batch's reports as they come


def _write_json(thing: object) -> str:
    check_has_puzzle(thing)
    return to_json(thing) + "\n"


def _write_lines(solutions: SolutionList) -> str:
    return "".join(map(_write_json, solutions))


def _write_html(thing: Any, look: Look, moves_of: MovesOf) -> str:
    is_booklet = isinstance(thing, list) and isinstance(thing[0], Challenge)
    return booklet(thing, look) if is_booklet else page(thing, look, moves_of)


def _write_markdown(benchmark: Benchmark) -> str:
    return f"{markdown(HEADS, benchmark.table())}\n{benchmark.conditions}\n"


_PUZZLES, _RESULTS = (Puzzle, Solution), (Solution, Verdict, Report, Challenge)
_BURRTOOLS = Format(
    ".xml",
    reading.read,
    writing.write,
    (*_PUZZLES, SolutionList),
    takes=("solutions",),
    limit=MAX_BULK_BYTES,
    pieces=reading.pieces,
    solutions=reading.solutions,
    several=True,
)
FORMATS = (
    Format(
        ".svg", None, svg, (Polycube, Puzzle, *_RESULTS, SolutionList, Benchmark), takes=("look",)
    ),
    Format(".html", None, _write_html, _RESULTS, takes=("look", "moves_of")),
    Format(".stl", None, stl, (Polycube, Puzzle, Solution), takes=("cube_size", "clearance")),
    Format(".toml", native.TOML.read, native.write_toml, _PUZZLES, pieces=native.TOML.pieces),
    Format(
        ".json",
        native.JSON.read,
        _write_json,
        (Puzzle, *_RESULTS, Packing, SolutionList, Benchmark),
        pieces=native.JSON.pieces,
        stream=streams.JSON,
    ),
    Format(".txt", plain.read, plain.write, _PUZZLES, pieces=plain.pieces),
    Format(".dlx", dlx.read, dlx.write, (Puzzle, ExactCover), limit=MAX_BULK_BYTES, shapes=False),
    _BURRTOOLS._replace(ending=".xmpuzzle"),
    _BURRTOOLS,
    Format(".jsonl", None, _write_lines, (Report, SolutionList), stream=streams.JSON_LINES),
    Format(".ndjson", None, _write_lines, (Report, SolutionList), stream=streams.JSON_LINES),
    Format(".csv", None, streams.timings_csv, (Report, Benchmark), stream=streams.CSV),
    Format(".md", None, _write_markdown, (Benchmark,)),
    Format(".txt", bundgaard.read, several=True, recognises=bundgaard.recognises),
    Format(".npy", npy.read, pieces=npy.pieces, several=True, is_binary=True),
    Format(".soma", yass.read),
    Format(".def", busche.read, several=True, recognises=busche.recognises),
)
BY_ENDING = {each.ending: each for each in reversed(FORMATS)}  # the first row of each
