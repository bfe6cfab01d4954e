"""polysolve check"""

from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from polysolve.api import check
from polysolve.cli import options
from polysolve.cli.exits import Exit
from polysolve.cli.output import print_result, say
from polysolve.cli.progress import progress_bar
from polysolve.model.documents import Document

MOST_LISTED = 20
HEADLINES = {Exit.YES: "OK", Exit.NO: "FAILED", Exit.UNKNOWN: "INCOMPLETE"}


@click.command()
@click.argument("report", type=Path)
@click.option(
    "--strict/--no-strict",
    default=True,
    help="Whether to exit with 3 if anything is unchecked or undecided.",
)
@options.json
@options.flags_of(check)
def run(report: Path, strict: bool, json: bool, **keywords: Any) -> Exit:
    """Check a saved result's solutions, moves, proofs and certificates again, without solving.

    REPORT is a saved result, or a BurrTools file.
    """
    with progress_bar() as bar:
        audit = check(report, strict=strict, progress=bar, **keywords)
    status = Exit.YES if audit.ok else Exit.NO if audit.faults else Exit.UNKNOWN
    if json:
        print_result(audit)
    else:
        say(f"{HEADLINES[status]}: {audit.summary}.")
        _list("Wrong", audit.faults)
        _list("Not checked", audit.unchecked)
        _list("Undecided", audit.unknown)
    return status


def _list(heading: str, entries: list[Document]) -> None:
    if entries:
        say(f"{heading} ({len(entries):,}):")
    for entry in entries[:MOST_LISTED]:
        cells = entry.get("cells", [])
        names = (label or str(cell) for cell, label in zip_longest(cells, entry.get("labels", [])))
        say(f"  {' '.join([entry['name'], *names])}".rstrip() + f": {entry['reason']}")
    if entries[MOST_LISTED:]:
        say("  --json lists the rest.")
