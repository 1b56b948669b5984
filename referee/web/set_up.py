"""The Set-up page's routes for choosing devices and for making a report. They are for umpires."""

import asyncio
import io
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import APIRouter, Response

from referee import checkup, report
from referee.core.inputs import Sense
from referee.devices import camera, portaudio, system
from referee.errors import RefereeError
from referee.home.chosen_devices import ChosenDevices
from referee.journal.format import Json
from referee.runtime.box import Box
from referee.web.display import Display

ALWAYS = {"auto": "Find one by itself", "off": "None"}
KINDS = ("camera", "microphone", "speaker")


def _sound_devices(way: portaudio.Way) -> dict[str, str]:
    with suppress(RefereeError):  # The list of senses says why there is no sound.
        return {name: name for name in portaudio.names(way)}
    return {}


def _on_offer(chosen: ChosenDevices) -> dict[str, dict[str, str]]:
    """What is plugged in, and what was chosen before even if it no longer is."""
    found = (camera.cameras(), _sound_devices("input"), _sound_devices("output"))
    offers = {kind: ALWAYS | here for kind, here in zip(KINDS, found, strict=True)}
    for kind in KINDS:
        if name := getattr(chosen, kind):
            offers[kind].setdefault(name, f"{name} (not plugged in)")
    return offers


def _as_it_is_now(box: Box) -> ChosenDevices:
    return ChosenDevices.load(box.storage.home.devices, box.announcer.notice)


def _choose(chosen: ChosenDevices, box: Box) -> None:
    start_again, path = box.announcer.out.start_again, box.storage.home.devices
    if start_again is None:
        raise RefereeError("This table has no devices to choose. Run 'referee play' instead.")
    if box.phase.unfinished_game:
        raise RefereeError("The devices cannot change during a game. Finish it first.")
    try:
        chosen.save(path)
    except OSError as error:
        raise RefereeError(
            f"I cannot save {path} ({error.strerror}). Free some space, or check the SD card."
        ) from error
    start_again()


def _own_findings(box: Box) -> list[checkup.Finding]:
    """The doctor cannot open devices that the box is using, so the box speaks for them."""
    troubles = box.announcer.warnings | {
        str(sense): why for sense, why in box.senses.trouble.items()
    }
    working = [sense for sense in Sense if sense not in troubles]
    return [
        *(checkup.Finding(sense, True, "In use by the referee.") for sense in working),
        *(checkup.Finding(about, False, trouble) for about, trouble in troubles.items()),
    ]


def set_up_routes(display: Display) -> APIRouter:
    router, on_the_box = APIRouter(), display.on_the_box

    @router.get("/devices")
    async def devices() -> Json:
        chosen = await on_the_box(_as_it_is_now, only_looks=True)
        phones, port = display.settings.web.listen == "lan", urlsplit(display.address).port
        numbers = await asyncio.to_thread(system.own_addresses) if phones else []
        return {
            "chosen": chosen.model_dump(),
            "offers": await asyncio.to_thread(_on_offer, chosen),
            "phones": phones,
            "addresses": [display.address, *(f"http://{each}:{port}/" for each in numbers)],
        }

    @router.post("/devices")
    async def choose(chosen: ChosenDevices) -> None:
        offers = await asyncio.to_thread(_on_offer, await on_the_box(_as_it_is_now))
        for kind in KINDS:
            if (name := getattr(chosen, kind)) and name not in offers[kind]:
                raise RefereeError(f"There is no {kind} called '{name}' now. Reload the page.")
        await on_the_box(lambda box: _choose(chosen, box))

    @router.get("/report.zip")
    async def save_a_report(names: bool = False, pictures: bool = False) -> Response:
        home, own = await on_the_box(
            lambda box: (box.storage.home, _own_findings(box)), only_looks=True
        )

        def packed() -> bytes:
            file, findings = io.BytesIO(), [*checkup.beside_a_running_box(home), *own]
            report.write_report(file, home, findings, report.Consent(names, pictures))
            return file.getvalue()

        saved_as = {"Content-Disposition": f'attachment; filename="{report.FILE_NAME}"'}
        return Response(
            await asyncio.to_thread(packed), media_type="application/zip", headers=saved_as
        )

    return router
