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
from polysolve.geometry.cells import Cell
from polysolve.model.parts import Labels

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
        line = self._line(text)
        scale = _scale_for(line, width, height)
        return line.scale((scale, scale))

    def labels(self, labels: Labels, cube_size: float) -> dict[Cell, CrossSection]:
        """Return each label in the middle of its cell. Those of as many letters are of one size."""
        lines = {cell: self._line(text) for cell, text in labels}
        scales: dict[int, float] = {}
        for cell, text in labels:
            scale = _scale_for(lines[cell], LABEL_WIDTH * cube_size, LABEL_HEIGHT * cube_size)
            scales[len(text)] = min(scale, scales.get(len(text), scale))
        outlines = {}
        for cell, text in labels:
            middle = (cell[0] + 0.5) * cube_size, (cell[1] + 0.5) * cube_size
            outlines[cell] = lines[cell].scale((scales[len(text)],) * 2).translate(middle)
        return outlines

    def _line(self, text: str) -> CrossSection:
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
        return line.translate((-(left + right) / 2, -_CAPITAL / 2))


def _scale_for(line: CrossSection, width: float, height: float) -> float:
    if line.is_empty():
        return 1
    left, _, right, _ = line.bounds()
    return float(min(width / (right - left), height / _CAPITAL))


def engraving(outline: CrossSection) -> Manifold:
    """Return what to take from a face at z = 0, to sink an outline in it."""
    return outline.extrude(1.5 * DEPTH).translate((0, 0, -DEPTH))
