"""polysolve play"""

import threading
import webbrowser
from importlib.util import find_spec
from pathlib import Path

import click

from polysolve.api import open_puzzle
from polysolve.base.disk import read_text
from polysolve.base.errors import InputError, located
from polysolve.base.parsing import parse_json
from polysolve.cli import options


@click.command()
@click.argument("record", type=Path, required=False)
@click.option(
    "--shape", multiple=True, metavar="PUZZLE", help="Offer this shape too; may be repeated."
)
@options.flag("pieces")
@click.option(
    "--port",
    default=0,
    type=click.IntRange(0, 65_535),
    metavar="N",
    help="The port.",
    show_default="a free one",
)
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser.")
@click.option(
    "--seed",
    type=click.IntRange(0),
    metavar="N",
    help="The computer's seed.",
    show_default="a new one",
)
@click.option("--json", is_flag=True, help="Print the address as JSON.")
def run(
    record: Path | None,
    shape: tuple[str, ...],
    pieces: str | None,
    port: int,
    browser: bool,
    seed: int | None,
    json: bool,
) -> None:
    """Play Race, Blocking or Tower in a browser, against people or the computer.

    RECORD is a saved match to go on with.
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise InputError(
            'playing in a browser needs the "play" extra; in the checkout, run: '
            'pip install ".[play]"'
        )
    from polysolve.web.room import Room
    from polysolve.web.server import serve

    if pieces and not shape:
        raise InputError("--pieces goes with --shape, which names the shapes that they are for")
    room = Room([open_puzzle(each, pieces=pieces) for each in shape or []], seed)
    if record:
        with located(record):
            room.act("open", parse_json(read_text(record)))

    def announce(address: str) -> None:
        plain = f"Play at {address} (Ctrl-C stops the server)"
        print(f'{{"url": "{address}"}}' if json else plain, flush=True)
        if browser:  # on its own thread, as opening some browsers waits until they close
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(room, port, announce)
