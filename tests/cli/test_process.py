"""What only a process of its own can show: imports, caches and signals."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from polysolve.cli.app import COMMANDS

SAMPLES = Path(__file__).parents[1] / "samples"
EACH_COMMAND_ALONE = f"""
import contextlib, sys

for command in {COMMANDS}:
    for name in [name for name in sys.modules if name.startswith("polysolve")]:
        del sys.modules[name]
    from polysolve.cli import main

    with contextlib.suppress(SystemExit):
        main([command, "--help"])
"""
ANNOUNCING_MAIN = """
import sys
from polysolve.cli import main
from polysolve.cover.search import Search

def slices(self, *arguments, original=Search.slices):
    for _ in original(self, *arguments):
        print("searching", flush=True)
        Search.slices = original
        yield

Search.slices = slices
main(sys.argv[1:])
"""


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | environment, check=True
    )


def modules_after(statement):
    program = f"import sys, polysolve as ps\ntry: {statement}\nfinally: print(*sys.modules)"
    return set(python("-c", program).stdout.split())


@pytest.mark.parametrize(
    "statement",
    ["ps.Puzzle('soma', '3x3x3')", "import polysolve.cli; polysolve.cli.main(['--help'])"],
)
def test_nothing_heavy_loads_before_it_is_needed(statement):
    imported = modules_after(statement)
    assert "polysolve.model.puzzle" in imported
    assert not imported & {"numba", "llvmlite", "ortools", "networkx", "dask", "fastapi"}


HEAVY = {"numba", "ortools", "networkx", "dask", "fastapi", "msgspec", "sqlite3", "xml"}


def test_a_warm_call_imports_only_what_it_needs():
    imported = modules_after("assert ps.verify('3x4x5')")
    assert "polysolve.small.promises" in imported and "polysolve.encode.encoding" not in imported
    assert not imported & {*HEAVY, "rich", "click", "bs4", "hashlib", "polysolve.render.svg"}


def test_a_warm_command_imports_only_what_it_needs():
    program = "import sys, polysolve.cli as cli\ntry: cli.main()\nfinally: print(*sys.modules)"
    imported = set(python("-c", program, "verify", "3x4x5").stdout.split())
    assert "polysolve.small.promises" in imported and "polysolve.encode.encoding" not in imported
    assert not imported & {*HEAVY, "polysolve.render.svg"}


def test_loading_a_puzzle_imports_no_other_format():
    imported = modules_after(f"ps.load({str(SAMPLES / 'version-2.toml')!r})")
    assert "polysolve.formats.native" in imported
    assert not imported & {*HEAVY, "rich", "polysolve.making.stl", "polysolve.formats.dlx"}


def test_every_command_loads_alone():
    assert python("-c", EACH_COMMAND_ALONE).stdout.count("Usage:") == len(COMMANDS)


def test_dancing_links_is_a_second_opinion_with_no_help_from_bitsets():
    imported = modules_after("assert len(list(ps.solutions('soma', engine='dlx'))) == 240")
    assert "polysolve.cover.engines.dancing" in imported
    assert not [name for name in imported if "bitset" in name]


@pytest.mark.parametrize(
    "command", ["verify 2x30", "count pentominoes", "count soma --engine dlx", "solve soma"]
)
def test_every_kernel_loads_from_the_cache(cli, command):
    here = cli(*command.split(), "--json")
    there = subprocess.run(
        [sys.executable, "-m", "polysolve", *command.split(), "--json"],
        capture_output=True,
        text=True,
    )
    assert (there.returncode, there.stderr) == (here.status, "")
    assert json.loads(there.stdout).get("count") == here.json.get("count")


def test_kernels_are_right_without_vector_instructions():
    program = (
        "import polysolve as ps; print(ps.count('2x5x6', pieces='pentominoes', engine='bitset'))"
    )
    assert python("-c", program, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="").stdout == "264\n"


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT to send")
@pytest.mark.parametrize("engine", ["auto", "dlx", "cpsat"])
def test_ctrl_c_ends_an_endless_count(engine):
    command = [
        sys.executable,
        "-c",
        ANNOUNCING_MAIN,
        "count",
        "3x4x5",
        "--engine",
        engine,
        "--threads",
        "2",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout.readline() == "searching\n"
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in errors
