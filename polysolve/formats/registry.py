"""The table of formats. Loading, saving, converting and batches know a format only from here.

A format's module is imported only when a file needs it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from polysolve.base.lazy import on_demand
from polysolve.base.limits import MAX_BULK_BYTES, MAX_FILE_BYTES
from polysolve.cover.exact_cover import ExactCover
from polysolve.cover.subject import Subject
from polysolve.formats.contents import Contents, PieceSet, SolutionList
from polysolve.geometry.polycube import Polycube
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Solution, Verdict
from polysolve.results.benchmark import Benchmark, write_markdown
from polysolve.results.challenge import Challenge
from polysolve.results.cuts import Cuts
from polysolve.results.packing import Packing
from polysolve.results.report import Report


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
    in_folders: bool = True  # a folder or a glob stands for such a file, if that has `shapes`
    stream: str | None = None  # the Framing in which it takes a batch's reports as they come


def _own(name: str) -> Callable[..., Any]:
    return on_demand(f"formats.{name}")


_PUZZLES, _RESULTS = (Puzzle, Solution), (Solution, Verdict, Report, Challenge)
_BURRTOOLS = Format(
    ".xml",
    _own("burrtools.reading:read"),
    _own("burrtools.writing:write"),
    (*_PUZZLES, SolutionList),
    takes=("solutions",),
    limit=MAX_BULK_BYTES,
    pieces=_own("burrtools.reading:pieces"),
    solutions=_own("burrtools.reading:solutions"),
    several=True,
)
_JSON_LINES = Format(
    ".jsonl", write=_own("solved:write_lines"), holds=(Report, SolutionList), stream="JSON_LINES"
)
FORMATS = (
    Format(
        ".svg",
        write=on_demand("render.svg:svg"),
        holds=(Polycube, Puzzle, *_RESULTS, SolutionList, Benchmark),
        takes=("look",),
    ),
    Format(
        ".html",
        write=on_demand("render.booklet:write_html"),
        holds=_RESULTS,
        takes=("look", "moves_of"),
    ),
    Format(
        ".stl",
        write=on_demand("making.stl:stl"),
        holds=(Polycube, Puzzle, Solution),
        takes=("cube_size", "clearance"),
    ),
    Format(
        ".toml",
        _own("native:TOML.read"),
        _own("native:write_toml"),
        _PUZZLES,
        pieces=_own("native:TOML.pieces"),
    ),
    Format(
        ".json",
        _own("native:JSON.read"),
        _own("solved:write_json"),
        (Puzzle, *_RESULTS, Packing, SolutionList, Cuts, Benchmark),
        pieces=_own("native:JSON.pieces"),
        stream="JSON",
    ),
    Format(".txt", _own("plain:read"), _own("plain:write"), _PUZZLES, pieces=_own("plain:pieces")),
    Format(
        ".dlx",
        _own("dlx:read"),
        _own("dlx:write"),
        (Puzzle, ExactCover),
        limit=MAX_BULK_BYTES,
        shapes=False,
    ),
    _BURRTOOLS._replace(ending=".xmpuzzle"),
    _BURRTOOLS,
    _JSON_LINES,
    _JSON_LINES._replace(ending=".ndjson"),
    Format(
        ".csv",
        write=on_demand("results.streams:timings_csv"),
        holds=(Report, Benchmark),
        stream="CSV",
    ),
    Format(".md", write=write_markdown, holds=(Benchmark,)),
    Format(".txt", _own("bundgaard:read"), several=True, recognises=_own("bundgaard:recognises")),
    Format(".npy", _own("npy:read"), pieces=_own("npy:pieces"), several=True, is_binary=True),
    Format(".puz", _own("puz:read")),
    Format(
        ".scad",
        _own("puzzlecad.reading:read"),
        _own("puzzlecad.writing:write"),
        _PUZZLES,
        takes=("cube_size", "clearance"),
        pieces=_own("puzzlecad.reading:pieces"),
        several=True,
        in_folders=False,
    ),
    Format(".soma", _own("yass:read")),
    Format(".def", _own("busche:read"), several=True, recognises=_own("busche:recognises")),
)
BY_ENDING = {each.ending: each for each in reversed(FORMATS)}  # the first row of each
