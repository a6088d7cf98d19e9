"""Edits that split, join and insert lines, words and syllables. Times stay where they are."""

from collections.abc import Sequence
from itertools import accumulate, count
from typing import Any

from msgspec.structs import replace

from singline.core.base.errors import LyricsError
from singline.core.song.document import Line, Origin, Row, Song, Syllable, Word
from singline.core.song.parts import Part, line_of, word_of


def change_line(song: Song, part: Part, **fields: Any) -> Song:
    return song.with_lines({part.line_id: replace(line_of(song, part), **fields)})


def change_word(song: Song, part: Part, **fields: Any) -> Song:
    return _with_words(song, part, 1, replace(word_of(song, part), **fields))


def split_line(song: Song, part: Part) -> Song:
    """Start a new line at this word."""
    line = line_of(song, part)
    at = _position(line, part)
    if at == 0:
        raise LyricsError("That word starts its line already.")
    *head, last = line.words[:at]
    origin = Origin.IMPLIED if line.origin is Origin.IMPLIED else Origin.ROW
    if origin is Origin.ROW and line.suffix.strip():
        origin = Origin.RUN_ON  # so that `(x2)` still covers both halves
    else:
        last = replace(last, space="")
    first = replace(line, words=(*head, last), end=None, suffix="")
    second = Line(
        song.next_id,
        line.words[at:],
        end=line.end,
        suffix=line.suffix,
        origin=origin,
        voice=line.voice,
        reviewed=line.reviewed,
        overruled=line.overruled,
        kept=line.kept,
    )
    row = song.rows.index(line)
    rows = (*song.rows[:row], first, second, *song.rows[row + 1 :])
    return replace(song, rows=rows, next_id=song.next_id + 1)


def join_lines(song: Song, part: Part) -> Song:
    """Join this line and the next."""
    first = line_of(song, part)
    second = next(iter(song.lines[song.lines.index(first) + 1 :]), None)
    if second is None:
        raise LyricsError("There is no line after this one.")
    if first.voice != second.voice:
        raise LyricsError("These lines have different singers.")
    one_implied = (first.origin is Origin.IMPLIED) != (second.origin is Origin.IMPLIED)
    if one_implied or first.suffix.strip() or second.prefix.strip():
        raise LyricsError("A tag or a repeat stands between these lines; edit it in the lyrics.")
    *head, last = first.words
    if second.origin is not Origin.RUN_ON:
        last = replace(last, space=last.space or _usual_space(first, second))
    if last.start:
        last = last.timed(last.start, last.end or first.end)
    joined = replace(
        first,
        words=(*head, last, *second.words),
        end=second.end,
        suffix=second.suffix,
        translation=f"{first.translation} {second.translation}".strip(),
        romanisation=f"{first.romanisation} {second.romanisation}".strip(),
        reviewed=first.reviewed and second.reviewed,
    )
    rows = [joined if row is first else row for row in song.rows if row is not second]
    return replace(song, rows=tuple(rows))


def split_word(song: Song, part: Part) -> Song:
    """Start a new word at this syllable."""
    word, at = word_of(song, part), part.syllable
    if not at or not word.syllables[at].text:
        raise LyricsError("Select the syllable that is to start the new word.")
    if word.typed is not None:
        raise LyricsError("This word holds chords or readings; split it in the lyrics.")
    *head, before = word.syllables[:at]
    before = replace(before, end=before.end or word.syllables[at].start)
    space = _usual_space(line_of(song, part))
    first = replace(word, syllables=(*head, before), space=space, spoken=None)
    second = replace(word, id=song.next_id, syllables=word.syllables[at:], spoken=None)
    return replace(_with_words(song, part, 1, first, second), next_id=song.next_id + 1)


def join_words(song: Song, part: Part) -> Song:
    """Make this word and the next into one, whose syllables they become."""
    line = line_of(song, part)
    first, *rest = line.words[_position(line, part) :]
    if not rest or rest[0].backing != first.backing:
        raise LyricsError("No word of the same voice follows in this line.")
    second = rest[0]
    typed = (first.typed or first.text) + (second.typed or second.text)
    spoken = f"{first.spoken or first.text} {second.spoken or second.text}"
    joined = replace(
        first,
        syllables=first.syllables + second.syllables,
        space=second.space,
        typed=typed if first.typed or second.typed else None,
        spoken=spoken if first.spoken or second.spoken else None,
        split_by_person=True,
    )
    return _with_words(song, part, 2, joined)


