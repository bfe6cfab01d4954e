"""Run a measurement in a fresh process, and print tables of results."""

import gc
import multiprocessing
import os
import platform
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from polysolve.solving.settings import all_cores

AVX2 = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+popcnt,+lzcnt,+fma"}


class Measured(NamedTuple):
    answer: Any
    seconds: float
    megabytes: float  # the peak of the whole process


def fresh(
    work: Callable[..., tuple[Any, float]], *arguments: Any, environment: Mapping[str, str] = {}
) -> Measured:
    """Call `work`, which returns an answer and its seconds, where nothing is warm or cached."""
    context = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, environment), ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_measure, work, *arguments).result()


def command_seconds(*arguments: str, environment: Mapping[str, str] = {}) -> float:
    """Time a polysolve command as a whole process."""
    began, command = time.perf_counter(), [sys.executable, "-m", "polysolve", *arguments]
    run = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if run.returncode not in (0, 1):  # which are the answers
        raise SystemExit(f"polysolve {' '.join(arguments)} failed:\n{run.stderr}")
    return time.perf_counter() - began


def median(runs: Iterable[Measured]) -> Measured:
    ranked = sorted(runs, key=lambda run: run.seconds)
    return ranked[len(ranked) // 2]


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    facts = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"model name\s*: (.*)", facts)
    names = {"avx512_vpopcntdq": "AVX-512", "avx512f": "early AVX-512", "avx2": "AVX2"}
    vectors = next((name for flag, name in names.items() if flag in facts), "no AVX")
    return (
        f"{model[1] if model else platform.processor()}, {vectors}, {all_cores()} cores; "
        f"Python {platform.python_version()}, numba {version('numba')}"
    )


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heads, ["---", *["---:"] * (len(heads) - 1)], *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def digits(value: float) -> str:
    """Round to three digits, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def _measure(work: Callable[..., tuple[Any, float]], *arguments: Any) -> Measured:
    gc.set_threshold(200_000)  # as the command line does, and for the peers alike
    answer, seconds = work(*arguments)
    status = Path("/proc/self/status")
    if status.exists():  # Linux carries the parent's peak over into getrusage, but not into this
        return Measured(
            answer, seconds, int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e3
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Measured(answer, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))
