"""Measures pitch and notes against a song's labels."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from singline.core.base.errors import FormatError
from singline.core.base.files import decode_text, read_bytes
from singline.core.base.progress import Progress
from singline.core.melody.curve import VOICED, Curve, folded, midi_of
from singline.core.melody.finder import Finder
from singline.core.melody.tune import tune_of
from singline.core.models.catalog import AUTO
from singline.core.models.hearing import Array
from singline.core.song.document import Note, Song
from singline.core.tasks.align import attach_audio
from singline.core.tasks.melody import pitch_curve

_PITCH_LABELS, _NOTE_LABELS = "f0.csv", "notes.csv"
_SAMPLE_MS = 5
_LARGEST = 100_000  # seconds or hertz


def pitch_folders(root: Path) -> list[Path]:
    """Those that hold a recording and its pitch, frame by frame. They need have no words."""
    folders = [table.parent for table in sorted(root.rglob(_PITCH_LABELS))]
    return [folder for folder in folders if any(folder.glob("audio.*"))]


def melody_figures(
    folder: Path, timed: Song | None, progress: Progress, *, model: str = AUTO, device: str = "auto"
) -> dict[str, float]:
    """Shares from 0 to 1, for whichever labels the folder has. `timed` is the song as aligned."""
    frames = _columns(folder / _PITCH_LABELS, "time", "hz")
    true = _labelled_notes(folder) if timed else []
    if not len(frames) and not true:
        return {}
    song = timed or attach_audio(Song(), next(folder.glob("audio.*")))
    curve = pitch_curve(song, progress, model=AUTO if timed else model, device=device)
    figures = pitch_figures(curve, frames) if len(frames) else {}
    if true:
        found = [note for sung in tune_of(song, Finder(curve)) for note in sung.notes]
        figures |= note_figures(found, true)
    return figures


def pitch_figures(curve: Curve, frames: Array) -> dict[str, float]:
    """Over the labelled frames that are voiced, as rows of seconds and hertz.

    The first figure is raw pitch accuracy. For the second, a frame must be called voiced too.
    """
    seconds, hertz = frames[frames[:, 1] > 0].T
    if not len(seconds) or not len(curve.midi):
        return {}
    midi, sureness = (
        np.interp(seconds * 1000, curve.times_ms(), each) for each in (curve.midi, curve.sureness)
    )
    near = np.abs(midi - midi_of(hertz)) <= 0.5
    return {
        "pitch within 50 cents": float(near.mean()),
        "voiced and within 50 cents": float((near & (sureness >= VOICED)).mean()),
    }


def note_figures(found: Sequence[Note], true: Sequence[Note]) -> dict[str, float]:
    """Over the labels' sung time, ignoring octaves. Time with no scored note counts as wrong."""
    samples = max(note.end_ms for note in true) // _SAMPLE_MS + 1
    theirs = _sampled(true, samples)
    off = np.abs(folded(_sampled(found, samples) - theirs))[~np.isnan(theirs)]
    return {
        "notes within a semitone": float((off <= 1).mean()),
        "notes exact": float((off == 0).mean()),
        "notes scored": float(1 - np.isnan(off).mean()),
    }


def _labelled_notes(folder: Path) -> list[Note]:
    rows = _columns(folder / _NOTE_LABELS, "start", "end", "midi")
    return [Note(round(start * 1000), round(end * 1000), round(midi)) for start, end, midi in rows]


def _sampled(notes: Iterable[Note], samples: int) -> Array:
    pitches = np.full(samples, np.nan)
    for note in notes:
        if note.scored_pitch is not None:
            pitches[note.start_ms // _SAMPLE_MS : note.end_ms // _SAMPLE_MS] = note.scored_pitch
    return pitches


def _columns(path: Path, *names: str) -> Array:
    """A table's rows that have all these columns; none if there is no such file.

    The first two must be there. A table of notes may give hertz in place of the third.
    """
    if not path.is_file():
        return np.empty(0)
    fault = FormatError(f"{path} must be numbers between commas, under {','.join(names)}.")
    lines = decode_text(read_bytes(path), str(path)).lower().replace(" ", "").strip().splitlines()
    try:
        table = csv.DictReader(lines)
        if not {*names[:2]} <= {*(table.fieldnames or ())}:
            raise fault
        rows = [[row.get(name) for name in names] for row in table]
        numbers = np.array([row for row in rows if all(row)], np.float64)
    except (ValueError, csv.Error) as error:
        raise fault from error
    if not ((numbers >= 0) & (numbers < _LARGEST)).all():
        raise FormatError(f"{path} holds a time or a pitch that no song has.")
    return numbers
