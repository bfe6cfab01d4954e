"""Output that cannot be shown or written, and exit statuses that must not pass for "no"."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PUZZLE = '# My notes\ntarget = "2x2"\n[pieces]\n"猫" = { shape = "##", count = 2 }\n'


@pytest.fixture
def puzzle(tmp_path):
    (path := tmp_path / "mine.toml").write_text(PUZZLE, encoding="utf-8")
    return path


def process(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, "-m", "polysolve", *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )


def test_an_ascii_terminal_gets_escapes(puzzle):
    run = process("show", puzzle, PYTHONIOENCODING="ascii")
    assert (run.returncode, run.stderr) == (0, "")
    assert r"\u732b" in run.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
@pytest.mark.parametrize("command", ["list", "show soma --json"])
def test_a_closed_pipe_ends_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        run = process(*command.split(), stdout=pipe)
    assert (run.returncode, run.stderr) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no full device")
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        run = process("show", "soma", "--json", stdout=full)
    assert run.returncode == 2
    assert run.stderr == "polysolve: [Errno 28] No space left on device\n"


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (MemoryError, 3),
        (ZeroDivisionError, 4),
        (EOFError, 4),
        (SystemExit(1), 4),
        (SystemExit("a library's last words"), 4),
        (GeneratorExit, 4),
    ],
)
def test_a_crash_never_passes_for_unsolvable(cli, monkeypatch, error, status):
    def crash(*_, **__):
        raise error

    assert cli("solve", "soma").status == 0
    monkeypatch.setattr("numpy.frombuffer", crash)
    assert cli("solve", "soma").status == status


@pytest.mark.parametrize("library", ["numpy", "rich", "numba"])
def test_a_broken_library_never_passes_for_unsolvable(tmp_path, library):
    (tmp_path / f"{library}.py").write_text("raise ImportError('half installed')")
    run = process("solve", "soma", PYTHONPATH=str(tmp_path), NUMBA_CACHE_DIR=str(tmp_path))
    assert run.returncode == 4 and "half installed" in run.stderr


def test_kernels_that_may_not_be_compiled_get_one_line():
    run = process("verify", "6x10", NUMBA_DISABLE_JIT="1", NUMBA_BOUNDSCHECK="1")
    [message] = run.stderr.splitlines()
    assert run.returncode == 2 and "NUMBA_DISABLE_JIT" in message


def test_a_missing_argument_is_named():
    run = process("count")
    assert run.returncode == 2 and "PUZZLE" in run.stderr and "Traceback" not in run.stderr


@pytest.mark.parametrize("command", ["solve", "show", "solve 2x2 --pieces", "show 2x2 --pieces"])
def test_an_input_is_never_written_over(cli, puzzle, command):
    run = cli(*command.split(), puzzle, "-o", puzzle)
    assert run.status == 2
    assert "this is an input" in run.err
    assert puzzle.read_text(encoding="utf-8") == PUZZLE


def test_solve_says_when_it_has_nothing_to_save(cli, tmp_path):
    run = cli("solve", "3x3", "-o", tmp_path / "none.svg")
    assert run.status == 1
    assert "none.svg was not written" in run.err


def test_one_shape_is_singular(cli):
    assert cli("enumerate", 2, "--flat").out.startswith("1 polyomino of size 2")
