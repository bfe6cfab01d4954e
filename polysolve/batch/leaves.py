"""The leaves of a count's tree in a checkpoint. At every moment they share out all solutions."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection

from polysolve.batch.subtrees import Subtotal, Subtree
from polysolve.cover.reduction import Branch
from polysolve.parallel.checkpoint import Checkpoint, packed, unpacked
from polysolve.solving.count.tasks import Tally, Task

NUMBERING = "numbering_of_placements"  # a fact about the work: what the tasks' numbers mean
TALLY = "tally"  # the key of the sum so far, which is there once a count has begun


def forget_leaves(checkpoint: Checkpoint) -> None:
    """Make way for another count, by dropping the tasks and the sum of this one."""
    with checkpoint.transaction() as database:
        database.execute("DELETE FROM tasks")
        database.execute("DELETE FROM results WHERE key = ?", [TALLY])
    checkpoint.forget(NUMBERING)


class Leaves:
    """Keeps a tally in step with the file. A leaf is known by its row's number.

    A counted leaf leaves only its share of the tally, so the file stays small.
    """

    def __init__(self, checkpoint: Checkpoint, tally: Tally) -> None:
        self._checkpoint, self._tally = checkpoint, tally
        if (stored := checkpoint.get(TALLY)) is not None:
            self._tally.subtotal = int(stored["subtotal"], 16)
            self._tally.done_seconds = stored["seconds"]
            self._tally.engine = stored.get("engine")
            with checkpoint.transaction() as database:
                self._update_total(database)

    def begin(self, subtrees: Iterable[Subtree]) -> None:
        with self._checkpoint.transaction() as database:
            self._add(database, subtrees)
            self._save_tally(database)

    def next_leaf(self, taken: Collection[int]) -> tuple[int, Subtree] | None:
        """Return the newest leaf not taken, since going deep keeps the leaves few."""
        with self._checkpoint.transaction() as database:
            rows = database.execute("SELECT id, task, seconds FROM tasks ORDER BY id DESC")
            for number, blob, seconds in rows:
                if number not in taken:
                    term, weight, chosen, banned = unpacked(blob)
                    branch = Branch(tuple(chosen), tuple(banned))
                    return number, Subtree(Task(term, weight, branch), seconds)
        return None

    def settle(self, number: int, subtree: Subtree, result: Subtotal | list[Subtree]) -> None:
        """Replace a leaf by its subtotal or by its children, in one transaction."""
        with self._checkpoint.transaction() as database:
            database.execute("DELETE FROM tasks WHERE id = ?", [number])
            if isinstance(result, list):
                self._add(database, result)
            else:
                self._tally.subtotal += subtree.task.weight * result.solutions
                self._tally.engine = self._tally.engine or result.engine
                self._tally.done_seconds += subtree.seconds
                self._save_tally(database)

    def _add(self, database: Connection, subtrees: Iterable[Subtree]) -> None:
        rows = [(packed([t.term, t.weight, *t.branch]), seconds) for t, seconds in subtrees]
        database.executemany("INSERT INTO tasks (task, seconds) VALUES (?, ?)", rows)
        self._update_total(database)

    def _update_total(self, database: Connection) -> None:
        [left] = database.execute("SELECT total(seconds) FROM tasks").fetchone()
        self._tally.total_seconds = self._tally.done_seconds + left

    def _save_tally(self, database: Connection) -> None:
        # Hexadecimal, because Python refuses to write a very long number in decimal.
        tally = {
            "subtotal": hex(self._tally.subtotal),
            "seconds": self._tally.done_seconds,
            "engine": self._tally.engine,
        }
        database.execute("REPLACE INTO results VALUES (?, ?)", [TALLY, packed(tally)])
