"""What the rest of a song says about the next letters: its repeats, and its language."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log1p
from statistics import fmean

import regex

from singline.core.text.common_words import COMMON_WORDS
from singline.core.transcribe.transducer_search import Bias, Emission

_ECHO_LETTERS = 8
_ECHO_GAIN = 0.3
_ELSEWHERE = 12  # frames
_ECHOES_KEPT = 8
_FOREIGN_COST = 1.5  # a hook in another language survives this, where it is heard well
_SCRIPTS = {"el": "Greek", "bg": "Cyrillic", "ru": "Cyrillic", "uk": "Cyrillic"}


def in_script(letters: str, language: str | None) -> bool:
    """Latin letters are allowed in any song, for its English words."""
    own = _SCRIPTS.get(language or "", "Latin")
    return not language or not regex.search(rf"(?![\p{{Latin}}\p{{{own}}}])\p{{L}}", letters)


def song_bias(heard: Sequence[Emission], letters: Mapping[int, str], language: str | None) -> Bias:
    """Favours runs of letters that were heard elsewhere in the song, as a chorus's are, and
    charges for the common words of other languages.
    """
    echoes = _runs(heard, letters)
    own = COMMON_WORDS.get(language or "")
    foreign = set().union(*COMMON_WORDS.values()) - own if own else set()

    def gain(so_far: str, added: int, frame: int) -> float:
        total, before = 0.0, len(so_far) - added
        for end in range(max(_ECHO_LETTERS, before + 1), len(so_far) + 1):
            if known := echoes.get(so_far[end - _ECHO_LETTERS : end]):
                support = sum([chance for chance, at in known if abs(at - frame) > _ELSEWHERE])
                total += _ECHO_GAIN * log1p(support)
        if so_far[before : before + 1] == " " and so_far[:before].rpartition(" ")[2] in foreign:
            total -= _FOREIGN_COST
        return total

    return gain


def _runs(
    heard: Sequence[Emission], letters: Mapping[int, str]
) -> dict[str, list[tuple[float, int]]]:
    """For each run of letters, how surely and at which frames it was heard."""
    text = "".join([letters[emission.token] for emission in heard])
    owners = [emission for emission in heard for _ in letters[emission.token]]
    runs: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for end in range(_ECHO_LETTERS, len(text) + 1):
        run = slice(end - _ECHO_LETTERS, end)
        if len(known := runs[text[run]]) < _ECHOES_KEPT:
            known.append((fmean([owner.chance for owner in owners[run]]), owners[end - 1].frame))
    return runs
