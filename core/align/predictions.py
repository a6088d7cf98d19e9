"""What a transducer's prediction network makes of each line, worked out once.

Each line is read afresh, so that an edit rescores no other, in this run or the next.
"""

from collections.abc import Sequence

import numpy as np

from singline.core.models import cache
from singline.core.models.families.parakeet import Parakeet
from singline.core.models.hearing import Floats
from singline.core.models.store import digest

Tokens = tuple[int, ...]


class Predictions:
    """`hearing_key` names the cached hearing that they are kept beside, if there is one."""

    def __init__(self, engine: Parakeet, hearing_key: str | None) -> None:
        self._engine = engine
        self._key = hearing_key and digest(hearing_key, "predictions")
        self._states: dict[Tokens, Floats] = {}
        if self._key and (kept := cache.load(self._key)):
            tokens, states = (np.split(kept[name], kept["cuts"]) for name in ("tokens", "states"))
            self._states.update(zip([tuple(line.tolist()) for line in tokens], states, strict=True))

    def of_line(self, line: Tokens) -> Floats:
        """The network's state just before each token."""
        self._add([line])
        return self._states[line]

    def of_lyric(self, lines: Sequence[Tokens]) -> Floats:
        """The same for all the lines, joined."""
        changed = self._add(lines)
        states = np.concatenate([self._states[line] for line in lines])
        if self._key and changed:
            cuts, tokens = np.cumsum([len(line) for line in lines])[:-1], np.concatenate(lines)
            cache.save(self._key, {"cuts": cuts, "tokens": tokens, "states": states})
        return states

    def _add(self, lines: Sequence[Tokens]) -> bool:
        new = [line for line in dict.fromkeys(lines) if line not in self._states]
        self._states.update(zip(new, self._engine.predict(new), strict=True))
        return bool(new)
