"""MIDI with lyric events and markers, for DAWs, and `.kar` for karaoke players."""

from singline.core.formats.format import Feature, Format, Reader, deferred
from singline.core.formats.midi import events

KEPT_FILE = "midi.file"  # in base64, so that the music can be written back

_READER = Reader(
    lambda file: events.header_at(file.data) >= 0, deferred("midi.reading", "read"), "MThd header"
)
_KEEPS = frozenset({Feature.WORDS, Feature.SYLLABLES, Feature.NOTES})

MIDI = Format(
    "midi",
    "MIDI",
    (".mid", ".midi"),
    deferred("midi.writing", "write_midi"),
    _KEEPS | {Feature.VOICES},
    1,
    _READER,
)
KAR = Format(
    "kar", "MIDI karaoke", (".kar",), deferred("midi.writing", "write_kar"), _KEEPS, 1, _READER
)
