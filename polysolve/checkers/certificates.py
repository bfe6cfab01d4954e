"""The independent check of a certificate: what it is about, its limits, and its replay."""

import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from polysolve.base.errors import InputError, WrongAnswer
from polysolve.base.limits import MAX_CERTIFIED_SIZE, MAX_STEPS, most_steps
from polysolve.checkers.plain_cover import Option, PlainCover
from polysolve.checkers.replay import replay
from polysolve.geometry.cells import Cell
from polysolve.model.opening import Cells
from polysolve.model.puzzle import Puzzle
from polysolve.results.answers import Certificate

STEPS_AT_ONCE = 1 << 14  # between reports of progress

Watch = Callable[[float], None]  # is told what share of a certificate has been checked


class CertificateChecker:
    """Checks certificates about one puzzle. The piece `single`, or nothing, takes a position."""

    def __init__(self, puzzle: Puzzle, single: str | None) -> None:
        self._puzzle = puzzle
        self._single = single
        self._faults: dict[Certificate, str | None] = {}

    def check(self, certificate: Certificate, cells: Cells, watch: Watch) -> None:
        """Check that there is no solution at a position, or with no `cells`, anywhere."""
        try:
            if not self._is_about(certificate.open, cells):
                raise WrongAnswer("it is about other positions")
            if certificate not in self._faults:  # so one that is shared is replayed only once
                self._faults[certificate] = self._fault_in(certificate, watch)
            if fault := self._faults[certificate]:
                raise WrongAnswer(fault)
        except (WrongAnswer, InputError) as error:
            raise WrongAnswer(f"the certificate fails: {error}") from None

    def _is_about(self, lists: Sequence[Cells] | None, cells: Cells) -> bool:
        if lists is None or not cells:
            return lists is None and not cells
        return _is_among(set(cells), lists) or any(
            _is_among({image[cell] for cell in cells}, lists) for image in self._symmetries
        )

    def _fault_in(self, certificate: Certificate, watch: Watch) -> str | None:
        try:
            data = _unpacked(certificate.steps)
            bounds, markers = self._cover.opened(certificate.open)
            options = self._cover.options + markers
            most = most_steps(len(options) + len(bounds))
            if len(data) // 4 > most:
                raise WrongAnswer(f"it is past the limit of {most:,} steps for this puzzle")
            serving = self._serving + [0] * (len(bounds) - len(self._serving))
            _serve(serving, markers, first=len(self._cover.options))
            replay(bounds, options, serving, _steps(data, watch))
        except WrongAnswer as fault:
            return str(fault)
        return None

    @cached_property
    def _cover(self) -> PlainCover:
        return PlainCover(self._puzzle, self._single, MAX_CERTIFIED_SIZE)

    @cached_property
    def _serving(self) -> list[int]:
        """By item, the options that cover it, other than markers."""
        bounds, _ = self._cover.opened(())
        serving = [0] * len(bounds)
        _serve(serving, self._cover.options, first=0)
        return serving

    @cached_property
    def _symmetries(self) -> list[dict[Cell, Cell]]:
        return self._cover.symmetries()


def _is_among(position: set[Cell], lists: Sequence[Cells]) -> bool:
    """Say whether each list has just one cell of the position, and no two the same."""
    shared = [position.intersection(cells) for cells in lists]
    return sorted(map(tuple, shared)) == [(cell,) for cell in sorted(position)]


def _serve(serving: list[int], options: Sequence[Option], first: int) -> None:
    for number, option in enumerate(options, first):
        for item in option:
            serving[item] |= 1 << number


def _unpacked(packed: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(packed, 4 * MAX_STEPS + 1)
    except zlib.error:
        raise WrongAnswer("its steps are damaged") from None
    if len(data) > 4 * MAX_STEPS:
        raise WrongAnswer(f"it is past the limit of {MAX_STEPS:,} steps")
    if not unpacker.eof or unpacker.unused_data or len(data) % 4:
        raise WrongAnswer("its steps are cut short or damaged")
    return data


def _steps(data: bytes, watch: Watch) -> Iterator[int]:
    for start in range(0, len(data), 4 * STEPS_AT_ONCE):
        watch(start / len(data))
        some = data[start : start + 4 * STEPS_AT_ONCE]
        yield from struct.unpack(f"<{len(some) // 4}I", some)
