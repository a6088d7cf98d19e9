"""Choosing a chart's beat grid."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from singline.core.formats.ultrastar.chart import STEP_MS, Grid
from singline.core.layout.timing import rounded
from singline.core.song.document import Note

SLOWEST, FASTEST = 200, 400  # the tempos that chart editors are made for

_FINE_BPM = Decimal(15000 // STEP_MS)
_BIN_MS = 10
_LONGEST_MS = 20 * 60_000  # of a song, to take its pulse from
_LEAST_PULSE = 12  # times the strength that notes at random would give


def fine_grid(theirs: Grid | None, first_ms: int) -> Grid:
    """One that holds any time to `STEP_MS`, with the maker's beats among its own."""
    grid = theirs or Grid(_FINE_BPM, Decimal(rounded(first_ms, STEP_MS)))
    while grid.step_ms > STEP_MS:
        grid = grid._replace(bpm=grid.bpm * 2)
    return grid


def is_makers(grid: Grid) -> bool:
    """Whether it may follow the music, and is not just there to hold times."""
    return grid.bpm != _FINE_BPM


def playable_grid(theirs: Grid | None, notes: Sequence[Note]) -> Grid:
    """One for chart editors: on the maker's beat, or else on the song's pulse if it has one."""
    if theirs:
        while theirs.bpm < SLOWEST:
            theirs = theirs._replace(bpm=theirs.bpm * 2)
        while theirs.bpm > FASTEST:
            theirs = theirs._replace(bpm=theirs.bpm / 2)
        return theirs
    starts = sorted({note.start_ms for note in notes})
    grid = _pulse(starts)
    # Syllables quicker than the beat would push each other late.
    if grid is None or 20 * sum(b - a < grid.step_ms for a, b in pairwise(starts)) > len(starts):
        return Grid(Decimal(FASTEST), Decimal(starts[0]))
    return grid._replace(gap_ms=Decimal(max(grid.ms(grid.beat(starts[0])), 0)))


def _pulse(starts: Sequence[int]) -> Grid | None:
    """The grid whose every fourth or eighth beat the notes start on most."""
    import numpy as np

    times = np.array([ms for ms in starts if ms < starts[0] + _LONGEST_MS])
    steps = 6_000_000 // _BIN_MS  # so that each bin of the spectrum is 0.01 BPM
    spectrum = np.fft.rfft(np.bincount((times - times[0]) // _BIN_MS), steps)
    strength = np.abs(spectrum) ** 2 / len(times)
    hundredths = np.arange(100 * SLOWEST, 100 * FASTEST + 1)
    scores = strength[hundredths] + strength[hundredths // 2]
    if scores.max() < _LEAST_PULSE:
        return None
    # Most songs are played to a whole number.
    best = int(hundredths[np.argmax(scores * np.where(hundredths % 100, 1, 1.1))])
    late_ms = -np.angle(spectrum[best]) / (2 * np.pi) * 6_000_000 / best
    return Grid(Decimal(best) / 100, Decimal(round(starts[0] + late_ms)))
