"""Retyped words, given the ids, times and splits of the words that they were."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from singline.core.song.document import Source, Syllable, Word, is_charted
from singline.core.text.letters import folded, has_han, has_letter
from singline.core.text.matching import similar
from singline.core.text.syllables import split_text

_SAME_SOUND = 0.7  # a person's spoken form outlives a correction this small


def respelled(olds: Sequence[Word], news: Sequence[Word], language: str | None) -> list[Word]:
    """`news`, which replace `olds`: one word corrected, or several joined or split."""
    old, new = olds[0], news[0]
    single = len(olds) == len(news) == 1
    reread = old.typed != new.typed and (_has_readings(new) or (old.typed and _has_readings(old)))
    if single and reread:
        parts = [_with_times(new.syllables, old)]
    elif single and old.text == new.text:
        parts = [old.syllables]
    elif single and folded(old.text) != folded(new.text) and not _has_chosen_splits(old):
        whole = len(old.syllables) == 1 or has_han(new.text)
        pieces = [new.text] if whole else split_text(new.text, language, language)
        parts = [_with_times(tuple(map(Syllable, pieces)), old)]
    else:
        parts = _redistributed(olds, news)
    same_sound = single and similar(folded(old.text), folded(new.text), _SAME_SOUND)
    chosen = any(word.split_by_person for word in olds)
    return [
        replace(
            word,
            id=word.id if index else old.id,
            syllables=syllables,
            spoken=old.spoken if same_sound else None,
            split_by_person=chosen,
            confidence=old.confidence if syllables[0].start else None,
            unclear=old.unclear and single and old.text == new.text,
        )
        for index, (word, syllables) in enumerate(zip(news, parts, strict=True))
    ]


def _has_readings(word: Word) -> bool:
    return any(syllable.reading for syllable in word.syllables)


def _has_chosen_splits(word: Word) -> bool:
    inner = [
        each for first, second in pairwise(word.syllables) for each in (first.end, second.start)
    ]
    stamped = any(stamp and stamp.source is not Source.MODEL for stamp in inner)
    charted = any(is_charted(syllable.notes) for syllable in word.syllables)
    return word.split_by_person or stamped or charted


def _with_times(syllables: tuple[Syllable, ...], old: Word) -> tuple[Syllable, ...]:
    if len(syllables) != len(old.syllables):
        notes = tuple([note for syllable in old.syllables for note in syllable.notes])
        syllables = (replace(syllables[0], notes=notes), *syllables[1:])
        return replace(old, syllables=syllables).timed(old.start, old.end).syllables
    return tuple(
        replace(timed, text=new.text, reading=new.reading)
        for new, timed in zip(syllables, old.syllables, strict=True)
    )


def _redistributed(olds: Sequence[Word], news: Sequence[Word]) -> list[tuple[Syllable, ...]]:
    """The old syllables, each starting at the letter that its first letter became."""
    before, after = ("".join([word.text for word in words]) for words in (olds, news))
    syllables = [syllable for word in olds for syllable in word.syllables]
    if folded(before) != folded(after):
        syllables = [replace(syllable, reading="") for syllable in syllables]
    places = _places(before, after)
    edges = list(accumulate([len(word.text) for word in news], initial=0))
    held: list[list[tuple[int, Syllable]]] = [[] for _ in news]
    offset, index, start = 0, 0, 0
    for syllable in syllables:
        if syllable.text and offset:
            index = min(bisect_right(edges, places[offset]), len(news)) - 1
            start = places[offset] - edges[index]
        held[index].append((start, syllable))
        offset += len(syllable.text)
    for index, word in enumerate(news[1:], 1):
        if not held[index] or has_letter(word.text, 0, held[index][0][0]):  # cut inside a syllable
            start, cut = held[index - 1][-1]
            held[index - 1][-1] = start, replace(cut, end=None)
            held[index].insert(0, (0, Syllable(word.text, end=cut.end)))
    return [_cut(word.text, own) for word, own in zip(news, held, strict=True)]


def _cut(text: str, placed: list[tuple[int, Syllable]]) -> tuple[Syllable, ...]:
    """Give each syllable its letters. One that has lost them all joins its neighbour."""
    starts = [0, *[start for start, syllable in placed[1:] if syllable.text], len(text)]
    pieces = iter([text[start:end] for start, end in pairwise(starts)])
    result: list[Syllable] = []
    for index, (_, syllable) in enumerate(placed):
        piece = next(pieces) if syllable.text or not index else ""
        result.append(replace(syllable, text=piece))
        if index and syllable.text and not (piece and result[0].text):
            first = -2 if result[0].text else 0
            result[first:] = [_as_one(result[first:])]
    return tuple(result)


def _as_one(syllables: list[Syllable]) -> Syllable:
    text = "".join([syllable.text for syllable in syllables])
    notes = tuple([note for syllable in syllables for note in syllable.notes])
    return Syllable(text, syllables[0].start, syllables[-1].end, notes=notes)


def _places(before: str, after: str) -> list[int]:
    """For each offset in `before`, the matching offset in `after`."""
    old, new = ([folded(each) or each for each in text] for text in (before, after))
    return [
        min(edit.dest_start + step, edit.dest_end)
        for edit in Levenshtein.opcodes(old, new)
        for step in range(edit.src_end - edit.src_start)
    ]
