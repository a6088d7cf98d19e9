"""From a decoder's guesses to a timed song in lines and stanzas."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, pairwise

from msgspec.structs import replace

from singline.core.align import findings
from singline.core.align.aligner import Aligner
from singline.core.base.progress import Progress
from singline.core.song.document import Line, Song, Word
from singline.core.text.language import detect_language
from singline.core.text.letters import has_letter
from singline.core.text.words import placed_words
from singline.core.transcribe.guess import Guess
from singline.core.transcribe.verses import verses
from singline.core.transcribe.voting import voted

UNCLEAR_BELOW = 0.5

_APART_MS = 3000
_LONGEST_DRAFT = 40  # guesses to a line, where a model marks no sentences


def written(song: Song, guesses: list[Guess], aligner: Aligner, progress: Progress) -> Song:
    """The words are timed twice: to find where lines break, and then as those lines."""
    if not any(has_letter(guess.text) for guess in guesses):
        return song
    progress.step("Timing the words")
    ids = count(song.next_id)
    sentences = list(_sentences(voted(guesses)))
    spaces = [" " * part[0].text.startswith(" ") for part in sentences[1:]] + [""]
    lines = [
        Line(next(ids), _words(part, space, song.language, ids))
        for part, space in zip(sentences, spaces, strict=True)
    ]
    draft = replace(song, rows=tuple(lines), findings=(), model=aligner.hearing.model)
    draft = _timed(replace(draft, language=song.language or detect_language(draft)), aligner)
    progress.check()
    rows = tuple(verses(list(draft.words), draft.language, ids))
    song = _timed(replace(draft, rows=rows, next_id=next(ids)), aligner)
    return findings.renewed(song.map_lines(_doubted), set(), (), ())


def _doubted(line: Line) -> Line:
    """Exports know only of confidence, so that shows the doubt too."""
    words = [
        replace(word, confidence=min(word.confidence or 0, UNCLEAR_BELOW)) if word.unclear else word
        for word in line.words
    ]
    return replace(line, words=tuple(words))


def _timed(song: Song, aligner: Aligner) -> Song:
    aligner.warm(song)
    return aligner.resolve(song, {line.id for line in song.lines})


def _sentences(guesses: Sequence[Guess]) -> Iterator[list[Guess]]:
    sentence = [guesses[0]]
    for before, guess in pairwise(guesses):
        ended = before.text.endswith((".", "?", "!", "。")) or len(sentence) >= _LONGEST_DRAFT
        if (ended or guess.ms - before.ms > _APART_MS) and has_letter(guess.text):
            yield sentence
            sentence = []
        sentence.append(guess)
    yield sentence


def _words(
    guesses: list[Guess], space: str, language: str | None, ids: Iterator[int]
) -> tuple[Word, ...]:
    """Cut as a typed line would be. A word is unclear if any guess within it is."""
    whole = "".join([guess.text for guess in guesses])
    text = whole.lstrip()
    dropped = len(whole) - len(text)
    ends = [end - dropped for end in accumulate([len(guess.text) for guess in guesses])]
    words = []
    for start, word in placed_words(text + space, language, ids):
        first, last = bisect_right(ends, start), bisect_right(ends, start + len(word.text) - 1)
        within = guesses[first : last + 1]
        words.append(replace(word, unclear=any(it.chance < UNCLEAR_BELOW for it in within)))
    return tuple(words)
