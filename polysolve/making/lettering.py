"""Text as outlines, to engrave."""

from io import BytesIO
from pathlib import Path

import numpy as np
from manifold3d import CrossSection, Manifold
from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Curves

from polysolve.base.disk import read_bytes
from polysolve.base.errors import InputError, located, quoted
from polysolve.base.limits import MAX_FILE_BYTES
from polysolve.base.uses import PathLike

DEPTH = 0.4  # of an engraving: two layers of a print
LABEL_WIDTH, LABEL_HEIGHT = 0.8, 0.4  # of a cell
_USUAL_FONT = Path(get_data_path()) / "fonts" / "ttf" / "DejaVuSans-Bold.ttf"
_EM = 100  # the size at which curves become straight lines, which are within half of one unit
_CAPITAL = 0.73 * _EM


class Font:
    def __init__(self, path: PathLike | None = None) -> None:
        with located(path or _USUAL_FONT):
            try:
                self._face = FT2Font(BytesIO(read_bytes(path or _USUAL_FONT, MAX_FILE_BYTES)))
                self._face.set_size(_EM, 72)
            except RuntimeError:
                raise InputError("this is no TrueType or OpenType font") from None

    def outline(self, text: str, width: float, height: float) -> CrossSection:
        """Return a line of text round the origin, as large as fits, with capitals up to so high."""
        contours, pen = [], 0.0
        for letter in " ".join(text.split()):
            if not self._face.get_char_index(ord(letter)):
                raise InputError(
                    f"the font has no {quoted(letter)} for {quoted(text)}; give a `font=`"
                )
            glyph = self._face.load_char(ord(letter), LoadFlags.NO_HINTING)
            points, codes = self._face.get_path()
            if len(points):
                contours += Curves(points + np.array([pen, 0]), codes).to_polygons()
            pen += glyph.linearHoriAdvance / 65_536
        line = CrossSection.non_zero([np.array(each) for each in contours])
        if line.is_empty():
            return line
        left, _, right, _ = line.bounds()
        scale = min(width / (right - left), height / _CAPITAL)
        return line.translate((-(left + right) / 2, -_CAPITAL / 2)).scale((scale, scale))


def engraving(outline: CrossSection) -> Manifold:
    """Return what to take from a face at z = 0, to sink an outline in it."""
    return outline.extrude(1.5 * DEPTH).translate((0, 0, -DEPTH))
