"""The command line: arguments and presentation only."""

from polysolve.cli.app import main

__all__ = ["main"]
