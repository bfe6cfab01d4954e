"""What a notebook shows of a result: its picture, or for a solid the page that turns it in 3D."""

from collections.abc import Sequence
from html import escape
from typing import Any

from polysolve.geometry.polycube import Polycube
from polysolve.model.parts import Piece, Target
from polysolve.render.arguments import argument_of
from polysolve.render.figures import as_text
from polysolve.render.look import USUAL
from polysolve.render.page import page, shape_page
from polysolve.render.svg import Drawable, svg
from polysolve.results.answers import Solution, Verdict
from polysolve.results.benchmark import HEADS, Benchmark
from polysolve.results.packing import Packing
from polysolve.results.report import Report
from polysolve.solving.page_moves import MoveFinder

MOST_SHOWN = 12  # members of a list
DISMANTLING_SECONDS = 1  # since a notebook waits for its output


def picture(thing: Any) -> str | None:
    if isinstance(thing, Verdict) and not thing.solution:
        return svg(thing) if argument_of(thing) else None
    return svg(thing) if isinstance(thing, Drawable) else None


def markup(thing: Any) -> str | None:
    match thing:
        case Benchmark():
            return _table(thing) + svg(thing)
        case Sequence():
            return _gallery(thing)
        case Packing(solution=solution):
            return f"<p>{thing.summary}</p>{markup(solution) or svg(solution)}"
        case Verdict(solution=Solution(puzzle=puzzle)) if _is_solid(puzzle.target.shape):
            return _frame(page(thing, USUAL, MoveFinder(DISMANTLING_SECONDS)), 720)
        case Solution() | Report() if _is_solid(thing.puzzle.target.shape):
            return _frame(page(thing, USUAL, MoveFinder(DISMANTLING_SECONDS)), 720)
        case Piece(shape=shape) | Target(shape=shape) | (Polycube() as shape) if _is_solid(shape):
            return _frame(shape_page(shape, thing.name), 600)
    return None


def _is_solid(shape: Polycube) -> bool:
    return shape.size[2] > 1


def _frame(html: str, height: int) -> str:
    """Put a page in a frame, which keeps its ids and styles apart from the notebook's."""
    style = f"width:100%;height:{height}px;border:0"
    frame = f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(html)}"></iframe>'
    return f"<div>{frame}</div>"  # IPython warns of markup that begins with a frame


def _gallery(things: Sequence[Any]) -> str | None:
    shown = things[:MOST_SHOWN]
    pictures = [each._repr_svg_() if hasattr(each, "_repr_svg_") else None for each in shown]
    if not any(pictures):
        return None
    parts = [
        it or f"<pre>{as_text(repr(each))}</pre>" for it, each in zip(pictures, shown, strict=True)
    ]
    more = f"<p>and {len(things) - len(shown):,} more</p>" if len(things) > len(shown) else ""
    style = "display:flex;flex-wrap:wrap;gap:8px;align-items:start"
    return f'<div style="{style}">{"".join(parts)}</div>{more}'


def _table(benchmark: Benchmark) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{as_text(cell)}</{tag}>' for cell in cells)}</tr>"

    rows = (line("td", row) for row in benchmark.table())
    return f"<table>{line('th', HEADS)}{''.join(rows)}</table>"
