"""Makes the demo clip, its lyrics and its true word times.

It also needs `pip install pyworld soundfile "setuptools<81"`.

Piper's en_US-ljspeech voice (public domain) speaks each line and reports how long it made each
sound. The WORLD vocoder then stretches the vowels over the notes and sings them at their pitch.
"""

import csv
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

import numpy as np
import onnx
import onnxruntime
import pyworld
import soundfile
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Wave = NDArray[np.float64]

ROOT = Path(__file__).resolve().parents[1]
VOICE = ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
RATE = 22_050
VOICE_HOP_S = 256 / RATE
STEP_S = 0.005  # of the vocoder
EIGHTH_S = 0.27
INTRO, LINE, OUTRO = 8, 16, 4  # in eighth notes
VOWELS = set("aeiouæɐɑɒɔəɛɜɪʊʌː")

# Each line's words, their sounds with dots between syllables, and a MIDI note:length a syllable.
SONG = (
    (
        "Paper boats are sailing down the river",
        "pˈeɪ.pə bˈəʊts ɑː sˈeɪ.lɪŋ dˈaʊn ðə ɹˈɪ.və",
        "57:1 59:1 61:2 61:1 62:1 61:1 59:2 57:1 59:1 57:3",
    ),
    (
        "Silver lanterns dancing in the rain",
        "sˈɪl.və lˈan.tənz dˈɑːn.sɪŋ ɪn ðə ɹˈeɪn",
        "57:2 59:1 62:1 62:2 61:2 59:1 57:1 61:1 59:3",
    ),
    (
        "Every little window holds a story",
        "ˈɛv.ɹi lˈɪ.təl wˈɪn.dəʊ hˈəʊldz ɐ stˈɔː.ɹi",
        "61:1 62:1 64:1 64:1 66:1 64:1 62:2 61:2 62:2 61:2",
    ),
    (
        "Sing it soft and bring me home again",
        "sˈɪŋ ɪt sˈɒft and bɹˈɪŋ mˌiː hˈəʊm ɐ.ɡˈɛn",
        "62:1 61:2 59:2 57:1 59:1 61:1 59:2 56:1 57:4",
    ),
)
A, D, E, F_SHARP_MINOR = (45, 57, 61, 64), (38, 57, 62, 66), (40, 56, 59, 64), (42, 57, 61, 66)
BARS = (A, A, E, D, E, F_SHARP_MINOR, D, E, A)  # bass first; eight eighths each


class Syllable(NamedTuple):
    word: int
    spoken: Wave  # when its onset, vowel and coda begin in the speech, and when it ends


class Voice:
    def __init__(self) -> None:
        model = onnx.load(hf_hub_download(*VOICE))
        lengths = next(node for node in model.graph.node if node.op_type == "Ceil")
        model.graph.output.add(name=lengths.output[0])
        onnxruntime.set_seed(0)
        self._session = onnxruntime.InferenceSession(model.SerializeToString())
        config = Path(hf_hub_download(VOICE[0], f"{VOICE[1]}.json"))
        self._ids = json.loads(config.read_bytes())["phoneme_id_map"]

    def speak(self, sounds: str) -> tuple[Wave, Wave]:
        """The speech, and the time at which each symbol starts, with one more for the end."""
        ids = [self._ids[symbol][0] for symbol in "_".join(f"^{sounds},$")]
        feeds = {"input": [ids], "input_lengths": [len(ids)], "scales": [0.4, 1.25, 0.0]}
        speech, lengths = self._session.run(None, feeds)
        edges = np.cumsum(lengths.ravel()) * VOICE_HOP_S
        # A pad stands between any two symbols, and each takes half of it.
        return speech.ravel().astype(np.float64), (edges[:-1:2] + edges[1::2]) / 2


def syllables(sounds: str, starts: Wave) -> Iterator[Syllable]:
    at = 0
    for number, word in enumerate(sounds.split()):
        for syllable in word.split("."):
            vowel = [n for n, symbol in enumerate(syllable) if symbol in VOWELS or symbol in "ˈˌ"]
            yield Syllable(
                number, starts[at + np.array([0, vowel[0], vowel[-1] + 1, len(syllable)])]
            )
            at += len(syllable)
        at += 1


