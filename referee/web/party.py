"""A party's routes: joining and watching for anyone, and the rest for its leader."""

import hashlib
import io
import secrets
import time
from collections import deque
from functools import reduce
from typing import Annotated

import segno
from fastapi import APIRouter, Body, HTTPException, Request, Response
from pydantic import BaseModel, Field

from referee.core.inputs import Leave
from referee.core.setup import FEWEST_PLAYERS, MOST_PLAYERS
from referee.core.words import SEAT_COLOURS
from referee.devices.system import for_any_phone
from referee.errors import RefereeError
from referee.home.parties import Forfeits
from referee.journal.format import Json
from referee.notation.rosters import names_in, proper_name
from referee.party.party import LONGEST_MINUTES, SHORTEST_MINUTES, Party, Style
from referee.runtime.box import Box
from referee.runtime.phases.phase import ToLobby
from referee.web.display import Display
from referee.web.new_game import FormChoices
from referee.web.party_views import leaders_view

COOKIE = "guest"
JOINS_A_MINUTE, ALL_JOINS_A_MINUTE = 3, 90
"""From one address, and from all together."""

Who = Annotated[int, Field(ge=0)]


class NewParty(BaseModel):
    names: str = ""
    minutes: int = Field(ge=SHORTEST_MINUTES, le=LONGEST_MINUTES)
    seats: int = Field(ge=FEWEST_PLAYERS, le=MOST_PLAYERS)
    style: Style = Style.HEATS
    choices: FormChoices
    forfeits: Forfeits = []


class PersonChange(BaseModel):
    who: Who
    name: str | None = None
    let_in: bool = False
    remove: bool = False


def _phone_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest() if token else ""


def _gather(new: NewParty, box: Box) -> None:
    if box.host.is_on:
        raise RefereeError("A party is already on. End it first.")
    if box.phase.unfinished_game:
        raise RefereeError("A game is being played. Finish it, or name its winner, first.")
    party = reduce(
        Party.with_a_guest, names_in(new.names), Party(new.minutes, new.seats, new.style)
    )
    box.host.gather(party, new.choices.plain, new.forfeits)
    box.go(ToLobby())


def _change_a_person(change: PersonChange, box: Box) -> None:
    party = box.host.party.with_change(change.who)
    if change.name is not None:
        party = party.with_change(change.who, name=proper_name(change.name))
    if change.let_in:
        party = party.letting_in(change.who)
    if change.remove:
        # A name that was refused is not kept.
        unwanted = {} if party.people[change.who].approved else {"name": f"Refused {change.who}"}
        party = party.with_change(change.who, here=False, **unwanted)
    box.host.change(party)
    playing = party.up.players if party.up and box.phase.unfinished_game else ()
    if change.remove and change.who in playing:
        box.phase.on_input(Leave(box.clock.now_ns, SEAT_COLOURS[playing.index(change.who)]))


def guest_routes(display: Display, *, lan: bool) -> APIRouter:
    router, joins = (
        APIRouter(prefix="/api/party"),
        deque[tuple[float, str]](maxlen=ALL_JOINS_A_MINUTE),
    )

    def standing_of(phone: str, box: Box) -> Json:
        people = box.host.party.people if box.host.is_on and phone else ()
        for who, person in enumerate(people):
            if person.phone == phone and person.here:
                return {"who": who, "name": person.name, "approved": person.approved}
        return {"who": None}

    @router.get("/me")
    async def me(request: Request) -> Json:
        phone = _phone_of(request.cookies.get(COOKIE, ""))
        return await display.on_the_box(lambda box: standing_of(phone, box), only_looks=True)

    @router.post("/join")
    async def join(
        request: Request, response: Response, name: Annotated[str, Body(embed=True)]
    ) -> None:
        client, now_s = request.client.host if request.client else "", time.monotonic()
        lately = [address for at_s, address in joins if at_s > now_s - 60]
        if lately.count(client) >= JOINS_A_MINUTE or len(lately) == ALL_JOINS_A_MINUTE:
            raise HTTPException(429, "That is too many tries. Wait a minute.")
        joins.append((now_s, client))
        token = request.cookies.get(COOKIE) or secrets.token_urlsafe()

        def ask(box: Box) -> None:
            if standing_of(_phone_of(token), box)["who"] is not None:
                raise RefereeError("This phone has already joined.")
            box.host.change(box.host.party.with_a_request(proper_name(name), _phone_of(token)))

        await display.on_the_box(ask)
        response.set_cookie(COOKIE, token, max_age=86_400, httponly=True, samesite="strict")

    @router.get("/code")
    def code() -> Json:
        return {"address": f"{for_any_phone(display.address)}join.html" if lan else None}

    @router.get("/code.svg")
    def code_picture() -> Response:
        picture = io.BytesIO()
        segno.make_qr(f"{for_any_phone(display.address)}join.html").save(
            picture, kind="svg", scale=8, light="white"
        )
        return Response(picture.getvalue(), media_type="image/svg+xml")

    return router


def leader_routes(display: Display) -> APIRouter:  # noqa: C901 - a flat list of routes
    router, on_the_box = APIRouter(prefix="/party"), display.on_the_box

    @router.get("/people")
    async def people() -> Json:
        return await on_the_box(leaders_view, only_looks=True)

    @router.post("/new")
    async def gather(new: NewParty) -> None:
        await on_the_box(lambda box: _gather(new, box))

    @router.post("/begin")
    async def begin() -> None:
        await on_the_box(lambda box: box.go(box.host.begin()))

    @router.post("/add")
    async def add(names: Annotated[str, Body(embed=True)]) -> None:
        guests = names_in(names)
        await on_the_box(
            lambda box: box.host.change(reduce(Party.with_a_guest, guests, box.host.party))
        )

    @router.post("/person")
    async def person(change: PersonChange) -> None:
        await on_the_box(lambda box: _change_a_person(change, box))

    @router.post("/skip")
    async def skip() -> None:
        await on_the_box(lambda box: box.go(box.host.skip()))

    @router.post("/replay")
    async def replay() -> None:
        await on_the_box(lambda box: box.go(box.host.replay()))

    @router.post("/swap")
    async def swap(out: Annotated[int, Body()], comes_in: Annotated[int, Body()]) -> None:
        await on_the_box(lambda box: box.go(box.host.swap(out, comes_in)))

    @router.post("/result")
    async def correct(
        game: Annotated[int, Body()],
        places: Annotated[list[Annotated[int, Field(ge=1, le=MOST_PLAYERS)]], Body()],
    ) -> None:
        await on_the_box(lambda box: box.host.correct(game, places))

    @router.post("/finish")
    async def finish() -> None:
        await on_the_box(lambda box: box.go(box.host.finish_now()))

    @router.post("/end")
    async def end() -> None:
        def close(box: Box) -> None:
            box.host.close()
            box.go(ToLobby())

        await on_the_box(close)

    @router.delete("/people")
    async def wipe() -> None:
        await on_the_box(lambda box: box.host.wipe())

    @router.get("/results.csv")
    async def results() -> Response:
        saved = await on_the_box(lambda box: box.host.saved, only_looks=True)
        if saved is None:
            raise RefereeError("There has been no party yet.")
        saved_as = {"Content-Disposition": 'attachment; filename="snap-party.csv"'}
        return Response(saved.as_csv(), media_type="text/csv; charset=utf-8", headers=saved_as)

    return router
