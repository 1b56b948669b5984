"""Renders the box's phrases and the simulated players' calls with public-domain Piper voices."""

from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from referee.announce.clips import CLIPS
from referee.core.words import CALLS
from referee.hearing.sound import RATE_HZ, Samples
from referee.wording.every_phrase import every_phrase
from referee.wording.phrases import Say, clip_name, longest_clip_s

VOICES = {
    "cori": "en/en_GB/cori/high/en_GB-cori-high",
    "john": "en/en_US/john/medium/en_US-john-medium",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
}
BOX_VOICE = "cori"
TAKES_A_WORDING = 20
CHATTER = (
    "Did you see what happened after lunch? I could not stop laughing all afternoon.",
    "Pass me the crisps, please, and mind that glass of lemonade by your elbow.",
    "We should really leave before the last bus, or somebody will have to ring for a lift.",
    "That is so unfair, you always sit nearest the middle and your arms are longer.",
    "My sister says the match on Saturday was cancelled because the pitch was flooded.",
    "Whose turn is it now? Hurry up, I have been waiting for ages over here.",
)


def _voice(name: str) -> PiperVoice:
    model, settings = (
        hf_hub_download("rhasspy/piper-voices", f"{VOICES[name]}.onnx{end}")
        for end in ("", ".json")
    )
    return PiperVoice.load(model, settings)


def _spoken(voice: PiperVoice, text: str) -> Samples:
    steady = SynthesisConfig(noise_scale=0.4, noise_w_scale=0.3)
    gap = np.zeros(voice.config.sample_rate // 5, np.float32)
    sound = np.concatenate(
        [
            part
            for chunk in voice.synthesize(text, steady)
            for part in (chunk.audio_float_array, gap)
        ]
    )
    loud = np.flatnonzero(abs(sound) > 0.015 * abs(sound).max())
    return np.asarray(0.7 * sound[loud[0] : loud[-1] + 200] / abs(sound).max(), np.float32)


def _good_take(voice: PiperVoice, text: str) -> Samples:
    longest = longest_clip_s(text) * voice.config.sample_rate
    for wording in [text, *(text.rstrip(".!") + end for end in ",!")] * TAKES_A_WORDING:
        if len(take := _spoken(voice, wording)) <= longest:
            return take
    raise SystemExit(f"Every take of {text!r} runs on. Word it another way.")


def _fanfare(rate_hz: int) -> Samples:
    """Up a major chord, with a brassy run of harmonics."""
    notes = []
    for pitch_hz, length_s in (
        (392, 0.13),
        (523, 0.13),
        (659, 0.13),
        (784, 0.26),
        (659, 0.13),
        (784, 0.6),
    ):
        times_s = np.arange(round(length_s * rate_hz)) / rate_hz
        tone = sum(np.sin(2 * np.pi * pitch_hz * n * times_s) / n**1.3 for n in range(1, 8))
        notes.append(tone * np.minimum(1, np.minimum(times_s / 0.015, (length_s - times_s) / 0.05)))
    return np.asarray(0.25 * np.concatenate(notes), np.float32)


def _write(path: Path, voice: PiperVoice, text: str, rate_hz: int) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        take = (
            _fanfare(voice.config.sample_rate) if text == Say.FANFARE else _good_take(voice, text)
        )
        sound = soxr.resample(take, voice.config.sample_rate, rate_hz)
        soundfile.write(path, sound, rate_hz, compression_level=0.7)


if __name__ == "__main__":
    speakers = {name: _voice(name) for name in VOICES}
    for name, speaker in speakers.items():
        folder = Path("referee/sim/voices") / name
        for word in CALLS:
            _write(folder / f"{clip_name(word)}.ogg", speaker, f"{word.capitalize()}!", RATE_HZ)
        for place, sentence in enumerate(CHATTER):
            _write(folder / f"chatter-{place}.ogg", speaker, sentence, RATE_HZ)
    wanted = {CLIPS / f"{clip_name(phrase)}.ogg": phrase for phrase in every_phrase()}
    for spare in set(CLIPS.iterdir()) - set(wanted):
        spare.unlink()
    for clip, phrase in wanted.items():
        _write(clip, speakers[BOX_VOICE], phrase, 22_050)
