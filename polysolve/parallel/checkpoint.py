"""Finished work in an SQLite file, where every change is one transaction.

`work` says what the file is for. `results` holds the outcomes of a batch, by the content of what
was asked. `tasks` holds the subtrees that a count has left, and `results` its sum so far.
"""

import hashlib
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from random import SystemRandom
from typing import Any

from polysolve.base.errors import InputError
from polysolve.base.uses import PathLike
from polysolve.model.documents import puzzle_document
from polysolve.model.puzzle import Puzzle

CHECKPOINT_VERSION = 2
PATIENCE_SECONDS = 1  # with a checkpoint that another run holds
APPLICATION_ID = int.from_bytes(b"poly")
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {CHECKPOINT_VERSION};
    CREATE TABLE work (description TEXT NOT NULL);
    CREATE TABLE results (key TEXT PRIMARY KEY, result BLOB NOT NULL);
    CREATE TABLE tasks (id INTEGER PRIMARY KEY, task BLOB NOT NULL, seconds REAL NOT NULL);
    COMMIT;
"""
_NOT_OURS = "this is no polysolve checkpoint; it was left as it is"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "the checkpoint is in use by another run",
    sqlite3.SQLITE_CANTOPEN: "the checkpoint cannot be opened; name a file in a writable folder",
    sqlite3.SQLITE_CORRUPT: "the checkpoint is damaged; delete it to start again",
    sqlite3.SQLITE_NOTADB: _NOT_OURS,
}


class Checkpoint:
    """An open checkpoint, which no other run can use meanwhile."""

    def __init__(self, path: PathLike, database: sqlite3.Connection) -> None:
        self._path = path
        self._database = database

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with _explained(self._path), self._database:
            yield self._database

    def claim(self, **work: Any) -> None:
        """Dedicate the checkpoint to some work, or refuse it if it was made for other work."""
        for what, value in work.items():
            if self.describe(what, value) != value:
                raise self.refusal(f"its {what.replace('_', ' ')} differs")

    def describe(self, what: str, default: Any) -> Any:
        """Return one fact about the work, and record the default if there is none yet."""
        if what not in (work := self._work()):
            self._replace_work(work | {what: default})
        return work.get(what, default)

    def forget(self, what: str) -> None:
        self._replace_work({key: value for key, value in self._work().items() if key != what})

    def _work(self) -> dict[str, Any]:
        with self.transaction() as database:
            row = database.execute("SELECT description FROM work").fetchone()
            return json.loads(row[0]) if row else {}

    def _replace_work(self, work: dict[str, Any]) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM work")
            database.execute("INSERT INTO work VALUES (?)", [json.dumps(work)])

    def refusal(self, why: str) -> InputError:
        return InputError(
            f"{self._path}: this checkpoint was made for other work ({why}); name another file"
        )

    def get(self, key: str) -> Any:
        """Return the result kept under a key, or None."""
        with self.transaction() as database:
            row = database.execute("SELECT result FROM results WHERE key = ?", [key]).fetchone()
            return unpacked(row[0]) if row else None

    def put(self, key: str, result: Any) -> None:
        """Keep a result. An older file thereby becomes one of today's version."""
        with self.transaction() as database:
            database.execute("REPLACE INTO results VALUES (?, ?)", [key, packed(result)])
            if database.execute("PRAGMA user_version").fetchone()[0] < CHECKPOINT_VERSION:
                database.execute(f"PRAGMA user_version = {CHECKPOINT_VERSION}")


@contextmanager
def open_checkpoint(path: PathLike | None) -> Iterator[Checkpoint]:
    """Open or create a checkpoint. With no path it is a temporary one."""
    name = "the temporary checkpoint" if path is None else path
    with _explained(name):
        database = _connect("" if path is None else Path(path).absolute(), name)
    with closing(database):
        yield Checkpoint(name, database)


def content_key(puzzle: Puzzle, with_groups: bool = False) -> str:
    """Hash all that a puzzle says, except its name. Groups matter only to what is buildable."""
    if not with_groups and any(piece.group for piece in puzzle.pieces):
        puzzle = puzzle.replace(pieces=[replace(piece, group=0) for piece in puzzle.pieces])
    content = puzzle_document(puzzle) | {"name": "", "version": 0}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def packed(value: Any) -> bytes:
    """Compress a value. That adds a checksum too, which SQLite does not."""
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 1)


def unpacked(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


def _connect(place: PathLike, name: PathLike) -> sqlite3.Connection:
    """Open the database, with retries: two runs that start at once can each block the other."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        with ExitStack() as stack:
            # A generator that holds it may be resumed by any one thread at a time.
            database = sqlite3.connect(place, timeout=0, check_same_thread=False)
            stack.callback(database.close)
            try:
                _prepare(database, name, place)
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > give_up:
                    raise
            else:
                stack.pop_all()
                return database
        time.sleep(SystemRandom().uniform(0, PATIENCE_SECONDS / 20))


def _prepare(database: sqlite3.Connection, path: PathLike, place: PathLike) -> None:
    def pragma(setting: str) -> Any:
        return database.execute(f"PRAGMA {setting}").fetchone()[0]

    pragma("locking_mode = EXCLUSIVE")
    # SQLite takes a file of one byte for an empty one.
    if not pragma("page_count") and not (place and Path(place).stat().st_size):
        database.executescript(_SCHEMA)
    if pragma("application_id") != APPLICATION_ID:
        raise InputError(f"{path}: {_NOT_OURS}")
    if (version := pragma("user_version")) > CHECKPOINT_VERSION:
        raise InputError(
            f"{path}: version {version} needs a newer polysolve; "
            f"this one reads {CHECKPOINT_VERSION}"
        )
    if pragma("quick_check(1)") != "ok":
        raise InputError(f"{path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}")
    # With a log, a commit need not wait for the disk. A power cut may undo the last few, whole.
    pragma("journal_mode = WAL")
    database.executescript("PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT;")


@contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except (zlib.error, json.JSONDecodeError):
        raise InputError(f"{path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}") from None
    except sqlite3.DatabaseError as error:
        cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF) or (
            f"the checkpoint cannot be written ({error}); what it holds is safe, "
            "so make room and run the same command again"
        )
        raise InputError(f"{path}: {cause}") from None
