"""What the commands `cut` and `design` share: lists of sizes."""

import re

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
