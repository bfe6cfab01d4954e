"""Load and save anything, in the format that a file's ending names."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from polysolve.base.disk import opened, read_bytes, read_contents
from polysolve.base.errors import InputError, located, quoted, unknown
from polysolve.base.limits import MAX_FILE_BYTES
from polysolve.base.output import claim, write_file
from polysolve.base.uses import PathLike
from polysolve.base.values import is_list
from polysolve.cover.exact_cover import ExactCover
from polysolve.cover.subject import Subject
from polysolve.formats.contents import (
    NOT_A_PUZZLE,
    Contents,
    PieceSet,
    SolutionList,
    check_one_problem,
)
from polysolve.formats.jsonl import is_json_lines
from polysolve.formats.registry import BY_ENDING, FORMATS, Format
from polysolve.geometry.polycube import Polycube
from polysolve.model.parts import Piece, Target
from polysolve.model.puzzle import PlacedLike, Puzzle
from polysolve.results.answers import Solution, Verdict
from polysolve.results.benchmark import Benchmark
from polysolve.results.challenge import Challenge
from polysolve.results.cuts import Cut, Cuts
from polysolve.results.packing import Packing
from polysolve.results.report import BadInput, Report

Saveable = (
    Polycube
    | Piece
    | Target
    | Puzzle
    | Solution
    | Iterable[Solution]
    | Verdict
    | Packing
    | Report
    | Iterable[Report | BadInput]
    | Challenge
    | Iterable[Challenge]
    | Cut
    | Cuts
    | Benchmark
    | ExactCover
)

Result = Solution | Verdict | Report | BadInput | Packing | Challenge | Cut
Checkable = Result | Iterable[Result] | PathLike
_KINDS: dict[type, str] = {
    Polycube: "a polycube",
    Puzzle: "a puzzle",
    Solution: "a solution",
    SolutionList: "a list of solutions",
    Verdict: "a proof",
    Packing: "a packing",
    Report: "a report",
    Challenge: "a challenge",
    Cuts: "a list of designs",
    Benchmark: "a benchmark",
    ExactCover: "an exact cover",
}
_MEMBERS: dict[type, tuple[type, ...]] = {  # what a list of each kind may have
    Report: (Report, BadInput),
    Challenge: (Challenge,),
    SolutionList: (Solution,),
}
_ONLY_BURRTOOLS = "only a BurrTools file stores solutions beside its puzzle"


def load(path: PathLike, problem: int | None = None, pieces: PieceSet | None = None) -> Subject:
    """Read a .dlx file as an ExactCover, and any other format as a Puzzle."""
    with located(path):
        kind, contents = read_file(path, problem)
        assert kind.read is not None
        return kind.read(contents._replace(pieces=pieces))


def load_pieces(path: PathLike, problem: int | None = None) -> PieceSet:
    """Return the pieces of a file, which need have no target, and the moves that it gives them."""
    with located(path):
        kind, contents = read_file(path, problem)
        if kind.pieces:
            return kind.pieces(contents)
        puzzle = kind.read(contents) if kind.shapes and kind.read else None
        if not isinstance(puzzle, Puzzle):
            raise InputError(NOT_A_PUZZLE)
        return PieceSet(puzzle.pieces, puzzle.moves)


def load_board(path: PathLike) -> PlacedLike:
    """Return the drawing in a text file, or the pieces that any other file has placed."""
    with located(path):
        kind = format_of(path)
        if kind is None or kind.ending in (".txt", ".csv"):
            return unicodedata.normalize("NFC", read_contents(path, MAX_FILE_BYTES))
    puzzle = load(path)
    if not (isinstance(puzzle, Puzzle) and puzzle.placed):
        raise InputError(f"{path}: it has no placed pieces; draw the board in a .txt file")
    return puzzle.placed


def stored_solutions(path: PathLike, problem: int | None = None) -> list[Solution]:
    """Return the solutions stored in a BurrTools file. One that fails the checker is an error."""
    with located(path):
        if not (kind := format_of(path)) or not kind.solutions:
            raise InputError(_ONLY_BURRTOOLS)
        return kind.solutions(read_file(path, problem)[1])


def save(
    thing: Saveable, path: PathLike, solutions: Iterable[Solution] = (), **options: Any
) -> None:
    """Write a file whole or not at all. A writer gets the keywords that its format takes."""
    keywords = {"solutions": list(solutions), **options}
    with located(path):
        held, given = _sorted_out(thing, format_of(path))
    kind = check_destination(held, path)
    if keywords["solutions"] and "solutions" not in kind.takes:
        raise InputError(
            f"{path}: {kind.ending} cannot hold a list of solutions; {_ONLY_BURRTOOLS}"
        )
    if held is Report and kind.stream:
        from polysolve.results import streams

        is_lone = isinstance(given, Report)
        framing = getattr(streams, kind.stream)
        return streams.save_results([given] if is_lone else given, path, framing, not is_lone)
    if held is Report and not isinstance(given, Report):
        given = [each for each in given if isinstance(each, Report)]
        if not given:
            raise InputError(f"{path}: every input was bad, so there is nothing to draw")
    elif held is SolutionList:
        given = SolutionList(given)
    elif held is Challenge:
        given = [given] if isinstance(given, Challenge) else list(given)
    with located(path):
        assert kind.write is not None
        content = kind.write(
            given, **{name: keywords[name] for name in keywords.keys() & kind.takes}
        )
    return write_file(path, content)


def check_destination(held: type, path: PathLike) -> Format:
    """Refuse now, before a long search, a file that `save` would refuse for such a thing."""
    if held is Cut:
        held = _part_of_cut(format_of(path))
    suitable = [each.ending for each in FORMATS if held in each.holds]
    with located(path):
        if not (kind := format_of(path)):
            raise unknown("file ending", Path(path).suffix.lower(), suitable)
        if held not in kind.holds:
            why = "; an exact cover has no shapes" if held is ExactCover else ""
            raise InputError(
                f"{kind.ending} cannot hold {_KINDS[held]}; use {', '.join(suitable)}{why}"
            )
    claim(path)
    return kind


def format_of(path: PathLike) -> Format | None:
    """Go by the ending, less any .gz. Notepad may have added .txt to that of a file of ours."""
    name = Path(path).name.lower().removesuffix(".gz")
    inner = BY_ENDING.get(Path(name.removesuffix(".txt")).suffix)
    return inner if inner and inner.read and inner.write else BY_ENDING.get(Path(name).suffix)


def is_readable(path: PathLike) -> bool:
    return bool((kind := format_of(path)) and kind.read)


def holds_a_puzzle(path: PathLike) -> bool:
    return bool((kind := format_of(path)) and kind.read and kind.shapes and kind.in_folders)


def is_burrtools(path: PathLike) -> bool:
    return bool((kind := format_of(path)) and kind.ending in (".xmpuzzle", ".xml"))


def may_hold_results(path: PathLike) -> bool:
    return is_json_lines(str(path)) or bool((kind := format_of(path)) and kind.stream)


def may_hold_several(path: PathLike) -> bool:
    """Say whether a file's format has room for several problems."""
    if (kind := format_of(path)) and kind.ending == ".txt":
        with suppress(InputError):
            kind = read_file(path)[0]
    return bool(kind and kind.several)


