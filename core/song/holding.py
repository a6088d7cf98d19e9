"""Letting the model fill in what is untimed, while the times that exist stay as they are."""

from collections.abc import Collection
from itertools import pairwise

from msgspec.structs import replace

from singline.core.song.document import Line, Song, Source, Stamp
from singline.core.song.marks import Edge, slots_of, with_stamps


def held(song: Song, line_ids: Collection[int]) -> Song:
    """With these lines' times pinned. A word before an untimed one may shorten, to make room."""
    lines = [line for line in song.lines if line.id in line_ids]
    words = [word for line in lines for word in line.words]
    yielding = {word.id for word, following in pairwise(words) if following.start is None}
    pins = {
        mark: Stamp(stamp.ms, Source.PERSON)
        for _, mark, stamp in slots_of(lines)
        if stamp
        and mark.part.word_id is not None
        and (
            mark.part.word_id not in yielding or (mark.part.syllable, mark.edge) == (0, Edge.START)
        )
    }
    return with_stamps(song, pins)


def released(result: Song, song: Song, line_ids: Collection[int]) -> Song:
    """`result` was made from `held(song, line_ids)`: take those pins out of it again."""
    lines = [line for line in song.lines if line.id in line_ids]
    # By time, not by syllable, for the model may have split a word that was whole.
    was = {(m.part.word_id, m.edge, s.ms): s for _, m, s in slots_of(lines) if s}
    restored = {
        mark: was.get((mark.part.word_id, mark.edge, stamp.ms), Stamp(stamp.ms, Source.MODEL))
        for _, mark, stamp in slots_of(line for line in result.lines if line.id in line_ids)
        if stamp and stamp.pinned
    }
    confidences = {word.id: word.confidence for line in lines for word in line.words if word.start}

    def as_sure_as_before(line: Line) -> Line:
        words = [replace(w, confidence=confidences.get(w.id, w.confidence)) for w in line.words]
        return replace(line, words=tuple(words))

    result = with_stamps(result, restored)
    return result.with_lines({n.id: as_sure_as_before(n) for n in result.lines if n.id in line_ids})
