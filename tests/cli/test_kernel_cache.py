"""Whatever is wrong with the cache of compiled kernels, the price is a compile and no more."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import polysolve as ps

ENUMERATE = ["-m", "polysolve", "enumerate", "5"]


def python(cache, *arguments, environment=None, **options):
    run = subprocess.run(
        [sys.executable, *arguments],
        capture_output=True,
        text=True,
        env=os.environ | {"NUMBA_CACHE_DIR": str(cache)} | (environment or {}),
        **options,
    )
    assert run.returncode == 0, run.stderr
    return run


def compiles(cache, **options):
    run = python(cache, *ENUMERATE, **options)
    assert run.stdout.startswith("29 polycubes")
    return "Compiling" in run.stderr


def files_in(cache):
    return sorted(path for path in cache.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def warm_cache(tmp_path_factory):
    cache = tmp_path_factory.mktemp("warm")
    assert compiles(cache)
    return cache


@pytest.fixture
def cache(warm_cache, tmp_path):
    return shutil.copytree(warm_cache, tmp_path / "cache")


@pytest.fixture
def checkout(tmp_path):
    """A copy of the source, which Python prefers when it runs in that folder."""
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(ps.__file__).parent, tmp_path / "copy" / "polysolve", ignore=ignored)
    return tmp_path / "copy"


def edit(path, old, new):
    text, changes = re.subn(old, new, path.read_text(encoding="utf-8"))
    assert changes == 1
    path.write_text(text, encoding="utf-8")


def test_only_the_first_run_compiles(cache):
    assert not compiles(cache)


@pytest.mark.parametrize(
    "damage",
    [
        lambda code: b"",
        lambda code: code[: len(code) // 2],
        lambda code: code[:2000] + bytes(len(code[2000:-2000])) + code[2000:][-2000:],
    ],
    ids=["empty", "half", "zeros"],
)
def test_a_damaged_file_is_replaced(cache, damage):
    for path in files_in(cache):
        path.write_bytes(damage(path.read_bytes()))
    assert compiles(cache)
    assert not compiles(cache)


def test_another_processors_code_is_never_run(cache):
    own = {path: path.read_bytes() for path in cache.rglob("*.nbc")}
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert compiles(cache, environment=generic)
    assert not compiles(cache)
    for theirs, ours in zip(sorted(set(cache.rglob("*.nbc")) - set(own)), sorted(own), strict=True):
        theirs.write_bytes(own[ours])
    assert compiles(cache, environment=generic)


@pytest.mark.skipif(sys.platform == "win32", reason="no limit on a file's size")
def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    def limit_file_size():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    environment = {"PYTHONDONTWRITEBYTECODE": "1"}
    assert compiles(tmp_path, preexec_fn=limit_file_size, environment=environment)
    assert files_in(tmp_path) == []


def test_kernels_run_where_there_is_no_folder_for_a_cache(tmp_path):
    program = (
        "from numba.core.caching import CacheImpl; CacheImpl._locator_classes.clear();"
        "import polysolve; print(len(polysolve.polycubes(5)))"
    )
    assert python(tmp_path, "-c", program).stdout == "29\n"


def test_a_change_to_a_constant_reaches_the_kernels_that_use_it(checkout, tmp_path):
    (constants := checkout / "polysolve/sides.py").write_text("SIDE = 3\n")
    (checkout / "polysolve/area.py").write_text(
        "from polysolve.native.jit import kernel\n"
        "from polysolve.sides import SIDE\n"
        "area = kernel(lambda length: SIDE * length)\n"
    )
    program = "from polysolve.area import area; print(area(10))"
    assert python(tmp_path / "cache", "-B", "-c", program, cwd=checkout).stdout == "30\n"
    assert len(files_in(tmp_path / "cache")) == 1
    edit(constants, "3", "4")
    assert python(tmp_path / "cache", "-B", "-c", program, cwd=checkout).stdout == "40\n"


def test_a_change_to_a_constant_reaches_every_module_of_an_engine(checkout, tmp_path):
    program = "import polysolve as ps; print(len(list(ps.solutions('soma', engine='bitset'))))"
    layout = checkout / "polysolve/cover/engines/bitset/layout.py"
    for _ in range(2):
        assert python(tmp_path / "cache", "-B", "-c", program, cwd=checkout).stdout == "240\n"
        edit(layout, r"(?m)^UNROLLED = \d+", "UNROLLED = 4")


def test_the_files_of_an_older_version_are_removed(checkout, tmp_path):
    sizes = []
    for _ in range(2):
        assert compiles(tmp_path / "cache", cwd=checkout)
        sizes.append(len(files_in(tmp_path / "cache")))
        edit(checkout / "polysolve/geometry/growth.py", r"\Z", "# A new version.\n")
    assert sizes[0] == sizes[1]


def test_code_is_not_kept_under_the_name_of_a_source_that_changed_while_it_ran(checkout, tmp_path):
    program = (
        "import pathlib, time, polysolve as ps, polysolve.geometry.growth as growth;"
        "time.sleep(0.1); source = pathlib.Path(growth.__file__);"
        "source.write_bytes(source.read_bytes() + b'# A new version.'); ps.polycubes(5)"
    )
    python(tmp_path / "cache", "-c", program, cwd=checkout)
    assert compiles(tmp_path / "cache", cwd=checkout)
