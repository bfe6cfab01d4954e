"""Convert a BurrTools file, which may hold more than its puzzles."""

import gzip
import logging

from polysolve.errors import InputError, located
from polysolve.formats.burrtools.reading import Book
from polysolve.formats.contents import listed
from polysolve.formats.disk import PathLike, write_atomically
from polysolve.formats.files import check_destination, format_of, read_file, save
from polysolve.puzzle.model import Puzzle


def is_burrtools(path: PathLike) -> bool:
    return bool((kind := format_of(path)) and kind.ending in (".xmpuzzle", ".xml"))


def convert_burrtools(source: PathLike, path: PathLike, problem: int | None) -> None:
    """Copy the file whole, or write one problem in another format and note what is left."""
    ending = check_destination(Puzzle, path).ending
    with located(source):
        book = Book(read_file(source, problem)[1])
        if not is_burrtools(path) and problem is None and len(book.titles) > 1:
            choices = listed(book.titles)
            raise InputError(f"{ending} holds one problem; pick it with `problem=`: {choices}")
        result = book.text().encode() if is_burrtools(path) else book.puzzle(book.chosen)
    if isinstance(result, bytes):
        write_atomically(path, gzip.compress(result, mtime=0) if ending == ".xmpuzzle" else result)
        return
    save(result, path)
    if extras := book.extras(book.chosen):
        note = "note: no part of the puzzle, and so not copied: %s"
        logging.getLogger("polysolve").warning(note, ", ".join(extras))
