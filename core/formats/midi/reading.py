"""Lyric events, or a `.kar` file's text events, to a song."""

import base64
import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import pairwise

from singline.core.base.files import decode_text, encoding_of
from singline.core.formats.cues import Cue, Fragment, song_of, spaced
from singline.core.formats.format import Input, Loaded, Problem
from singline.core.formats.midi import KEPT_FILE, events
from singline.core.formats.midi.events import Clock, Event, Sequence
from singline.core.song.document import Note, Song

OWN_TRACK = b"Singline lyrics"  # with a colon and the singer's name, if any


def sung_events(sequence: Sequence) -> dict[int, list[Event]]:
    """By track, the fullest first. Text events count only if they follow the `.kar` convention."""
    found = {}
    for at, track in enumerate(sequence.tracks):
        texts = [e for e in track if e.meta == events.TEXT and not e.data.startswith(b"@")]
        karaoke = any(event.data.startswith((b"/", b"\\")) for event in texts)
        lyrics = [event for event in track if event.meta == events.LYRIC]
        if chosen := max(lyrics, texts if karaoke else [], key=len):
            found[at] = chosen
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _name(track: list[Event]) -> bytes:
    return next((event.data for event in track if event.meta == events.TRACK_NAME), b"")


def read(file: Input) -> Loaded:
    if len(file.data) > events.MAX_BYTES:
        raise file.error(f"is over the limit of {events.MAX_BYTES >> 20} MB for MIDI")
    try:
        sequence = events.parse(file.data)
    except ValueError as error:
        raise file.error(f"is a damaged MIDI file: {error}") from error
    sung = sung_events(sequence)
    ours = [at for at in sung if _name(sequence.tracks[at]).startswith(OWN_TRACK)]
    chosen = sorted(ours) or list(sung)[:1]
    problems = [
        Problem(None, f"skipped the lyrics of track {n + 1}") for n in sung if n not in chosen
    ]

    every = [event for track in sequence.tracks for event in track]
    titles = [e.data[2:] for e in every if e.meta == events.TEXT and e.data.startswith(b"@T")]
    heads = [*(titles or [_name(sequence.tracks[0])] * bool(ours)), b"", b""][:2]
    voices = [_name(sequence.tracks[at]).partition(b": ")[2] if ours else b"" for at in chosen]
    lyrics = [event.data for at in chosen for event in sung[at]]
    texts = iter(_decoded([*heads, *voices, *lyrics], file))
    title, artist, *singers = (next(texts, "").strip() for _ in [*heads, *voices])

    clock = Clock(sequence)
    cues: list[Cue] = []
    for at, voice in zip(chosen, singers, strict=True):
        notes = melody(sequence.tracks[at], clock)
        found = _cues(sung[at], [next(texts, "") for _ in sung[at]], clock, notes, bool(ours))
        cues += [cue._replace(voice=voice) for cue in found]
    has_music = not ours and any(event.status >> 4 == events.NOTE_ON >> 4 for event in every)
    kept = {KEPT_FILE: base64.b64encode(file.data).decode()} if has_music else {}
    about = Song(title=title, artist=artist, kept=kept)
    return Loaded(song_of(sorted(cues, key=Cue.first_ms), about), tuple(problems))


def _decoded(spellings: list[bytes], file: Input) -> list[str]:
    """Nothing declares an encoding, so it is detected once, from the syllables run together."""
    bare = [data.removeprefix(BOM_UTF8).replace(b"\0", b"").strip(b"\r\n") for data in spellings]
    rows = [re.sub(rb"[\r\n]+", b" ", data) for data in bare]
    encoding = file.encoding or encoding_of(b"".join(rows), str(file.path))
    return decode_text(b"\n".join(rows), str(file.path), encoding).split("\n")


def melody(track: list[Event], clock: Clock) -> list[Note]:
    """The notes of a lyric track, if it plays one at a time."""
    sounding: dict[tuple[int, int], int] = {}
    notes = []
    for event in track:
        if event.is_note:
            key = event.status & 0x0F, event.data[0]
            if (start := sounding.pop(key, None)) is not None:
                notes.append(Note(start, clock.ms(event.tick), event.data[0]))
            if event.status & 0xF0 == events.NOTE_ON and event.data[1]:
                sounding[key] = clock.ms(event.tick)
    notes.sort(key=lambda note: note.start_ms)
    chords = sum(one.end_ms > other.start_ms for one, other in pairwise(notes))
    return notes if chords * 10 <= len(notes) else []


def _as_words(texts: list[str], has_breaks: bool) -> list[str]:
    """Notation programs write no spaces, and hyphens between the syllables of a word."""
    sung = [text for text in texts if text.strip() not in ("", "-")]
    hyphens = sum(text.endswith("-") for text in sung)
    if any(text != text.strip() for text in sung):
        joins = sum(not a.endswith(" ") and not b.startswith((" ", "/")) for a, b in pairwise(sung))
        return [re.sub(r"(?<=\w)-$", "", t) for t in texts] if hyphens * 2 > joins else texts
    if has_breaks and not hyphens and len(sung) < 20:
        return texts
    words = iter(spaced(sung))
    return [re.sub(r"- ?$", "", next(words)) if t.strip() not in ("", "-") else t for t in texts]


def _breaks_around(data: bytes) -> tuple[bytes, bytes]:
    rest = data.lstrip(b"\r\n")
    return data[: len(data) - len(rest)], rest[len(rest.rstrip(b"\r\n")) :]


def _cues(
    sung: list[Event], texts: list[str], clock: Clock, notes: list[Note], ours: bool
) -> Iterator[Cue]:
    marks = [_breaks_around(event.data) for event in sung]
    breaks = [mark for pair in marks for mark in pair]
    stanza = b"\n" if b"\r" in breaks else None  # alone, a line feed only ends a line
    has_breaks = any(breaks) or any(text.startswith(("/", "\\")) for text in texts)
    texts = texts if ours else _as_words(texts, has_breaks)
    starts = [clock.ms(event.tick) for event in sung]
    following = [start for start, text in zip(starts, texts, strict=True) if text.strip(" /\\")]

    fragments: list[Fragment] = []
    heading: str | None = None
    pending = b""
    for start, text, (before, after) in zip(starts, texts, marks, strict=True):
        pending += before + {"/": b"\r", "\\": b"\f"}.get(text[:1], b"")
        text = text[1:] if text.startswith(("/", "\\")) else text
        if pending and text.strip():
            yield Cue(fragments, heading=heading)
            opens = b"\f" in pending or (stanza is not None and stanza in pending)
            fragments, heading, pending = [], "" if opens else None, b""
        pending += after
        limit = following[(at := bisect_left(following, start + 1)) : at + 1]
        first, stop = (
            bisect_left(notes, ms, key=lambda note: note.start_ms)
            for ms in (start, min([*limit, start + 30_000]))
        )
        own = tuple(notes[first:stop]) if text.strip() else ()
        end = min([own[-1].end_ms, *limit]) if own else None
        held = text.strip() == "-"
        fragments.append(
            Fragment(text.replace("-", "") if held else text, start, end, "", own, held=held)
        )
    yield Cue(fragments, heading=heading)
