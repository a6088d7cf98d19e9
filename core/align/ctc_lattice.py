"""The textbook CTC graph, with the delimiter between words and at both ends."""

from collections.abc import Sequence

import numpy as np

from singline.core.align.lattice import Laid, Place
from singline.core.align.script import Phrase
from singline.core.align.trellis import START, Arc, Trellis
from singline.core.models.hearing import Array, Floats

_ROUGH_GAIN = 3.3  # so that a letter with a 4% chance scores 0


class CtcLattice:
    lag_ms = 30.0
    blur_ms = 40.0
    bin_ms = 160.0
    rough_doubt = 25.0
    skip_cost = 9.0
    stray_cost: float | None = None  # the delimiter absorbs it
    poor_fit = -4.0
    zero_fit = -1.5

    def __init__(self, log_probs: Array, blank: int, delimiter: int | None, frame_ms: float):
        self._log_probs = log_probs
        self._blank = blank
        self._delimiter = delimiter
        self.frames = len(log_probs)
        self.drowned: Array = np.zeros(self.frames)
        self.frame_ms = frame_ms

    def prepare(self, phrases: Sequence[Phrase]) -> None:
        pass

    def rough(self, tokens: Array, first: int, last: int) -> Floats:
        return np.asarray(
            self._log_probs[first:last, tokens].T + np.float32(_ROUGH_GAIN), np.float32
        )

    def rest(self, first: int, last: int) -> Array:
        return self._scores(self._blank, first, last)

    def lay_opening(self, trellis: Trellis, first: int, last: int) -> Laid:
        return self._closed(Laid([], [], [], []), trellis, START, first, last)

    def lay(
        self, trellis: Trellis, phrase: Phrase, places: Sequence[Place], arcs: list[Arc], last: int
    ) -> Laid:
        laid = Laid([], [], [], [], not_before=phrase.tokens[-1])
        previous = None
        for index, (sung, place) in enumerate(zip(phrase.words, places, strict=True)):
            for position, token in enumerate(sung.tokens):
                if laid.states:
                    state, first = laid.states[-1], places[index - (position == 0)].first
                    if position == 0 and self._delimiter is not None:
                        state = self._delimit(trellis, state, first, place.last)
                        previous = self._delimiter
                    arcs = self._after(trellis, state, first, place.last, token == previous)
                scores = self._scores(token, place.first, place.last)
                enter = scores if position else scores + place.pull
                laid.states.append(trellis.add(place.first, enter, scores, arcs))
                laid.fits.append(scores)
                previous = token
        return self._closed(laid, trellis, laid.states[-1], places[-1].first, last)

    def _closed(self, laid: Laid, trellis: Trellis, state: int, first: int, last: int) -> Laid:
        if self._delimiter is not None:
            state, laid = self._delimit(trellis, state, first, last), laid._replace(not_before=None)
        return laid._replace(to_next=[Arc(state)], to_rest=[Arc(state)])

    def _delimit(self, trellis: Trellis, state: int, first: int, last: int) -> int:
        assert self._delimiter is not None
        arcs = self._after(trellis, state, first, last, repeated=False)
        scores = self._scores(self._delimiter, first, last)
        return trellis.add(first, scores, scores, arcs)

    def _after(
        self, trellis: Trellis, state: int, first: int, last: int, repeated: bool
    ) -> list[Arc]:
        """The ways on from a token: through blanks, or directly unless the next is the same."""
        scores = self.rest(first, last)
        blank = Arc(trellis.add(first, scores, scores, [Arc(state)]))
        return [blank] if repeated else [blank, Arc(state)]

    def _scores(self, token: int, first: int, last: int) -> Array:
        return self._log_probs[first:last, token].astype(np.float32)
