"""polysolve check"""

from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from polysolve.cli import options
from polysolve.cli.exits import Exit
from polysolve.cli.output import print_json, say
from polysolve.formats.audit import audit_file
from polysolve.puzzle.documents import Document
from polysolve.render.words import counted

MOST_LISTED = 20


def run(
    report: Annotated[
        Path,
        typer.Argument(
            metavar="REPORT", help="The JSON of verify, solve or count, or a BurrTools file."
        ),
    ],
    problem: options.ProblemNumber = None,
    json: options.Json = False,
) -> None:
    """Check every solution and proof in a saved result again, with no search."""
    audit = audit_file(report, problem)
    if json:
        print_json({"ok": not audit.faults, **asdict(audit)})
    else:
        checked = (
            f"{counted(audit.solutions, 'solution')} and {counted(audit.proofs, 'proof')} passed"
        )
        say(f"{'FAILED' if audit.faults else 'OK'}: {checked}.")
        _list("Wrong", audit.faults)
        _list("Not checked, as that would take a search", audit.unchecked)
        _list("Undecided", audit.unknown)
    raise typer.Exit(Exit.NO if audit.faults else Exit.YES)


def _list(heading: str, entries: list[Document]) -> None:
    if entries:
        say(f"{heading} ({len(entries):,}):")
    for entry in entries[:MOST_LISTED]:
        cells = entry.get("cells", [])
        names = (label or str(cell) for cell, label in zip_longest(cells, entry.get("labels", [])))
        say(f"  {' '.join([entry['name'], *names])}".rstrip() + f": {entry['reason']}")
    if entries[MOST_LISTED:]:
        say("  --json lists the rest.")
