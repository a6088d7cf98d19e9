"""Sharpens the search's guesses into starts and ends of syllables, by the head's evidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from singline.core.align.head import STEP_MS, Evidence
from singline.core.align.passage import Passage, pins_of
from singline.core.align.search import Found
from singline.core.align.sounds import SILENCE, VOWELS
from singline.core.align.trellis import START, Arc, Trellis
from singline.core.models.hearing import Array

P = dict(cw=.25, pr=.5, ow=1., ew=1., gw=1., sd=100., gfl=12., gap=2., lgap=0., cons=.15, sil=0., R=1200., eb=0., sb=0., mix=.003, vow=0., gmix=.05, syl=0.)
_LONGEST_NOTE_MS = 20_000
_OFF_PIN = 0.1  # cost for each millisecond
_CLOSE_MS = 300


class Refined(NamedTuple):
    times_ms: list[float]  # each syllable's start, then the word's end
    certainty: float  # the chance that it starts close to that


def refine(passage: Passage, found: Sequence[Found], evidence: Evidence) -> list[Refined]:
    words, guesses = passage.words, np.array([word.ms for word in found])
    steps = len(evidence.sounds)
    following = np.append(guesses[1:], passage.span.end_ms)
    lows = np.clip(guesses - P["R"], passage.earliest, passage.latest_start)
    highs = np.minimum(np.minimum(following, guesses + _LONGEST_NOTE_MS) + P["R"], passage.latest)
    firsts = (lows / STEP_MS).astype(int).clip(0, steps - 1)
    # Room for every sound, however tight the pins: times are put in order afterwards.
    lasts = (highs / STEP_MS + 1).astype(int)
    reached = 0
    for index, sung in enumerate(words):
        reached = max(reached, firsts[index]) + sum(map(len, sung.sounds))
        lasts[index] = min(max(lasts[index], reached), steps)
    first, last = int(firsts.min()), int(lasts.max())
    scores = P["cw"] * (np.logaddexp(evidence.sounds[first:last], np.log(P["mix"])) - P["pr"] * evidence.prior).T
    scores[SILENCE] = P["cw"] * (np.logaddexp(evidence.sounds[first:last, SILENCE], np.log(P["gmix"])) - P["pr"] * evidence.prior[SILENCE]) + P["sil"]

    trellis = Trellis(first)
    silence = scores[SILENCE, : lasts[0] - first]
    arcs = [Arc(START), Arc(trellis.add(first, silence, silence, [Arc(START)]))]
    closing = {words.stop - 1 for words in passage.phrase_words()}
    marks: list[list[int]] = []
    sound = SILENCE
    for index, sung in enumerate(words):
        low, high = int(firsts[index]), int(lasts[index])
        times_ms = np.arange(low, high) * STEP_MS
        pins = np.array(pins_of(sung)[::2]) - passage.origin_ms
        edge = evidence.starts[low:high, sung.sounds[0][0]] + evidence.follows[low:high, sound]
        opening = P["ow"] * edge + _near(found[index], times_ms)
        marks.append([])
        for syllable, pin in zip(sung.sounds, pins, strict=True):
            if marks[-1]:
                opening = P["syl"] * (evidence.starts[low:high, syllable[0]] + evidence.follows[low:high, sound])
            if np.isfinite(pin):
                opening = -_OFF_PIN * np.abs(times_ms - pin)
            for position, sound in enumerate(syllable):
                row = scores[sound, low - first : high - first]
                stay = row - (P["vow"] if sound < len(VOWELS) else P["cons"])
                state = trellis.add(low, row if position else row + opening, stay, arcs)
                arcs = [Arc(state)]
                if not position:
                    marks[-1].append(state)
        reach = max(high, int(lasts[index + 1])) if index + 1 < len(words) else last
        silence = scores[SILENCE, low - first : reach - first]
        ending = P["ew"] * evidence.ends[low:reach, sound]
        pause = Arc(state, -P["lgap"] if index in closing else -P["gap"])
        marks[-1].append(trellis.add(low, silence + ending, silence, [pause]))
        arcs.append(Arc(marks[-1][-1]))
    solution = trellis.solve(last, arcs)

    medians, chances = solution.medians()
    refined = []
    for index, states in enumerate(marks):
        times = medians[states] * STEP_MS + P["sb"]
        times[-1] += P["eb"] - P["sb"]
        if chances[states[-1]] < 0.5:  # no pause: it lasts until the next word
            times[-1] = (medians[marks[index + 1][0]] if index + 1 < len(marks) else last) * STEP_MS + P["sb"]
        entries = solution.entries(states[0])
        close = np.abs((firsts[index] + np.arange(len(entries))) * STEP_MS - times[0]) <= _CLOSE_MS
        refined.append(Refined(times.tolist(), float(np.exp(entries[close].clip(max=0)).sum())))
    return refined


def _near(found: Found, times_ms: Array) -> Array:
    """The search's opinion of each time as the word's start."""
    apart = (times_ms[:, None] - found.times_ms) / P["sd"]
    return P["gw"] * np.log(np.exp(-(apart**2).clip(max=60) / 2) @ found.chances + np.exp(-P["gfl"]))
