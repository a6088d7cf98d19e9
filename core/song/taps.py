"""Times tapped along with the music. To the aligner they are hints."""

from collections.abc import Sequence
from typing import NamedTuple

from singline.core.song.document import Song, Source, Stamp
from singline.core.song.marks import Edge, Mark, slots_in, stamps_in, with_stamps
from singline.core.song.order import Reach, place
from singline.core.song.parts import Level, Part

_LONGEST_UNTAPPED_MS = {Level.LINE: 10_000, Level.WORD: 2_000, Level.SYLLABLE: 2_000}


class Tap(NamedTuple):
    part: Part
    start_ms: int
    end_ms: int | None = None  # where a pause was tapped


def apply_taps(song: Song, taps: Sequence[Tap]) -> Song:
    """Time what was tapped anew. Each part lasts until the next tap, unless that is far off."""
    wanted: dict[Mark, Stamp] = {}
    cleared: dict[Mark, None] = {}
    for tap, following in zip(taps, [*taps[1:], None], strict=False):
        first, *_, last = [slot.mark for slot in slots_in(song, [tap.part])]
        stamps = stamps_in(song, [tap.part])
        if tap.part.level is Level.LINE and any(stamp.pinned for stamp in stamps.values()):
            # Tapping a line says nothing of the words that were pinned within it.
            stamps = {m: s for m, s in stamps.items() if not s.pinned or m.part == tap.part}
        cleared |= dict.fromkeys(stamps)
        wanted[first] = Stamp(tap.start_ms, Source.TAP)
        if tap.end_ms is not None:
            wanted[last] = Stamp(tap.end_ms, Source.TAP)
        elif following:
            longest = tap.start_ms + _LONGEST_UNTAPPED_MS[tap.part.level]
            # A guess, unlike the taps, so it must not bind the model.
            wanted[last] = Stamp(min(following.start_ms, longest), Source.MODEL)
        if tap.part.level is not Level.LINE:
            own = stamps_in(song, [Part(tap.part.line_id)])
            edges = [Mark(Part(tap.part.line_id), edge) for edge in Edge]
            cleared |= {mark: None for mark in edges if mark in own and not own[mark].pinned}
    return place(with_stamps(song, cleared), wanted, Reach.SONG)
