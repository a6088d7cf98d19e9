"""A labelled recording as the boundary head trains on it."""

from dataclasses import dataclass

import numpy as np

from singline.core.align.head import STEP_MS, head_inputs
from singline.core.align.script import Script
from singline.core.align.sounds import SILENCE, VOWELS
from singline.core.align.trellis import START, Arc, Trellis
from singline.core.learn.labelled import Labelled
from singline.core.models.hearing import Array, Hearing
from singline.core.text.syllables import syllabify

UNKNOWN = -100  # a step that the loss ignores

_CONSONANT_STEPS = 3.5
_CONSONANT_STAY = -0.25
_PAUSE_STEPS = 3
# A chart's notes start a little early and stop well short of the voice.
_CHART_EARLY_MS, _CHART_DOUBT_STEPS, _CHART_SHORT_STEPS = 30, 3, 12


@dataclass(frozen=True)
class Example:
    """Times are in fractional steps, an entry a word."""

    inner: Array
    mel: Array
    starts: Array
    ends: Array
    sounds: list[list[int]]
    exact: bool

    @property
    def paused(self) -> Array:
        """Whether each word is followed by a pause."""
        return np.asarray(np.append(self.starts[1:], np.inf) - self.ends > _PAUSE_STEPS)

    def targets(self, scores: Array | None) -> Array:
        """The class of each step. Labels give only words, so `scores` share each out among
        its sounds; with none yet, consonants get a usual length and vowels the rest.
        """
        classes = np.full(len(self.mel), SILENCE)
        starts, ends = (
            np.rint(t).astype(int).clip(0, len(classes)) for t in (self.starts, self.ends)
        )
        if not self.exact:
            for start, end in zip(starts, ends, strict=True):
                classes[start : end + _CHART_SHORT_STEPS] = UNKNOWN
        for start, end, sounds in zip(starts.tolist(), ends.tolist(), self.sounds, strict=True):
            if scores is not None and end - start > len(sounds):
                classes[start:end] = _by_ear(sounds, scores[start:end])
            elif end > start:
                classes[start:end] = _by_rule(sounds, end - start)
        if not self.exact:
            for start in starts:
                classes[max(0, start - _CHART_DOUBT_STEPS) : start + _CHART_DOUBT_STEPS] = UNKNOWN
        return classes


def example_of(song: Labelled, hearing: Hearing, scale: float = 1, shift_ms: float = 0) -> Example:
    """The hearing may be of a `Variation` of the song's recording."""
    truth, exact = syllabify(song.truth), song.chart is None
    phrases = Script(hearing.engine).phrases(truth, truth.lines)
    words = [(span, sung) for p in phrases for sung in p.words if (span := sung.word.span)]
    words.sort(key=lambda word: word[0])
    origin = truth.recording.from_ms if truth.recording else 0
    spans = np.array([span for span, _ in words]).reshape(-1, 2) - origin
    starts, ends = ((spans + (0 if exact else _CHART_EARLY_MS)) * scale + shift_ms).T / STEP_MS
    ends = np.minimum(ends, np.append(starts[1:], np.inf))
    sounds = [[sound for syllable in sung.sounds for sound in syllable] for _, sung in words]
    return Example(*head_inputs(hearing), starts, ends, sounds, exact)


def _by_rule(sounds: list[int], steps: int) -> Array:
    vowel = np.array(sounds) < len(VOWELS)
    short = min(_CONSONANT_STEPS, steps / len(sounds))
    long = (steps - short * (~vowel).sum()) / max(vowel.sum(), 1)
    edges = np.cumsum(np.where(vowel, long, short))
    return np.array(sounds)[np.searchsorted(edges / edges[-1] * steps, np.arange(steps) + 0.5)]


def _by_ear(sounds: list[int], scores: Array) -> Array:
    trellis, states = Trellis(0), [START]
    for sound in sounds:
        stay = scores[:, sound] + (0 if sound < len(VOWELS) else _CONSONANT_STAY)
        states.append(trellis.add(0, scores[:, sound], stay, [Arc(states[-1])]))
    steps, _ = trellis.solve(len(scores), [Arc(states[-1])]).medians()
    owners = np.searchsorted(steps[states[2:]], np.arange(len(scores)) + 0.5)
    return np.asarray(np.take(sounds, owners))
