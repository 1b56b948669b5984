"""The camera and the microphone, as the game loop knows them.

Each runs on a thread of its own and shares nothing with the loop. The loop leaves requests with
``Eyes`` and ``Ears``, and all that it knows of them here came back as events.
"""

from collections.abc import Sequence

from referee.core.inputs import Sense
from referee.hearing.sound import Block
from referee.runtime.ears import Ears, Listening, Sound
from referee.runtime.eyes import Eyes, Sight
from referee.runtime.places import View
from referee.runtime.recorder import Recorder
from referee.vision.framing import Image
from referee.vision.layout import Frame, Layout


class Senses:
    def __init__(self) -> None:
        self.eyes: Eyes | None = None
        self.ears: Ears | None = None
        self.recorder: Recorder | None = None
        self.trouble: dict[Sense, str] = {}
        self.view: View | None = None
        self.preview: Image | None = None
        self.listening = Listening()

    def works(self, sense: Sense) -> bool:
        return sense not in self.trouble

    @property
    def layout(self) -> Layout | None:
        return self.view.layout if self.view else None

    def places_to_learn(self, piles: Sequence[str]) -> list[str]:
        known = self.layout.places if self.layout else {}
        return [pile for pile in piles if pile not in known and self.works(Sense.CAMERA)]

    def see(self, frame: Frame) -> list[Sight]:
        """Runs on the camera's thread."""
        if self.recorder:
            self.recorder.frame(frame)
        return self.eyes.see(frame) if self.eyes else []

    def hear(self, block: Block) -> list[Sound]:
        """Runs on the microphone's thread."""
        if self.recorder:
            self.recorder.block(block)
        return self.ears.hear(block) if self.ears else []
