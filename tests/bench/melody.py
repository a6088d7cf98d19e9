"""Measure pitch and notes on labelled songs, and what finding them costs.

usage: python tests/bench/melody.py SONGS [accuracy] [speed]

`accuracy` scores the notes as they are in the song, as they are in its exported chart, and with
each song's constants chosen on the other songs alone. `speed` needs an idle machine.
"""

import sys
import time
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from singline.core.base.progress import Progress
from singline.core.formats import registry, ultrastar
from singline.core.formats.format import Input
from singline.core.learn.labelled import labelled_songs
from singline.core.learn.pitch_scores import melody_figures, note_figures, pitch_folders
from singline.core.melody import finder, octaves
from singline.core.tasks.align import align_song
from singline.core.tasks.load import load_song
from singline.core.tasks.melody import add_notes, pitch_curve

FIGURE = "notes within a semitone"
TUNED = {"_CHANGE_MS": (50, 100, 130), "_ONSET_MS": (16, 170), "_LEAP_SURENESS": (0, 0.95)}


def show(name: str, figures: dict[str, float]) -> None:
    print(f"{name:24}", "  ".join(f"{what} {share:.1%}" for what, share in figures.items()))


def leaps(notes) -> int:
    """Of ten semitones or more, from one scored note to the next."""
    pitches = [note.scored_pitch for note in notes if note.scored_pitch is not None]
    return int((np.abs(np.diff(pitches)) >= 10).sum())


def accuracy(root: Path) -> None:
    for folder in pitch_folders(root):
        show(folder.name, melody_figures(folder, None, Progress()))
    rows, trials = [], []
    for labelled in labelled_songs(root):
        if labelled.chart:
            song = align_song(labelled.untimed, Progress(), model="fast")
            true = list(load_song(labelled.chart).song.notes)
            chart = ultrastar.FORMAT.write(add_notes(song, Progress()), labelled.chart).data
            exported = list(registry.read(Input(labelled.chart, chart)).song.notes)
            rows.append(melody_figures(labelled.chart.parent, song, Progress()))
            rows[-1]["exported"] = note_figures(exported, true)[FIGURE]
            show(labelled.name, rows[-1])
            with patch.object(octaves, "_CERTAIN", 0):
                as_heard = leaps(add_notes(song, Progress()).notes)
            print(f"{'':24} leaps {leaps(exported)}, as heard {as_heard}, charted {leaps(true)}")
            trials.append([])
            for values in product(*TUNED.values()):
                with patch.multiple(finder, **dict(zip(TUNED, values, strict=True))):
                    notes = list(add_notes(song, Progress()).notes)
                trials[-1].append(note_figures(notes, true)[FIGURE])
    show("mean", {what: np.mean([row[what] for row in rows]) for what in rows[0]})
    held_out = [row[np.delete(trials, at, 0).mean(0).argmax()] for at, row in enumerate(trials)]
    show(
        "leave one song out",
        {FIGURE: np.mean(held_out), "with the worst": np.mean(trials, 0).min()},
    )


def speed(root: Path) -> None:
    song = max((each.truth for each in labelled_songs(root)), key=lambda s: s.recording.duration_ms)
    seconds = song.recording.duration_ms / 1000
    pitch_curve(song, Progress())
    for name, use_cache in (("from the audio", False), ("from the cache", True)):
        began, spent = time.perf_counter(), time.process_time()
        add_notes(song, Progress(), use_cache=use_cache)
        began, spent = time.perf_counter() - began, time.process_time() - spent
        print(f"{seconds:.0f} s {name}: {began:.2f} s, and {spent:.2f} s of processor time")


if __name__ == "__main__":
    for part in sys.argv[2:] or ("accuracy", "speed"):
        {"accuracy": accuracy, "speed": speed}[part](Path(sys.argv[1]))
