"""polysolve play"""

import threading
import webbrowser
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from polysolve.api import open_puzzle
from polysolve.base.disk import read_text
from polysolve.base.errors import InputError, located
from polysolve.base.parsing import parse_json
from polysolve.cli import options


def run(
    record: Annotated[
        Path | None, Argument(metavar="RECORD", help="A saved match to go on with.")
    ] = None,
    shape: Annotated[
        list[str] | None, Option(metavar="PUZZLE", help="Offer this shape too; may be repeated.")
    ] = None,
    pieces: options.Pieces = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65_535, help="The port.", show_default="a free one")
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    seed: Annotated[
        int | None,
        Option(metavar="N", min=0, help="The computer's seed.", show_default="a new one"),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the address as JSON.")] = False,
) -> None:
    """Play Race, Blocking or Tower in a browser, against people or the computer."""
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
