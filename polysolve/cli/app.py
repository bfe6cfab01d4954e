"""The `polysolve` command: its subcommands."""

import atexit
import gc
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain

import click

from polysolve import __version__
from polysolve.base.errors import unknown
from polysolve.base.lazy import imported
from polysolve.base.uses import guarding_inputs
from polysolve.cli.exits import Exit, with_flags
from polysolve.cli.output import standard_streams
from polysolve.cli.progress import CompilingBar

SECTIONS = {
    "Solving": ("verify", "solve", "hint", "count", "pack", "check"),
    "Puzzles and shapes": ("list", "show", "convert", "enumerate", "shapes"),
    "Designing": ("cut", "design", "challenges", "make"),
    "Games": ("play", "match"),
    "This machine": ("bench", "compile"),
}
COMMANDS = tuple(chain.from_iterable(SECTIONS.values()))


class _Commands(click.Group):
    """Loads only the command that is named, and lists them all in sections."""

    def get_command(self, _context: click.Context, name: str) -> click.Command:
        if name not in COMMANDS:
            raise unknown("command", name, COMMANDS)
        command: click.Command = imported(f"cli.commands.{name}:run")
        return command

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in SECTIONS.items():
            helps = (self.get_command(context, name).help or "" for name in names)
            firsts = [text.partition("\n")[0] for text in helps]
            with formatter.section(heading):
                formatter.write_dl(list(zip((f"{name:10}" for name in names), firsts, strict=True)))


@click.group(cls=_Commands, context_settings={"show_default": True})
@click.version_option(__version__, message="polysolve %(version)s", help="Print the version.")
def app() -> None:
    """Solve, count and verify polycube puzzles. Start with: polysolve verify 3x4x5"""


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError, ValueError):  # standard error may be full or closed
            print(with_flags(self.format(record)), file=sys.stderr)  # which a bar may have taken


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


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    gc.set_threshold(200_000)  # imports make so many objects that collecting them would show
    atexit.register(gc.freeze)  # and so would collecting them at the end
    notices = logging.getLogger("polysolve")
    notices.handlers = [_Notices(logging.INFO), CompilingBar()]
    notices.setLevel(logging.DEBUG)
    # Click's own `main` would expand globs on Windows, and turn some endings into a status of 1.
    with standard_streams(), guarding_inputs(), _interruptible():
        try:
            with app.make_context("polysolve", list(arguments)) as context:
                return app.invoke(context) or Exit.YES
        except click.ClickException as mistake:
            mistake.show()
            return Exit.BAD_INPUT
        except click.exceptions.Exit as help_given:
            return help_given.exit_code
