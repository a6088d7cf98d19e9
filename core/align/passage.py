"""A run of phrases to be timed together, and what its pins and hints say of each word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from singline.core.align.script import Phrase, Sung
from singline.core.models.hearing import Array
from singline.core.song.document import Source, Span, Stamp

HINT_GAIN = 8.0
CORRECTION_GAIN = 30.0  # a person's word on one copy outweighs the model's on another

_HINT_WIDTH_MS = 300


@dataclass(frozen=True)
class Passage:
    """Arrays have an entry a word, in milliseconds from the start of the hearing."""

    phrases: Sequence[Phrase]
    origin_ms: int  # where the hearing starts, in the song's clock
    span: Span
    earliest: Array  # start
    latest_start: Array
    latest: Array  # end
    hints: Array  # starts; NaN for none
    hint_gains: Array  # what the search gains by following each

    @classmethod
    def of(cls, phrases: Sequence[Phrase], origin_ms: int, span: Span) -> Self:
        words = [sung for phrase in phrases for sung in phrase.words]
        pins = np.array([ms for sung in words for ms in pins_of(sung)]) - origin_ms
        pins = pins.clip(*span)
        firsts = np.cumsum([0] + [2 * len(sung.sounds) for sung in words])
        before = np.fmax.accumulate(np.fmax(pins, span.start_ms))
        after = np.fmin.accumulate(np.fmin(pins, span.end_ms)[::-1])[::-1]
        after = np.maximum(before, after)  # pins out of order
        hints = np.array([_hint(sung.start) for sung in words]) - origin_ms
        bounds = before[firsts[:-1]], after[firsts[:-1]], after[firsts[1:] - 1]
        return cls(phrases, origin_ms, span, *bounds, hints, np.full(len(words), HINT_GAIN))

    @classmethod
    def free(cls, phrases: Sequence[Phrase], span: Span) -> Self:
        """Any word may be anywhere in the span, whatever times it has."""
        ones = np.ones(sum(len(phrase.words) for phrase in phrases))
        earliest, latest = ones * span.start_ms, ones * span.end_ms
        return cls(phrases, 0, span, earliest, latest, latest, ones * np.nan, ones)

    @property
    def words(self) -> list[Sung]:
        return [sung for phrase in self.phrases for sung in phrase.words]

    def phrase_words(self) -> list[slice]:
        """Each phrase's place in the arrays."""
        ends = np.cumsum([len(phrase.words) for phrase in self.phrases], dtype=int).tolist()
        return [slice(*pair) for pair in zip([0, *ends], ends, strict=False)]

    def hint_pull(self, word: int, times_ms: Array) -> Array:
        """What a word gains by starting at each time. Far from its hint, all are alike."""
        apart = (times_ms - self.hints[word]) / _HINT_WIDTH_MS
        return np.asarray(np.fmax(self.hint_gains[word] / (1 + apart**2), 0))

    def keeping(self, wanted: Sequence[bool]) -> Self:
        """Only some of its phrases."""
        words = np.repeat(wanted, [len(phrase.words) for phrase in self.phrases])
        return replace(
            self,
            phrases=[phrase for phrase, keep in zip(self.phrases, wanted, strict=True) if keep],
            earliest=self.earliest[words],
            latest_start=self.latest_start[words],
            latest=self.latest[words],
            hints=self.hints[words],
            hint_gains=self.hint_gains[words],
        )

    def narrowed(self, earliest: Array, latest: Array) -> Self:
        """With tighter limits on each word, as far as its pins allow and order holds."""
        earliest = np.maximum.accumulate(np.clip(earliest, self.earliest, self.latest_start))
        latest = np.maximum.accumulate(np.maximum(latest, earliest))
        latest = np.maximum(earliest, np.minimum(latest, self.latest))
        latest_start = np.minimum(self.latest_start, latest)
        return replace(self, earliest=earliest, latest_start=latest_start, latest=latest)


def pins_of(sung: Sung) -> list[float]:
    """The start and the end of each syllable, in the song's clock, or NaN where not pinned."""
    stamps = [stamp for part in sung.word.syllables for stamp in (part.start, part.end)]
    stamps[0], stamps[-1] = sung.start, sung.end
    return [stamp.ms if stamp and stamp.pinned else np.nan for stamp in stamps]


def _hint(stamp: Stamp | None) -> float:
    return stamp.ms if stamp and stamp.source in (Source.IMPORT, Source.TAP) else np.nan
