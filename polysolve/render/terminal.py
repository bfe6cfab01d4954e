"""Shapes, solutions and reports as coloured text, with their layers side by side."""

from collections import defaultdict
from collections.abc import Mapping
from math import prod
from textwrap import fill

from rich.cells import cell_len
from rich.text import Text

from polysolve.base.values import printable
from polysolve.geometry.cells import Cell, bounds
from polysolve.geometry.drawing.marks import layers
from polysolve.model.parts import Target
from polysolve.render.arguments import Argument
from polysolve.render.palette import ink_on, solution_colours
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


def solution_text(solution: Solution, width: int) -> Text:
    marks = dict.fromkeys(solution.puzzle.target.cells, (STAYS_EMPTY, "dim"))
    marks |= _labels(solution.puzzle.target)
    colours = solution_colours(solution)
    for placement, label, colour in zip(solution, solution.labels(), colours, strict=True):
        mark = printable(label), f"{ink_on(colour)} on {colour}"
        marks.update(dict.fromkeys(placement.cells, mark))
    return marked_layers(marks, width)


def status_map(report: Report, width: int) -> Text:
    """Mark the status of each position of one cell."""
    verdicts = report.positions
    marks = dict.fromkeys(report.puzzle.target.cells, ("#", "dim"))
    for status, mark in STATUS_MARKS.items():
        marks |= {verdicts.cells(number)[0]: mark for number in verdicts.having(status).tolist()}
    return marked_layers(marks, width)


def argument_text(argument: Argument, width: int) -> Text:
    """Write a proof's numbers on the target, and its words below."""
    colours = argument.colours()
    marks = dict.fromkeys(argument.puzzle.target.cells, ("#", "dim"))
    marks |= dict.fromkeys(argument.position, STATUS_MARKS["unsolvable"])
    for cell, weight in argument.weights.items():
        marks[cell] = str(weight), f"{ink_on(colours[weight])} on {colours[weight]}"
    longest = max(len(text) for text, _ in marks.values())
    aligned = {cell: (text.rjust(longest), style) for cell, (text, style) in marks.items()}
    words = fill(printable(argument.words), min(width, 100))
    return Text.assemble(marked_layers(aligned, width), "\n", words)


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


def _labels(target: Target) -> dict[Cell, Mark]:
    return {cell: (printable(label), "bold") for cell, label in target.labels}


def _listed(marks: Mapping[Cell, Mark]) -> Text:
    cells = defaultdict(list)
    for cell in sorted(marks):
        cells[marks[cell]].append(str(list(cell)))
    return Text("\n").join(Text.assemble(mark, " at ", ", ".join(cells[mark])) for mark in cells)
