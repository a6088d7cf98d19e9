"""Corrected projects whose recordings are tones, from which a corpus is built with no model."""

import random
import string

import numpy as np
import soundfile

from singline.core.song.project import save_project
from singline.core.tasks.align import attach_audio
from support.songs import line, song

RATE = 16_000
LINE_MS, LINES = 4000, 2


def made_up_lines(seed, count=LINES):
    chance = random.Random(seed)

    def word():
        return "".join(chance.choices(string.ascii_lowercase, k=5))

    return [f"{word().title()} {word()}, {word()}!" for _ in range(count)]


def pitch_of(place):
    return 300 + 200 * place


def add_project(folder, name, texts=None, language="es"):
    """Line n is a tone at `pitch_of(n)`, from 0.5 s into its `LINE_MS`, for 3 s."""
    texts = texts or made_up_lines(name)
    audio, seconds = folder / f"{name}.wav", np.arange(LINE_MS * RATE // 1000) / RATE
    audio.parent.mkdir(parents=True, exist_ok=True)
    level = random.Random(name).uniform(0.2, 0.8) * ((seconds >= 0.5) & (seconds < 3.5))
    tones = [level * np.sin(2 * np.pi * pitch_of(n) * seconds) for n in range(len(texts))]
    soundfile.write(audio, np.concatenate(tones), RATE)
    lines = [line(text, 500 + LINE_MS * n, beat_ms=1000) for n, text in enumerate(texts)]
    project = audio.with_suffix(".singline")
    save_project(attach_audio(song(*lines, language=language), audio), project)
    return project
