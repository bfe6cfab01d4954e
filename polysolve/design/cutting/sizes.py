"""The sizes that the pieces of a cut may have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from random import Random

from polysolve.base.errors import InputError
from polysolve.base.words import counted, in_words

Span = tuple[int, int]  # the least and the most


@dataclass(frozen=True)
class Sizes:
    """So many pieces have so many cubes. `listed` is every piece's size, or else those allowed."""

    listed: tuple[int, ...]  # sorted
    is_exact: bool
    pieces: int
    cubes: int

    def check(self) -> None:
        """Refuse sizes that cannot add up."""
        if self.is_exact and len(self.listed) != self.pieces:
            sizes = counted(len(self.listed), "size")
            raise InputError(f"{sizes} are listed for {counted(self.pieces, 'piece')}")
        if self.is_exact and sum(self.listed) != self.cubes:
            raise InputError(
                f"the sizes add up to {sum(self.listed):,} cubes, and {self.cubes:,} are to be cut"
            )
        if not self._sums()[self.pieces] >> self.cubes & 1:
            spans = [str(a) if a == b else f"{a} to {b}" for a, b in self._spans()]
            raise InputError(
                f"{counted(self.pieces, 'piece')} of {in_words(spans, 'or')} cubes cannot add up "
                f"to the {self.cubes:,} that are to be cut"
            )

    def bounds(self, actual: Sequence[int], random: Random) -> list[Span]:
        """Give pieces of some sizes their bounds. Those that suit them already are kept."""
        wanted = sorted(actual)
        if self.is_exact:
            wanted = list(self.listed)
        elif not set(actual) <= set(self.listed):
            wanted = sorted(self._draw(random))
        span_of = {size: (a, b) for a, b in self._spans() for size in range(a, b + 1)}
        by_size = sorted(range(len(actual)), key=actual.__getitem__)
        size_of = dict(zip(by_size, wanted, strict=True))
        sizes = [size_of[piece] for piece in range(len(actual))]
        return [(size, size) if self.is_exact else span_of[size] for size in sizes]

    def _spans(self) -> list[Span]:
        """Gather the sizes into runs. A piece grows and shrinks a cube at a time, within one."""
        allowed = set(self.listed)
        firsts = sorted(size for size in allowed if size - 1 not in allowed)
        lasts = sorted(size for size in allowed if size + 1 not in allowed)
        return list(zip(firsts, lasts, strict=True))

    def _sums(self) -> list[int]:
        """By number of pieces: a bit for each number of cubes that they can have together."""
        sums, wanted = [1], (2 << self.cubes) - 1
        for _ in range(self.pieces):
            sums.append(reduce(or_, (sums[-1] << size for size in self.listed)) & wanted)
        return sums

    def _draw(self, random: Random) -> list[int]:
        drawn, left = [], self.cubes
        for of_the_rest in reversed(self._sums()[:-1]):
            fitting = [size for size in self.listed if size <= left]
            drawn.append(random.choice([n for n in fitting if of_the_rest >> left - n & 1]))
            left -= drawn[-1]
        return drawn
