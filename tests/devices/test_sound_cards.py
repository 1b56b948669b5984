"""The cards that people own, plugged in as people plug them in."""

from contextlib import closing
from itertools import islice

import numpy as np
import pytest

from referee.checkup import picture_and_sound
from referee.devices import microphone, portaudio
from referee.devices.speaker import Loudspeaker
from referee.errors import RefereeError
from referee.home.settings import Settings
from referee.wording.phrases import Say
from tests.devices.conftest import until
from tests.devices.fake_sound import Card

JACK = ("bcm2835 Headphones: -", 0, 8)
ARRAY = ("ReSpeaker 4 Mic Array: USB Audio", 6, 2)
PLAIN_SPEAKER = ("UACDemoV1.0: USB Audio", 0, 2)
SPEAKER_WITH_AN_INPUT = ("Soundbar: USB Audio", 2, 2)
PLAIN_MICROPHONE = ("PnP Sound Device: USB Audio", 1, 0)
MICROPHONE_WITH_A_SOCKET = ("Desk Microphone: USB Audio", 2, 2)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("hears", "speaks"),
    [
        (ARRAY, PLAIN_SPEAKER),
        (ARRAY, SPEAKER_WITH_AN_INPUT),
        (PLAIN_MICROPHONE, SPEAKER_WITH_AN_INPUT),
        (MICROPHONE_WITH_A_SOCKET, SPEAKER_WITH_AN_INPUT),
    ],
)
def test_auto_tells_the_microphone_from_the_speaker_in_either_order(room, hears, speaks, step):
    room.plug_in(Card(*JACK), *[Card(*hears), Card(*speaks)][::step])
    for way, (name, *_) in (("input", hears), ("output", speaks)):
        with portaudio.stream("auto", way, lambda _: 1) as opened:
            assert opened.name.startswith(name)


def test_doctor_listens_for_its_own_voice(room, monkeypatch):
    monkeypatch.setattr(picture_and_sound, "QUIET_BLOCKS", 8)
    room.plug_in(Card(*ARRAY, sounds=False))
    with pytest.raises(RefereeError, match=r"through 'ReSpeaker.*did not hear it"):
        picture_and_sound.check_speaker(Settings(), can_hear=True)
    room.plug_in(Card(*PLAIN_SPEAKER))
    assert "the microphone heard it" in picture_and_sound.check_speaker(Settings(), can_hear=True)


def test_a_speakerphones_microphone_is_opened_at_its_own_rate(room):
    room.plug_in(Card("Speakerphone: USB Audio", 1, 2, input_rate_hz=16_000))
    with closing(microphone.live_blocks("auto")) as blocks:
        assert {len(block.samples) for block in islice(blocks, 3)} == {320}


def test_a_speaker_that_is_plugged_in_late_is_found_while_the_microphone_is_open(room):
    room.plug_in(Card(*JACK), Card(*PLAIN_MICROPHONE))
    troubles, late = [], Card(*PLAIN_SPEAKER)
    blocks, speaker = microphone.live_blocks("auto"), Loudspeaker("auto", 1, troubles.append)
    next(blocks)
    until(lambda: troubles)
    room.plug_in(late)
    with pytest.raises(RefereeError, match="finding the microphone again"):
        list(blocks)
    with closing(microphone.live_blocks("auto")) as blocks:
        next(blocks)
        speaker.say([Say.PLAY_ON], at_once=True)
        until(lambda: any(sound.any() for sound in late.played))
    speaker.finish(0)
    assert set(troubles) == {None}


def test_the_speaker_stays_open_between_verdicts_and_never_starts_with_a_word(room):
    room.plug_in(card := Card(*PLAIN_SPEAKER))
    speaker = Loudspeaker("auto", 1, lambda _: None)
    for _ in range(2):
        before = len(card.played)
        speaker.say(["Blue."], at_once=True)
        until(lambda before=before: any(sound.any() for sound in card.played[before:]))
        until(lambda: not np.concatenate(card.played[-5:]).any())
    speaker.finish(5)
    assert (card.openings, card.played[0].any(), room.streams) == (1, False, set())
