"""How far a timed song is from the truth. Figures are per song, and then averaged."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from singline.core.base.errors import LyricsError
from singline.core.models.hearing import Array
from singline.core.song.document import Song, Stamp, Syllable, Word

UNTIMED_MS = 30_000  # the error charged for a time that is missing
_GROSS_MS = 1000
_LEAST_SURE_SHARE = 0.05


class Errors(NamedTuple):
    """In milliseconds, late being positive: an entry for each timed word of the truth."""

    starts: Array
    ends: Array
    confidences: Array


def errors_of(song: Song, truth: Song) -> Errors:
    """Words are matched by their place in the text, so the two may split it differently."""
    found, true = list(song.words), list(truth.words)
    owners = _owners(found, true, truth)
    rows = [
        (_error(first.start, word.start), _error(last.end, word.end), first.confidence or 0)
        for word, (first, last) in zip(true, owners, strict=True)
        if word.span
    ]
    return Errors(*np.array(rows).reshape(-1, 3).T)


def syllable_errors(song: Song, truth: Song) -> Array:
    """For the truth's timed syllables that do not open a word.

    The two may put a consonant on either side of a split, so syllables are matched by their
    order, in the words where both count the same number.
    """
    found, true = list(song.words), list(truth.words)
    return np.array(
        [
            _error(ours.start, theirs.start)
            for word, (first, last) in zip(true, _owners(found, true, truth), strict=True)
            if first is last and len(_spelled(first)) == len(_spelled(word))
            for ours, theirs in zip(_spelled(first)[1:], _spelled(word)[1:], strict=True)
            if theirs.start
        ]
    )


def figures(errors: Errors, syllables: Array | None = None) -> dict[str, float]:
    starts, ends = np.abs(errors.starts), np.abs(errors.ends)
    found = {
        "mean ms": starts.mean(),
        "median ms": np.median(starts),
        "0.3 s %": 100 * np.mean(starts <= 300),
        "0.1 s %": 100 * np.mean(starts <= 100),
        "end median ms": np.median(ends),
        "end 0.3 s %": 100 * np.mean(ends <= 300),
    }
    if syllables is not None and len(syllables):
        found["syllable 0.1 s %"] = 100 * np.mean(np.abs(syllables) <= 100)
    return {name: float(value) for name, value in found.items()}


def averaged(songs: Sequence[dict[str, float]]) -> dict[str, float]:
    names = dict.fromkeys(name for song in songs for name in song)
    return {name: float(np.mean([song[name] for song in songs if name in song])) for name in names}


def gross_errors_doubted(songs: Iterable[Errors]) -> tuple[int, int]:
    """How many starts over 1 s off are among the 5% least sure, and how many there are."""
    starts, _, confidences = np.concatenate([np.stack(errors) for errors in songs], axis=1)
    gross = np.abs(starts[np.argsort(confidences, kind="stable")]) > _GROSS_MS
    return int(gross[: round(_LEAST_SURE_SHARE * len(gross))].sum()), int(gross.sum())


def _owners(found: list[Word], true: list[Word], truth: Song) -> list[tuple[Word, Word]]:
    """For each true word, the found words at its first and its last letter."""
    if "".join(map(_letters, found)) != "".join(map(_letters, true)):
        where = truth.recording.path if truth.recording else "a song"
        raise LyricsError(f"The labels of {where} do not have the same text as its lyrics.")
    owner = [word for word in found for _ in _letters(word)] or found
    ends = list(accumulate(len(_letters(word)) for word in true))
    return [
        (owner[min(start, len(owner) - 1)], owner[end - 1])
        for start, end in zip([0, *ends], ends, strict=False)
    ]


def _letters(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text.lower()))


def _spelled(word: Word) -> list[Syllable]:
    return [syllable for syllable in word.syllables if any(map(str.isalnum, syllable.text))]


def _error(found: Stamp | None, true: Stamp | None) -> int:
    return found.ms - true.ms if found and true else UNTIMED_MS
