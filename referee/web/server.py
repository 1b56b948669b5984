"""Serves the page, and the routes that anyone at the table may use."""

import secrets
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Annotated

import uvicorn
from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from referee.core.units import in_ms
from referee.errors import RefereeError
from referee.journal import records
from referee.journal.format import Json
from referee.journal.replay import open_journal
from referee.runtime.box import Box, Event
from referee.web import views
from referee.web.access import COOKIE, Doorkeeper, box_name
from referee.web.controls import controls
from referee.web.display import Display
from referee.web.party import guest_routes

STATIC = Path(__file__).parent / "static"
MOST_VIEWERS = 80
GAMES_A_PAGE = 30


def _explain_mistakes(app: FastAPI) -> None:
    @app.exception_handler(RefereeError)
    def mistake(_: Request, error: RefereeError) -> Response:
        return JSONResponse({"detail": str(error), "field": getattr(error, "field", None)}, 400)

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        return JSONResponse({"detail": f"{problem['loc'][-1]}: {problem['msg']}."}, 422)

    @app.exception_handler(TimeoutError)
    def busy(_request: Request, _error: TimeoutError) -> Response:
        return JSONResponse({"detail": "The box did not answer. Try again."}, 503)


def web_app(display: Display, *, lan: bool) -> Doorkeeper:
    app, store = FastAPI(openapi_url=None), display.store
    _explain_mistakes(app)

    @app.get("/api/events")
    async def events() -> Response:
        if display.viewers >= MOST_VIEWERS:
            raise HTTPException(503, "Too many screens are watching. Close one.")
        return StreamingResponse(display.states(), media_type="text/event-stream")

    @app.get("/api/state")
    async def state() -> Response:
        return Response(display.state, media_type="application/json")

    @app.get("/api/clock")
    async def clock(request: Request) -> Json:
        return {"now_ms": in_ms(time.monotonic_ns()), "umpire": display.umpires.include(request)}

    @app.post("/api/knock")
    async def ask_to_be_an_umpire(response: Response) -> None:
        token = secrets.token_urlsafe()
        await display.on_the_box(
            lambda box: box.ask_to_admit(
                partial(display.umpires.admit, token), aloud=display.key_seats is None
            )
        )
        response.set_cookie(COOKIE, token, httponly=True, samesite="strict")

    @app.get("/api/games")
    def games(skip: Annotated[int, Query(ge=0)] = 0) -> Json:
        unreadable: list[str] = []
        listed = store.summaries(skip, GAMES_A_PAGE, unreadable.append)
        return {
            "unreadable": [why.removeprefix(f"{store.folder}/") for why in unreadable],
            "games": list(map(views.summary_view, listed)),
            "next": skip + GAMES_A_PAGE,
            "total": len(store.numbers()),
        }

    @app.get("/api/games/{number}")
    def game(number: int) -> Json:
        if number not in store.numbers():
            raise HTTPException(404, f"There is no game {number}. Choose one from the history.")
        saved = open_journal(store.journal(number), verdicts_only=True)
        return {
            "races": views.races_view(number, saved.heading, saved.verdicts),
            "summary": views.summary_view(store.summary(number)),
        }

    @app.get("/api/evening")
    def evening() -> Json:
        return {"players": [views.standing_view(each) for each in records.evening(store)]}

    app.include_router(controls(display))
    app.include_router(guest_routes(display, lan=lan))
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return Doorkeeper(app, lan=lan)


@contextmanager
def serve(
    box: Box, send: Callable[[Event], None], *, lan: bool, port: int, key_seats: set[str] | None
) -> Iterator[Display]:
    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))  # noqa: S104
    except OSError as error:
        raise RefereeError(
            f"Port {port} is busy or not allowed. "
            "Close what is using it, or choose another with --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    display = Display(box, send, key_seats)
    display.address = f"http://{box_name() if lan else '127.0.0.1'}:{listener.getsockname()[1]}/"
    config = uvicorn.Config(
        web_app(display, lan=lan), log_config=None, log_level="error", lifespan="off",
        ws="none", proxy_headers=False, limit_concurrency=200, timeout_graceful_shutdown=1,
    )  # fmt: skip
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=([listener],), name="web", daemon=True)
    thread.start()
    try:
        yield display
    finally:
        display.close()
        server.should_exit = True
        thread.join(3)
        listener.close()
