"""A person's corrections to notes. A corrected syllable is pinned, so that nothing moves it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.base.errors import LyricsError
from singline.core.melody.tune import Sung, map_syllables, with_notes
from singline.core.song import retime
from singline.core.song.document import Note, NoteKind, Song, Source, Stamp, Syllable
from singline.core.song.marks import Edge, Mark, stamps_in
from singline.core.song.order import SHORTEST_MS, Reach, place
from singline.core.song.parts import Part

LOWEST, HIGHEST = 24, 108  # C1 and C8


class Pick(NamedTuple):
    """One note of a syllable."""

    sung: Sung
    at: int
    height: int  # its pitch, or if it has none, the one that it would start from

    @property
    def note(self) -> Note:
        return self.sung.notes[self.at]


def is_unsure(note: Note) -> bool:
    """The model could not hear its pitch, and nobody has said what it is."""
    return note.pitch is None and note.source is Source.MODEL


def transpose(song: Song, picks: Sequence[Pick], by: int) -> Song:
    """By semitones. An unscored note that is picked alone becomes a scored one."""

    def moved(pick: Pick) -> Note:
        note = pick.note
        if len(picks) > 1 and note.pitch is None:
            return note  # moving a phrase must not invent its missing pitches
        scored = note.kind is NoteKind.UNSCORED and len(picks) == 1
        pitch = min(max(pick.height + by, LOWEST), HIGHEST)
        return replace(note, pitch=pitch, kind=NoteKind.NORMAL if scored else note.kind)

    return _changed(song, picks, moved)


def toggle_kind(song: Song, picks: Sequence[Pick], kind: NoteKind) -> Song:
    """Make notes of this kind, or normal again if they all are."""
    wanted = NoteKind.NORMAL if all(pick.note.kind is kind for pick in picks) else kind

    def marked(pick: Pick) -> Note:
        needs_pitch = wanted in (NoteKind.NORMAL, NoteKind.GOLDEN) and len(picks) == 1
        return replace(
            pick.note, kind=wanted, pitch=pick.height if needs_pitch else pick.note.pitch
        )

    return _changed(song, picks, marked)


def move_edge(song: Song, pick: Pick, edge: Edge, ms: int) -> Song:
    """Within a syllable the next note goes along; at its ends the neighbours give way."""
    notes, note, at = list(pick.sung.notes), pick.note, pick.at
    if edge is Edge.START:
        floor = notes[at - 1].start_ms + SHORTEST_MS if at else 0
        ms = max(min(ms, note.end_ms - SHORTEST_MS), floor)
        notes[at] = replace(note, start_ms=ms)
        if at and notes[at - 1].end_ms >= min(ms, note.start_ms):
            notes[at - 1] = replace(notes[at - 1], end_ms=ms)
    else:
        ceilings = [after.end_ms - SHORTEST_MS for after in notes[at + 1 : at + 2]]
        ms = min([max(ms, note.start_ms + SHORTEST_MS), *ceilings])
        notes[at] = replace(note, end_ms=ms)
        if ceilings and notes[at + 1].start_ms <= max(ms, note.end_ms):
            notes[at + 1] = replace(notes[at + 1], start_ms=ms)
    return _set(song, [pick.sung._replace(notes=tuple(notes))])


def slide(song: Song, picks: Sequence[Pick], by_ms: int) -> Song:
    """Move these notes' syllables as one piece, as far as the pins allow."""
    syllables = list(dict.fromkeys([pick.sung for pick in picks]))
    return retime.shift(_set(song, syllables), [sung.part for sung in syllables], by_ms)


def split(song: Song, pick: Pick, ms: int) -> Song:
    """Cut a note in two at `ms`, or else in its middle."""
    note = pick.note
    if note.end_ms - note.start_ms < 2 * SHORTEST_MS:
        raise LyricsError("That note is too short to split.")
    if not note.start_ms + SHORTEST_MS <= ms <= note.end_ms - SHORTEST_MS:
        ms = (note.start_ms + note.end_ms) // 2
    return _spliced(song, pick, 1, replace(note, end_ms=ms), replace(note, start_ms=ms))


