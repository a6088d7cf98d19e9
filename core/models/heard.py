"""The words that a model hears in a whole recording, with no lyrics to go by."""

import msgspec
import numpy as np

from singline.core.models import cache
from singline.core.models.hearing import Heard, Hearing
from singline.core.models.store import digest


def heard_words(hearing: Hearing) -> list[Heard]:
    """They take seconds to decode, so they are kept beside a hearing that is in the cache."""
    key = hearing.key and digest(hearing.key, "words")
    if key and (kept := cache.load(key)):
        return msgspec.json.decode(kept["words"].tobytes(), type=list[Heard])
    words = hearing.engine.transcribe(hearing.tracks, 0, hearing.frames)
    if key:
        cache.save(key, {"words": np.frombuffer(msgspec.json.encode(words), np.uint8)})
    return words
