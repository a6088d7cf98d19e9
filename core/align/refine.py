"""Sharpens the search's guesses into starts and ends of syllables, by the head's evidence.

Each word becomes a chain of its sounds, with an optional pause after it, on 20 ms steps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from singline.core.align.head import STEP_MS, Evidence
from singline.core.align.passage import Passage, pins_of
from singline.core.align.script import Sung
from singline.core.align.search import Found
from singline.core.align.sounds import SILENCE, VOWELS
from singline.core.align.trellis import START, Arc, Solution, Trellis
from singline.core.models.hearing import Array

CLOSE_MS = 300


class _Weights(NamedTuple):
    """How much each kind of evidence counts."""

    sound: float = 0.12  # small, since neighbouring steps say much the same
    word_edge: float = 1.2
    syllable_edge: float = 1.0
    end: float = 0.7
    search: float = 1.45
    hint: float = 0.5
    token: float = 1.4  # the search's opinion of tokens inside a word
    token_blur: float = 2.4  # times that of a word's first token
    any_vowel: float = 0.45  # a held note's vowel is hard to name
    sound_doubt: float = 0.028
    consonant_cost: float = 0.1  # a step
    vowel_cost: float = 0.12  # a step, except in a note that may be held
    silence_cost: float = 0.04  # a step
    pause_cost: float = 0.6  # once, inside a line


_WEIGHTS = _Weights()
_SILENCE_DOUBT = 0.05
_SEARCH_DOUBT = 6e-6
# The head's edges come this much before those of carefully labelled songs.
_START_LAG_MS, _END_LAG_MS = 6, 18
_SHORTEST_PAUSE_MS = 70  # less is a consonant's closure
_REACH_MS = 1200
_LONGEST_NOTE_MS = 20_000
_OFF_PIN = 0.1  # cost for each millisecond


class Refined(NamedTuple):
    times_ms: list[float]  # each syllable's start, then the word's end
    certainty: float  # the chance that it starts close to that


def refine(passage: Passage, found: Sequence[Found], evidence: Evidence) -> list[Refined]:
    words = passage.words
    firsts, lasts = _bands(passage, found, len(evidence.sounds))
    chain = _Chain(evidence, min(firsts), max(lasts), passage.origin_ms)
    closing = {words.stop - 1 for words in passage.phrase_words()}
    wordless = [phrase.wordless for phrase in passage.phrases for _ in phrase.words]
    chain.add_pause(slice(chain.first, lasts[0]), cost=0)
    marks = []
    for index, (sung, first, last) in enumerate(zip(words, firsts, lasts, strict=True)):
        held = index in closing or wordless[index]
        times_ms = np.arange(first, last) * STEP_MS
        pull = _near(found[index], times_ms) + _WEIGHTS.hint * passage.hint_pull(index, times_ms)
        starts = chain.add_word(sung, found[index], slice(first, last), pull, held)
        reach = max(lasts[index : index + 2]) if index + 1 < len(words) else chain.last
        cost = 0 if index in closing else _WEIGHTS.pause_cost
        marks.append([*starts, chain.add_pause(slice(first, reach), cost)])
    return _read(chain.trellis.solve(chain.last, chain.arcs), marks, chain.last)


def _bands(passage: Passage, found: Sequence[Found], steps: int) -> tuple[list[int], list[int]]:
    guesses, untils = np.array([(word.ms, word.until_ms) for word in found]).T
    following = np.append(guesses[1:], passage.span.end_ms)
    ends = np.min([following, untils, guesses + _LONGEST_NOTE_MS], axis=0)
    lows = np.clip(guesses - _REACH_MS, passage.earliest, passage.latest_start)
    firsts = (lows / STEP_MS).astype(int).clip(0, steps - 1).tolist()
    lasts, reached = [], 0
    highs = np.minimum(ends + _REACH_MS, passage.latest)
    for sung, first, high in zip(passage.words, firsts, highs, strict=True):
        # Room for every sound, however tight the pins: times are put in order afterwards.
        reached = max(reached, first) + sum(map(len, sung.sounds))
        lasts.append(min(max(int(high / STEP_MS) + 1, reached), steps))
    return firsts, lasts


class _Chain:
    def __init__(self, evidence: Evidence, first: int, last: int, origin_ms: int) -> None:
        self.first, self.last = first, last
        self.trellis, self.arcs = Trellis(first), [Arc(START)]
        self._evidence, self._origin_ms, self._sound = evidence, origin_ms, SILENCE
        chances = np.exp(evidence.sounds[first:last].T, order="C")
        vowels = chances[: len(VOWELS)]
        vowels += _WEIGHTS.any_vowel * vowels.sum(axis=0)
        chances[:SILENCE] += _WEIGHTS.sound_doubt
        chances[SILENCE] += _SILENCE_DOUBT
        self._scores = _WEIGHTS.sound * (np.log(chances) - evidence.prior[:, None] / 2)
        self._scores[SILENCE] -= _WEIGHTS.silence_cost

    def add_word(self, sung: Sung, found: Found, band: slice, pull: Array, held: bool) -> list[int]:
        """Returns the state that opens each syllable. A `held` word may end on a long note."""
        times_ms = np.arange(band.start, band.stop) * STEP_MS
        tokens_ms = dict(zip(sung.token_edges[1:-1], found.tokens_ms[1:], strict=True))
        openings: list[int] = []
        done = 0
        for syllable, pin in zip(sung.sounds, pins_of(sung)[::2], strict=True):
            edge = self._evidence.starts[band, syllable[0]]
            edge = edge + self._evidence.follows[band, self._sound]
            if np.isfinite(pin):
                opening = -_OFF_PIN * np.abs(times_ms + self._origin_ms - pin)
            elif openings:
                opening = _WEIGHTS.syllable_edge * edge
            else:
                opening = _WEIGHTS.word_edge * edge + pull
            is_long = held and len(openings) + 1 == len(sung.sounds)
            vowel_cost = 0 if is_long else _WEIGHTS.vowel_cost
            for position, sound in enumerate(syllable):
                scores = self._row(sound, band)
                enter = scores if position else scores + opening
                if done in tokens_ms:
                    apart = (times_ms - tokens_ms[done]) / (_WEIGHTS.token_blur * found.blur_ms)
                    enter = enter - _WEIGHTS.token * np.log1p(apart**2)
                cost = vowel_cost if sound < len(VOWELS) else _WEIGHTS.consonant_cost
                state = self.trellis.add(band.start, enter, scores - cost, self.arcs)
                self.arcs, self._sound, done = [Arc(state)], sound, done + 1
                if not position:
                    openings.append(state)
        return openings

    def add_pause(self, band: slice, cost: float) -> int:
        """One that the path may pass by."""
        scores = self._row(SILENCE, band)
        ending = _WEIGHTS.end * self._evidence.ends[band, self._sound] - cost
        opens = self.arcs == [Arc(START)]
        state = self.trellis.add(
            band.start, scores if opens else scores + ending, scores, self.arcs
        )
        self.arcs.append(Arc(state))
        return state

    def _row(self, sound: int, band: slice) -> Array:
        return np.asarray(self._scores[sound, band.start - self.first : band.stop - self.first])


def _near(found: Found, times_ms: Array) -> Array:
    """The search's opinion of each time as the word's start."""
    reach = 6 * found.blur_ms
    low, high = np.searchsorted(times_ms, [found.times_ms[0] - reach, found.times_ms[-1] + reach])
    apart = (times_ms[low:high, None] - found.times_ms) / found.blur_ms
    chances = np.full(len(times_ms), _SEARCH_DOUBT)
    chances[low:high] += np.exp(-(apart**2).clip(max=60) / 2) @ found.chances
    return np.asarray(_WEIGHTS.search * np.log(chances))


def _read(solution: Solution, marks: list[list[int]], last: int) -> list[Refined]:
    """`marks` are each word's syllable openings, and then its pause."""
    steps, chances = solution.medians()
    following = [*[steps[states[0]] for states in marks[1:]], last]
    refined = []
    for (*openings, pause), next_step in zip(marks, following, strict=True):
        starts = steps[openings] * STEP_MS + _START_LAG_MS
        end, onward = steps[pause] * STEP_MS + _END_LAG_MS, next_step * STEP_MS + _START_LAG_MS
        if chances[pause] < 0.5 or onward - end < _SHORTEST_PAUSE_MS:
            end = onward
        entries = solution.entries(openings[0])
        apart = solution.first(openings[0]) + np.arange(len(entries)) - steps[openings[0]]
        close = entries[np.abs(apart) * STEP_MS <= CLOSE_MS].clip(max=0)
        refined.append(Refined([*starts.tolist(), float(end)], float(np.exp(close).sum())))
    return refined
