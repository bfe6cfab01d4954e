from pathlib import Path

import pytest

import polysolve as ps


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "samples"


@pytest.fixture
def write(tmp_path):
    """Put text or bytes in a new file, exactly as given, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def refusal(write):
    """Return the message with which a file is refused, less the path that leads it."""

    def refusal(name, content, **options):
        path = write(name, content)
        with pytest.raises(ps.InputError) as error:
            ps.load(path, **options)
        assert str(error.value).startswith(f"{path}: ")
        return str(error.value).removeprefix(f"{path}: ")

    return refusal


@pytest.fixture
def reloaded(tmp_path):
    def reloaded(thing, ending):
        ps.save(thing, tmp_path / f"saved{ending}")
        return ps.load(tmp_path / f"saved{ending}")

    return reloaded
