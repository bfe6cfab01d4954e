"""The `polysolve` command: its subcommands, and how errors become exit statuses."""

import gc
import logging
import sys
import traceback
from importlib import import_module
from typing import Annotated

import typer

from polysolve import __version__
from polysolve.cli import commands
from polysolve.cli.output import Exit, complain, standard_streams
from polysolve.errors import InputError, LimitReached, WrongAnswer

COMMANDS = (
    *("verify", "solve", "count", "check", "list", "show", "enumerate", "convert", "bench"),
    *("shapes", "design", "play", "match"),
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"polysolve {__version__}")
        raise typer.Exit


def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Solve, count and verify polycube puzzles. Start with: polysolve verify 3x4x5"""


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in COMMANDS:
        app.command(name)(import_module(f"{commands.__name__}.{name}").run)
    return app


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(50_000)  # numba loads so many objects that collecting them would show
    notices = logging.getLogger("polysolve")
    notices.handlers = [logging.StreamHandler(sys.stderr)]
    notices.setLevel(logging.INFO)
    try:
        with standard_streams():
            build_app()(arguments, prog_name="polysolve")
    except InputError as error:
        complain(error)
        sys.exit(Exit.BAD_INPUT)
    except LimitReached as limit:
        complain(limit)
        sys.exit(Exit.UNKNOWN)
    except WrongAnswer as fault:
        complain(f"internal fault, please report it: {fault}")
        sys.exit(Exit.FAULT)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    except BrokenPipeError:
        sys.exit(Exit.BROKEN_PIPE)
    except OSError as error:
        complain(error)
        sys.exit(Exit.BAD_INPUT)
    except MemoryError:
        complain("there is not enough memory")
        sys.exit(Exit.UNKNOWN)
    except Exception:  # Python's own status would be 1, which here means "no"
        traceback.print_exc()
        complain("internal fault, please report it")
        sys.exit(Exit.FAULT)
