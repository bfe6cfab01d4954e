"""The `polysolve` command: its subcommands."""

import atexit
import gc
import logging
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import chain
from typing import Annotated, Any

import typer

from polysolve import __version__
from polysolve.base.uses import guarding_inputs
from polysolve.cli import commands
from polysolve.cli.exits import with_flags
from polysolve.cli.output import standard_streams

SECTIONS = {
    "Solving": ("verify", "solve", "count", "pack", "check"),
    "Puzzles and shapes": ("list", "show", "convert", "enumerate", "shapes"),
    "Designing": ("design", "challenges"),
    "Games": ("play", "match"),
    "Measuring": ("bench",),
}
COMMANDS = tuple(chain.from_iterable(SECTIONS.values()))


class _InSections(typer.core.TyperGroup):
    def format_commands(self, _context: Any, formatter: Any) -> None:
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                rows = [(f"{name:10}", self.commands[name].short_help) for name in names]
                formatter.write_dl(rows)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError, ValueError):  # standard error may be full or closed
            print(with_flags(self.format(record)), file=sys.stderr)  # which a bar may have taken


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


def build_app(commands_wanted: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        cls=_InSections,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_root)
    for name in commands_wanted:
        command = import_module(f"{commands.__name__}.{name}").run
        app.command(name, short_help=(command.__doc__ or "").partition("\n")[0])(command)
    return app


@contextmanager
def _interruptible() -> Iterator[None]:
    """End on a request to terminate, or with the terminal, as tidily as on Ctrl-C."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [each for each in known if may_handle and signal.getsignal(each) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def run(arguments: list[str]) -> None:
    gc.set_threshold(200_000)  # numba loads so many objects that collecting them would show
    atexit.register(gc.freeze)  # and so would collecting them at the end
    notices = logging.getLogger("polysolve")
    notices.handlers = [_Notices()]
    notices.setLevel(logging.INFO)
    with standard_streams(), guarding_inputs(), _interruptible():
        # Only the command that is named is loaded; help and mistakes need them all.
        named = [name for name in arguments[:1] if name in COMMANDS]
        build_app(named or COMMANDS)(arguments, prog_name="polysolve")