def join(song: Song, pick: Pick) -> Song:
    """Let a note swallow the next one of its syllable."""
    if pick.at + 1 == len(pick.sung.notes):
        raise LyricsError("That is the last note of its syllable.")
    return _spliced(song, pick, 2, replace(pick.note, end_ms=pick.sung.notes[pick.at + 1].end_ms))


def remove(song: Song, picks: Sequence[Pick]) -> Song:
    """A melisma's note gives its time to its neighbour. A syllable keeps one, unscored."""
    (sung, at, height), *others = picks
    if others or len(sung.notes) == 1:
        bare = [Note(*pick.sung.span, None, NoteKind.UNSCORED) for pick in picks]
        return _set(song, [p.sung._replace(notes=(n,)) for p, n in zip(picks, bare, strict=True)])
    if at:
        return join(song, Pick(sung, at - 1, height))
    return _spliced(song, picks[0], 2, replace(sung.notes[1], start_ms=sung.notes[0].start_ms))


def release(song: Song, parts: Sequence[Part]) -> Song:
    """Give these parts' notes back to the model. Their times stay as they are."""
    line_ids = {part.line_id for part in parts}
    wanted = set(parts)

    def released(part: Part, syllable: Syllable) -> Syllable:
        held = wanted & {part, Part(part.line_id, part.word_id), Part(part.line_id)}
        return replace(syllable, notes=_by(Source.MODEL, syllable.notes)) if held else syllable

    return map_syllables(song, [line for line in song.lines if line.id in line_ids], released)


def release_imported(song: Song) -> Song:
    """Give the model the notes that came from a file, but for those that are rapped."""

    def released(part: Part, syllable: Syllable) -> Syllable:
        rapped = (NoteKind.RAP, NoteKind.GOLDEN_RAP)
        stays = any(n.source is Source.PERSON or n.kind in rapped for n in syllable.notes)
        return syllable if stays else replace(syllable, notes=_by(Source.MODEL, syllable.notes))

    return map_syllables(song, song.lines, released)


def _by(source: Source, notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple([replace(note, source=source) for note in notes])


def _spliced(song: Song, pick: Pick, count: int, *new: Note) -> Song:
    old = pick.sung.notes
    return _set(song, [pick.sung._replace(notes=(*old[: pick.at], *new, *old[pick.at + count :]))])


def _changed(song: Song, picks: Sequence[Pick], change: Callable[[Pick], Note]) -> Song:
    notes = {pick.sung: list(pick.sung.notes) for pick in picks}
    for pick in picks:
        notes[pick.sung][pick.at] = change(pick)
    return _set(song, [sung._replace(notes=tuple(new)) for sung, new in notes.items()])


def _set(song: Song, syllables: Sequence[Sung]) -> Song:
    """Pin each syllable at its notes' ends, which stop short where another pin is in the way."""
    wanted = {
        Mark(sung.part, edge): Stamp(sung.span[edge], Source.PERSON)
        for sung in syllables
        for edge in Edge
    }
    song = place(song, wanted, Reach.NEIGHBOURS)
    placed = wanted | stamps_in(song, [sung.part for sung in syllables])
    fitted = {}
    for sung in syllables:
        notes = list(_by(Source.PERSON, sung.notes))
        notes[0] = replace(notes[0], start_ms=placed[Mark(sung.part, Edge.START)].ms)
        notes[-1] = replace(notes[-1], end_ms=placed[Mark(sung.part, Edge.END)].ms)
        if any(note.end_ms <= note.start_ms for note in (notes[0], notes[-1])):
            raise LyricsError(f"The pins around “{sung.text}” leave its note no room.")
        fitted[sung.part] = notes
    return with_notes(song, fitted)
