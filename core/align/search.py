"""Finds each word to within a frame or two, and the phrases that are not sung at all."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from singline.core.align.lattice import Lattice, Place
from singline.core.align.passage import Passage
from singline.core.align.trellis import Arc, Trellis
from singline.core.models.hearing import Array

_HINT_WIDTH_MS = 300
_SLACK_MS = 160  # between a time and the token that stands for it
_PAST_PIN = 0.02  # cost for each millisecond
_STRAY_OPENING = 25.0
_TIE = 0.001
_FEWEST_HINTS = 3  # to tell that all are off together


class Found(NamedTuple):
    """Where a word's first token is."""

    ms: float  # the median
    times_ms: Array
    chances: Array  # of those times
    fit: float  # how well its tokens suit where they fell
    tokens_ms: Array  # the median of each of them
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
    places = _places(passage, lattice)
    first, last = places[0].first, places[-1].last
    trellis = Trellis(first)
    laid = lattice.lay_opening(trellis, first, last)
    all_laid, pauses, skipped, rest_from = [], [], [], first
    ranges = passage.phrase_words()
    for phrase, words in zip(passage.phrases, ranges, strict=True):
        own = places[words]
        pause = _lay_pause(trellis, lattice, rest_from, own[-1].last, laid.to_rest + skipped)
        pauses.append(pause)
        into = [*laid.to_next, *map(Arc, pause)]
        rest_from = own[0].first
        if skipping is None or phrase.line.id in skipping.certain:
            skipped = []
        else:
            arcs = [Arc(state, -skipping.run, 0) for state in pause]
            arcs += [arc._replace(delay=0) for arc in skipped]
            later = _TIE * (len(ranges) - len(all_laid))  # of equal copies, the last is left out
            cost = np.full(own[-1].last - rest_from, -skipping.token * len(phrase.tokens) - later)
            skipped = [Arc(trellis.add(rest_from, cost, None, arcs))]
        reach = places[min(words.stop, len(places) - 1)].last
        laid = lattice.lay(trellis, phrase, own, into, reach)
        all_laid.append(laid)
    pauses.append(_lay_pause(trellis, lattice, rest_from, last, laid.to_rest + skipped))
    solution = trellis.solve(last, [*laid.to_next, *map(Arc, pauses[-1])], best=best)

    medians, chances = solution.medians()
    found = []
    for phrase, laid, pause in zip(passage.phrases, all_laid, pauses[1:], strict=True):
        token = 0
        for sung in phrase.words:
            states = laid.states[token : token + len(sung.tokens)]
            frames = [round(medians[state]) - solution.first(state) for state in states]
            fit = sum(laid.fits[token + n][frame] for n, frame in enumerate(frames)) / len(frames)
            entries = solution.entries(states[0])
            peak = entries.max()
            likely = np.array([entries.argmax()]) if best else np.flatnonzero(entries > peak - 9)
            weights = np.exp(entries[likely] - peak)
            times_ms = (solution.first(states[0]) + likely) * lattice.frame_ms - lattice.lag_ms
            tokens_ms = medians[states] * lattice.frame_ms - lattice.lag_ms
            ms = times_ms[0] if best else tokens_ms[0]
            found.append(Found(ms, times_ms, weights / weights.sum(), float(fit), tokens_ms))
            token += len(sung.tokens)
        if len(pause) > 1 and chances[pause[1]] > 0.5:
            found[-1] = found[-1]._replace(until_ms=medians[pause[1]] * lattice.frame_ms)
    openings = [laid.states[0] for laid in all_laid]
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
    places = []
    for word, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        hint, gain = passage.hints[word], passage.hint_gains[word]
        times_ms = np.arange(first, last) * step - lattice.lag_ms
        pull = -_PAST_PIN * np.maximum(times_ms - passage.latest_start[word] - _SLACK_MS, 0)
        if np.isfinite(hint):
            pull += gain / (1 + ((times_ms - hint) / _HINT_WIDTH_MS) ** 2)
        places.append(Place(first, last, pull))
    return places
