"""The one way to write a file: whole or not at all, and never over an input.

Each writer has a draft of its own, which takes the file's place in one step. So where two
runs race for one name, the file is the whole of one or of the other.
"""

import gzip
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from polysolve.base.errors import InputError
from polysolve.base.uses import PathLike, reserve

_GZIPPED = (".gz", ".xmpuzzle")

Write = Callable[[str | bytes], None]


def claim(path: PathLike) -> None:
    """Refuse now, before any long work, a file that could not or must not be written."""
    reserve(path)
    folder, obstacle = Path(path).parent, None
    with _explained(path):
        if not folder.is_dir():
            obstacle = f"there is no folder {folder}"
        elif Path(path).is_dir():
            obstacle = "it is a folder"
        elif not (os.access(folder, os.W_OK) or _is_pipe_or_device(path)):
            obstacle = f"the folder {folder} is read-only"
    if obstacle:
        raise InputError(f"{path}: cannot be written: {obstacle}")


def numbered_paths(output: Path, files: int) -> list[Path]:
    """
    >>> [path.name for path in numbered_paths(Path("new.toml"), 3)]
    ['new.toml', 'new-2.toml', 'new-3.toml']
    """
    return [output, *(output.with_stem(f"{output.stem}-{n}") for n in range(2, files + 1))]


def write_file(path: PathLike, content: str | bytes) -> None:
    with writing(path) as write:
        write(content)


@contextmanager
def writing(path: PathLike, shows_progress: bool = False) -> Iterator[Write]:
    """Lend a function that adds to a file, which appears only if the block ends well.

    With `shows_progress` the draft is `path`.partial, unless another run is writing that. It
    outlasts a failure, and an earlier one stays until there is something to write.
    """
    claim(path)
    if _is_pipe_or_device(path):  # which must not be replaced
        with _closing(_open(Path(path), "wb", path)) as file:
            yield lambda content: _append(file, content, path)
        return
    final = Path(os.path.realpath(path))
    draft = final.with_name(f"{final.name}.partial")
    shown = _open_alone(draft) if shows_progress else None
    draft = draft if shown else final.with_name(f".{os.urandom(16).hex()}.tmp")
    has_begun = False

    def write(content: str | bytes) -> None:
        nonlocal has_begun
        if not has_begun:
            with _explained(path):
                file.truncate(0)
        has_begun = True
        _append(file, content, path)

    with _closing(shown or _open(draft, "xb", path)) as file:
        try:
            with suppress(OSError):  # there may be no earlier file
                draft.chmod(final.stat().st_mode)
            yield write
            reserve(path)  # the block may have read it
            with _explained(path):
                os.fsync(file.fileno())
                if sys.platform == "win32":  # which moves no file that is open
                    file.close()
                draft.replace(final)
        except BaseException:
            with suppress(OSError):
                if not (shown and draft.stat().st_size):
                    draft.unlink()
            raise


def _is_pipe_or_device(path: PathLike) -> bool:
    return Path(path).exists() and not Path(path).is_file()


def _open(place: Path, mode: str, name: PathLike) -> IO[bytes]:
    with _explained(name):
        return place.open(mode)


def _open_alone(draft: Path) -> IO[bytes] | None:
    """Open a draft that no other run is writing, and keep them out until it is closed."""
    reserve(draft)
    with suppress(OSError), ExitStack() as stack:
        if sys.platform == "win32":
            draft.unlink(missing_ok=True)  # which fails if it is open
            return draft.open("xb")
        else:  # noqa: RET505 (for the type checker)
            import fcntl

            file = stack.enter_context(draft.open("ab"))
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(os.fstat(file.fileno()), draft.lstat()):  # or it has just moved
                stack.pop_all()
                return file
    return None


@contextmanager
def _closing(file: IO[bytes]) -> Iterator[IO[bytes]]:
    try:
        yield file
    finally:
        with suppress(OSError):  # every write is flushed, so a full disk has been reported
            file.close()


def _append(file: IO[bytes], content: str | bytes, name: PathLike) -> None:
    """Gzip data may come in several members, so even an unfinished file can be unpacked."""
    data = content.encode() if isinstance(content, str) else content
    if Path(name).suffix.lower() in _GZIPPED:
        data = gzip.compress(data, mtime=0)
    with _explained(name):
        file.write(data)
        file.flush()


@contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
