"""Slow-motion replays, for umpires: those of the game in play, and any that were kept."""

import asyncio
from concurrent.futures import Future

from fastapi import APIRouter, Response
from pydantic import ValidationError

from referee.errors import RefereeError
from referee.files import replace_file
from referee.journal.format import Json
from referee.journal.replays import Replay
from referee.runtime.box import Box
from referee.runtime.replays import Clip
from referee.web.display import Display


def replay_routes(display: Display) -> APIRouter:  # noqa: C901 - a flat list of routes
    router, store = APIRouter(prefix="/games/{number}/replays"), display.store

    async def in_memory(number: int, case_ns: int) -> Clip | None:
        def look(box: Box) -> Future[Clip] | None:
            game = box.phase.game
            return game.replays.clips.get(case_ns) if game and game.number == number else None

        packing = await display.on_the_box(look, only_looks=True)
        return await asyncio.wrap_future(packing) if packing else None

    @router.get("/{case_ns}.jpg")
    async def frames(number: int, case_ns: int) -> Response:
        kept = store.kept_replay(number, case_ns).with_suffix(".jpg")
        if clip := await in_memory(number, case_ns):
            return Response(clip.sheet, media_type="image/jpeg")
        if not kept.is_file():
            return Response(status_code=204)
        return Response(await asyncio.to_thread(kept.read_bytes), media_type="image/jpeg")

    @router.get("/{case_ns}")
    async def replay(number: int, case_ns: int, arms: bool = True) -> Json:
        """Outlining the arms takes a while, so a page can ask for the rest first."""
        kept, found = store.kept_replay(number, case_ns), None
        if clip := await in_memory(number, case_ns):
            found = await asyncio.to_thread(clip.outlined) if arms else clip.replay
        elif kept.is_file():
            try:
                found = Replay.model_validate_json(await asyncio.to_thread(kept.read_bytes))
            except ValidationError:
                raise RefereeError("That replay is damaged, or a newer referee kept it.") from None
        if found is None:
            return {"replay": None}
        times_ms = [round((at_ns - case_ns) / 1e6, 1) for at_ns in found.times_ns]
        shown = found.model_dump(exclude={"times_ns"}) | {"times_ms": times_ms}
        return {"replay": shown, "kept": kept.is_file()}

    @router.post("/{case_ns}")
    async def keep(number: int, case_ns: int) -> None:
        clip, path = await in_memory(number, case_ns), store.kept_replay(number, case_ns)
        if clip is None:
            raise RefereeError(
                "That replay went with its game. Keep one before the next game starts."
            )

        def write() -> None:
            replace_file(path.with_suffix(".jpg"), clip.sheet)
            replace_file(path, clip.outlined().model_dump_json())

        try:
            await asyncio.to_thread(write)
        except OSError as error:
            raise RefereeError(
                f"It could not be kept ({error.strerror}). Free some space."
            ) from error

    @router.delete("/{case_ns}")
    def forget(number: int, case_ns: int) -> None:
        path = store.kept_replay(number, case_ns)
        for each in (path, path.with_suffix(".jpg")):
            each.unlink(missing_ok=True)

    return router
