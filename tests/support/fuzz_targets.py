"""Each parser as a function of bytes, with sound files for the fuzzer to damage."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from singline.core.audio import tags
from singline.core.formats import registry
from singline.core.formats.format import Input
from singline.core.formats.losses import Contents
from singline.core.layout.presets import load_preset, presets
from singline.core.layout.timing import first_time
from singline.core.song import project
from singline.core.tasks.load import load_song
from singline.core.text.retype import retype
from singline.core.text.spoken import spoken_line
from singline.core.text.syllables import syllabify
from support.formats import writing
from support.oracles import ffmpeg
from support.shared import SHARED
from support.sheets import CHORUS, LATIN, VERSE, sheet
from support.songs import line, song, timed

SONG = song(
    line("Pa/per boats, (oh)", 1000, voice="Ana", translation="Papierboote"),
    line("空^そら_へ", 4000, gap_ms=100, voice="Bo", romanisation="sora e"),
    line("שי/ר 4 you", 61_000),
    title="Boats",
    artist="Ana & Bo",
)
SHEETS = [
    sheet("Boats\nWritten by Ana", ["[Verse 1: Ana]", *VERSE], ["Chorus:", *CHORUS], "[Chorus] x2"),
    "Am  G/B  C\nBo: [C]24 hours, $5.50 (oh-oh) (x2)\n1. It's 1999 & 3rd\n*solo*\n12Embed",
    "空(そら)へ行こう キャー\nsora e ikou\n｜今日《きょう》は3人\n\n사랑해 2번\n我们的歌\nฉันรักเธอ",
    "שָׁלוֹם 12 עולם\nحبيبي يا نور\nТихо падает снег\nΚαλημέρα κόσμε",
]
LYRICS = tags.Lyrics("[00:01.00]la la", [("\nla ", 1000), ("la", 1500)])
WRITERS = [format for format in registry.FORMATS.values() if format.name != "tags"]


class Target(NamedTuple):
    run: Callable[[bytes], object]
    seeds: list[bytes]


def targets(scratch):
    found = {"sheet": Target(read_and_speak, [text.encode() for text in SHEETS])}
    for format in WRITERS:
        # Without its fonts, which would draw nearly every mutation.
        own = writing(SONG, format.name).data.partition(b"[Fonts]")[0]
        run = partial(read_and_write, Path("song" + format.suffixes[0]))
        found[format.name] = Target(run, [own, *samples_of(format)])
    for path in [scratch / f"song{suffix}" for suffix in registry.FORMATS["tags"].suffixes]:
        ffmpeg("-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono", "-t", "0.1", path)
        run = partial(on_disk, path, read_and_tag)
        found[path.suffix[1:]] = Target(run, [tags.with_lyrics(path, LYRICS)])
    run = partial(on_disk, scratch / "a.toml", lambda path: load_preset(str(path)))
    found["preset"] = Target(run, [path.read_bytes() for path in presets().values()])
    return found


def samples_of(format):
    """Other programs' small files, where they are at hand."""
    paths = sorted(SHARED.glob("formats/*/*"))
    named = [path for path in paths if path.suffix.lower() in format.suffixes]
    return [path.read_bytes() for path in named if path.stat().st_size < 6000]


def on_disk(path, read, data):
    path.write_bytes(data)
    read(path)


def read_and_write(path, data):
    # Detecting an encoding is another library's work, and would take most of the time.
    read = registry.read(Input(path, data, "utf-8" if zlib.crc32(data) % 20 else None)).song
    read = replace(read, recording=None)
    assert project.loads(project.dumps(read, Path()), Path()) == read
    if any(first_time(line) is not None for line in read.lines):
        same = [format for format in WRITERS if path.suffix in format.suffixes][-1]
        for format in (same, WRITERS[zlib.crc32(data) % len(WRITERS)]):
            Contents(read).lost_in(format, format.write(read, path))
    return read


def read_and_speak(data):
    read = read_and_write(Path("song.txt"), data)
    if len(read.lines) > 2000:  # even linear work on so many would pass the fuzzer's cap
        return
    read = syllabify(read)
    for each in read.lines:
        spoken_line(each, read.language or "en", LATIN)
    edited = read.sheet[::2]
    assert retype(timed(read), edited).sheet == edited


def read_and_tag(path):
    try:
        load_song(path)
    finally:
        tags.with_lyrics(path, LYRICS)
