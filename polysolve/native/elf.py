"""Load an object file for x86-64 Linux without LLVM, whose import would cost 40 ms and 50 MB.

Code of the large model has only one kind of relocation: a word that is to hold an address. So it
is enough to copy the sections into memory and to fill in those words.
"""

import ctypes
import mmap
import struct
from typing import NamedTuple

_HEADER = struct.Struct("<40xQ12xH")  # where the table of sections is, and how many it has
_SECTION = struct.Struct("<4xIQ8xQQIIQ8x")
_SYMBOL = struct.Struct("<I2xHQ8x")  # its name's place among the strings, its section, its offset
_RELOCATION = struct.Struct("<QIIq")  # its offset, its kind, its symbol, and what to add
_SYMBOLS, _RELOCATIONS = 2, 4  # kinds of section
_WRITABLE, _IN_MEMORY = 1, 2  # flags of a section
_UNWINDING = 0x70000001  # a kind of section that only exceptions need
_ABSOLUTE = 1  # a kind of relocation


class _Section(NamedTuple):
    kind: int
    flags: int
    start: int  # in the file
    size: int
    strings: int  # for symbols: the section with their names
    target: int  # for relocations: the section that they change
    alignment: int


def address_of(symbol: str, code: bytes) -> int:
    """Put an object file into memory for good, and return where one of its symbols is.

    Raise NotImplementedError for a file that needs a real linker, or OSError if it may not run.
    """
    table, count = _HEADER.unpack_from(code)
    sections = [_Section(*row) for row in _SECTION.iter_unpack(code[table:][: count * 64])]
    places, image = _laid_out(sections, code)
    system = ctypes.CDLL(None, use_errno=True)
    base = _allocate(system, len(image))

    addresses, names = [], []
    [symbols] = (section for section in sections if section.kind == _SYMBOLS)
    strings = _contents(sections[symbols.strings], code)
    for start, section, offset in _SYMBOL.iter_unpack(_contents(symbols, code)):
        name = strings[start : strings.index(0, start)].decode()
        if name and not section:  # one of Python's, or of the C library's
            offset = ctypes.cast(system[name], ctypes.c_void_p).value
        addresses.append(base + places[section] + offset if section in places else offset)
        names.append(name)

    for relocations in sections:
        if relocations.kind == _RELOCATIONS and relocations.target in places:
            for at, kind, number, more in _RELOCATION.iter_unpack(_contents(relocations, code)):
                if kind != _ABSOLUTE:
                    raise NotImplementedError(f"a relocation of kind {kind}")
                place = places[relocations.target] + at
                struct.pack_into("<Q", image, place, addresses[number] + more)

    ctypes.memmove(base, bytes(image), len(image))
    start, size = ctypes.c_void_p(base), ctypes.c_size_t(len(image))
    if system.mprotect(start, size, mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError(ctypes.get_errno(), "memory cannot be made executable")
    return int(addresses[names.index(symbol)])


def _laid_out(sections: list[_Section], code: bytes) -> tuple[dict[int, int], bytearray]:
    """Join the sections that belong in memory. Return where each begins, by its number, and all."""
    places, image = {}, bytearray()
    for number, section in enumerate(sections):
        if section.flags & _IN_MEMORY and section.kind != _UNWINDING:
            if section.flags & _WRITABLE:
                raise NotImplementedError("a section that is written to")
            image += bytes(-len(image) % max(section.alignment, 1))
            places[number] = len(image)
            image += _contents(section, code)
    return places, image


def _contents(section: _Section, code: bytes) -> bytes:
    return code[section.start : section.start + section.size]


def _allocate(system: ctypes.CDLL, size: int) -> int:
    """Return pages that are never freed, since a thread may run them while Python ends."""
    system.mmap.restype = ctypes.c_ssize_t
    access, sharing = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    address = system.mmap(None, ctypes.c_size_t(size), access, sharing, -1, ctypes.c_long(0))
    if address == -1:
        raise MemoryError
    return int(address)
