"""A rough first pass that confines each word to a band, so that the search grows linearly."""

import numpy as np

from singline.core.align.lattice import Lattice
from singline.core.align.passage import Passage
from singline.core.align.trellis import START, Arc, Trellis
from singline.core.models.hearing import Array

_SMALL_CELLS = 100_000  # tokens times frames that need no band
_MOST_CELLS = 8_000_000
_CHUNK_BINS = 512
# A token scores from 0 to 1, so lines that are not sung, or not heard, cost nothing anywhere.
_CLEAR_MATCH = 3.0  # the rough score that earns 1
_MARGIN_MS = 3000
_MARGIN_BINS = 4
# However doubtful the words, their bands must fit in memory.
_SEARCH_CELLS = 16_000_000
_LEAST_REACH_MS = 10_000


def banded(passage: Passage, lattice: Lattice) -> Passage:
    counts = [len(sung.tokens) for sung in passage.words]

    def cells(step_ms: float) -> float:
        return float(np.dot(counts, passage.latest - passage.earliest)) / step_ms

    if cells(lattice.frame_ms) < _SMALL_CELLS:
        return passage
    tokens, rows = np.unique(
        np.concatenate([p.tokens for p in passage.phrases]), return_inverse=True
    )
    pool = max(1, round(lattice.bin_ms / lattice.frame_ms))
    table, zero_ms = _pooled_scores(passage, lattice, tokens, pool)
    finest_ms, coarser = pool * lattice.frame_ms, np.inf
    reach_ms = max(_LEAST_REACH_MS, _SEARCH_CELLS / len(rows) * lattice.frame_ms / 2)
    while coarser > 1:
        coarser = max(1, int(min(np.ceil(cells(finest_ms) / _MOST_CELLS), coarser / 2)))
        scores = _pooled(table, coarser)
        bin_ms = finest_ms * coarser
        earliest, best, latest = _likely(passage, scores, rows, lattice, zero_ms, bin_ms)
        margin_ms = max(_MARGIN_MS, _MARGIN_BINS * bin_ms)
        earliest = np.fmin(np.maximum(earliest, best - reach_ms), passage.hints) - margin_ms
        latest = np.fmax(np.minimum(latest, best + reach_ms), passage.hints) + margin_ms
        passage = passage.narrowed(np.minimum.accumulate(earliest[::-1])[::-1], latest)
    return passage


def _pooled_scores(
    passage: Passage, lattice: Lattice, tokens: Array, pool: int
) -> tuple[Array, float]:
    first = min(int(passage.span.start_ms / lattice.frame_ms), lattice.frames - 1)
    last = min(int(passage.span.end_ms / lattice.frame_ms) + 1, lattice.frames)
    chunk = pool * _CHUNK_BINS
    parts = [
        _pooled(lattice.rough(tokens, at, min(at + chunk, last)), pool).clip(0, _CLEAR_MATCH)
        for at in range(first, last, chunk)
    ]
    return np.concatenate(parts, axis=1) / _CLEAR_MATCH, first * lattice.frame_ms


def _pooled(scores: Array, pool: int) -> Array:
    if pool == 1:
        return scores
    return np.maximum.reduceat(scores, np.arange(0, scores.shape[1], pool), axis=1)


def _likely(
    passage: Passage, scores: Array, rows: Array, lattice: Lattice, zero_ms: float, bin_ms: float
) -> Array:
    """Each word's earliest, best and latest start. `rows` are the tokens' in `scores`."""
    counts = [len(sung.tokens) for sung in passage.words]
    bins = scores.shape[1]
    firsts = ((passage.earliest - zero_ms) / bin_ms).astype(int).clip(0, bins - 1)
    lasts = ((passage.latest - zero_ms) / bin_ms + 1).astype(int).clip(1, bins)
    trellis, still = Trellis(0), np.zeros(bins, np.float32)
    state = trellis.add(0, still, still, [Arc(START)])
    # A token's state lasts until the next begins, which pins may hold far off.
    reaches = np.repeat(np.append(lasts[1:], bins), counts)
    states = []
    for row, first, reach in zip(rows, np.repeat(firsts, counts), reaches, strict=True):
        state = trellis.add(first, scores[row, first:reach], still[first:reach], [Arc(state, 0, 0)])
        states.append(state)
    solution = trellis.solve(bins, [Arc(state)], best=True)

    limits = np.empty((3, len(counts)))
    for word, token in enumerate(np.cumsum([0, *counts[:-1]])):
        entries = solution.entries(states[token])
        likely = np.flatnonzero(entries >= entries.max() - lattice.rough_doubt)
        limits[:, word] = firsts[word] + np.array([likely[0], entries.argmax(), likely[-1] + 1])
    return zero_ms + limits * bin_ms
