"""A booklet to print: the challenges, and from a new page on their answers. It has no script."""

from collections.abc import Sequence
from string import Template
from typing import Any

from polysolve.base.words import counted
from polysolve.model.parts import Target
from polysolve.render.assets import asset
from polysolve.render.bodies import drawn_size, lies_better
from polysolve.render.cards import answer_figure, cell_side, challenge_figure
from polysolve.render.figures import Figure, as_text, document
from polysolve.render.look import BOTH, LAYERS, Look
from polysolve.render.page import MovesOf, page
from polysolve.render.words import title_of
from polysolve.results.answers import Solution
from polysolve.results.build_order import build_order
from polysolve.results.challenge import Challenge

BOOKLET_VERSION = 1
# Pixels, 96 to the inch. Cards fit A4 and Letter at this size, so no print is scaled down.
HALF_WIDTH, FULL_WIDTH = 312, 656
STARS = {"easy": "★☆☆", "fair": "★★☆", "hard": "★★★"}


def booklet(challenges: Sequence[Challenge], look: Look) -> str:
    tasks, answers = [], []
    is_wide = any(_row_width(each.puzzle.target) > HALF_WIDTH for each in challenges)
    width = FULL_WIDTH if is_wide else HALF_WIDTH
    answer_view = LAYERS if look.view == BOTH else look.view
    for number, each in enumerate(challenges, 1):
        grade = f"<span>{STARS[each.grade]} {each.grade}</span>"
        figure = challenge_figure(each, width, look.view)
        tasks.append(_card(f"Challenge {number}", figure, width, grade))
        figure = answer_figure(each, width, answer_view)
        answers.append(_card(f"Answer {number}", figure, width, below=_build_order(each.solution)))
    return Template(asset("saved/booklet.html")).substitute(
        version=BOOKLET_VERSION,
        layout="wide" if is_wide else "narrow",
        title=as_text(look.titled(title_of(challenges[0].puzzle))),
        summary=_instructions(challenges),
        challenges="".join(tasks),
        answers="".join(answers),
    )


def _row_width(target: Target) -> float:
    columns, rows, _ = drawn_size(target.cells)
    return cell_side(target) * (rows if lies_better(columns, rows) else columns)


def _instructions(challenges: Sequence[Challenge]) -> str:
    task = "fill the white cells with the others"
    if any(each.cells_to_spare for each in challenges):
        task = "fit the others in the free cells"
    words = f"Put the coloured pieces where they are shown, and {task}. There is exactly one way."
    if any(each.puzzle.target.shape.size[2] > 1 for each in challenges):
        words += " Each layer is drawn from above, the bottom one first."
    return f"{counted(len(challenges), 'challenge')}. {words}"


def _build_order(solution: Solution) -> str:
    steps = build_order(solution.disassembly, solution.labels()) if solution.disassembly else []
    items = "".join(f"<li>{as_text(str(step))}</li>" for step in steps)
    return items and f"<ol>{items}</ol>"


def _card(title: str, figure: Figure, width: float, aside: str = "", below: str = "") -> str:
    picture = document(figure._replace(width=max(figure.width, width)), title, margin=4)
    return f"<article><h3>{title}{aside}</h3>\n{picture}{below}</article>\n"


def write_html(thing: Any, look: Look, moves_of: MovesOf) -> str:
    is_booklet = isinstance(thing, list) and isinstance(thing[0], Challenge)
    return booklet(thing, look) if is_booklet else page(thing, look, moves_of)
