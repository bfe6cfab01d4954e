"""The one table that a server keeps, and the requests that change it."""

import threading
from collections.abc import Iterable
from secrets import randbits
from typing import Any

from polysolve.base.errors import InputError, quoted
from polysolve.base.values import one_of
from polysolve.games import Blocking, Race, read_move, read_record
from polysolve.games.records import RECORD_VERSION
from polysolve.model.documents import Document, puzzle_document
from polysolve.model.puzzle import Puzzle
from polysolve.model.reading import check_keys
from polysolve.web.menu import Menu
from polysolve.web.table import Table
from polysolve.web.views import clock_view, refusal_view, table_view

ACTIONS = ("new", "open", "move", "advance", "undo", "hint", "judge", "watch", "pause")


class Room:
    """Carries out the page's requests, one at a time.

    Every new position raises the revision, and a request made at an older one changes nothing.
    So a double click, a second tab or a move that arrives after the time limit does no harm.
    """

    def __init__(self, shapes: Iterable[Puzzle] = (), seed: int | None = None) -> None:
        self._menu = Menu(shapes)
        self._seed = seed
        self._table: Table | None = None
        self._shape: str | None = None  # the name in the menu of the table's first shape
        self._revision = randbits(32)  # so that a page left from an earlier server is out of date
        self._lock = threading.Lock()

    def menu(self) -> Document:
        with self._lock:
            return self._menu.view()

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
                self._begin(Table(read_record(record), record.get("seats"), self._seed))
                return self._view()
            check_keys(request, ["revision"], ["move"])
            if action == "pause" and self._table:  # at any revision: a closing page cannot retry
                self._table.timekeeper.pause()
            elif request["revision"] == self._revision:
                return self._carry_out(self._seated(), action, request)
            return self._view()

    def _begin(self, table: Table) -> None:
        """Seat a match. The shapes of an opened one join the menu, to be played again."""
        self._table, self._shape = table, None
        self._revision += 1
        if isinstance(table.game, Race | Blocking):
            menu = self._menu
            self._shape, *_ = [menu.name_of(each) or menu.add(each) for each in table.game.shapes]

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
        shapes = [puzzle_document(self._menu.shape(name)) for name in names]
        return {**request, "version": RECORD_VERSION, "shapes": shapes, "moves": []}

    def _seated(self) -> Table:
        if self._table is None:
            raise InputError("no match has begun")
        return self._table

    def _call_time(self) -> None:
        if self._table and self._table.timekeeper.call_time():
            self._revision += 1

    def _view(self) -> Document:
        table = self._table and table_view(self._table) | {"shape": self._shape}
        return {"revision": self._revision, "table": table}
