"""Repeats of a line vote on their words."""

from collections import defaultdict
from collections.abc import Iterator
from math import prod

from rapidfuzz.distance import Levenshtein

from singline.core.text.letters import folded
from singline.core.transcribe.guess import Guess

_ANCHOR = 2  # words that must agree on each side
_MOST_DISPUTED = 3
_SURE = 0.8  # a chorus may change a word on purpose, so words heard this well stay
_ALIKE = 0.4  # of their letters, for two readings to be of one sound
_MAJORITY = 1.5

_Reading = tuple[str, ...]


def voted(guesses: list[Guess]) -> list[Guess]:
    """Where the same words surround a doubtful reading elsewhere, the best supported one wins."""
    keys = [folded(guess.text) for guess in guesses]
    polls: dict[_Reading, dict[_Reading, list[slice]]] = defaultdict(lambda: defaultdict(list))
    for place in _places(len(keys)):
        context = (
            *keys[place.start - _ANCHOR : place.start],
            *keys[place.stop : place.stop + _ANCHOR],
        )
        polls[context][tuple(keys[place])].append(place)

    def chance(place: slice) -> float:
        return prod([guess.chance for guess in guesses[place]])

    changes: dict[int, tuple[slice, slice]] = {}
    for readings in polls.values():
        support = {reading: sum(map(chance, places)) for reading, places in readings.items()}
        winner = max(support, key=support.__getitem__)
        model = max(readings[winner], key=chance)
        for reading, places in readings.items():
            if _one_sound(reading, winner) and support[winner] > _MAJORITY * support[reading]:
                changes |= {at.start: (at, model) for at in places if chance(at) < _SURE}

    result: list[Guess] = []
    done = 0
    for _, (place, model) in sorted(changes.items()):
        if place.start >= done:
            result += guesses[done : place.start]
            result += [guess._replace(ms=guesses[place.start].ms) for guess in guesses[model]]
            done = place.stop
    return result + guesses[done:]


def _one_sound(one: _Reading, other: _Reading) -> bool:
    """A repeat that only adds or drops words, such as an ad lib, was probably sung that way."""
    if set(one) <= set(other) or set(other) <= set(one):
        return False
    if one[0] == other[0] or one[-1] == other[-1]:  # a narrower poll decides the rest
        return False
    return Levenshtein.normalized_similarity("".join(one), "".join(other)) >= _ALIKE


def _places(words: int) -> Iterator[slice]:
    for length in range(1, _MOST_DISPUTED + 1):
        for start in range(_ANCHOR, words - length - _ANCHOR + 1):
            yield slice(start, start + length)
