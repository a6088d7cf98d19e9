"""A standard MIDI file as tracks of events, and its clock."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

TEXT, TRACK_NAME, LYRIC, MARKER, END_OF_TRACK, TEMPO = 0x01, 0x03, 0x05, 0x06, 0x2F, 0x51
META, NOTE_ON, NOTE_OFF = 0xFF, 0x90, 0x80
DEFAULT_TEMPO = 500_000  # microseconds to the quarter note
MAX_BYTES = 4 * 2**20


class Event(NamedTuple):
    tick: int
    status: int
    data: bytes
    meta: int | None = None

    @property
    def is_note(self) -> bool:
        return self.status & 0xF0 in (NOTE_ON, NOTE_OFF)


class Sequence(NamedTuple):
    kind: int
    division: int
    tracks: list[list[Event]]


def header_at(data: bytes) -> int:
    """An `.rmi` wraps the file in a short header of its own."""
    return data.find(b"MThd\0\0\0", 0, 27)


def parse(data: bytes) -> Sequence:
    """Raises `ValueError` where the file is damaged."""
    at = header_at(data)
    kind, count, division = (int.from_bytes(data[at + n : at + n + 2]) for n in (8, 10, 12))
    tracks: list[list[Event]] = []
    while at + 8 <= len(data) and len(tracks) < count:
        size = int.from_bytes(data[at + 4 : at + 8])
        if data[at : at + 4] == b"MTrk":
            try:
                tracks.append(list(_events(data[at + 8 : at + 8 + size])))
            except IndexError as error:
                raise ValueError(f"track {len(tracks) + 1} is cut short") from error
        at += 8 + size
    if len(tracks) < max(count, 1) or not division & (0xFF if division >> 15 else 0x7FFF):
        raise ValueError("tracks are missing, or it has no clock")
    return Sequence(kind, division, tracks)


def _varying(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place in range(at, at + 4):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise ValueError("a number in it never ends")


def _events(data: bytes) -> Iterator[Event]:
    at = tick = running = 0
    while at < len(data):
        wait, at = _varying(data, at)
        tick += wait
        status, at = (data[at], at + 1) if data[at] > 0x7F else (running, at)
        meta, at = (data[at], at + 1) if status == META else (None, at)
        if meta == END_OF_TRACK:
            return
        if status in (META, 0xF0, 0xF7):
            size, at = _varying(data, at)
        elif 0x80 <= status < 0xF0:
            running, size = status, 1 if 0xC0 <= status < 0xE0 else 2
        else:
            raise ValueError("it has an event of no known kind")
        if at + size > len(data):
            raise IndexError
        yield Event(tick, status, data[at : at + size], meta)
        at += size


def _spelt(value: int) -> bytes:
    higher = [value >> shift & 0x7F | 0x80 for shift in (21, 14, 7) if value >> shift]
    return bytes([*higher, value & 0x7F])


def written(sequence: Sequence) -> bytes:
    fields = (sequence.kind, len(sequence.tracks), sequence.division)
    chunks = [b"MThd\0\0\0\6" + b"".join([field.to_bytes(2) for field in fields])]
    for track in sequence.tracks:
        body, tick = bytearray(), 0
        for event in sorted(track, key=lambda event: event.tick):
            body += _spelt(event.tick - tick) + bytes([event.status])
            body += b"" if event.meta is None else bytes([event.meta])
            body += (_spelt(len(event.data)) if event.status >= 0xF0 else b"") + event.data
            tick = event.tick
        body += bytes([0, META, END_OF_TRACK, 0])
        chunks.append(b"MTrk" + len(body).to_bytes(4) + body)
    return b"".join(chunks)


class Clock:
    """Ticks to milliseconds and back, through the tempo changes of every track."""

    def __init__(self, sequence: Sequence) -> None:
        division = sequence.division
        self._ticks, self._times = [0], [0.0]
        if division >> 15:  # frames a second, negated, and ticks a frame
            frames = 256 - (division >> 8)
            self._rates = [1000 / ((29.97 if frames == 29 else frames) * (division & 0xFF))]
            return
        self._rates = [DEFAULT_TEMPO / division / 1000]
        changes = [event for track in sequence.tracks for event in track if event.meta == TEMPO]
        for event in sorted(changes, key=lambda event: event.tick):
            self._times.append(self._times[-1] + (event.tick - self._ticks[-1]) * self._rates[-1])
            self._ticks.append(event.tick)
            self._rates.append((int.from_bytes(event.data[:3]) or 1) / division / 1000)

    def ms(self, tick: int) -> int:
        at = bisect_right(self._ticks, tick) - 1
        return round(self._times[at] + (tick - self._ticks[at]) * self._rates[at])

    def tick(self, ms: int) -> int:
        at = bisect_right(self._times, ms) - 1
        return round(self._ticks[at] + (ms - self._times[at]) / self._rates[at])
