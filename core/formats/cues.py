"""From what a reader found to a song: every reader hands over cues, and words are cut here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.base.errors import FormatError
from singline.core.formats.format import JOINER
from singline.core.formats.stamps import MAX_MS
from singline.core.song.document import (
    Aside,
    AsideKind,
    Line,
    Note,
    Row,
    Song,
    Source,
    Stamp,
    Syllable,
    Word,
)
from singline.core.text.words import split_words

MAX_LINES, MAX_LINE_LETTERS = 50_000, 20_000
_PAUSE_MS, _USUAL_WORD_MS, _MOST_WORDS = 600, 400, 12


class Fragment(NamedTuple):
    """Text that a file times as one: part of a word, or several words. Spaces are its own."""

    text: str
    start_ms: int | None = None
    end_ms: int | None = None
    reading: str = ""
    notes: tuple[Note, ...] = ()
    backing: bool | None = None  # where the file does not say, brackets do
    held: bool = False  # it has no text, and continues the fragment before
    confidence: float | None = None


class Cue(NamedTuple):
    fragments: Sequence[Fragment]
    start_ms: int | None = None
    end_ms: int | None = None
    voice: str = ""
    translation: str = ""
    romanisation: str = ""
    heading: str | None = None  # opens a stanza; may be empty
    kept: Mapping[str, str] = {}
    whole_words: bool = False  # the file says where words end: each fragment is one

    @property
    def text(self) -> str:
        return for_sheet("".join([fragment.text for fragment in self.fragments])).strip()

    def first_ms(self) -> int:
        times = [self.start_ms, *[part.start_ms for part in self.fragments if part.text.strip()]]
        return min([ms for ms in times if ms is not None], default=0)


@dataclass(slots=True)
class _Draft:
    owner: Word
    backing: bool
    confidence: float | None
    parts: list[Syllable]
    space: str = ""


def for_sheet(text: str) -> str:
    """Text fit for one row of a sheet, without the joiners that writers put in."""
    text = text.replace(JOINER, "").replace("\ufeff", "")
    if "\n" not in text and "\r" not in text:
        return text
    first, *middle, last = text.replace("\r", "\n").split("\n")
    return " ".join([first.rstrip(), *filter(None, map(str.strip, middle)), last.lstrip()])


def song_of(cues: Iterable[Cue], about: Song = Song()) -> Song:  # noqa: B008
    """`about`, which holds the title and the like, with a line for each cue that has text."""
    ids = count(1)
    rows: list[Row] = []
    sung = [cue for cue in cues if cue.text]
    if len(sung) > MAX_LINES or any(len(cue.text) > MAX_LINE_LETTERS for cue in sung):
        limits = f"{MAX_LINES:,} lines, each of up to {MAX_LINE_LETTERS:,} characters"
        raise FormatError(f"The lyrics are past the limit of {limits}.")
    for cue in sung:
        if cue.heading is not None and rows:
            rows.append(Aside(next(ids), AsideKind.BLANK))
        if cue.heading:
            rows.append(Aside(next(ids), AsideKind.HEADING, f"[{for_sheet(cue.heading)}]"))
        rows.append(_line(cue, about.language, ids))
    return replace(about, rows=tuple(rows), next_id=next(ids))


def _line(cue: Cue, language: str | None, ids: Iterator[int]) -> Line:
    line = Line(
        next(ids),
        _words(cue, language, ids),
        voice=for_sheet(cue.voice).strip(),
        translation=for_sheet(cue.translation).strip(),
        romanisation=for_sheet(cue.romanisation).strip(),
        overruled=True,
        kept=cue.kept,
    )
    # A time that its words already give would only go stale when one of them is moved.
    return replace(
        line,
        start=None if cue.start_ms == line.start_ms else _stamp(cue.start_ms),
        end=None if cue.end_ms == line.end_ms else _stamp(cue.end_ms),
    )


def _stamp(ms: int | None) -> Stamp | None:
    if ms is not None and ms > MAX_MS:
        raise FormatError(f"A time in the file is past the limit of {MAX_MS // 3_600_000} hours.")
    return None if ms is None else Stamp(max(ms, 0), Source.IMPORT)


def _words(cue: Cue, language: str | None, ids: Iterator[int]) -> tuple[Word, ...]:
    """The words of a cue's text, cut into syllables wherever a fragment ends inside one."""
    fragments = [fragment._replace(text=for_sheet(fragment.text)) for fragment in cue.fragments]
    text = "".join([fragment.text for fragment in fragments]).lstrip()
    # For each letter, the word that it would fall in if the text had been typed.
    typed: list[Word | None] = []
    for word in split_words(text, language, count()):
        typed += [word] * len(word.text) + [None] * len(word.space)

    words: list[_Draft] = []
    position = len(text) - sum([len(fragment.text) for fragment in fragments])
    for fragment in fragments:
        if fragment.held and words:
            words[-1].parts.append(_syllable("", fragment, True, True))
        body = fragment.text.strip()
        before, _, after = fragment.text.partition(body) if body else ("", "", fragment.text)
        owners = typed[position + len(before) : position + len(before) + len(body)]
        position += len(fragment.text)
        if cue.whole_words or fragment.reading:
            owners = owners[:1] * len(body)
        runs = [(owner, len(list(run))) for owner, run in groupby(owners)]

        offset = 0
        for owner, length in [(None, len(before)), *runs, (None, len(after))]:
            part, offset = fragment.text[offset : offset + length], offset + length
            if owner is None:
                for last in words[-1:]:
                    last.space += part
                continue
            backing = owner.backing if fragment.backing is None else fragment.backing
            goes_on = words and (words[-1].owner, words[-1].backing) == (owner, backing)
            if not goes_on or words[-1].space or cue.whole_words:
                words.append(_Draft(owner, backing, fragment.confidence, []))
            edges = offset - length == len(before), offset == len(before + body)
            words[-1].parts.append(_syllable(part, fragment, *edges))
    words[-1].space = ""
    return tuple(
        Word(next(ids), tuple(w.parts), w.space, backing=w.backing, confidence=w.confidence)
        for w in words
    )


