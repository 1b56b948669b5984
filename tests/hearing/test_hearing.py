"""Real Vosk, on synthetic voices and on the public recordings."""

import hashlib
import io
import socket
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from random import Random
from threading import Thread

import numpy as np
import pytest
import soundfile
import soxr

from referee.bench import labelled, voices
from referee.core.cards import COUNT
from referee.core.inputs import Call
from referee.core.setup import Setup
from referee.core.units import ms, seconds
from referee.core.words import SEAT_COLOURS
from referee.errors import RefereeError
from referee.hearing import model
from referee.hearing.listener import Listener
from referee.hearing.sound import read_blocks
from referee.notation.house_rules import house_rules
from referee.runtime.ears import Ears
from referee.sim.room import Room, clip
from tests.conftest import shared


def heard(ears, room, from_s, to_s):
    sounds = [
        each
        for at_ms in range(int(from_s * 1000) + 20, int(to_s * 1000) + 1, 20)
        for each in ears.hear(room.until(ms(at_ms)))
    ]
    reported_ns = -(10**10)
    for sound in sounds:  # No call may come in behind the progress already reported.
        assert not isinstance(sound, Call) or sound.at_ns > reported_ns
        reported_ns = (
            reported_ns if isinstance(sound, Call) else getattr(sound, "at_ns", reported_ns)
        )
    return [sound for sound in sounds if isinstance(sound, Call)]


@pytest.fixture
def table(speech_model):
    return Ears(speech_model), Room(Random(0), 0, 4)


def test_a_brisk_count_is_heard_and_timed_by_its_onsets(table):
    ears, room = table
    ears.follow(Setup("irish", SEAT_COLOURS))
    for turn, rank in enumerate(COUNT):
        room.say(SEAT_COLOURS[turn % 8], rank.word, ms(1000 + 600 * turn))
    calls = heard(ears, room, 0, 10)
    assert [call.word for call in calls] == [rank.word for rank in COUNT]
    assert sorted(abs(call.at_ns - ms(1000 + 600 * turn)) for turn, call in enumerate(calls))[
        -2
    ] <= ms(20)


def test_expecting_a_call_does_not_hide_a_miscount(table):
    ears, room = table
    ears.follow(Setup("irish", SEAT_COLOURS))
    ears.expect("six", seconds(1))
    room.say("red", "seven", seconds(1))
    assert [call.word for call in heard(ears, room, 0, 2.5)] == ["seven"]


def test_talk_clicks_and_unseated_animals_are_not_calls(table):
    ears, room = table
    ears.follow(Setup("menagerie", ("red", "blue")))
    room.say("red", "chatter-0", seconds(1))
    room.thud("blue", seconds(7), 0.3)
    room.say("blue", "frog", seconds(8))
    room.say("blue", "cat", seconds(9.5))
    assert [call.word for call in heard(ears, room, 0, 11)] == ["cat"]


def after_the_roll_call(speech_model, channels=4):
    ears, room = Ears(speech_model), Room(Random(0), 0, channels)
    for place, seat in enumerate(SEAT_COLOURS):
        ears.learn(seat)
        room.say(seat, "snap", seconds(2 * place + 0.5))
        heard(ears, room, 2 * place, 2 * place + 2)
    ears.follow(Setup("snap", SEAT_COLOURS, house_rules(["claim voice"])))
    ears.expect("snap", seconds(16.6))
    return ears, room


@pytest.mark.parametrize("channels", [3, 4, 6])
def test_the_first_shouter_is_placed_even_when_the_second_is_louder(speech_model, channels):
    ears, room = after_the_roll_call(speech_model, channels)
    room.say("green", "snap", seconds(17), gain_db=-4)
    room.say("orange", "snap", seconds(17.08), gain_db=4)
    first, second, *_ = heard(ears, room, 16, 19)
    assert (first.seat, second.seat) == ("green", "orange")
    assert second.at_ns - first.at_ns == pytest.approx(ms(80), abs=ms(25))


@pytest.mark.parametrize(("gap_ms", "second_db"), [(10, 6), (25, -6), (35, -3)])
def test_a_drowned_shout_inside_the_tie_window_is_found(speech_model, gap_ms, second_db):
    ears, room = after_the_roll_call(speech_model)
    room.say("red", "snap", seconds(17), gain_db=0)
    room.say("yellow", "snap", seconds(17) + ms(gap_ms), gain_db=second_db)
    first, second = heard(ears, room, 16, 19)
    assert {first.seat, second.seat} == {"red", "yellow"}
    assert second.at_ns - first.at_ns == pytest.approx(ms(gap_ms), abs=ms(12))


def test_seven_is_not_timed_from_the_hiss_that_ends_six(table):
    ears, room = table
    ears.follow(Setup("irish", SEAT_COLOURS))
    room.say("blue", "six", seconds(1))
    room.say("green", "seven", seconds(1.6))
    assert [(call.word, call.at_ns) for call in heard(ears, room, 0, 3)] == [
        ("six", pytest.approx(seconds(1), abs=ms(20))),
        ("seven", pytest.approx(seconds(1.6), abs=ms(30))),
    ]


