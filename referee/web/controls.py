"""The routes that only an umpire may use."""

import time
from dataclasses import asdict
from typing import Annotated, Any, Literal

import cv2
from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field, ValidationError

from referee.core.house_rules import house_rules, one_of
from referee.core.inputs import Correction, Recount
from referee.core.units import NS_PER_S, ms
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.home.remembered import Choices, Name
from referee.journal.format import Json, parse_input
from referee.journal.records import races_csv
from referee.judge.script import MOST_CARDS_IN_A_STACK
from referee.runtime.before_play import Lobby, WarmUp, get_ready
from referee.runtime.box import KEY_DELIVERY_NS, Box
from referee.runtime.playing import Playing
from referee.shuffles import shuffled_odds
from referee.web import views
from referee.web.display import Display

KEY_RESOLUTION_MS = 16
"""Keyboards and touch screens are scanned every 8 to 16 ms."""
PAGE_SHUFFLES = 6000


class NewGame(BaseModel):
    choices: Choices
    seats: list[str] = Field(max_length=len(SEAT_COLOURS))
    names: dict[str, Name] = {}
    warm_up: bool = False


class SavedRules(BaseModel):
    name: Name
    choices: Choices | None
    """None forgets them."""


class KeyPress(BaseModel):
    seat: str
    at_ms: float = Field(ge=0, le=1e13)
    """The browser's event stamp, moved onto the clock of ``/api/clock``."""
    doubt_ms: float = Field(ge=0, le=10_000)


class TakenSeat(BaseModel):
    seat: str
    taken: bool


def _correction(record: Json, box: Box) -> Correction:
    try:
        item = parse_input(record | {"at_ns": box.kit.now_ns})
    except (ValidationError, KeyError, TypeError):
        item = None
    if not isinstance(item, Correction):
        raise RefereeError("That is not a correction that I know. Reload the page.")
    if isinstance(item, Recount) and not all(
        0 <= count <= MOST_CARDS_IN_A_STACK for _, count in item.stacks
    ):
        raise RefereeError(f"A stack holds from 0 to {MOST_CARDS_IN_A_STACK} cards. Count again.")
    if not isinstance(box.phase, Playing):
        raise RefereeError("No game is being played. Start one first.")
    return item


def _start(new: NewGame, box: Box) -> None:
    kit = box.kit
    seats = [one_of(seat, SEAT_COLOURS, "a seat") for seat in new.seats]
    new.choices.setup(tuple(seats), kit.settings.rules)
    box.put_away()
    kit.seats, kit.memory.last = seats, new.choices
    kit.memory.names = {
        seat: name for seat, name in new.names.items() if seat in SEAT_COLOURS and name
    }
    kit.remember()
    box.enter(WarmUp(kit) if new.warm_up else get_ready(kit, kit.next_setup()))


def _save_rules(saved: SavedRules, box: Box) -> None:
    if saved.choices is None:
        box.kit.memory.saved_rules.pop(saved.name, None)
    else:
        box.kit.memory.save_rules(saved.name, saved.choices)
    box.kit.remember()


def _press(key: KeyPress, box: Box) -> None:
    ago_ns = min(NS_PER_S, max(0, time.monotonic_ns() - ms(key.at_ms)))
    # A key that took too long to arrive may have missed its race, so it can only tie.
    resolution_ns = ms(KEY_RESOLUTION_MS + key.doubt_ms) + max(0, ago_ns - KEY_DELIVERY_NS)
    box.press(one_of(key.seat, SEAT_COLOURS, "a seat"), box.kit.now_ns - ago_ns, resolution_ns)


def _delete(number: int, box: Box) -> None:
    if isinstance(box.phase, Playing) and box.phase.live.number == number:
        if not box.phase.over:
            raise RefereeError(
                "That game is still being played. Finish it, or start another, first."
            )
        box.put_away()
        box.enter(Lobby(box.kit))
    box.kit.home.games.delete(number)


def _forget_places(box: Box) -> None:
    if isinstance(box.phase, Playing) and not box.phase.over:
        raise RefereeError("The places cannot change during a game. Finish it first.")
    if box.kit.eyes:
        box.kit.eyes.forget_places()


def controls(display: Display) -> APIRouter:  # noqa: C901 - a flat list of routes
    def umpires_only(request: Request) -> None:
        if not display.umpires.include(request):
            raise HTTPException(
                403,
                "Only an umpire may do that. "
                "Choose 'Be the umpire', then tap the box's umpire button.",
            )

    router, on_the_box = (
        APIRouter(prefix="/api", dependencies=[Depends(umpires_only)]),
        display.on_the_box,
    )
    store = display.box.kit.home.games

    @router.post("/correct")
    async def correct(record: Annotated[dict[str, Any], Body()]) -> None:
        await on_the_box(lambda box: box.phase.on_input(_correction(record, box)))

    @router.post("/reply")
    async def reply(answer: Annotated[Literal["yes", "no"], Body(embed=True)]) -> None:
        """The page's way to hold a button, or to tap the umpire's, between games."""

        def on_its_buttons(box: Box) -> None:
            if not isinstance(box.phase, Playing):
                box.enter(
                    box.phase.on_hold(SEAT_COLOURS[0])
                    if answer == "yes"
                    else box.phase.on_umpire_tap()
                )

        await on_the_box(on_its_buttons)

    @router.get("/choices")
    async def choices() -> Json:
        return await on_the_box(views.choices_view)

    @router.post("/new-game")
    async def new_game(new: NewGame) -> None:
        await on_the_box(lambda box: _start(new, box))

    @router.post("/saved-rules")
    async def save_rules(saved: SavedRules) -> None:
        await on_the_box(lambda box: _save_rules(saved, box))

    @router.post("/odds")
    def odds(chosen: Choices) -> Json:
        return asdict(
            shuffled_odds(
                house_rules(chosen.rules, SEAT_COLOURS), PAGE_SHUFFLES, PAGE_SHUFFLES // 6
            )
        )

    @router.post("/seat")
    async def take_seat(wanted: TakenSeat) -> None:
        if (seats := display.key_seats) is not None:
            seat = one_of(wanted.seat, SEAT_COLOURS, "a seat")
            await on_the_box(lambda _: seats.add(seat) if wanted.taken else seats.discard(seat))

    @router.post("/press")
    async def press(key: KeyPress) -> None:
        if display.key_seats is None or (
            display.box.kit.simulated and key.seat not in display.key_seats
        ):
            raise RefereeError("That seat is played by its own button. Use that instead.")
        await on_the_box(lambda box: _press(key, box))

    @router.get("/senses")
    async def senses() -> Json:
        return await on_the_box(views.senses_view)

    @router.post("/forget-places")
    async def forget_places() -> None:
        await on_the_box(_forget_places)

    @router.get("/camera.jpg")
    def camera() -> Response:
        """Held in memory for the asking, and never stored."""
        eyes = display.box.kit.eyes
        if eyes:
            eyes.want_preview()
        if eyes is None or eyes.preview is None:
            return Response(status_code=204)
        return Response(
            cv2.imencode(".jpg", eyes.preview, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes(),
            media_type="image/jpeg",
        )

    @router.get("/games/{number}/pictures/{at_ns}.jpg")
    def picture(number: int, at_ns: int) -> Response:
        try:
            return Response(store.picture(number, at_ns).read_bytes(), media_type="image/jpeg")
        except OSError:
            return Response(status_code=204)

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

    return router
