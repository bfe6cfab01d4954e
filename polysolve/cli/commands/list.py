"""polysolve list"""

import click
from rich.table import Table

from polysolve.cli import options
from polysolve.cli.output import console, print_json
from polysolve.model import catalogue
from polysolve.model.documents import Document
from polysolve.model.lookup import as_puzzle, shape_class
from polysolve.model.reading import read_pieces

TITLES = {
    "sets": "Piece sets, for --pieces",
    "shapes": "Shapes, for the 60-cube set",
    "puzzles": "Puzzles",
}


@click.command()
@options.json
def run(json: bool) -> None:
    """List the built-in piece sets, shapes and puzzles."""
    sections = {
        section: [
            {"name": name, **_facts(section, name), "about": entry["about"]}
            for name, entry in catalogue.section(section).items()
        ]
        for section in TITLES
    }
    if json:
        print_json(sections)
        return
    for section, rows in sections.items():
        table = Table(
            *rows[0], title=TITLES[section], title_justify="left", box=None, pad_edge=False
        )
        for row in rows:
            table.add_row(*map(str, row.values()))
        console().print(table, "", sep="\n")


def _facts(section: str, name: str) -> Document:
    if section == "sets":
        pieces = read_pieces(name)
        return {"pieces": len(pieces), "cubes": sum(len(piece.shape) for piece in pieces)}
    target = as_puzzle(name).target
    return {"cells": len(target), "class": shape_class(target.shape)}
