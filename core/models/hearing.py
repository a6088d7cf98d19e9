"""What a model made of a recording, and the small interface that every model family offers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

RATE = 16_000  # every model listens to mono sound at this rate

Array = NDArray[Any]
Floats = NDArray[np.float32]
Tracks = Mapping[str, Array]


class Token(NamedTuple):
    id: int
    offset: int  # of its first character in the word


class Heard(NamedTuple):
    """A word that the model heard with no lyrics to go by."""

    text: str
    start_ms: int
    end_ms: int


class Engine(Protocol):
    """A model family's light half. It needs neither torch nor the encoder."""

    hop: int  # samples per frame
    context: int  # frames at each end of a window that are heard but not kept
    alphabet: frozenset[str]  # the lower-case characters that `spell` accepts

    def features(self, window: Floats) -> Floats:
        """The encoder's input for one window of samples, with no batch axis."""

    def finish(self, outputs: Tracks) -> Tracks:
        """The tracks to keep from the encoder's outputs for one window. Each has a row a frame."""

    def is_deaf(self, tracks: Tracks) -> bool:
        """Whether the model took a whole window for one with no words, and missed any in it."""

    def spell(self, word: str) -> list[Token]: ...

    def transcribe(self, tracks: Tracks, first: int, last: int) -> list[Heard]:
        """Greedy decoding of some frames, timed from the start of the hearing."""


@dataclass(frozen=True)
class Hearing:
    """Frame `n` of each track begins at sample `n * engine.hop`.

    Every engine gives an `inner` track: some of its encoder's layers, side by side.
    """

    model: str  # the name that a project records
    engine: Engine
    tracks: Tracks
    mel: Array  # `features.boundary_mel` of the same sound
    samples: int
    key: str | None = None  # its name in the cache, under which what follows from it is kept too

    @property
    def frames(self) -> int:
        return -(-self.samples // self.engine.hop)

    @property
    def frame_ms(self) -> float:
        return self.engine.hop * 1000 / RATE


def logistic(log_odds: Array) -> Floats:
    """The chance, with no overflow however large they are."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), np.float32)
