"""Convert a BurrTools file, which may hold more than its puzzles."""

import logging
from collections.abc import Callable

from polysolve.base.errors import InputError, located
from polysolve.base.output import write_file
from polysolve.base.uses import PathLike
from polysolve.formats.burrtools.reading import Book
from polysolve.formats.contents import listed
from polysolve.formats.files import check_destination, is_burrtools, read_file, save
from polysolve.model.puzzle import Puzzle


def convert(
    source: PathLike, path: PathLike, problem: int | None, change: Callable[[Puzzle], Puzzle] | None
) -> None:
    """Copy the file whole, or write one problem anew and say what is no part of it.

    `change` gives that problem other pieces or another promise.
    """
    ending = check_destination(Puzzle, path).ending
    with located(source):
        book = Book(read_file(source, problem)[1])
        original = book.puzzle(book.chosen) if change else None
    changed = change(original) if change and original else None
    is_copy = is_burrtools(path) and changed == original
    with located(source):
        if not is_copy and problem is None and len(book.titles) > 1:
            holder = "a changed file" if is_burrtools(path) else ending
            choices = listed(book.titles)
            raise InputError(f"{holder} holds one problem; pick it with `problem=`: {choices}")
        result = book.text() if is_copy else changed or book.puzzle(book.chosen)
    if isinstance(result, str):
        write_file(path, result)
        return
    extras = ", ".join(book.extras(book.chosen))
    if extras and is_burrtools(path):
        raise InputError(
            f"{path}: a changed puzzle cannot keep what else {source} holds: {extras}; "
            "to do without those, convert it to .toml first"
        )
    save(result, path)
    if extras:
        note = "note: no part of the puzzle, and so not copied: %s"
        logging.getLogger("polysolve").warning(note, extras)
