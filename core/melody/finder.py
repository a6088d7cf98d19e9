"""From a stretch of the pitch curve to its notes."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from singline.core.melody.curve import Curve, folded
from singline.core.melody.octaves import in_likeliest_octaves
from singline.core.models.hearing import Array
from singline.core.song.document import Note, NoteKind, Source, Span

# Notes are sought within one octave, since trackers slip by octaves, and between the keys too, or
# a note that is sung out of tune would flicker between two.
_STEPS = np.arange(0, 12, 0.25)
_FAR = 2  # semitones: a frame further than this from its note costs no more
_NEAR = 1.5  # semitones: a frame this close to its note speaks for it
# A second note must be a semitone away for this long. No half cycle of vibrato is.
_CHANGE_MS = 100
_SHORTEST_MS = 110
_ONSET_MS = 170  # a syllable opens on a consonant or a scoop, which count for less
_LEAST_SURENESS = 0.3
_LEAST_FRAMES = 3
_LEAP, _LEAP_SURENESS = 5, 0.95  # semitones within a syllable, and what it takes to believe them
_CLEAR = 0.8  # frames this sure tell the recording's tuning, scale and range
_USUAL_PITCH = 60
_BELOW, _ABOVE = 9, 15  # semitones from the median, beyond which it is likely an instrument
_OUTSIDE_POWER = 12  # there, only a frame that is all but certain keeps its sureness
_SCALE_PULL = 0.1  # semitones for each nat by which one key is commoner than the next


class _Piece(NamedTuple):
    first: int  # frame
    pitch: int | None
    sureness: float
    weight: float


class Finder:
    """A line's notes depend only on its times and the curve, so an edit changes no other line's."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        clear = curve.midi[curve.sureness > _CLEAR].astype(np.float64)
        self.tuning = _tuning(clear)  # semitones by which the whole recording is sharp
        self._midi = curve.midi - self.tuning
        uses = np.bincount(np.rint(clear - self.tuning).astype(int) % 12, minlength=12) + 1
        self._rarity = -np.log(uses / uses.max())
        self.middle = round(np.median(clear)) if len(clear) else _USUAL_PITCH
        outside = (curve.midi < self.middle - _BELOW) | (curve.midi > self.middle + _ABOVE)
        self._sureness = np.where(outside, curve.sureness**_OUTSIDE_POWER, curve.sureness)
        self.notes = lru_cache(1 << 15)(self._notes)
        self.line = lru_cache(1 << 12)(self._line)

    def _line(self, syllables: tuple[Span, ...]) -> dict[Span, tuple[Note, ...]]:
        """Each syllable's notes, in octaves that suit their neighbours."""
        heard = {span: self.notes(*span) for span in syllables}
        pitched = {n: n.pitch for notes in heard.values() for n in notes if n.pitch is not None}
        sureness = [self._sureness_of(note) for note in pitched]
        pitches = in_likeliest_octaves(list(pitched.values()), sureness, self.middle)
        moved = {note: replace(note, pitch=to) for note, to in zip(pitched, pitches, strict=True)}
        return {span: tuple([moved.get(n, n) for n in notes]) for span, notes in heard.items()}

    def _sureness_of(self, note: Note) -> float:
        """What its surest third reaches."""
        frames = np.sort(self.curve.sureness[self.curve.frames(note.start_ms, note.end_ms)])
        return float(frames[2 * len(frames) // 3]) if len(frames) else 0.0

    def _notes(self, start_ms: int, end_ms: int) -> tuple[Note, ...]:
        """At least one, and they fill the stretch."""
        frames, step_ms = self.curve.frames(start_ms, end_ms), self.curve.step_ms
        midi, sureness = self._midi[frames], self._sureness[frames]
        if not len(midi):
            return (found_note(start_ms, end_ms, None),)
        onset = np.minimum(np.arange(1, len(midi) + 1) * step_ms / _ONSET_MS, 1)
        weights = (sureness + 1e-3) * onset
        costs = np.minimum(np.abs(folded(midi[:, None] - _STEPS)), _FAR) * weights[:, None]
        pieces = [
            self._piece(part, _STEPS[step], midi[part], weights[part], sureness[part])
            for part, step in _cheapest(costs, _CHANGE_MS / step_ms, round(_SHORTEST_MS / step_ms))
        ]
        runs = [next(run) for _, run in groupby(_without_strays(pieces), lambda each: each.pitch)]
        opens_ms = self.curve.times_ms(frames) - step_ms / 2
        times = [start_ms, *[round(opens_ms[run.first]) for run in runs[1:]], end_ms]
        return tuple(map(found_note, times, times[1:], [run.pitch for run in runs]))

    def _piece(
        self, part: slice, step: float, midi: Array, weights: Array, sureness: Array
    ) -> _Piece:
        off = folded(midi - step)
        near = np.abs(off) < _NEAR
        surest = np.sort(sureness * near)[-max(len(midi) // 3, _LEAST_FRAMES) :].mean()
        piece = _Piece(part.start, None, float(surest), float(weights[near].sum()))
        if surest < _LEAST_SURENESS:
            return piece
        octave = _median((midi - off)[near], weights[near])
        centre = octave + _median(off[np.abs(off) < _FAR], weights[np.abs(off) < _FAR])
        keys = np.array([0, 1]) + int(centre)
        distances = np.abs(keys - centre) + _SCALE_PULL * self._rarity[keys % 12]
        return piece._replace(pitch=int(keys[distances.argmin()]))


def found_note(start_ms: int, end_ms: int, pitch: int | None) -> Note:
    kind = NoteKind.UNSCORED if pitch is None else NoteKind.NORMAL
    return Note(start_ms, end_ms, pitch, kind, Source.MODEL)


def _without_strays(pieces: list[_Piece]) -> list[_Piece]:
    """A doubtful leap is mostly an instrument, heard for a moment over the voice."""
    main = max(pieces, key=lambda piece: piece.weight).pitch
    return [
        piece
        for piece in pieces
        if main is None
        or piece.pitch is None
        or abs(piece.pitch - main) < _LEAP
        or piece.sureness >= _LEAP_SURENESS
    ]


def _tuning(midi: Array) -> float:
    """Zero unless the pitches agree on something else."""
    agreement = np.exp(2j * np.pi * midi).sum() / max(len(midi), 1)
    return float(np.angle(agreement) / (2 * np.pi)) if abs(agreement) > 0.15 else 0.0


def _median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]])


def _cheapest(costs: Array, penalty: float, shortest: int) -> list[tuple[slice, int]]:
    """Cut the rows into runs that each keep to one column, for the least cost in all."""
    frames, columns = costs.shape
    if frames < 2 * shortest:
        return [(slice(0, frames), int(costs.sum(axis=0).argmin()))]
    sums = np.vstack([np.zeros(columns), costs.cumsum(axis=0)])
    best = np.r_[0, np.full(frames, np.inf)]  # for all the rows before each
    opening, opened = np.full(columns, np.inf), np.zeros(columns, int)  # the last run, by column
    last_runs: dict[int, tuple[slice, int]] = {}
    for stop in range(shortest, frames + 1):
        fresh = best[stop - shortest] - sums[stop - shortest]
        opened[fresh < opening] = stop - shortest
        opening = np.minimum(opening, fresh)
        column = int((opening + sums[stop]).argmin())
        best[stop] = opening[column] + sums[stop, column] + penalty
        last_runs[stop] = slice(int(opened[column]), stop), column
    runs = [last_runs[frames]]
    while runs[-1][0].start:
        runs.append(last_runs[runs[-1][0].start])
    return runs[::-1]
