"""The names and the sizes of pieces, as both kinds of design are told them and give them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count
from string import ascii_uppercase

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import is_list, whole
from polysolve.model.reading import meant_piece


def piece_names(taken: Collection[str] = ()) -> Iterator[str]:
    """Yield A to Z, then A2 and so on, but for the names that are taken."""
    later = (f"{letter}{number}" for number in count(2) for letter in ascii_uppercase)
    return (name for name in chain(ascii_uppercase, later) if name not in taken)


def read_names(given: object, known: list[str]) -> set[str]:
    """Return the known names that a list means, or a text with commas or spaces between them."""
    if isinstance(given, str):
        given = [given] if given in known else re.split(r"[,\s]+", given.strip(" ,"))
    if not is_list(given):
        raise InputError(f"expected the names of pieces, not {quoted(given)}")
    return {meant_piece(str(name), known) for name in given}


def read_sizes(given: Iterable[int], largest: int) -> list[int]:
    sizes = [whole("a piece's size", size, 1, largest) for size in given] if is_list(given) else []
    if not sizes:
        raise InputError(f"sizes are a list of numbers, not {quoted(given)}")
    return sizes


def lists_every_piece(sizes: Sequence[int]) -> bool:
    """A list that repeats a size gives the size of every piece. Any other gives those allowed."""
    return len(set(sizes)) < len(sizes)


def without_kept(sizes: Sequence[int], kept: Sequence[int], cubes: int) -> list[int]:
    """Take the kept pieces from a list of every piece's size, if it has them among its `cubes`.

    >>> without_kept([3, 4, 4, 5], kept=[4], cubes=16), without_kept([4, 4, 4], kept=[4], cubes=16)
    ([3, 4, 5], [4, 4, 4])
    """
    has_them = sum(sizes) == cubes and Counter(kept) <= Counter(sizes)
    return sorted((Counter(sizes) - Counter(kept if has_them else ())).elements())