@pytest.mark.parametrize("gains", [[1], [1, 1], [1, -1], [0, 1], [1, 1, 1, 0]])
def test_copied_and_dead_channels_do_not_spoil_an_onset(speech_model, tmp_path, gains):
    sound = np.random.default_rng(0).normal(0, 1e-3, 2 * 16_000)
    sound[16_000:][: len(clip("red", "seven"))] += clip("red", "seven")
    soundfile.write(tmp_path / "call.wav", np.outer(sound, gains), 16_000)
    [call] = Listener(speech_model).calls_in(read_blocks(tmp_path / "call.wav"))
    assert (call.word, call.at_ns) == ("seven", pytest.approx(seconds(1), abs=ms(20)))


@pytest.mark.parametrize("hum_hz", [0, 50, 60])
def test_an_offset_or_hum_on_one_channel_does_not_deafen_the_rest(speech_model, tmp_path, hum_hz):
    sound = np.zeros((2 * 16_000, 4))
    sound[16_000:, :3][: len(clip("red", "nine"))] = clip("red", "nine")[:, None]
    sound[:, 3] = 0.1 * np.cos(2 * np.pi * hum_hz * np.arange(len(sound)) / 16_000)
    soundfile.write(tmp_path / "call.wav", sound, 16_000)
    calls = Listener(speech_model).calls_in(read_blocks(tmp_path / "call.wav"))
    assert [call.word for call in calls] == ["nine"]


def test_a_reverberant_room_with_babble(speech_model):
    room = voices.acoustics(Random(0))
    figures = voices.count(speech_model, room, 52, babbling=True) | voices.first_shouter(
        speech_model, room, 10, "quiet"
    )
    assert figures["calls_heard"] >= 0.88
    assert figures["onset_error_p95_ms"] <= 30
    assert figures["count_moved_wrongly"] == figures["quiet_wrong"] == 0
    assert figures["quiet_right"] >= 0.9


@pytest.mark.parametrize(
    ("name", "rate_hz", "depth", "channels"),
    [
        ("a.wav", 8000, "PCM_U8", 1),
        ("b.wav", 96_000, "FLOAT", 6),
        ("ç.flac", 44_100, "PCM_24", 2),
        ("d.ogg", 48_000, "VORBIS", 2),
    ],
)
def test_recordings_at_any_rate_depth_and_channel_count(
    speech_model, tmp_path, name, rate_hz, depth, channels
):
    sound = np.zeros((3 * 16_000, channels), np.float32)
    for start, word in ((8000, "nine"), (28_000, "snap pool")):
        sound[start:, -1][: len(clip("red", word))] = 3 * clip("red", word)
    soundfile.write(
        tmp_path / name, soxr.resample(sound, 16_000, rate_hz).clip(-1, 1), rate_hz, depth
    )
    calls = Listener(speech_model).calls_in(read_blocks(tmp_path / name))
    assert calls[0].word == "nine"
    assert calls[0].at_ns == pytest.approx(seconds(0.5), abs=ms(20))
    assert rate_hz == 8000 or calls[1].word == "snap pool"


def test_raw_samples_are_refused_with_the_mend(tmp_path):
    (tmp_path / "call.raw").write_bytes(bytes(3200))
    with pytest.raises(RefereeError, match="Save it as WAV"):
        next(read_blocks(tmp_path / "call.raw"))


@pytest.mark.long
def test_the_real_recordings(speech_model):
    folder = shared("data/speech")
    figures = labelled.score_speech(
        speech_model, folder, labelled.read_labels(folder)[1], "speechocean762", print
    )
    assert figures["adults_right_share"] >= 0.93
    assert figures["children_right_share"] >= 0.8
    assert figures["of_them_with_a_call"] <= 8
    assert figures["of_them_with_snap"] <= 1


def test_the_download_is_checked_and_appears_only_whole(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(f"{model.NAME}/README", "a model")
    (tmp_path / "model.zip").write_bytes(packed.getvalue())
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address, folder, progress = (
            f"http://127.0.0.1:{server.server_port}/model.zip",
            tmp_path / "home/model",
            [],
        )
        with pytest.raises(RefereeError, match="checksum"):
            model.download(folder, progress.append, address)
        assert list(folder.parent.iterdir()) == []
        model.download(
            folder, progress.append, address, hashlib.sha256(packed.getvalue()).hexdigest()
        )
        server.shutdown()
    assert ((folder / "README").read_text(), progress[-1]) == ("a model", len(packed.getvalue()))


def test_a_server_that_never_answers_is_given_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "CONNECT_S", 0.1)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(RefereeError, match="could not be downloaded"),
    ):
        model.download(tmp_path / "model", print, f"http://127.0.0.1:{silent.getsockname()[1]}/")
