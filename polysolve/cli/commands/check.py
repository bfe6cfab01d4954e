"""polysolve check"""

from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from polysolve.cli import options
from polysolve.cli.exits import Exit
from polysolve.cli.output import print_json, say
from polysolve.cli.progress import progress_bar
from polysolve.formats.audit import audit_file
from polysolve.model.documents import Document

MOST_LISTED = 20
HEADLINES = {Exit.YES: "OK", Exit.NO: "FAILED", Exit.UNKNOWN: "INCOMPLETE"}


def run(
    report: Annotated[
        Path,
        typer.Argument(metavar="REPORT", help="A saved result, or a BurrTools file."),
    ],
    problem: options.ProblemNumber = None,
    strict: Annotated[
        bool, typer.Option(help="Whether to exit with 3 if anything is unchecked or undecided.")
    ] = True,
    json: options.Json = False,
) -> None:
    """Check a saved result's solutions, moves, proofs and certificates again, without solving."""
    with progress_bar() as update:
        audit = audit_file(
            report,
            problem,
            lambda so_far, share: update(f"{so_far.solutions:,} solutions passed", share),
        )
    audit.strict = strict
    status = Exit.YES if audit.ok else Exit.NO if audit.faults else Exit.UNKNOWN
    if json:
        print_json({"ok": audit.ok, **asdict(audit)})
    else:
        say(f"{HEADLINES[status]}: {audit.summary}.")
        _list("Wrong", audit.faults)
        _list("Not checked", audit.unchecked)
        _list("Undecided", audit.unknown)
    raise typer.Exit(status)


def _list(heading: str, entries: list[Document]) -> None:
    if entries:
        say(f"{heading} ({len(entries):,}):")
    for entry in entries[:MOST_LISTED]:
        cells = entry.get("cells", [])
        names = (label or str(cell) for cell, label in zip_longest(cells, entry.get("labels", [])))
        say(f"  {' '.join([entry['name'], *names])}".rstrip() + f": {entry['reason']}")
    if entries[MOST_LISTED:]:
        say("  --json lists the rest.")
