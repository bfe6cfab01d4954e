"""Whatever is wrong with the cache of compiled kernels, the price is a compile and no more."""

import re
import shutil
import sys
from pathlib import Path

import pytest

import polysolve as ps
from tests.native.processes import compiles, kernels_in, python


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
        lambda code: code[:1000] + bytes(len(code) - 2000) + code[-1000:],
    ],
    ids=["empty", "half", "zeros"],
)
def test_a_damaged_file_is_replaced(cache, damage):
    for path in kernels_in(cache):
        path.write_bytes(damage(path.read_bytes()))
    assert compiles(cache)
    assert not compiles(cache)


def test_another_processors_code_is_never_run(cache):
    own = {path: path.read_bytes() for path in kernels_in(cache)}
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert compiles(cache, environment=generic)
    assert not compiles(cache)
    for theirs, ours in zip(sorted(set(kernels_in(cache)) - set(own)), sorted(own), strict=True):
        theirs.write_bytes(own[ours])
    assert compiles(cache, environment=generic)


@pytest.mark.skipif(sys.platform == "win32", reason="no limit on a file's size")
def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    def limit_file_size():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    environment = {"PYTHONDONTWRITEBYTECODE": "1"}
    assert compiles(tmp_path, preexec_fn=limit_file_size, environment=environment)
    assert kernels_in(tmp_path) == []


def test_kernels_run_where_there_is_no_folder_for_a_cache(tmp_path):
    (tmp_path / "file").touch()
    assert compiles(tmp_path / "file")


def test_compile_refuses_a_cache_that_it_cannot_write(tmp_path):
    (tmp_path / "file").touch()
    run = python(tmp_path / "file", "-m", "polysolve", "compile", status=2)
    [message] = run.stderr.splitlines()
    assert f"{tmp_path / 'file' / 'polysolve'} cannot be written" in message


@pytest.mark.skipif(sys.platform != "linux", reason="it names the user's cache as Linux does")
def test_the_cache_is_in_the_package_or_else_the_users(checkout, tmp_path):
    options = {"cwd": checkout, "environment": {"XDG_CACHE_HOME": str(tmp_path / "user")}}
    assert compiles("", **options) and len(kernels_in(checkout)) == 1
    shutil.rmtree(own := checkout / "polysolve/native/__pycache__")
    own.touch()
    assert compiles("", **options) and len(kernels_in(tmp_path / "user")) == 1
    assert not compiles("", **options)


AREA = """
from polysolve.native.jit import helper, kernel
from polysolve.sides import SIDE

MESSAGE = "unused"


@helper
def _times(length: int) -> int:
    return SIDE * length


@kernel
def area(length: int) -> int:
    '''Return an area.'''
    return _times(length)
"""


def test_a_key_covers_just_what_a_kernel_is_compiled_from(checkout, tmp_path):
    (constants := checkout / "polysolve/sides.py").write_text("SIDE = 3\n")
    (module := checkout / "area.py").write_text(AREA)

    def area_and_file():
        program = "from area import area; print(area(10))"
        run = python(tmp_path / "cache", "-B", "-c", program, cwd=checkout)
        [file] = kernels_in(tmp_path / "cache")  # so that of an older source is removed
        return run.stdout.strip(), file.name, file.stat().st_mtime_ns

    first = area_and_file()
    edit(module, "Return an area", "Measure it")
    edit(module, '"unused"', '"reworded"\n\n# Every line has moved.')
    edit(constants, r"\Z", "OTHER = 5\n")
    assert first[0] == "30" and area_and_file() == first
    edit(constants, "3", "4")
    assert area_and_file()[0] == "40"
    edit(module, r"SIDE \*", "SIDE +")
    assert area_and_file()[0] == "14"
    edit(module, r"area\(length: int\) -> int", "area(length: int) -> float")
    assert area_and_file()[0] == "14.0"


def test_a_change_to_a_constant_reaches_every_module_of_an_engine(checkout, tmp_path):
    program = "import polysolve as ps; print(len(list(ps.solutions('soma', engine='bitset'))))"
    layout = checkout / "polysolve/cover/engines/bitset/layout.py"
    for _ in range(2):
        assert python(tmp_path / "cache", "-B", "-c", program, cwd=checkout).stdout == "240\n"
        edit(layout, r"(?m)^UNROLLED = \d+", "UNROLLED = 4")


def test_code_is_not_kept_under_the_key_of_a_source_that_changed_while_it_ran(checkout, tmp_path):
    (checkout / "polysolve/sides.py").write_text("SIDE = 3\n")
    (checkout / "area.py").write_text(AREA)
    program = "from area import area; {}; print(area(10))"
    change = "open('polysolve/sides.py', 'w').write('SIDE = 4')"
    cache = tmp_path / "cache"
    assert python(cache, "-B", "-c", program.format(change), cwd=checkout).stdout == "30\n"
    assert python(cache, "-B", "-c", program.format("pass"), cwd=checkout).stdout == "40\n"
