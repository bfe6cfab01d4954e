"""One module for each command, whose function `run` is the command."""
