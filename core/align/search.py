"""Finds each word to within a frame or two, and the phrases that are not sung at all."""

from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from singline.core.align.lattice import Laid, Lattice, Place
from singline.core.align.passage import Passage
from singline.core.align.trellis import Arc, Solution, Trellis
from singline.core.models.hearing import Array

_SLACK_MS = 160  # between a time and the token that stands for it
_PAST_PIN = 0.02  # cost for each millisecond
_STRAY_OPENING = 25.0
_LINE_HINT_GAIN, _LINE_HINT_MS = 25.0, 2500  # enough to choose between copies of a line
_TIE = 0.001
_UNLIKELY = 9  # below the likeliest frame
_FEWEST_HINTS = 3  # to tell that all are off together


class Found(NamedTuple):
    """Where a word's first token is."""

    ms: float  # the median
    times_ms: Array
    chances: Array  # of those times
    fit: float  # how well its tokens suit where they fell
    tokens_ms: Array  # the median of each of them
    blur_ms: float  # how far a token usually is from its sound
    until_ms: float = np.inf  # where singing that the sheet lacks takes over from it


class Search(NamedTuple):
    words: list[Found]
    sung: list[float]  # the chance for each phrase


class Skipping(NamedTuple):
    """The cost of leaving phrases out."""

    run: float
    token: float
    certain: Collection[int] = ()  # lines that may not be


def search(
    passage: Passage, lattice: Lattice, skipping: Skipping | None = None, *, best: bool = False
) -> Search:
    """With no `skipping`, all is sung. With `best`, times are those of the single best path."""
    trellis, phrases, last, ending = _graph(passage, lattice, skipping)
    solution = trellis.solve(last, ending, best=best)
    medians, chances = solution.medians()
    found = []
    for phrase, (laid, stray) in zip(passage.phrases, phrases, strict=True):
        edges = [0, *accumulate(len(sung.tokens) for sung in phrase.words)]
        for first, end in pairwise(edges):
            states, fits = laid.states[first:end], laid.fits[first:end]
            found.append(_found(solution, medians[states], states, fits, lattice, best))
        if stray is not None and chances[stray] > 0.5:
            found[-1] = found[-1]._replace(until_ms=medians[stray] * lattice.frame_ms)
    openings = [laid.states[0] for laid, _ in phrases]
    if best:
        return Search(found, [float(solution.entries(s).max() > -_TIE / 2) for s in openings])
    return Search(found, chances[openings].tolist())


def with_hints_on_time(passage: Passage, lattice: Lattice) -> Passage:
    """Takes out what all the hints are off by, as a late tapper's or another edit's are."""
    if np.isfinite(passage.hints).sum() < _FEWEST_HINTS:
        return passage
    unhinted = search(replace(passage, hints=passage.hints * np.nan), lattice)
    offset = np.nanmedian([found.ms for found in unhinted.words] - passage.hints)
    return replace(passage, hints=passage.hints + offset)


class _Graph(NamedTuple):
    trellis: Trellis
    phrases: list[tuple[Laid, int | None]]  # each with the state for stray singing after it
    last: int
    ending: list[Arc]


def _graph(passage: Passage, lattice: Lattice, skipping: Skipping | None) -> _Graph:
    places = _places(passage, lattice)
    first, last = places[0].first, places[-1].last
    trellis = Trellis(first)
    laid = lattice.lay_opening(trellis, first, last)
    phrases: list[tuple[Laid, int | None]] = []
    skipped: list[Arc] = []
    ranges = passage.phrase_words()
    pause = _lay_pause(trellis, lattice, first, places[ranges[0].stop - 1].last, laid.to_rest)
    for phrase, words, following in zip(
        passage.phrases, ranges, [*ranges[1:], ranges[-1]], strict=True
    ):
        own, reach = places[words], places[following.stop - 1].last
        if skipping is None or phrase.line.id in skipping.certain:
            skipped = []
        else:
            arcs = [Arc(state, -skipping.run, 0) for state in pause]
            arcs += [arc._replace(delay=0) for arc in skipped]
            later = _TIE * (len(ranges) - len(phrases))  # of equal copies, the last is left out
            cost = np.full(reach - own[0].first, -skipping.token * len(phrase.tokens) - later)
            skipped = [Arc(trellis.add(own[0].first, cost, None, arcs))]
        direct = [] if laid.not_before == phrase.tokens[0] else laid.to_next
        next_last = places[min(words.stop, len(places) - 1)].last
        laid = lattice.lay(trellis, phrase, own, [*direct, *map(Arc, pause)], next_last)
        pause = _lay_pause(trellis, lattice, own[0].first, reach, laid.to_rest + skipped)
        phrases.append((laid, pause[1] if len(pause) > 1 else None))
    return _Graph(trellis, phrases, last, [*laid.to_next, *map(Arc, pause)])


def _found(
    solution: Solution,
    frames: Array,
    states: list[int],
    fits: list[Array],
    lattice: Lattice,
    best: bool,
) -> Found:
    """`frames`, `states` and `fits` have an entry for each of the word's tokens."""
    first, entries = solution.first(states[0]), solution.entries(states[0])
    fit = sum(row[round(frame) - first] for row, frame in zip(fits, frames, strict=True))
    peak = entries.max()
    likely = np.array([entries.argmax()]) if best else np.flatnonzero(entries > peak - _UNLIKELY)
    weights = np.exp(entries[likely] - peak)
    times_ms = (first + likely) * lattice.frame_ms - lattice.lag_ms
    tokens_ms = frames * lattice.frame_ms - lattice.lag_ms
    ms, chances = times_ms[0] if best else tokens_ms[0], weights / weights.sum()
    return Found(ms, times_ms, chances, float(fit / len(fits)), tokens_ms, lattice.blur_ms)


def _lay_pause(
    trellis: Trellis, lattice: Lattice, first: int, last: int, arcs: list[Arc]
) -> list[int]:
    """Between phrases: a rest or, at a price, singing that the sheet lacks."""
    rest = lattice.rest(first, last)
    states = [trellis.add(first, rest, rest, arcs)]
    if lattice.stray_cost is not None:
        stray = np.maximum(rest, -lattice.stray_cost)
        states.append(trellis.add(first, stray - _STRAY_OPENING, stray, arcs))
    return states


def _places(passage: Passage, lattice: Lattice) -> list[Place]:
    step = lattice.frame_ms
    firsts = ((passage.earliest - _SLACK_MS) / step).astype(int).clip(0, lattice.frames - 1)
    lasts = ((passage.latest + _SLACK_MS) / step + 1).astype(int).clip(1, lattice.frames)
    places, openings = [], {words.start for words in passage.phrase_words()}
    for word, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        times_ms = np.arange(first, last) * step - lattice.lag_ms
        pull = -_PAST_PIN * np.maximum(times_ms - passage.latest_start[word] - _SLACK_MS, 0)
        if word in openings and np.isfinite(hint := passage.hints[word]):
            pull += _LINE_HINT_GAIN / (1 + ((times_ms - hint) / _LINE_HINT_MS) ** 2)
        places.append(Place(first, last, pull + passage.hint_pull(word, times_ms)))
    return places
