"""Verify the built-in shapes, beside one search for each orbit of positions.

Needs the `bench` extra. A shape that is cut off counts as its time limit, so a total errs in that
solver's favour.
"""

import argparse

import polysolve as ps
from polysolve.model import catalogue
from polysolve.results.benchmark import digits, markdown


def xcover_as_called(cover: ps.ExactCover) -> list[int] | None:
    """As a user would: with the options in the set's own order, and its conversion timed."""
    from xcover import covers

    numbers = {item: number for number, item in enumerate(cover.items)}
    return next(covers([[numbers[item] for item in option] for option in cover.options]), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time-limit", type=float, default=5, help="seconds for one shape")
    solvers = {name: name for name in ("auto", "miniexact", "xcover", "pyxcc", "cpsat")}
    solvers["xcover, as called"] = xcover_as_called
    shapes, limit = list(catalogue.section("shapes")), parser.parse_args().time_limit
    benchmark = ps.bench(shapes, solvers, job="verify", time_limit=limit)
    if not benchmark.ok:
        raise SystemExit(f"a solver failed:\n{benchmark}")
    own = {name: [each for each in benchmark if each.solver == name] for name in solvers}
    totals = {name: sum(each.seconds for each in timings) for name, timings in own.items()}
    rows = [
        [
            "polysolve" if name == "auto" else name,
            sum(each.status == "timeout" for each in timings),
            digits(1000 * totals[name] / len(shapes)),
            "" if name == "auto" else f"{digits(totals[name] / totals['auto'])}×",
            f"{max(each.megabytes or 0 for each in timings):.0f}",
        ]
        for name, timings in own.items()
    ]
    heads = ["solver", "shapes cut off", "ms a shape", "our lead", "peak MB"]
    print(markdown(heads, rows), benchmark.conditions, sep="")


if __name__ == "__main__":
    main()
