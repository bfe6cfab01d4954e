"""What the commands `cut` and `design` share: lists of sizes, and numbered files."""

import re
from pathlib import Path

from polysolve.base.errors import InputError, quoted


def sizes_in(text: str) -> list[int]:
    """Read a list of sizes and of ranges.

    >>> sizes_in("1, 4-6"), sizes_in("3 4 4")
    ([1, 4, 5, 6], [3, 4, 4])
    """
    sizes: list[int] = []
    for part in re.split(r"[,+\s]+", text.strip(" ,")):
        span = re.fullmatch(r"([0-9]{1,4})(?:(?:-|–|\.\.)([0-9]{1,4}))?", part)
        if not span or not (within := range(int(span[1]), int(span[2] or span[1]) + 1)):
            raise InputError(f"--sizes is a list such as 3-5 or 1,3,4,4, not {quoted(text)}")
        sizes += within
    return sizes


def numbered_paths(output: Path, files: int) -> list[Path]:
    """
    >>> [path.name for path in numbered_paths(Path("new.toml"), 3)]
    ['new.toml', 'new-2.toml', 'new-3.toml']
    """
    return [output, *(output.with_stem(f"{output.stem}-{n}") for n in range(2, files + 1))]
