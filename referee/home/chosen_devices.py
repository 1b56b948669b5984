"""``devices.json``: what was chosen on the Set-up page, which takes the place of those settings."""

from collections.abc import Callable
from typing import Annotated

from pydantic import StringConstraints

from referee.home import Home
from referee.home.remembered import Stored
from referee.home.settings import Settings

DeviceName = Annotated[str, StringConstraints(min_length=1, max_length=300)]


class ChosenDevices(Stored):
    """None leaves a choice to the settings."""

    camera: DeviceName | None = None
    microphone: DeviceName | None = None
    speaker: DeviceName | None = None
    phones: bool | None = None

    @property
    def made(self) -> list[str]:
        return list(self.model_dump(exclude={"version"}, exclude_none=True))

    def over(self, settings: Settings) -> Settings:
        camera, sound, web = settings.camera, settings.sound, settings.web
        if self.camera:
            camera = camera.model_copy(update={"device": self.camera})
        if self.microphone and self.microphone.lower() != sound.microphone.lower():
            # The settings' channels may be another microphone's.
            same = sound.microphone == "auto" or sound.microphone.lower() in self.microphone.lower()
            channels = sound.channels if same else ()
            sound = sound.model_copy(update={"microphone": self.microphone, "channels": channels})
        if self.speaker:
            sound = sound.model_copy(update={"speaker": self.speaker})
        if self.phones is not None and web.listen != "off":
            web = web.model_copy(update={"listen": "lan" if self.phones else "loopback"})
        return settings.model_copy(update={"camera": camera, "sound": sound, "web": web})


def let_phones_in(warn: Callable[[str], None] = print) -> None:
    """For the installer. A box with no screen has no other way to reach the Set-up page."""
    path = Home.find().devices
    ChosenDevices.load(path, warn).model_copy(update={"phones": True}).save(path)
