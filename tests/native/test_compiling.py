"""A first run: who compiles, how often, what it says, and how it ends."""

import os
import re
import signal
import sys
import time
from pathlib import Path
from subprocess import DEVNULL

import pytest

import polysolve as ps
from polysolve.native.building import every_kernel
from polysolve.native.cache import read
from polysolve.solving import kernels as jobs
from tests.native.processes import ENUMERATE, compiles, kernels_in, python, start

SHARED = os.environ.get("NUMBA_CACHE_DIR", "")  # the cache that conftest.py has filled
ANSWERS = """
import polysolve as ps
D = {"D": {"shape": "##", "count": "any"}}
print(ps.verify("2x30"), ps.count("soma"), ps.count("6x6", pieces=D, raw=True, engine="dlx"))
"""
RIGHT = "<Report '2x30': 48 solvable, 12 unsolvable> 240 6728\n"
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks into /proc")


def children_of(process):
    listings = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [child for listing in listings for child in listing.read_text().split()]


def test_after_compile_every_kernel_is_ready():
    assert all(map(read, every_kernel())) and len(every_kernel()) > 40
    assert ps.compile() == 0
    assert python(SHARED, "-m", "polysolve", "compile", "--json").stdout == '{"compiled": 0}\n'


@pytest.mark.parametrize(
    "command",
    [
        "verify 2x30 --certify",
        "verify calendar",
        "count pentominoes --engine dlx --limit 3",
        "solve soma --hardest",
        "design 3x4 --count 4",
        "match blocking --rounds 1 --level medium",
    ],
)
def test_after_compile_no_command_compiles_or_imports_numba(command):
    program = (
        "import sys, polysolve.cli as cli\ntry: cli.main()\n"
        "except SystemExit as end: print(end.code in (0, 1, 3), 'numba' in sys.modules)"
    )
    run = python(SHARED, "-c", program, *command.split())
    assert run.stdout.endswith("True False\n") and "Compiling" not in run.stderr


def test_the_jobs_name_modules_that_have_kernels():
    modules = {kernel.function.__module__.removeprefix("polysolve.") for kernel in every_kernel()}
    assert {*jobs.SOLVING, *jobs.COUNTING, *jobs.VERIFYING} <= modules


def test_a_first_solve_compiles_in_one_instalment_and_names_the_cure(tmp_path):
    [notice] = python(tmp_path, "-m", "polysolve", "solve", "soma").stderr.splitlines()
    number = int(re.match(r"Compiling (\d+) kernels", notice)[1])
    assert "polysolve compile" in notice
    assert 1 < number == len(kernels_in(tmp_path)) < len(every_kernel()) / 3


def test_a_script_with_no_guard_runs_once_and_never_imports_numba(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import sys, polysolve as ps\n"
        "print('begun', len(ps.polycubes(5)), 'numba' in sys.modules)\n"
    )
    assert python(tmp_path, script).stdout == "begun 29 False\n"


def test_processes_that_start_at_once_compile_each_kernel_once(tmp_path):
    outputs = [each.communicate() for each in [start(tmp_path, *ENUMERATE) for _ in range(4)]]
    assert all(out.startswith("29 polycubes") for out, _ in outputs)
    assert sum("Compiling" in err for _, err in outputs) == 1


def test_the_users_settings_of_numba_do_not_reach_the_workers(tmp_path):
    assert compiles(tmp_path, environment={"NUMBA_DISABLE_JIT": "1"})


def test_a_program_that_embeds_python_compiles_in_its_own_process(tmp_path):
    program = (
        "import sys, polysolve as ps; sys.executable = 'blender';"
        "print(len(ps.polycubes(5)), 'numba' in sys.modules)"
    )
    assert python(tmp_path, "-c", program).stdout == "29 True\n"
    assert not compiles(tmp_path)


@pytest.mark.parametrize(
    ("starter", "error"),
    [("threading.Thread.start", "RuntimeError"), ("subprocess.Popen.__init__", "BlockingIOError")],
)
def test_with_no_room_for_a_worker_a_program_compiles_in_its_own_process(tmp_path, starter, error):
    program = (
        "import subprocess, sys, threading, polysolve as ps\n"
        f"def refuse(*_, **__): raise {error}\n"
        f"{starter} = refuse\n"
        "print(len(ps.polycubes(5)), 'numba' in sys.modules)"
    )
    assert python(tmp_path, "-c", program).stdout == "29 True\n"
    assert not compiles(tmp_path)


def test_compile_reports_its_progress_and_can_be_cancelled(tmp_path):
    program = (
        "import polysolve as ps\nreports = []\n"
        "try: ps.compile(progress=reports.append, cancel=lambda: reports and reports[-1].share)\n"
        "except ps.LimitReached: print(reports[-1].text)"
    )
    done, of = re.match(r"(\d+) of (\d+) kernels", python(tmp_path, "-c", program).stdout).groups()
    assert 0 < len(kernels_in(tmp_path)) == int(done) < int(of) == len(every_kernel())


def test_an_error_in_a_callback_is_the_callers_even_while_compiling(tmp_path):
    program = (
        "import polysolve as ps, sys\n"
        "ps.polycubes(5, cancel=lambda: 'filelock' in sys.modules and 1 / 0)"
    )
    complaint = python(tmp_path, "-c", program, status=1).stderr
    assert "ZeroDivisionError" in complaint and "note:" not in complaint


@only_on_linux
@pytest.mark.parametrize("command", ["compile", "verify"])
def test_ctrl_c_ends_the_workers_too(tmp_path, command):
    process = start(tmp_path, "-m", "polysolve", command)
    while not (workers := children_of(process)):
        assert process.poll() is None  # with no pause, so as to catch it while it starts one
    process.send_signal(signal.SIGINT)
    _, err = process.communicate()
    assert process.returncode == 130 and "Traceback" not in err
    assert not any(Path("/proc", worker).exists() for worker in workers)
    assert not [path for path in kernels_in(tmp_path) if "travel" in path.name]


@only_on_linux
def test_a_worker_that_dies_is_done_without(tmp_path):
    process = start(tmp_path, *ENUMERATE)
    while not (workers := children_of(process)):
        time.sleep(0.01)
    os.kill(int(workers[0]), signal.SIGKILL)
    assert process.communicate()[0].startswith("29 polycubes")


@only_on_linux
def test_a_terminal_gets_a_bar(tmp_path):
    program = "import pty, sys; pty.spawn([sys.executable, *sys.argv[1:]])"
    run = python(tmp_path, "-c", program, *ENUMERATE, environment={"TERM": "xterm"}, stdin=DEVNULL)
    assert "0 of 1 kernels compiled" in run.stdout


def test_the_loader_of_other_systems_gives_the_same_answers():
    other = "import polysolve.native.elf as elf\ndef refuse(*_): raise NotImplementedError\n"
    loaded = "import sys; print('llvmlite.binding' in sys.modules, 'numba' in sys.modules)"
    run = python(SHARED, "-c", f"{other}elf.address_of = refuse\n{ANSWERS}{loaded}")
    assert run.stdout == RIGHT + "True False\n"


def test_where_no_code_can_be_loaded_numba_gives_the_same_answers():
    broken = (
        "from polysolve.native import elf, llvm\n"
        "def refuse(*_): raise OSError('forbidden')\n"
        "elf.address_of = llvm.address_of = refuse\n"
    )
    run = python(SHARED, "-c", broken + ANSWERS)
    [note] = run.stderr.splitlines()
    assert run.stdout == RIGHT and "numba compiles it in every run" in note
