"""Python in a process of its own, with a cache of kernels of its own."""

import os
import subprocess
import sys

ENUMERATE = ["-m", "polysolve", "enumerate", "5"]  # which needs one kernel


def start(cache, *arguments, environment=None, **options):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"NUMBA_CACHE_DIR": str(cache)} | (environment or {}),
        **options,
    )


def python(cache, *arguments, status=0, **options):
    process = start(cache, *arguments, **options)
    out, err = process.communicate()
    assert process.returncode == status, err
    return subprocess.CompletedProcess(arguments, status, out, err)


def compiles(cache, **options):
    run = python(cache, *ENUMERATE, **options)
    assert run.stdout.startswith("29 polycubes") and "note:" not in run.stderr
    return "Compiling" in run.stderr


def kernels_in(cache):
    return sorted(cache.rglob("*.bin"))