def read_file(path: PathLike, problem: int | None = None) -> tuple[Format, Contents]:
    """Return a file's format, which has a reader, and what that reader is to be given."""
    if not (kind := format_of(path)) or not kind.read:
        with opened(path):  # if the file is missing, that is the better thing to say
            readable = [each.ending for each in FORMATS if each.read]
            raise unknown("file ending", Path(path).suffix.lower(), readable)
    if kind.is_binary:
        return kind, Contents("", _name_of(path), problem, read_bytes(path, kind.limit))
    text = read_contents(path, kind.limit)
    if kind.ending == ".txt":
        kind = next((each for each in FORMATS if each.recognises and each.recognises(text)), kind)
    if not kind.several:
        check_one_problem(problem)
    return kind, Contents(unicodedata.normalize("NFC", text), _name_of(path), problem)


def _name_of(path: PathLike) -> str:
    unpacked = Path(path).with_suffix("") if Path(path).suffix.lower() == ".gz" else Path(path)
    return os.fsencode(unpacked.stem).decode(errors="replace")


def _part_of_cut(kind: Format | None) -> type:
    """A design is saved with its solution, unless the pieces would then be placed in advance."""
    return Puzzle if kind and kind.ending in (".toml", ".json", ".dlx") else Solution


def _sorted_out(thing: Any, kind: Format | None) -> tuple[type, Any]:
    """Return a thing's kind, or that of its members, and what its writer is to be given."""
    if isinstance(thing, Packing | Verdict) and thing.solution:
        own = Packing if isinstance(thing, Packing) else Verdict
        thing = thing if kind and own in kind.holds else thing.solution
    if isinstance(thing, Cut):
        thing = thing.puzzle if _part_of_cut(kind) is Puzzle else thing.solution
    if isinstance(thing, Piece | Target):
        thing = thing.shape
    if held := next((each for each in _KINDS if isinstance(thing, each)), None):
        return held, thing
    members = iter(thing if is_list(thing) else [None])
    first = list(islice(members, 1))
    if not first:
        raise InputError("the list is empty, so there is nothing to save")
    held = next((each for each in _MEMBERS if isinstance(first[0], _MEMBERS[each])), Report)

    def checked(member: Any) -> Any:
        if not isinstance(member, _MEMBERS[held]):
            kinds = ", ".join(_KINDS.values())
            raise InputError(f"cannot save {quoted(thing)}; give {kinds} or a list of reports")
        return member

    return held, map(checked, chain([checked(first[0])], members))
