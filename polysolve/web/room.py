"""The one table that a server keeps, and the requests that change it."""

import threading
from collections.abc import Iterable
from secrets import randbits
from typing import Any

from polysolve.base.errors import InputError, quoted, unknown
from polysolve.base.values import one_of
from polysolve.games import read_move, read_record
from polysolve.geometry.drawing.marks import read_box
from polysolve.model import catalogue
from polysolve.model.documents import Document, puzzle_document
from polysolve.model.lookup import as_puzzle
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import check_keys
from polysolve.web.table import Table
from polysolve.web.views import clock_view, menu_view, refusal_view, table_view

ACTIONS = ("new", "open", "move", "advance", "undo", "hint", "judge", "watch", "pause")


class Room:
    """Carries out the page's requests, one at a time.

    Every new position raises the revision, and a request made at an older one changes nothing.
    So a double click, a second tab or a move that arrives after the time limit does no harm.
    """

    def __init__(self, shapes: Iterable[Puzzle] = (), seed: int | None = None) -> None:
        built_in = {name: _built_in(name) for name in catalogue.section("shapes")}
        self._shapes = built_in | {shape.name or "drawing": shape for shape in shapes}
        self._seed = seed
        self._table: Table | None = None
        self._revision = randbits(32)  # so that a page left from an earlier server is out of date
        self._lock = threading.Lock()

    def menu(self) -> Document:
        return menu_view(self._shapes)

    def view(self) -> Document:
        with self._lock:
            self._call_time()
            return self._view()

    def record(self) -> Document:
        with self._lock:
            self._call_time()
            return self._seated().record()

    def act(self, action: str, request: Any) -> Document:
        """Carry out one of ACTIONS and return the new view; "judge" and "watch" return less."""
        with self._lock:
            self._call_time()
            action = one_of("action", action, ACTIONS)
            if action in ("new", "open"):
                record = self._blank_record(request) if action == "new" else request
                self._table = Table(read_record(record), record.get("seats"), self._seed)
                self._revision += 1
                return self._view()
            check_keys(request, ["revision"], ["move"])
            if action == "pause" and self._table:  # at any revision: a closing page cannot retry
                self._table.timekeeper.pause()
            elif request["revision"] == self._revision:
                return self._carry_out(self._seated(), action, request)
            return self._view()

    def _carry_out(self, table: Table, action: str, request: Document) -> Document:
        match action:
            case "judge":
                return {"refusal": refusal_view(table.game, read_move(request.get("move")))}
            case "watch":  # comes every second, so it gets no new list of moves
                table.timekeeper.watch()
                return {"revision": self._revision, "clock": clock_view(table.game)}
            case "hint":
                hint = table.hint()
                table.timekeeper.hear()
                return {"hint": hint, **self._view()}
            case "move":
                table.play(read_move(request.get("move")))
            case "advance":
                table.advance()
            case "undo":
                table.undo()
        table.timekeeper.hear()
        self._revision += 1
        return self._view()

    def _blank_record(self, request: Any) -> Document:
        """Return the record of a match that is yet to begin, on shapes of the menu."""
        check_keys(request, ["game"], ["shapes", "settings", "seats"])
        names = request.get("shapes", [])
        if not isinstance(names, list):
            raise InputError(f"shapes must be a list, not {quoted(names)}")
        for name in names:
            if not isinstance(name, str) or name not in self._shapes:
                raise unknown("shape", name, self._shapes)
        shapes = [puzzle_document(self._shapes[name]) for name in names]
        return {**request, "shapes": shapes, "moves": []}

    def _seated(self) -> Table:
        if self._table is None:
            raise InputError("no match has begun")
        return self._table

    def _call_time(self) -> None:
        if self._table and self._table.timekeeper.call_time():
            self._revision += 1

    def _view(self) -> Document:
        return {"revision": self._revision, "table": self._table and table_view(self._table)}


def _built_in(name: str) -> Puzzle:
    """Return a built-in shape; a box lies on its broadest side, as it would on a table."""
    puzzle = as_puzzle(name)
    return puzzle.replace(target=puzzle.target.shape.canonical()) if read_box(name) else puzzle