def sing(voice: Voice, sounds: str, tune: str) -> tuple[Wave, list[tuple[float, float]]]:
    """A line whose first beat falls one eighth in, and when each word starts and ends."""
    speech, starts = voice.speak(sounds.replace(".", ""))
    parts = list(syllables(sounds, starts))
    notes, lengths = np.array([note.split(":") for note in tune.split()], int).T
    beats = (1 + np.concatenate([[0], np.cumsum(lengths)])) * EIGHTH_S
    spoken = np.array([part.spoken for part in parts])
    # Vowels land on the beat, and consonants keep their spoken length where there is room.
    onsets = beats[:-1] - np.minimum(spoken[:, 1] - spoken[:, 0], 0.12)
    ends = np.append(onsets[1:], beats[-1])
    codas = ends - np.minimum(spoken[:, 3] - spoken[:, 2], (ends - beats[:-1]) / 2)
    sung = np.column_stack([onsets, beats[:-1], codas, ends])

    times = np.arange(0, beats[-1] + 0.1, STEP_S)
    f0, at = pyworld.harvest(speech, RATE, frame_period=STEP_S * 1000)
    frames = np.interp(times, sung.ravel(), spoken.ravel()) / STEP_S
    frames = np.rint(frames).astype(int).clip(0, len(f0) - 1)
    melody = notes[(np.searchsorted(onsets, times) - 1).clip(0)]
    melody = np.convolve(np.pad(melody, 5, "edge"), np.ones(11) / 11, "valid")
    melody += 0.18 * np.sin(2 * np.pi * 5.5 * times)
    wave = pyworld.synthesize(
        hertz(melody) * (f0[frames] > 0),
        pyworld.cheaptrick(speech, f0, at, RATE)[frames],
        pyworld.d4c(speech, f0, at, RATE)[frames],
        RATE,
        STEP_S * 1000,
    )
    gate = [onsets[0] - 0.01, onsets[0], ends[-1], ends[-1] + 0.05]
    wave *= np.interp(np.arange(len(wave)) / RATE, gate, [0, 1, 1, 0])
    words = np.array([part.word for part in parts])
    return wave, [(onsets[words == n][0], ends[words == n][-1]) for n in range(words[-1] + 1)]


def hertz(note: Wave | int) -> Wave:
    return 440 * 2 ** ((np.asarray(note) - 69) / 12)


def pluck(note: int, seconds: float) -> Wave:
    t = np.arange(int(seconds * RATE)) / RATE
    partials = [np.sin(2 * np.pi * n * hertz(note) * t) * np.exp(-3 * n * t) / n for n in (1, 2, 3)]
    return np.sum(partials, axis=0) * np.minimum(t / 0.005, 1) * (1 - t / seconds)


def add(mix: Wave, sound: Wave, at_s: float) -> None:
    place = mix[round(at_s * RATE) :][: len(sound)]
    place += sound[: len(place)]


def backing(length: int) -> Wave:
    mix, t = np.zeros(length), np.arange(RATE // 8) / RATE
    kick = np.sin(2 * np.pi * 60 * t) * np.exp(-35 * t)
    shaker = np.diff(np.random.default_rng(0).standard_normal(len(t) + 1)) * np.exp(-90 * t)
    for bar, (bass, *chord) in enumerate(BARS):
        for eighth, degree in enumerate((0, 1, 2, 1) * 2):
            at_s = (bar * 8 + eighth) * EIGHTH_S
            add(mix, 0.5 * pluck(chord[degree] + 12 * (eighth >= 4), 0.9), at_s)
            add(mix, 0.05 * shaker, at_s)
            if eighth % 4 == 0:
                add(mix, pluck(bass, 1.1), at_s)
                add(mix, kick, at_s)
    return mix


def main() -> None:
    voice = Voice()
    vocals = np.zeros(int((INTRO + LINE * len(SONG) + OUTRO) * EIGHTH_S * RATE))
    rows = [("start", "end", "line", "word")]
    for number, (text, sounds, tune) in enumerate(SONG):
        at_s = (INTRO + LINE * number - 1) * EIGHTH_S
        wave, spans = sing(voice, sounds, tune)
        add(vocals, wave, at_s)
        for word, (start, end) in zip(text.split(), spans, strict=True):
            rows.append((f"{at_s + start:.3f}", f"{at_s + end:.3f}", str(number), word))
    band = backing(len(vocals))
    mix = vocals / vocals.std() + 0.5 * band / band.std()

    folder = ROOT / "resources" / "demo"
    with soundfile.SoundFile(folder / "demo.ogg", "w", RATE, 1, compression_level=0.3) as file:
        file.title, file.artist = "Paper Boats", "Singline"
        file.write(0.9 * mix / np.abs(mix).max())
    (folder / "demo.txt").write_text("".join(f"{line[0]}\n" for line in SONG), "utf-8")
    with (ROOT / "tests" / "support" / "demo_words.csv").open("w", newline="") as table:
        csv.writer(table, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
