"""Finds each word to within a frame or two, and the phrases that are not sung at all."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from singline.core.align.lattice import Lattice, Place
from singline.core.align.passage import Passage
from singline.core.align.trellis import Arc, Trellis
from singline.core.models.hearing import Array

P = dict(open=12., hint=5., hsd=300.)
_SLACK_MS = 160  # between a time and the token that stands for it
_PAST_PIN = 0.02  # cost for each millisecond
_FEWEST_HINTS = 3  # to tell that all are off together


class Found(NamedTuple):
    """Where a word's first token is."""

    ms: float  # the median
    times_ms: Array
    chances: Array  # of those times
    fit: float  # how well its tokens suit where they fell


class Search(NamedTuple):
    words: list[Found]
    sung: list[bool]  # for each phrase


def search(
    passage: Passage, lattice: Lattice, skip_opening: float | None = None, *, best: bool = False
) -> Search:
    """`skip_opening` is the cost of leaving out a run of phrases, on top of that of their tokens.

    With `None`, all are sung. With `best`, times are those of the single best path.
    """
    places = _places(passage, lattice)
    first, last = places[0].first, places[-1].last
    trellis = Trellis(first)
    laid = lattice.lay_opening(trellis, first, last)
    all_laid, skipped, rest_from = [], [], first
    ranges = passage.phrase_words()
    for phrase, words in zip(passage.phrases, ranges, strict=True):
        own = places[words]
        rest = _lay_rest(trellis, lattice, rest_from, own[-1].last, laid.to_rest + skipped)
        into = [*laid.to_next, Arc(rest)]
        rest_from = own[0].first
        if skip_opening is None or phrase.vouched_for:
            skipped = []
        else:
            arcs = [Arc(rest, -skip_opening, 0), *[arc._replace(delay=0) for arc in skipped]]
            cost = np.full(own[-1].last - rest_from, -lattice.skip_cost * len(phrase.tokens))
            skipped = [Arc(trellis.add(rest_from, cost, None, arcs))]
        reach = places[min(words.stop, len(places) - 1)].last
        laid = lattice.lay(trellis, phrase, own, into, reach)
        all_laid.append(laid)
    rest = _lay_rest(trellis, lattice, rest_from, last, laid.to_rest + skipped)
    solution = trellis.solve(last, [*laid.to_next, Arc(rest)], best=best)

    medians, chances = solution.medians()
    found = []
    for phrase, laid in zip(passage.phrases, all_laid, strict=True):
        token = 0
        for sung in phrase.words:
            states = laid.states[token : token + len(sung.tokens)]
            frames = [round(medians[state]) - solution.first(state) for state in states]
            fit = np.mean([fits[frame] for fits, frame in zip(laid.fits[token:], frames, strict=False)])
            entries = solution.entries(states[0])
            peak = entries.max()
            likely = np.array([entries.argmax()]) if best else np.flatnonzero(entries > peak - 9)
            weights = np.exp(entries[likely] - peak)
            times_ms = (solution.first(states[0]) + likely) * lattice.frame_ms - lattice.lag_ms
            median_ms = medians[states[0]] * lattice.frame_ms - lattice.lag_ms
            ms = times_ms[0] if best else median_ms
            found.append(Found(ms, times_ms, weights / weights.sum(), float(fit)))
            token += len(sung.tokens)
    return Search(found, [bool(chances[laid.states[0]] > 0.5) for laid in all_laid])


def with_hints_on_time(passage: Passage, lattice: Lattice) -> Passage:
    """Takes out what all the hints are off by, as a late tapper's or another edit's are."""
    if np.isfinite(passage.hints).sum() < _FEWEST_HINTS:
        return passage
    unhinted = search(replace(passage, hints=passage.hints * np.nan), lattice)
    offset = np.nanmedian([found.ms for found in unhinted.words] - passage.hints)
    return replace(passage, hints=passage.hints + offset)


def _lay_rest(trellis: Trellis, lattice: Lattice, first: int, last: int, arcs: list[Arc]) -> int:
    scores = lattice.rest(first, last)
    return trellis.add(first, scores, scores, arcs)


def _places(passage: Passage, lattice: Lattice) -> list[Place]:
    step = lattice.frame_ms
    firsts = ((passage.earliest - _SLACK_MS) / step).astype(int).clip(0, lattice.frames - 1)
    lasts = ((passage.latest + _SLACK_MS) / step + 1).astype(int).clip(1, lattice.frames)
    places = []
    for first, last, latest_start, hint in zip(
        firsts.tolist(), lasts.tolist(), passage.latest_start, passage.hints, strict=True
    ):
        times_ms = np.arange(first, last) * step - lattice.lag_ms
        pull = -_PAST_PIN * np.maximum(times_ms - latest_start - _SLACK_MS, 0)
        if np.isfinite(hint):
            pull += P["hint"] / (1 + ((times_ms - hint) / P["hsd"]) ** 2)
        places.append(Place(first, last, pull))
    return places
