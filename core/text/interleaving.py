"""Sheets that give a romanisation or a translation beside each line."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

import regex

from singline.core.song.document import AsideKind
from singline.core.text import japanese
from singline.core.text.language import by_common_words
from singline.core.text.letters import folded, has_han, has_kana, has_other_script, plain_words
from singline.core.text.romanise import sounds
from singline.core.text.rows import Look

Companions = dict[int, tuple[AsideKind, int]]  # by row: what it is, and the row of its line

_ALIKE = 0.72
_FEWEST_TRANSLATED = 4  # fewer alternating rows may just be a song in two languages
_SAMPLE_PAIRS = 40
_LONGEST_ROW = 300
# Spellings that systems of romanisation disagree on.
_LOOSELY = str.maketrans("gdbjlzqc", "ktpsrskk", "hwy")
_SCRIPT = regex.compile(r"(\p{Hangul})|(\p{Han})|(\p{Cyrillic})|(\p{Greek})|([^\P{L}\p{Latin}])")


def companions(looks: list[Look], language: str | None) -> Companions:
    """The rows that only restate a line."""
    runs = groupby(range(len(looks)), key=lambda index: not looks[index].is_aside)
    stanzas = [list(indices) for sung, indices in runs if sung]
    texts = [look.body for look in looks]
    pairs = dict(_romanised(stanzas, texts, language))
    if not pairs:
        return _alternating(stanzas, texts)
    found = {row: (AsideKind.ROMANISATION, line) for line, row in pairs.items()}
    return found | _third_rows(pairs, stanzas, texts)


def _romanised(
    stanzas: list[list[int]], texts: list[str], language: str | None
) -> Iterator[tuple[int, int]]:
    """Each line with its romanisation: the row below, the row above, or the next stanza's row."""
    originals = {index for stanza in stanzas for index in stanza if has_other_script(texts[index])}
    if 5 * len(originals) <= sum(map(len, stanzas)):
        return
    below = [pair for stanza in stanzas for pair in pairwise(stanza)]
    apart = [
        pair
        for first, second in pairwise(stanzas)
        if len(first) == len(second)
        for pair in zip(first, second, strict=True)
    ]
    best: tuple[int, list[tuple[int, int]]] = (0, [])
    for layout in (below, [(second, first) for first, second in below], apart):
        possible = [
            (line, row) for line, row in layout if line in originals and row not in originals
        ]
        if 2 * len(possible) > max(len(originals), 2 * best[0]):
            alike = sum(_sound_alike(texts[line], texts[row], language) for line, row in possible)
            best = max(best, (alike, possible), key=lambda each: each[0])
    # Once the habit is plain, a row that we would read otherwise is a romanisation too.
    if 2 * best[0] > len(originals):
        habit = len(best[1]) == len(originals)
        for line, row in best[1]:
            if habit or _sound_alike(texts[line], texts[row], language):
                yield line, row


def _third_rows(pairs: dict[int, int], stanzas: list[list[int]], texts: list[str]) -> Companions:
    """A translation, where nearly every line and its romanisation are followed by one."""
    free = {index for stanza in stanzas for index in stanza} - {*pairs, *pairs.values()}
    rows = {line: max(line, row) + abs(row - line) for line, row in pairs.items()}
    found = {
        row: (AsideKind.TRANSLATION, line)
        for line, row in rows.items()
        if row in free and _script(texts[row]) != _script(texts[line])
    }
    return found if len(found) >= 0.8 * len(pairs) and len(pairs) > 1 else {}


def _alternating(stanzas: list[list[int]], texts: list[str]) -> Companions:
    """Translations alone, where every other row of the whole sheet is in a second language."""
    pairs = [pair for stanza in stanzas for pair in zip(stanza[::2], stanza[1::2], strict=False)]
    sample = tuple(dict.fromkeys([(texts[line], texts[row]) for line, row in pairs]))[
        :_SAMPLE_PAIRS
    ]
    if len(sample) < _FEWEST_TRANSLATED or 2 * len(pairs) < 0.95 * sum(map(len, stanzas)):
        return {}
    if not _two_languages(sample):
        return {}
    return {row: (AsideKind.TRANSLATION, line) for line, row in pairs}


@lru_cache(maxsize=4)
def _two_languages(sample: tuple[tuple[str, str], ...]) -> bool:
    scripts = Counter([(_script(line), _script(row)) for line, row in sample])
    (usual, count), *_ = scripts.most_common()
    if usual != (0, 0):
        return usual[0] != usual[1] and count >= 0.9 * len(sample)
    first, second = (plain_words(" ".join(side)) for side in zip(*sample, strict=True))
    languages = by_common_words(first), by_common_words(second)
    shared = len(set(first) & set(second)) / max(1, len(set(second)))
    return None not in languages and languages[0] != languages[1] and shared < 0.2


def _script(text: str) -> int:
    """A number for the row's script: 0 for Latin."""
    if has_kana(text):
        return -1
    match = _SCRIPT.search(text)
    return match.lastindex or 0 if match else 0


@lru_cache(maxsize=1 << 14)
def _sound_alike(original: str, latin: str, language: str | None) -> bool:
    from rapidfuzz.distance import Indel

    if max(len(original), len(latin)) > _LONGEST_ROW:
        return False
    if has_han(original) and japanese.is_japanese(original, language):
        original = japanese.in_kana(original)
    said = "".join(sounds(" ".join(plain_words(original)), language))
    ours, theirs = (folded(text).translate(_LOOSELY) for text in (said, latin))
    if regex.search(r"\p{Hebrew}|\p{Arabic}", original):
        ours, theirs = (regex.sub("[aeiou]", "", text) for text in (ours, theirs))
    return Indel.normalized_similarity(ours, theirs) >= _ALIKE