def _syllable(text: str, fragment: Fragment, first: bool, last: bool) -> Syllable:
    end_ms = fragment.end_ms
    if end_ms is not None and fragment.start_ms is not None and end_ms <= fragment.start_ms:
        end_ms = None
    return Syllable(
        text,
        _stamp(fragment.start_ms) if first else None,
        _stamp(end_ms) if last else None,
        for_sheet(fragment.reading) if first else "",
        fragment.notes if first else (),
    )


def by_pauses(words: list[Fragment]) -> list[list[Fragment]]:
    """Lines for a file that times words only. Each ends at a long pause, or the best in reach."""
    gaps = [
        (after.start_ms or 0) - (word.end_ms or (word.start_ms or 0) + _USUAL_WORD_MS)
        for word, after in pairwise(words)
    ] + [_PAUSE_MS]
    lines, first = [], 0
    while first < len(words):
        reach = range(first, min(first + _MOST_WORDS, len(words)))
        pauses = (at for at in reach if gaps[at] >= _PAUSE_MS)
        last = next(pauses, max(reversed(reach[len(reach) // 3 :]), key=gaps.__getitem__))
        lines.append(words[first : last + 1])
        first = last + 1
    return lines


def cue_of_words(words: list[Fragment]) -> Cue:
    texts = spaced([word.text for word in words])
    fragments = [word._replace(text=text) for word, text in zip(words, texts, strict=True)]
    return Cue(fragments, whole_words=True)


def spaced(words: Sequence[str]) -> list[str]:
    """Words from a file that holds no spaces, each with the one that its script puts after it."""
    return [
        word if not after or (unspaced(word[-1:]) and unspaced(after[0])) else word + " "
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]


def unspaced(letter: str) -> bool:
    """Thai and Lao; Chinese and Japanese; and their full-width forms."""
    ranges = (("\u0e00", "\u0eff"), ("\u3000", "\u9fff"), ("\uff00", "\uff9f"))
    return any(first <= letter <= last for first, last in ranges)