def set_syllables(song: Song, part: Part, pieces: Sequence[str]) -> Song:
    """Split a word as a person says. Boundaries that remain keep their times."""
    word = word_of(song, part)
    if "".join(pieces) != word.text or not pieces[0]:
        raise LyricsError(f"The syllables must spell “{word.text}”; change letters in the lyrics.")
    old, new = _places([syllable.text for syllable in word.syllables]), _places(pieces)
    syllables = []
    for text, place, following in zip(pieces, new, [*new[1:], None], strict=True):
        held = [
            syllable
            for at, syllable in zip(old, word.syllables, strict=True)
            if place <= at and (following is None or at < following)
        ]
        start = word.syllables[old.index(place)].start if place in old else None
        end = word.syllables[old.index(following) - 1].end if following in old else None
        reading = "".join([syllable.reading for syllable in held])
        notes = tuple([note for syllable in held for note in syllable.notes])
        syllables.append(Syllable(text, start, end if following else word.end, reading, notes))
    return change_word(song, part, syllables=tuple(syllables), split_by_person=True)


def split_syllable(song: Song, part: Part) -> Song:
    """Cut a syllable in the middle of its letters."""
    pieces = [syllable.text for syllable in word_of(song, part).syllables]
    at = part.syllable or 0
    half = (len(pieces[at]) + 1) // 2
    pieces[at : at + 1] = pieces[at][:half], pieces[at][half:]
    return set_syllables(song, part, pieces)


def join_syllables(song: Song, part: Part) -> Song:
    """Join this syllable and the next."""
    pieces = [syllable.text for syllable in word_of(song, part).syllables]
    at = part.syllable or 0
    if at + 1 == len(pieces):
        raise LyricsError("That is the last syllable of its word.")
    pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
    return set_syllables(song, part, pieces)


def insert_lines(song: Song, at_ms: int, lines: Sequence[Line]) -> Song:
    """Type out untimed copies of some lines where `at_ms` falls in the sheet."""
    ids = count(song.next_id)
    copies: list[Row] = []
    for line in lines:
        words = [
            replace(
                word,
                id=next(ids),
                syllables=tuple([Syllable(s.text, reading=s.reading) for s in word.syllables]),
                confidence=None,
            )
            for word in line.words
        ]
        words[-1] = replace(words[-1], space="")
        copies.append(Line(next(ids), tuple(words), voice=line.voice, overruled=True))
    earlier = [
        row
        for row, line in enumerate(song.rows)
        if isinstance(line, Line) and line.start_ms is not None and line.start_ms < at_ms
    ]
    row = earlier[-1] + 1 if earlier else song.rows.index(song.lines[0]) if song.lines else 0
    later = list(song.rows[row:])
    if later and isinstance(later[0], Line) and later[0].origin is Origin.RUN_ON:
        later[0] = replace(later[0], origin=Origin.ROW)
    return replace(song, rows=(*song.rows[:row], *copies, *later), next_id=next(ids))


def _places(pieces: Sequence[str]) -> list[tuple[int, int]]:
    """Where each piece starts: at a letter or, if it is empty, so many pieces after one."""
    places: list[tuple[int, int]] = []
    for piece, offset in zip(pieces, accumulate(map(len, pieces), initial=0), strict=False):
        held = places[-1][1] + 1 if places and places[-1][0] == offset - 1 else 1
        places.append((offset, 0) if piece or not places else (offset - 1, held))
    return places


def _position(line: Line, part: Part) -> int:
    return [word.id for word in line.words].index(part.word_id or line.words[0].id)


def _with_words(song: Song, part: Part, replaced: int, *words: Word) -> Song:
    line = line_of(song, part)
    at = _position(line, part)
    return change_line(song, part, words=(*line.words[:at], *words, *line.words[at + replaced :]))


def _usual_space(*lines: Line) -> str:
    """Nothing in an unspaced script, and a space elsewhere."""
    spaces = [word.space for line in lines for word in line.words[:-1]]
    return "" if spaces and spaces.count("") > len(spaces) / 2 else " "
