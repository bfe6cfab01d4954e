"""A booklet to print: the challenges, and from a new page on their answers. It has no script."""

from collections.abc import Sequence
from string import Template
from typing import Any

from polysolve.base.words import counted
from polysolve.render.figures import Figure, as_text, document
from polysolve.render.look import BOTH, LAYERS, Look
from polysolve.render.page import MovesOf, page, static
from polysolve.render.sheets import challenge_figure
from polysolve.render.views import side_for, solution_figure
from polysolve.render.words import title_of
from polysolve.results.answers import Solution
from polysolve.results.build_order import build_order
from polysolve.results.challenge import Challenge

BOOKLET_VERSION = 1
CARD_WIDTH = 440  # pixels, before the page scales it
MOST_IN_HALF = 16  # cells along a board, on a card of half the page's width
STARS = {"easy": "★☆☆", "fair": "★★☆", "hard": "★★★"}


def booklet(challenges: Sequence[Challenge], look: Look) -> str:
    tasks, answers = [], []
    is_wide = any(max(each.puzzle.target.shape.size[:2]) > MOST_IN_HALF for each in challenges)
    width = 2 * CARD_WIDTH if is_wide else CARD_WIDTH
    answer_view = LAYERS if look.view == BOTH else look.view
    for number, each in enumerate(challenges, 1):
        grade = f"<span>{STARS[each.grade]} {each.grade}</span>"
        figure = challenge_figure(each, width, look.view)
        tasks.append(_card(f"Challenge {number}", figure, width, grade))
        side = side_for(each.puzzle.target, 24)
        figure = solution_figure(each.solution, width, answer_view, side, says_axes=False)
        answers.append(_card(f"Answer {number}", figure, width, below=_build_order(each.solution)))
    return Template(static("booklet.html")).substitute(
        version=BOOKLET_VERSION,
        layout="wide" if is_wide else "narrow",
        title=as_text(look.titled(title_of(challenges[0].puzzle))),
        summary=_instructions(challenges),
        challenges="".join(tasks),
        answers="".join(answers),
    )


def _instructions(challenges: Sequence[Challenge]) -> str:
    task = "fill the white cells with the others"
    if any(each.cells_to_spare for each in challenges):
        task = "fit the others in the free cells"
    words = f"Put the coloured pieces where they are shown, and {task}. There is exactly one way."
    if any(each.puzzle.target.shape.size[2] > 1 for each in challenges):
        words += " Each layer is drawn from above, and z = 0 is the bottom one."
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
