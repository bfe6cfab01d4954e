import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def launch():
    """Start the command line in a process of its own, which ends with the test at the latest."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "polysolve", *map(str, arguments)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        started.append(subprocess.Popen(command, env=environment, **streams | options))
        return started[-1]

    # A child inherits an ignored SIGINT, which is how shells start a job in the background.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield start
    signal.signal(signal.SIGINT, handler)
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def shapes_file(cli, tmp_path):
    def write(number):
        path = tmp_path / "shapes.jsonl"
        assert cli("shapes", 60, "--random", number, "-o", path).status == 0
        return path

    return write
