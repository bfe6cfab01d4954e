"""The routes, and serving them on the loopback address."""

import json
import os
import socket
import threading
from collections.abc import Callable
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool

from polysolve.base.errors import InputError
from polysolve.base.parsing import parse_json
from polysolve.games import Blocking, Computer, Game, Race, Tower
from polysolve.model.documents import Document
from polysolve.render.assets import PAGES
from polysolve.web.guard import Guard
from polysolve.web.room import Room

LOOPBACK = "127.0.0.1"

# Named here because the registry of Windows can give scripts a type that browsers refuse.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_SERVED = [*(PAGES / "common").iterdir(), *(PAGES / "play").iterdir()]
_FILES = {file.relative_to(PAGES).as_posix(): file for file in _SERVED}


def create_app(room: Room) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)

    @app.exception_handler(InputError)
    def refuse(_request: Request, error: InputError) -> Response:
        return _json({"detail": str(error)}, 400)

    @app.get("/api/menu")
    def menu() -> Response:
        return _json(room.menu())

    @app.get("/api/view")
    def view() -> Response:
        return _json(room.view())

    @app.get("/api/record")
    def record() -> Response:
        return _json(room.record())

    @app.post("/api/{action}")
    async def act(action: str, request: Request) -> Response:
        body = parse_json((await request.body()).decode("utf-8-sig", "replace"))
        return _json(await run_in_threadpool(room.act, action, body))

    @app.get("/{name:path}")
    def page(name: str) -> Response:
        name = name or "play/index.html"
        if name not in _FILES:
            return _json({"detail": "no such page"}, 404)
        return Response(_FILES[name].read_bytes(), media_type=_TYPES.get(_FILES[name].suffix))

    return app


def listen(port: int) -> socket.socket:
    """Open a port of the loopback address, any free one for 0."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"port {port}: {cause}; choose another, or leave --port out") from None


def server_for(room: Room) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(room),
        log_level="warning",
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def serve(room: Room, port: int, announce: Callable[[str], object]) -> None:
    """Tell `announce` the address, then serve until interrupted."""
    has_ended = threading.Event()
    with listen(port) as listener:
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        threading.Thread(target=_warm_up, args=[has_ended], daemon=True).start()
        try:
            server_for(room).run([listener])
        finally:
            has_ended.set()


def _warm_up(has_ended: threading.Event) -> None:
    """Load or compile the kernels while the menu is open, not while a player's clock runs."""
    try:
        games: list[Game[Any]] = [Race("6x10", players=1, rounds=1), Blocking(rounds=1), Tower()]
        for game in games:
            while game.turn is not None and not has_ended.is_set():
                game.play(Computer("hard", seconds=0.001).choose(game))
    except RuntimeError:  # a Python that is exiting starts no more threads
        if not has_ended.is_set():
            raise


def _json(document: Document, status: int = 200) -> Response:
    return Response(json.dumps(document, separators=(",", ":")), status, None, "application/json")
