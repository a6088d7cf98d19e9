"""A song to MIDI: a new file, or the one that it came from with new lyric events."""

import base64
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from singline.core.formats.format import JOINER, Written, one_row
from singline.core.formats.midi import KEPT_FILE, events, reading
from singline.core.formats.midi.events import META, Clock, Event
from singline.core.formats.noted import noted
from singline.core.layout.flow import Grain, flow, lanes, notes_of
from singline.core.layout.timing import TimedLine, timed_lines
from singline.core.song.document import Song, Source

_DIVISION = 500  # at the default tempo a tick is then a millisecond
_VELOCITY = 96
_DRUMS = 9  # General MIDI's channel for them
_LOOKS_LIKE_MARKUP = re.compile(r"^(?=[/\\@])|(?<=-)$")


def _meta(tick: int, kind: int, text: str) -> Event:
    return Event(tick, META, text.encode(), kind)


def _lyrics(lines: Sequence[TimedLine], clock: Clock, kar: bool) -> Iterator[Event]:
    tick = -1
    for timed, after in zip(lines, [*lines[1:], None], strict=True):
        beats = flow(timed.beats, 1, Grain.MORAE)
        opening = "/" if timed.heading is None and timed is not lines[0] else "\\"
        closing = " \r" if after and after.heading is None else " \n"
        for at, beat in enumerate(beats):
            tick = max(tick + 1, clock.tick(beat.start_ms))
            text = _LOOKS_LIKE_MARKUP.sub(JOINER, one_row(beat.text)) or "-"
            if kar:
                yield _meta(tick, events.TEXT, (beats[at - 1].space if at else opening) + text)
            else:
                yield _meta(
                    tick, events.LYRIC, text + (closing if beat is beats[-1] else beat.space)
                )


def _notes(lines: Sequence[TimedLine], clock: Clock, channel: int = 0) -> Iterator[Event]:
    for note in [note for timed in lines for beat in noted(timed) for note in notes_of(beat)]:
        pitch, start, end = note.scored_pitch, clock.tick(note.start_ms), clock.tick(note.end_ms)
        if pitch is not None and 0 <= pitch < 128 and end > start:
            yield Event(start, events.NOTE_ON | channel, bytes([pitch, _VELOCITY]))
            yield Event(end, events.NOTE_OFF | channel, bytes([pitch, 0]))


def _with_melody(
    track: list[Event], original: events.Sequence, lines: Sequence[TimedLine]
) -> list[Event]:
    """A lyric track with the song's notes in place of its own tune, if it played one."""
    clock = Clock(original)
    played = [event for event in track if event.is_note] if reading.melody(track, clock) else []
    used = {event.status & 0x0F for each in original.tracks for event in each if event.is_note}
    free = [channel for channel in range(16) if channel not in {*used, _DRUMS}]
    channel = played[0].status & 0x0F if played else next(iter(free), 0)
    kept = [event for event in track if not (played and event.is_note)]
    return [*kept, *_notes(lines, clock, channel)]


def _kar_head(song: Song) -> list[Event]:
    texts = ["@KMIDI KARAOKE FILE", f"@T{one_row(song.title)}", f"@T{one_row(song.artist)}"]
    return [_meta(0, events.TEXT, text) for text in texts]


def _squeezed(lines: Sequence[TimedLine]) -> tuple[str, ...]:
    late = any(flow(a.beats, 1)[-1].start_ms > b.start_ms for a, b in pairwise(lines))
    return ("Lines that start before the one before them has ended were delayed.",) * late


def _into_original(song: Song, lines: Sequence[TimedLine], kar: bool) -> Written | None:
    with suppress(KeyError, ValueError):
        original = events.parse(base64.b64decode(song.kept[KEPT_FILE]))
        at, old = next(iter(reading.sung_events(original).items()), (0, []))
        gone = set(old)
        track = [event for event in original.tracks[at] if event not in gone]
        notes = [note for timed in lines for beat in timed.beats for note in beat.notes]
        if any(note.source is not Source.IMPORT for note in notes):
            track = _with_melody(track, original, lines)
        titled = any(event.data[:2] == b"@T" for t in original.tracks for event in t if event.meta)
        track += _kar_head(song) if kar and not titled else []
        original.tracks[at] = [*_lyrics(lines, Clock(original), kar), *track]
        original.tracks[at].sort(key=lambda event: not event.data.startswith(b"@"))
        return Written(events.written(original), _squeezed(lines))
    return None


def _write(song: Song, kar: bool) -> Written:
    lines = timed_lines(song)
    if written := _into_original(song, lines, kar):
        return written
    first = [
        _meta(0, events.TRACK_NAME, "Soft Karaoke" if kar else one_row(song.title)),
        Event(0, META, events.DEFAULT_TEMPO.to_bytes(3), events.TEMPO),
        *[_meta(timed.start_ms, events.MARKER, one_row(timed.line.text)) for timed in lines],
    ]
    sequence = events.Sequence(1, _DIVISION, [first])
    clock = Clock(sequence)
    # Karaoke players follow one track; a DAW shows one for each singer.
    for voice, lane in [("", list(lines))] if kar else lanes(lines):
        name = reading.OWN_TRACK.decode() + (f": {one_row(voice)}" if voice else "")
        head = [_meta(0, events.TRACK_NAME, name), *(_kar_head(song) if kar else ())]
        sequence.tracks.append([*head, *_lyrics(lane, clock, kar), *_notes(lane, clock)])
    return Written(events.written(sequence), _squeezed(lines) if kar else ())


def write_midi(song: Song, path: Path) -> Written:
    return _write(song, kar=False)


def write_kar(song: Song, path: Path) -> Written:
    return _write(song, kar=True)
