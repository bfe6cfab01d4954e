"""Shapes, solutions and reports as coloured text, with their layers side by side."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import prod
from textwrap import fill

from rich.cells import cell_len
from rich.columns import Columns
from rich.text import Text

from polysolve.base.values import printable
from polysolve.geometry.cells import Cell, bounds
from polysolve.geometry.drawing.marks import layers
from polysolve.model.parts import Piece, Placement, Target
from polysolve.render.arguments import Argument
from polysolve.render.palette import ink_on, solution_colours
from polysolve.render.words import STATUS_SIGNS, copies_of
from polysolve.results.answers import STAYS_EMPTY, Solution
from polysolve.results.report import Report

Mark = tuple[str, str]  # text and style

STATUS_MARKS: dict[str, Mark] = {
    "solvable": ("o", "green"),
    "unsolvable": ("X", "bold reverse red"),
    "unknown": ("?", "bold reverse yellow"),
}
_LAYER_GAP = "   "
# A box of more cells than this is drawn only if the marked ones make up this share of it.
_SMALL_BOX, _LEAST_SHARE = 2_000, 0.02


def target_text(target: Target, width: int) -> Text:
    marks = {cell: (mark, "") for cell, mark in target.marks().items()}
    return marked_layers(marks | _labels(target), width)


def solution_text(solution: Solution, width: int, stressed: Collection[Placement] = ()) -> Text:
    """Draw each piece in its colour, or if some are `stressed`, only those."""
    marks = dict.fromkeys(solution.puzzle.target.cells, (STAYS_EMPTY, "dim"))
    marks |= _labels(solution.puzzle.target)
    colours = solution_colours(solution)
    for placement, label, colour in zip(solution, solution.labels(), colours, strict=True):
        is_plain = stressed and placement not in stressed
        mark = printable(label), "dim" if is_plain else _style_on(colour)
        marks.update(dict.fromkeys(placement.cells, mark))
    return marked_layers(marks, width)


def status_map(report: Report, width: int) -> Text:
    """Mark the status of each position of one cell."""
    verdicts = report.positions
    marks = dict.fromkeys(report.puzzle.target.cells, ("#", "dim"))
    for status, mark in STATUS_MARKS.items():
        marks |= {verdicts.cells(number)[0]: mark for number in verdicts.having(status).tolist()}
    return marked_layers(marks, width)


def pieces_text(pieces: Iterable[Piece], width: int) -> Columns:
    def drawn(piece: Piece) -> Text:
        name = printable(piece.name), "bold"
        return Text.assemble(name, copies_of(piece), "\n", target_text(Target(piece.shape), width))

    return Columns(map(drawn, pieces), padding=(1, 4))


def argument_text(argument: Argument, width: int) -> Text:
    """Write a proof's marks on the target, and its words below."""
    texts = {
        cell: printable(mark.text).replace(STATUS_SIGNS["unsolvable"], "X") or STAYS_EMPTY
        for cell, mark in argument.marks.items()
    }
    longest = max(map(len, texts.values())) if argument.has_numbers else 0
    marks = {
        cell: (texts[cell].rjust(longest), _style_on(mark.colour))
        for cell, mark in argument.marks.items()
    }
    words = fill(printable(argument.words), min(width, 100))
    return Text.assemble(marked_layers(marks, width), "\n", words)


def marked_layers(marks: Mapping[Cell, Mark], width: int) -> Text:
    """Draw the layers from the bottom up, as many side by side as fit in `width` columns.

    Cells that lie too far apart to draw are listed instead.
    """
    box = prod(most - least + 1 for least, most in zip(*bounds(marks), strict=True))
    if box > _SMALL_BOX and len(marks) < _LEAST_SHARE * box:
        return _listed(marks)
    pitch = max(cell_len(text) for text, _ in marks.values()) + 1
    grid = layers(marks)
    layer_width = max(pitch * len(grid[0][0]), 4)
    blocks = []
    for layer in grid:
        lines = [Text(f"z={layer[0][0][2]}", "dim")] if len(grid) > 1 else []
        for row in layer:
            cells = [marks.get(cell, (".", "dim")) for cell in row]
            lines.append(Text.assemble(*((t + " " * (pitch - cell_len(t)), s) for t, s in cells)))
        for line in lines:
            line.pad_right(layer_width - line.cell_len)
        blocks.append(lines)
    abreast = max(1, (width + len(_LAYER_GAP)) // (layer_width + len(_LAYER_GAP)))
    bands = [zip(*blocks[i : i + abreast], strict=True) for i in range(0, len(blocks), abreast)]
    return Text("\n\n").join(Text("\n").join(map(Text(_LAYER_GAP).join, band)) for band in bands)


def _style_on(colour: str) -> str:
    return f"{ink_on(colour)} on {colour}"


def _labels(target: Target) -> dict[Cell, Mark]:
    return {cell: (printable(label), "bold") for cell, label in target.labels}


def _listed(marks: Mapping[Cell, Mark]) -> Text:
    cells = defaultdict(list)
    for cell in sorted(marks):
        cells[marks[cell]].append(str(list(cell)))
    return Text("\n").join(Text.assemble(mark, " at ", ", ".join(cells[mark])) for mark in cells)
