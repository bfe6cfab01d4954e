"""Figures: bits of SVG that know their size, and can be set in rows and columns."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from polysolve.base.values import printable
from polysolve.render.palette import DARK_INK

PICTURE_VERSION = 1
MUTED_INK = "#5b6573"
FRAME_INK, PADDING = "#c5ccd6", 7
_LETTER_WIDTH = 0.64  # of the font's size; generous, since the reader's font is not known


class Figure(NamedTuple):
    """Markup that lies between (0, 0) and (width, height), in pixels."""

    width: float
    height: float
    markup: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({number(x)} {number(y)})">{self.markup}</g>\n'


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def as_text(text: str) -> str:
    """Make a user's text safe inside an element or an attribute."""
    return escape(printable(text))


def shortened(text: str, most: int) -> str:
    """Cut the middle out of a long text; its end often tells it from its like.

    >>> shortened("a long name, copy 2", 10)
    'a lon…py 2'
    """
    tail = (most - 1) // 2
    return text if len(text) <= most else f"{text[: most - 1 - tail]}…{text[-tail:]}"


def caption(text: str, size: float = 12, ink: str = MUTED_INK, *, bold: bool = False) -> Figure:
    weight = ' font-weight="600"' if bold else ""
    style = f'font-size="{size}" fill="{ink}"{weight}'
    markup = f'<text y="{size}" {style}>{as_text(text)}</text>'
    return Figure(_width_in_ems(text) * size * (1.08 if bold else 0.92), 1.3 * size, markup)


def heading(title: str, detail: str) -> Figure:
    return column([caption(shortened(title, 70), 18, DARK_INK, bold=True), caption(detail, 13)], 3)


def label(text: str, x: float, y: float, room: float, ink: str) -> str:
    """Write in the middle of a square of side `room`, or not at all if too small to read."""
    size = min(0.46, 0.92 / max(_width_in_ems(text), 1)) * room
    if not text or size < 5:
        return ""
    place = f'x="{number(x)}" y="{number(y + 0.35 * size)}" text-anchor="middle"'
    style = f'font-size="{number(size)}" font-weight="600" fill="{ink}"'
    return f"<text {place} {style}>{as_text(text)}</text>"


def row(figures: Sequence[Figure], gap: float, align: float = 0) -> Figure:
    """Set figures side by side, aligned from their tops at 0 to their bottoms at 1."""
    height = max((figure.height for figure in figures), default=0)
    x, parts = 0.0, []
    for figure in figures:
        parts.append(figure.at(x, align * (height - figure.height)))
        x += figure.width + gap
    return Figure(max(x - gap, 0), height, "".join(parts))


def column(figures: Sequence[Figure], gap: float, align: float = 0) -> Figure:
    """Stack figures, aligned from their left sides at 0 to their right sides at 1."""
    width = max((figure.width for figure in figures), default=0)
    y, parts = 0.0, []
    for figure in figures:
        parts.append(figure.at(align * (width - figure.width), y))
        y += figure.height + gap
    return Figure(width, max(y - gap, 0), "".join(parts))


def flow(figures: Iterable[Figure], width: float, gap: float, align: float = 0) -> Figure:
    """Set figures in as many rows as it takes to stay within `width`."""
    rows: list[list[Figure]] = []
    used = float("inf")
    for figure in figures:
        if used + figure.width > width:
            rows.append([])
            used = 0
        rows[-1].append(figure)
        used += figure.width + gap
    return column([row(each, gap, align) for each in rows], gap)


def framed(figure: Figure) -> Figure:
    """Draw a line round a figure, to show what belongs together."""
    width, height = figure.width + 2 * PADDING, figure.height + 2 * PADDING
    size = f'width="{number(width)}" height="{number(height)}"'
    frame = f'<rect {size} rx="6" fill="none" stroke="{FRAME_INK}"/>'
    return Figure(width, height, frame + figure.at(PADDING, PADDING))


def document(figure: Figure, title: str, margin: float = 20) -> str:
    """Finish a picture, on white so that it reads on a dark page too.

    It has no ids and no style sheet, which would leak between the pictures of one notebook.
    """
    width, height = (round(side + 2 * margin) for side in figure[:2])
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" data-polysolve-version="{PICTURE_VERSION}" '
        'font-family="system-ui, Helvetica, Arial, sans-serif" '
        'stroke-linecap="round" stroke-linejoin="round">\n'
        f"<title>{as_text(title)}</title>\n"
        f'<rect width="{width}" height="{height}" rx="10" fill="#ffffff"/>\n'
        f"{figure.at(margin, margin)}</svg>\n"
    )


def _width_in_ems(text: str) -> float:
    return _LETTER_WIDTH * cell_len(printable(text))
