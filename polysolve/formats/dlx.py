"""Knuth's DLX text: a line that names the items, then a line for each option.

DLX1 has primary items and, after a lone |, secondary ones. DLX3 adds bounds, as in 0:2|name.
The colours of DLX2 are refused.
"""

import logging
import re
from array import array
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from io import StringIO
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import InputError, located, quoted, unknown
from polysolve.base.limits import MAX_ENTRIES
from polysolve.cover.exact_cover import ExactCover, unwrap, wrap
from polysolve.cover.problem import UNBOUNDED, Matrix, matrix_of
from polysolve.cover.subject import Subject
from polysolve.formats.contents import Contents
from polysolve.model.parts import Piece
from polysolve.model.puzzle import Puzzle

HEADING = "| polysolve DLX text, version 1"

_BOUNDED = re.compile(r"(?:(?:([0-9]{1,10}):)?([0-9]{1,10})\|)?([^:|]+)")
_PORTABLE_NAME = re.compile(r"(?!/)(?:(?![:|])[!-~]){1,8}")
_notes = logging.getLogger("polysolve")


def read(contents: Contents) -> ExactCover:
    """Read an exact cover, whose items are named as in the file."""
    lines = _lines(contents.text)
    first, words = next(((n, words) for n, words in lines if words[0][0] != "/"), (0, []))
    if not words:
        raise InputError("there is only comment, and no line that names the items")
    with located(f"line {first}"):
        bounds, primaries = _read_items(words)
    numbers = {name: number for number, name in enumerate(bounds)}
    lengths, entries = array("i"), array("i")
    dropped = []
    for line, words in lines:
        option = [numbers.get(word, -1) for word in words]
        if min(option) < 0 or len(set(option)) < len(option):
            raise InputError(f"line {line}: {_fault(words, numbers)}")
        if min(option) >= primaries:
            dropped.append(line)
            continue
        lengths.append(len(option))
        entries.extend(option)
        if len(entries) > MAX_ENTRIES:
            raise InputError(
                f"line {line}: the options are past the limit of {MAX_ENTRIES:,} entries"
            )
    if dropped:
        more = f", and {len(dropped) - 1} more like it" if dropped[1:] else ""
        _notes.warning("note: dropped the option on line %d%s: no primary item", dropped[0], more)
    least, most = zip(*bounds.values(), strict=True)
    return wrap(matrix_of(lengths, entries, least, most), bounds)


def write(subject: Subject) -> str:
    return _puzzle_text(subject) if isinstance(subject, Puzzle) else _cover_text(subject)


def _cover_text(cover: ExactCover) -> str:
    """Write an exact cover, with its options in their order."""
    for item, (_, most) in zip(cover.items, cover.bounds, strict=True):
        if most == 0:
            raise InputError(f"DLX text cannot hold the bound of 0 on the item {quoted(item)}")
    return _text(unwrap(cover), cover.items, [])


def _puzzle_text(puzzle: Puzzle) -> str:
    """Write the exact cover whose solutions are the raw solutions of a puzzle."""
    cover = puzzle.exact_cover()
    comments = [f"puzzle {puzzle.name!a}: an option is the cells x,y,z of one piece, and the piece"]
    comments += [f"placed in advance: {p.piece!a} on {list(p.cells)}" for p in puzzle.placed]
    comments += [f"label {label!a} on {list(cell)}" for cell, label in puzzle.target.labels]
    comments += [f"box, open on side {side} at {list(at)}" for side, at in puzzle.openings or ()]
    comments += [f"piece {p.name!a} is in group {_group(p)}" for p in puzzle.pieces if p.group]
    matrix, kept = _without_idle_items(unwrap(cover))
    return _text(matrix, [cover.items[item] for item in kept], comments)


def _group(piece: Piece) -> object:
    return piece.group if isinstance(piece.group, int) else dict(piece.group)


