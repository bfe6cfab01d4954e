"""polysolve compile"""

import click

from polysolve.api import compile
from polysolve.base.words import counted
from polysolve.cli import options
from polysolve.cli.output import print_json, say


@click.command()
@options.json
def run(json: bool) -> None:
    """Compile every kernel now, so that no later command has to.

    This suits a container's image, a cluster's workers, and CI.
    """
    compiled = compile()
    if json:
        print_json({"compiled": compiled})
    elif compiled:
        say(f"Compiled {counted(compiled, 'kernel')}; all are ready.")
    else:
        say("All kernels were compiled already.")
