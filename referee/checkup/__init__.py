"""``referee doctor``: each check returns what it found, or raises an error that names the mend."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from functools import partial

from referee.checkup import buttons, computer, picture_and_sound
from referee.checkup.findings import Finding, found
from referee.core.words import SEAT_COLOURS
from referee.devices import system
from referee.errors import RefereeError
from referee.home import Home
from referee.home.settings import Settings, load_settings

__all__ = ["Finding", "beside_a_running_box", "checkup", "unattended"]

IN_USE = (
    "The referee is running, so its devices were not tried. "
    "Stop it with 'sudo systemctl stop snap-referee' to try them."
)


def beside_a_running_box(home: Home) -> Iterator[Finding]:
    """The checks that open no device and load no model."""
    checks: dict[str, Callable[[], str]] = {
        "settings": partial(computer.check_settings, home),
        "system": computer.check_system,
        "groups": computer.check_groups,
        "clock": computer.check_clock,
        "power": computer.check_power,
        "disk": partial(computer.check_disk, home),
    }
    for check, test in checks.items():
        yield found(check, test)


def checkup(
    home: Home, ask: Callable[[str], None] | None, seats: Collection[str] = SEAT_COLOURS
) -> Iterator[Finding]:
    """``ask`` shows an instruction. Without it, nothing needs a hand."""
    yield from beside_a_running_box(home)
    settings = Settings()
    with suppress(RefereeError):
        settings = load_settings(home.settings)
    settings = computer.chosen_devices(home).over(settings)
    yield found("card model", computer.check_card_model)
    yield found("speech model", partial(computer.check_speech_model, home, settings))
    yield found("camera", partial(picture_and_sound.check_camera, settings))
    yield (heard := found("microphone", partial(picture_and_sound.check_microphone, settings)))
    can_hear = heard.ok and settings.sound.microphone != "off"
    yield found("speaker", partial(picture_and_sound.check_speaker, settings, can_hear=can_hear))
    yield found("gpio", buttons.check_gpio)
    yield (pins := found("buttons", partial(buttons.check_buttons, settings)))
    if ask and pins.ok:
        yield from buttons.try_by_hand(settings, seats, ask)


def unattended(home: Home) -> Iterator[Finding]:
    """As much as can be checked with nobody to press buttons, even if a referee is running."""
    with ExitStack() as held:
        try:
            held.enter_context(system.only_copy(home.folder))
        except system.AlreadyRunningError:
            yield from beside_a_running_box(home)
            yield Finding("devices", True, IN_USE)
        else:
            yield from checkup(home, None)