def _lines(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(StringIO(text), 1):
        if (words := line.split()) and not words[0].startswith("|"):
            yield number, words


def _read_items(words: list[str]) -> tuple[dict[str, tuple[int, int]], int]:
    """Return each item's bounds, and how many items are primary."""
    words = [part for word in words for part in re.split(r"^(\|)", word) if part]  # "a b |c"
    if words.count("|") > 1:
        raise InputError("a second lone |; one parts the primary items from the secondary ones")
    primaries = words.index("|") if "|" in words else len(words)
    bounds = {}
    for number, word in enumerate(word for word in words if word != "|"):
        name, pair = _read_item(word, is_primary=number < primaries)
        if name in bounds:
            raise InputError(f"the item {quoted(name)} is named twice")
        bounds[name] = pair
    return bounds, primaries


def _read_item(word: str, is_primary: bool) -> tuple[str, tuple[int, int]]:
    if not (match := _BOUNDED.fullmatch(word)) or not word.isprintable():
        raise InputError(
            f"{quoted(word)} is not an item: write name, 2|name or 0:2|name, with visible "
            "characters but no : or | in the name, and a space on each side of a lone |"
        )
    if match[2] is None:
        return word, (int(is_primary), 1)
    if not is_primary:
        raise InputError(f"{quoted(word)}: only a primary item, before the lone |, can have bounds")
    least, most = int(match[1] or match[2]), int(match[2])
    if not max(least, 1) <= most <= UNBOUNDED:
        raise InputError(f"{quoted(word)}: bounds u:v need u <= v, and v from 1 to {UNBOUNDED:,}")
    return match[3], (least, most)


def _fault(words: list[str], numbers: dict[str, int]) -> str:
    """Say what is wrong with an option."""
    strange = next((word for word in words if word not in numbers), None)
    if strange is None:
        [(twice, _)] = Counter(words).most_common(1)
        return f"the option names the item {quoted(twice)} twice"
    if ":" in strange and strange.partition(":")[0] in numbers:
        return f"{quoted(strange)} gives an item a colour; polysolve cannot solve DLX2's colours"
    return str(unknown("item", strange, numbers))


def _without_idle_items(matrix: Matrix) -> tuple[Matrix, list[int]]:
    """Drop the pieces that are used up, and the tallies of those that never run out.

    Programs that know only DLX1 can then take a puzzle with any number of copies.
    """
    spent = matrix.owners()[matrix.most[matrix.items] == 0]
    matrix = matrix.take(np.setdiff1d(np.arange(matrix.option_count), spent))
    idle = (matrix.least == 0) & (matrix.most == UNBOUNDED)
    idle[_last_items(matrix, lacking=~idle & (matrix.least > 0))] = False
    kept = ~idle & (matrix.most > 0)
    entries = kept[matrix.items]
    lengths = np.bincount(matrix.owners()[entries], minlength=matrix.option_count)
    items = (np.cumsum(kept) - 1)[matrix.items[entries]]
    smaller = matrix_of(lengths, items, matrix.least[kept], matrix.most[kept])
    return smaller, np.flatnonzero(kept).tolist()


def _last_items(matrix: Matrix, lacking: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Return the last item of each option that has none of the items marked in `lacking`."""
    marked = np.bincount(matrix.owners()[lacking[matrix.items]], minlength=matrix.option_count)
    return np.asarray(matrix.items[matrix.starts[1:][marked == 0] - 1])


def _text(matrix: Matrix, items: Sequence[Hashable], comments: list[str]) -> str:
    if not items:
        raise InputError("DLX text needs at least one item, and nothing is left to cover")
    names = _names(items)
    legend = [
        f"{name} is {item!a}"
        for name, item in zip(names, items, strict=True)
        if name != _spelt(item)
    ]
    words = [names[item] for item in matrix.items.tolist()]
    options = [" ".join(words[start:end]) for start, end in pairwise(matrix.starts.tolist())]
    heading = [HEADING, *(f"| {comment}" for comment in comments + legend)]
    return "\n".join([*heading, _item_line(matrix, names), *options, ""])


def _item_line(matrix: Matrix, names: list[str]) -> str:
    primary = (matrix.least > 0) | (matrix.most > 1)
    # Readers drop an option with no primary item, so it gets one that is bounded 0:1.
    primary[_last_items(matrix, lacking=primary)] = True
    primary[0] |= not primary.any()
    uses = np.bincount(matrix.items, minlength=matrix.item_count)
    enough = np.maximum(np.maximum(uses, matrix.least), 1)
    most = np.where(matrix.most == UNBOUNDED, enough, matrix.most)
    words = [_bounds(matrix.least[i], most[i]) + names[i] for i in np.flatnonzero(primary)]
    secondary = [names[item] for item in np.flatnonzero(~primary)]
    return " ".join([*words, "|", *secondary] if secondary else words)


def _bounds(least: int, most: int) -> str:
    if least != most:
        return f"{least}:{most}|"
    return "" if most == 1 else f"{most}|"


def _names(items: Sequence[Hashable]) -> list[str]:
    """Name the items within Knuth's eight characters, keeping each name that already is."""
    spellings = list(map(_spelt, items))
    uses = Counter(spellings)
    spare = (name for number in count(1) if (name := f"i{number}") not in uses)
    return [s if uses[s] == 1 and _PORTABLE_NAME.fullmatch(s) else next(spare) for s in spellings]


def _spelt(item: Hashable) -> str:
    if item is None:
        return "empty"  # the tally of a puzzle's empty cells
    return ",".join(map(str, item)) if isinstance(item, tuple) else str(item)
