"""The routes that only an umpire may use."""

import asyncio
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

import cv2
from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field, ValidationError

from referee.core.inputs import Correction, Pause, Recount, Resume
from referee.core.units import NS_PER_S, ms
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.home.remembered import Choices, Name
from referee.home.settings import Talk
from referee.journal.format import Json, parse_input
from referee.journal.spreadsheets import races_csv
from referee.judge import subjects
from referee.notation.house_rules import house_rules
from referee.notation.script import MOST_CARDS_IN_A_STACK
from referee.notation.typed import one_of
from referee.runtime.box import KEY_DELIVERY_NS, Box
from referee.runtime.phases.phase import ToLobby
from referee.vision.framing import Image
from referee.web import new_game, views
from referee.web.access import is_the_boxs_own_screen
from referee.web.display import Display
from referee.web.new_game import FormChoices, NewGame
from referee.web.packs import pack_routes
from referee.web.party import leader_routes
from referee.web.replays import replay_routes
from referee.web.set_up import set_up_routes
from referee.wording.menus import Item

KEY_RESOLUTION_MS = 16
"""Keyboards and touch screens are scanned every 8 to 16 ms."""


class SavedRules(BaseModel):
    name: Name
    choices: FormChoices | None
    """None forgets them."""


class KeyPress(BaseModel):
    seat: str
    at_ms: float = Field(ge=0, le=1e13)
    """The browser's event stamp, moved onto the clock of ``/api/clock``."""
    doubt_ms: float = Field(ge=0, le=10_000)


class Voice(BaseModel):
    talk: Talk
    volume: float = Field(ge=0, le=1)


class TakenSeat(BaseModel):
    seat: str
    taken: bool


def _correction(record: Json, box: Box) -> Correction:
    try:
        item = parse_input(record | {"at_ns": box.clock.now_ns})
    except (ValidationError, KeyError, TypeError):
        item = None
    if not isinstance(item, Correction):
        raise RefereeError("That is not a correction that I know. Reload the page.")
    if isinstance(item, Recount) and not all(
        0 <= count <= MOST_CARDS_IN_A_STACK for _, count in item.stacks
    ):
        raise RefereeError(f"A stack holds from 0 to {MOST_CARDS_IN_A_STACK} cards. Count again.")
    if box.phase.game is None:
        raise RefereeError("No game is being played. Start one first.")
    # The judge checks too, in its own time. This is for an answer at once.
    state = box.phase.game.state
    queued = any(
        isinstance(each, Correction) and not isinstance(each, Pause | Resume)
        for each in state.waiting
    )
    if subjects.is_stale(item, state.cases, state.table) or (item.about and queued):
        raise RefereeError(
            "Play has moved on since you looked, so nothing was changed. Look again."
        )
    return item


def _save_rules(saved: SavedRules, box: Box) -> None:
    if saved.choices is None:
        box.storage.memory.saved_rules.pop(saved.name, None)
    else:
        box.storage.memory.save_rules(saved.name, saved.choices.plain)
    box.storage.remember()


def _press(key: KeyPress, box: Box) -> None:
    ago_ns = min(NS_PER_S, max(0, time.monotonic_ns() - ms(key.at_ms)))
    # A key that took too long to arrive may have missed its race, so it can only tie.
    resolution_ns = ms(KEY_RESOLUTION_MS + key.doubt_ms) + max(0, ago_ns - KEY_DELIVERY_NS)
    box.press(key.seat, box.clock.now_ns - ago_ns, resolution_ns)


def _delete(number: int, box: Box) -> None:
    if (game := box.phase.game) and game.number == number:
        if not game.table.over:
            raise RefereeError(
                "That game is still being played. Finish it, or start another, first."
            )
        box.go(ToLobby())
    box.storage.home.games.delete(number)


def _forget_places(box: Box) -> None:
    if box.phase.unfinished_game:
        raise RefereeError("The places cannot change during a game. Finish it first.")
    if box.senses.eyes:
        box.senses.eyes.forget_places()


def _picture_in_play(box: Box, number: int, at_ns: int) -> bytes | None:
    game = box.phase.game
    return game.picture(at_ns) if game and game.number == number else None


def _preview(box: Box) -> Image | None:
    if box.senses.eyes:
        box.senses.eyes.want_preview()
    return box.senses.preview


