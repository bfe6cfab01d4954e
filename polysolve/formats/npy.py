"""NumPy's .npy files: a shape, pieces by their numbers, or a stack of either on a fourth axis."""

from io import BytesIO
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polysolve.base.errors import InputError
from polysolve.formats.contents import Contents, PieceSet
from polysolve.geometry.arrays import is_numbered
from polysolve.model import catalogue
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import numbered_pieces, read_pieces


def read(contents: Contents) -> Puzzle:
    """Read a target for the 60-cube set, or pieces together with the shape that they make."""
    array, name = _chosen(contents)
    if not is_numbered(array, rival_axes=2):
        return Puzzle(catalogue.DEFAULT_SET, array, name=name)
    return Puzzle(numbered_pieces(array), array != 0, name=name)


def pieces(contents: Contents) -> PieceSet:
    return PieceSet(read_pieces(_chosen(contents)[0]))


def _chosen(contents: Contents) -> tuple[NDArray[Any], str]:
    try:
        array = np.lib.format.read_array(BytesIO(contents.data), allow_pickle=False)
    except (ValueError, SyntaxError, TokenError, OverflowError, MemoryError) as error:
        raise InputError(f"not a NumPy array of numbers: {error}") from None
    stack = array if array.ndim == 4 and array.size else array[None]
    titles = [None] * len(stack)
    chosen = contents.choose(titles)
    return np.asarray(stack[chosen]), contents.name_of(chosen, titles)
