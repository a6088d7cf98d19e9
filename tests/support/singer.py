"""A synthetic voice that sings a known tune, and the song that it sings."""

import numpy as np
import soundfile
from msgspec.structs import replace

from singline.core.melody.curve import Curve
from singline.core.tasks.align import attach_audio
from support.songs import timed_song

RATE = 22_050
LYRICS = ("one two three", "four fi|ve six")
# Start, end and MIDI number. "two" is a melisma, and "four" is not sung at all.
TUNE = [
    *[(1000, 1500, 57), (1500, 1750, 60), (1750, 2000, 62), (2000, 2500, 64)],
    *[(4000, 4250, 59), (4250, 4500, 55), (4500, 5000, 57)],
]
PITCHES = [57, 60, 62, 64, None, 59, 55, 57]


def voice(tune=TUNE, seconds=6, vibrato=0.3):
    ms = np.arange(round(seconds * RATE)) * 1000 / RATE
    midi, level = np.full(len(ms), 60.0), np.zeros(len(ms))
    for start, end, pitch in tune:
        midi[ms >= start], level[(ms >= start) & (ms < end)] = pitch, 1
    midi += vibrato * np.sin(2 * np.pi * 5.5 * ms / 1000)
    phase = 2 * np.pi * np.cumsum(440 * 2 ** ((midi - 69) / 12)) / RATE
    sound = sum(np.sin(n * phase) / n for n in range(1, 9))
    return 0.2 * sound * np.convolve(level, np.ones(100) / 100, "same")


def sung_song(path, sound=None, **part):
    soundfile.write(path, voice() if sound is None else sound, RATE)
    return attach_audio(replace(timed_song(*LYRICS), title="Up", artist="Bo"), path, **part)


def curve_of(tune=TUNE, seconds=6, sureness=0.99):
    """What a perfect tracker would make of it."""
    ms = np.arange(0, seconds * 1000, 10) + 5
    midi, sure = np.full(len(ms), 40, np.float32), np.zeros(len(ms), np.float32)
    for start, end, pitch in tune:
        within = (ms >= start) & (ms < end)
        midi[within], sure[within] = pitch, sureness
    return Curve(5, 10, midi, sure)


def pitches(song):
    return [note.scored_pitch for note in song.notes]