def controls(display: Display) -> APIRouter:  # noqa: C901 - a flat list of routes
    def umpires_only(request: Request) -> None:
        if not display.umpires.include(request):
            raise HTTPException(
                403,
                "Only an umpire may do that. "
                "Choose 'Be the umpire', and have the table let you in.",
            )

    router, on_the_box = (
        APIRouter(prefix="/api", dependencies=[Depends(umpires_only)]),
        display.on_the_box,
    )
    store = display.store

    @router.post("/correct")
    async def correct(record: Annotated[dict[str, Any], Body()]) -> None:
        await on_the_box(lambda box: box.phase.on_input(_correction(record, box)))

    @router.post("/reply")
    async def reply(answer: Annotated[Literal["yes", "no"], Body(embed=True)]) -> None:
        """The page's way to hold a button, or to tap the umpire's, between games."""

        def on_its_buttons(box: Box) -> None:
            if box.phase.game is None and answer == "yes":
                box.hold(SEAT_COLOURS[0])
            elif box.phase.game is None:
                box.go(box.phase.on_umpire_tap())

        await on_the_box(on_its_buttons)

    @router.get("/choices")
    async def choices() -> Json:
        return await on_the_box(views.choices_view, only_looks=True)

    @router.post("/new-game")
    async def start(new: NewGame) -> None:
        await on_the_box(lambda box: new_game.start(new, box))

    @router.post("/in-force")
    def in_force(chosen: FormChoices) -> Json:
        return new_game.in_force_view(chosen, display.settings.rules)

    @router.post("/saved-rules")
    async def save_rules(saved: SavedRules) -> None:
        await on_the_box(lambda box: _save_rules(saved, box))

    @router.post("/odds")
    def odds(chosen: Choices) -> Json:
        return new_game.odds_view(house_rules(chosen.rules, SEAT_COLOURS))

    @router.post("/seat")
    async def take_seat(wanted: TakenSeat) -> None:
        if (seats := display.key_seats) is not None:
            seat = one_of(wanted.seat, SEAT_COLOURS, "a seat")
            await on_the_box(lambda _: seats.add(seat) if wanted.taken else seats.discard(seat))

    def on_a_key(seat: str, work: Callable[[Box], None]) -> Callable[[Box], None]:
        def if_it_is_one(box: Box) -> None:
            keys = display.key_seats
            if keys is None or (box.storage.simulated and seat not in keys):
                raise RefereeError("That seat is played by its own button. Use that instead.")
            one_of(seat, SEAT_COLOURS, "a seat")
            work(box)

        return if_it_is_one

    @router.post("/hold")
    async def hold(seat: Annotated[str, Body(embed=True)]) -> None:
        await on_the_box(on_a_key(seat, lambda box: box.hold(seat)))

    @router.post("/admit")
    async def admit(request: Request, admit: Annotated[bool, Body(embed=True)]) -> None:
        """In place of the umpire button, which a laptop does not have."""
        if not is_the_boxs_own_screen(request):
            raise HTTPException(403, "Only the referee's own screen may let a phone in.")
        await on_the_box(lambda box: box.answer_the_phone(admit=admit))

    @router.post("/press")
    async def press(key: KeyPress) -> None:
        await on_the_box(on_a_key(key.seat, lambda box: _press(key, box)))

    @router.get("/senses")
    async def senses() -> Json:
        return await on_the_box(views.senses_view, only_looks=True)

    @router.post("/voice")
    async def set_the_voice(voice: Voice) -> None:
        def and_try_it(box: Box) -> None:
            box.storage.set_the_voice(voice.talk, voice.volume)
            box.announcer.remark(Item.LIKE_THIS)

        await on_the_box(and_try_it)

    @router.post("/forget-places")
    async def forget_places() -> None:
        await on_the_box(_forget_places)

    @router.get("/camera.jpg")
    async def camera() -> Response:
        """Held in memory for the asking, and never stored."""
        if (preview := await on_the_box(_preview, only_looks=True)) is None:
            return Response(status_code=204)
        _, jpeg = await asyncio.to_thread(
            cv2.imencode, ".jpg", preview, [cv2.IMWRITE_JPEG_QUALITY, 80]
        )
        return Response(jpeg.tobytes(), media_type="image/jpeg")

    @router.get("/games/{number}/pictures/{at_ns}.jpg")
    async def picture(number: int, at_ns: int) -> Response:
        """Only a verdict's cards are saved. The others in play are still in memory."""
        try:
            jpeg: bytes | None = await asyncio.to_thread(store.picture(number, at_ns).read_bytes)
        except OSError:
            jpeg = await on_the_box(
                lambda box: _picture_in_play(box, number, at_ns), only_looks=True
            )
        return Response(jpeg, media_type="image/jpeg") if jpeg else Response(status_code=204)

    @router.get("/races.csv")
    def races() -> Response:
        saved_as = {"Content-Disposition": 'attachment; filename="snap-races.csv"'}
        return Response(races_csv(store), media_type="text/csv; charset=utf-8", headers=saved_as)

    @router.delete("/games/{number}")
    async def delete(number: int) -> None:
        try:
            await on_the_box(lambda box: _delete(number, box))
        except OSError as error:
            raise RefereeError(
                f"Game {number} could not be deleted ({error.strerror}). Reload the page."
            ) from error

    router.include_router(replay_routes(display))
    router.include_router(pack_routes(display))
    router.include_router(leader_routes(display))
    router.include_router(set_up_routes(display))
    return router
