"""A song's notes, syllable by syllable: those that someone set, and the model's for the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.layout.flow import notes_of
from singline.core.layout.timing import Beat, TimedLine, timed_lines
from singline.core.melody.finder import Finder, found_note
from singline.core.song.document import (
    FindingKind,
    Line,
    Note,
    NoteKind,
    Song,
    Span,
    Syllable,
    is_charted,
)
from singline.core.song.parts import Level, Part, parts_of


class Sung(NamedTuple):
    """A syllable with its notes, which run from its start to its end."""

    part: Part
    text: str
    notes: tuple[Note, ...]

    @property
    def span(self) -> Span:
        return Span(self.notes[0].start_ms, self.notes[-1].end_ms)


def tune_of(song: Song, finder: Finder | None) -> Iterator[Sung]:
    """Each syllable that can have notes, line by line in the order of time.

    The model's notes are found afresh, so they fit the times as they now are. With no finder
    they are those that the song holds, or else unscored.
    """
    lines = timed_lines(song)
    for timed, others in zip(lines, _sung_at_once(lines), strict=True):
        line, lead = timed.line, _lead(timed)
        spans = [Span(beat.start_ms, beat.end_ms) for beat in timed.beats]
        heard = finder.line(tuple(spans)) if finder else {}
        parts = parts_of([line], Level.SYLLABLE)
        for part, beat, span in zip(parts, timed.beats, spans, strict=True):
            if span.end_ms <= span.start_ms:
                continue
            if is_charted(beat.notes):
                notes = tuple(notes_of(beat))
            elif not line.words[beat.word].start:
                continue
            elif beat.backing and _shared_ms(span, lead):
                continue  # one curve cannot tell two voices, and exports join it to the lead
            elif finder and 2 * _shared_ms(span, others) < span.end_ms - span.start_ms:
                notes = _of_kind(heard[span], beat)
            else:
                notes = tuple(notes_of(beat) if not finder else ()) or (found_note(*span, None),)
            yield Sung(part, beat.text, notes)


def with_tune(song: Song, tune: Iterable[Sung]) -> Song:
    """With the model's notes in place of its earlier ones. Nobody else's change."""
    found = {sung.part: sung.notes for sung in tune}

    def change(part: Part, syllable: Syllable) -> Syllable:
        return (
            syllable if is_charted(syllable.notes) else replace(syllable, notes=found.get(part, ()))
        )

    return map_syllables(song, song.lines, change)


def with_notes(song: Song, notes: Mapping[Part, Sequence[Note]]) -> Song:
    line_ids = {part.line_id for part in notes}
    return map_syllables(
        song,
        [line for line in song.lines if line.id in line_ids],
        lambda part, old: replace(old, notes=tuple(notes.get(part, old.notes))),
    )


def map_syllables(
    song: Song, lines: Iterable[Line], change: Callable[[Part, Syllable], Syllable]
) -> Song:
    def changed(line: Line) -> Line:
        words = []
        for word in line.words:
            parts = [Part(line.id, word.id, at) for at in range(len(word.syllables))]
            words.append(replace(word, syllables=tuple(map(change, parts, word.syllables))))
        return line if tuple(words) == line.words else replace(line, words=tuple(words))

    return song.with_lines({line.id: changed(line) for line in lines})


def is_unsung(song: Song) -> bool:
    """The aligner did not hear these lyrics, and nobody has since said where they are."""
    unheard = any(finding.kind is FindingKind.MISMATCH for finding in song.findings)
    return unheard and not any(word.start and word.start.pinned for word in song.words)


def _of_kind(notes: tuple[Note, ...], beat: Beat) -> tuple[Note, ...]:
    """A golden syllable stays golden when its pitch is found again."""
    if not any(note.kind is NoteKind.GOLDEN for note in beat.notes):
        return notes
    return tuple([replace(note, kind=NoteKind.GOLDEN) for note in notes])


def _lead(timed: TimedLine) -> list[Span]:
    return [Span(beat.start_ms, beat.end_ms) for beat in timed.beats if not beat.backing]


def _shared_ms(span: Span, others: Iterable[Span]) -> int:
    return sum(max(min(span.end_ms, end) - max(span.start_ms, start), 0) for start, end in others)


def _sung_at_once(lines: Sequence[TimedLine]) -> list[list[Span]]:
    """For each line, when a lead voice sings other words over it."""
    others: list[list[Span]] = [[] for _ in lines]
    sounding: list[int] = []
    for at, timed in enumerate(lines):
        # More than a few at once is a fault in the times, which must not cost their square.
        sounding = [before for before in sounding if lines[before].end_ms > timed.start_ms][-4:]
        for before in sounding:
            if lines[before].line.text != timed.line.text:
                others[at] += _lead(lines[before])
                others[before] += _lead(timed)
        sounding.append(at)
    return others
