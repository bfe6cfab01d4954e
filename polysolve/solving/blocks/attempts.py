"""The searches that suit some blocks."""

from polysolve.base.deadline import Deadline
from polysolve.base.errors import Unsuited
from polysolve.cover.exact_cover import wrap
from polysolve.options import Settings
from polysolve.solving.blocks.coarse import CoarseCover
from polysolve.solving.blocks.shapes import Blocks
from polysolve.solving.blocks.skyline import EXHAUSTED, SEARCHING, SOLVED, Skyline
from polysolve.solving.first_solution import search_in_moments
from polysolve.solving.instance import Instance
from polysolve.solving.result import MOMENT, Assembled, Moments, Solved, Undecided, exhausted

SKYLINE = "skyline"
FORM_SECONDS = 1e-8  # for each form at a node of the skyline's


def block_searches(blocks: Blocks, settings: Settings, deadline: Deadline) -> list[Moments]:
    if 1 not in blocks.is_free.shape:
        return [_on_a_coarse_grid(blocks, settings, deadline)]
    if not blocks.is_loose:
        return [_by_skyline(blocks, is_hasty=False)]
    return [
        _by_skyline(blocks, is_hasty=True),
        _by_skyline(blocks, is_hasty=False),
        _on_a_coarse_grid(blocks, settings, deadline),
    ]


def _by_skyline(blocks: Blocks, is_hasty: bool) -> Moments:
    search = Skyline(blocks, is_hasty)
    while True:
        search.advance(int(MOMENT / (FORM_SECONDS * (len(blocks.piece) + 8))))
        if search.state != SEARCHING:
            break
        yield Undecided()
    if search.state == SOLVED:
        yield Assembled(SKYLINE, blocks.completed(search.placements()))
    elif search.state == EXHAUSTED and not is_hasty:
        yield exhausted(SKYLINE)


def _on_a_coarse_grid(blocks: Blocks, settings: Settings, deadline: Deadline) -> Moments:
    try:
        cover = CoarseCover(blocks)
    except Unsuited:
        return
    if not (cover.is_coarser or cover.is_tightened):
        return
    instance = Instance(wrap(cover.matrix, list(range(cover.matrix.item_count))), settings)
    for result in search_in_moments(instance, settings, deadline):
        if isinstance(result, Solved):
            yield Assembled(result.engine, blocks.completed(cover.placements(result.options)))
        else:
            yield result
