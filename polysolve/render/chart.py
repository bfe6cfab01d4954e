"""A benchmark as a chart: a dot for each median and a line for its spread, on one log scale."""

from itertools import groupby
from math import ceil, floor, log10

from polysolve.render.figures import Figure, caption, column, heading, number, shortened
from polysolve.render.palette import DARK_INK
from polysolve.results.benchmark import ANSWERED, Benchmark, Timing, digits

_NAMES, _AXIS, _WORDS, _LINE = 170, 480, 190, 18  # pixels
_OURS, _OTHERS, _FAULT, _GRID = "#1c79d7", "#da542c", "#a12f43", "#dde2e9"
_KEY = "Seconds, on a log scale. Blue is ours; a line joins the fastest run to the slowest."
_SHORTEST = 1e-6  # seconds


def chart(benchmark: Benchmark, title: str) -> Figure:
    shown = [each for each in benchmark if each.status != "unsuited"]
    times = [log10(max(t, _SHORTEST)) for each in shown for t in _times(each)] or [0]
    decades = range(floor(min(times)), max(ceil(max(times)), floor(min(times)) + 1) + 1)
    figures = [heading(title, _KEY)]
    for (puzzle, job), timings in groupby(shown, lambda each: (each.puzzle, each.job)):
        name = caption(f"{job}: {shortened(puzzle, 80)}", 13, DARK_INK, bold=True)
        rows = [_row(each, decades, is_ours=each.solver in benchmark.ours) for each in timings]
        figures.append(column([name, *rows, _ticks(decades)], 0))
    return column([*figures, caption(benchmark.conditions)], 14)


def _times(timing: Timing) -> tuple[float, ...]:
    if timing.status == "timeout":
        return (timing.seconds,)
    return timing.runs if timing.status in ANSWERED else ()


def _x(seconds: float, decades: range) -> float:
    return _NAMES + _AXIS * (log10(max(seconds, _SHORTEST)) - decades[0]) / (len(decades) - 1)


def _row(timing: Timing, decades: range, is_ours: bool) -> Figure:
    grid = "".join(f"M{number(_x(10**each, decades))} 0v{_LINE}" for each in decades)
    markup = f'<path d="{grid}" stroke="{_GRID}"/>{caption(shortened(timing.solver, 22)).markup}'
    if times := _times(timing):
        low, middle, high = (_x(t, decades) for t in (min(times), timing.seconds, max(times)))
        y = _LINE / 2
        colour = _OURS if is_ours else _OTHERS
        fill = colour if timing.status in ANSWERED else "#ffffff"
        markup += (
            f'<g stroke="{colour}" stroke-width="2"><path d="M{number(low)} {y}H{number(high)}"/>'
            f'<circle cx="{number(middle)}" cy="{y}" r="4" fill="{fill}"/></g>'
        )
        over = "over " if timing.status == "timeout" else ""
        ratio = "" if timing.ratio is None else f", {digits(timing.ratio)}×"
        markup += caption(f"{over}{digits(timing.seconds)} s{ratio}").at(high + 9, 1)
    else:
        markup += caption(timing.status, 12, _FAULT, bold=True).at(_NAMES + 4, 1)
    return Figure(_NAMES + _AXIS + _WORDS, _LINE, markup)


def _ticks(decades: range) -> Figure:
    ticks = [(caption(f"{10.0**each:.{max(-each, 0)}f}", 10), 10**each) for each in decades]
    markup = "".join(tick.at(_x(value, decades) - tick.width / 2, 1) for tick, value in ticks)
    return Figure(_NAMES + _AXIS, 14, markup)
