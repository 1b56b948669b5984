"""Makes the README's animation: the box's own replay of a simulated race of four bare hands."""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from referee import demo
from referee.core.facts import Outcome
from referee.home import Home
from referee.home.remembered import Choices
from referee.runtime.phases.phase import GetReady
from referee.runtime.ports import Outputs
from referee.sim.world import World
from referee.wording.verdicts import Verdict

SEED, SEATS = 5, ("red", "green", "yellow", "purple")
FRAME_MS, LAST_FRAME_MS, CAPTION_PX = 130, 2200, 34

if __name__ == "__main__":
    verdicts: list[Verdict] = []
    with tempfile.TemporaryDirectory() as folder:
        out = Outputs(verdict_listeners=[verdicts.append])
        box = demo.simulated_box(Home(Path(folder), Home.find()), out, SEED, None)
        world = World(box, SEED, box.clock.now_ns, size_px=(1536, 864))
        world.step()
        box.go(GetReady(Choices(game="irish", rules=["claim hands"]).setup(SEATS)))
        while not (verdicts and verdicts[-1].outcome is Outcome.SNAP and verdicts[-1].order[3:]):
            world.step()
        verdict = verdicts[-1]
        for _ in range(20):
            world.step()
        assert box.phase.game  # noqa: S101
        clip = box.phase.game.replays.clips[verdict.evidence.case_ns or 0].result()

    replay, frames = clip.outlined(), []
    sheet = np.asarray(cv2.imdecode(np.frombuffer(clip.sheet, np.uint8), cv2.IMREAD_COLOR))[
        ..., ::-1
    ]
    (width, height), font = replay.frame_px, ImageFont.load_default(20)
    for number, arms in enumerate(replay.arms):
        row, column = divmod(number, replay.columns)
        frame = Pillow.new("RGB", (width, height + CAPTION_PX), "#0c1715")
        frame.paste(Pillow.fromarray(sheet[row * height :, column * width :][:height, :width]))
        pen = ImageDraw.Draw(frame)
        for arm in arms:
            pen.line([*arm.points, arm.points[0]], arm.seat or "grey", 3, "curve")
        ruled = replay.times_ns[number] > max(verdict.evidence.presses_ns.values())
        words = (
            f"Snap! {str(verdict.player).title()} slapped last." if ruled else "Who slapped last?"
        )
        pen.text((width / 2, height + CAPTION_PX / 2), words, "#ffd166", font, "mm")
        frames.append(frame)
    times_ms = [FRAME_MS] * (len(frames) - 1) + [LAST_FRAME_MS]
    frames[0].save(
        "docs/replay.webp",
        save_all=True,
        append_images=frames[1:],
        duration=times_ms,
        loop=0,
        quality=60,
    )
