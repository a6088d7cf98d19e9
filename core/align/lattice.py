"""What the search needs from a model family: the score of each token at each frame."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from singline.core.align.script import Phrase
from singline.core.align.trellis import Arc, Trellis
from singline.core.models.hearing import Array, Floats


class Place(NamedTuple):
    """Where a word may lie."""

    first: int  # frames
    last: int  # exclusive
    pull: Array  # for each of those frames, what pins and hints add for starting there


class Laid(NamedTuple):
    """A phrase's part of a trellis."""

    states: list[int]  # one for each token
    fits: list[Array]  # for each token, how well each frame of its band suits it
    to_next: list[Arc]  # straight into the next phrase
    to_rest: list[Arc]  # into the rest before it
    not_before: int | None = None  # a token that `to_next` may not lead to


class Lattice(Protocol):
    frame_ms: float
    frames: int
    drowned: Array  # for each frame, up to 1 where someone sings and the model hears no words
    lag_ms: float  # how long after a word's start its first token tends to come
    blur_ms: float  # and how much that varies
    bin_ms: float  # the finest step of the rough pass
    rough_doubt: float  # a word may be wherever that pass loses fewer tokens than this
    skip_cost: float  # for each token of a phrase that is left out
    stray_cost: float | None  # for each frame of singing that the sheet lacks, if that is modelled
    poor_fit: float  # the mean of `Laid.fits` below which a song's words are not this recording's
    zero_fit: float  # the fit that neither raises nor lowers a word's confidence

    def prepare(self, phrases: Sequence[Phrase]) -> None:
        """Take note of a whole lyric, before parts of it are searched."""

    def rough(self, tokens: Array, first: int, last: int) -> Floats:
        """(tokens, frames): quick scores, above 0 where a token is likelier than usual."""

    def rest(self, first: int, last: int) -> Array:
        """The score of each frame as part of a rest between phrases."""

    def lay_opening(self, trellis: Trellis, first: int, last: int) -> Laid:
        """Whatever comes before the first phrase."""

    def lay(
        self, trellis: Trellis, phrase: Phrase, places: Sequence[Place], arcs: list[Arc], last: int
    ) -> Laid:
        """Add a phrase that `arcs` lead into. What follows its last token may reach `last`."""
