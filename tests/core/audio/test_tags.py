import re

import av
import pytest
from msgspec.structs import replace
from tinytag import TinyTag

from singline.core.audio.tags import title_and_artist
from singline.core.base.errors import AudioError, LyricsError
from singline.core.tasks.align import attach_audio
from singline.core.tasks.export import export
from singline.core.tasks.load import load_song
from support.demo import DEMO_AUDIO
from support.oracles import ffmpeg
from support.songs import line, song

SONG = song(line("Sü/ße 空", 100), line("=1+1 <3", 2000))
LRC = "[00:00.10]Süße 空\n[00:02.00]=1+1 <3\n[00:02.80]\n"
COVER = ["-f", "lavfi", "-i", "color=red:16x16:d=0.04"]
WITH_COVER = ["-c:v", "mjpeg", "-disposition:v", "attached_pic"]
KINDS = {
    "v23.mp3": (COVER, [*WITH_COVER, "-id3v2_version", 3]),
    "v24.mp3": (COVER, WITH_COVER),
    "a.flac": (COVER, WITH_COVER),
    "a.ogg": ([], ["-c:a", "libvorbis"]),
    "a.opus": ([], []),
    "index-last.m4a": (COVER, WITH_COVER),
    "index-first.m4a": ([], ["-movflags", "+faststart"]),
}


def encoded(path, inputs=(), options=()):
    tags = [
        "-metadata",
        "title=Tide",
        "-metadata",
        "artist=Us",
        "-metadata",
        "comment=" + "x" * 70_000,
    ]
    ffmpeg("-t", 1, "-i", DEMO_AUDIO, *inputs, "-map_metadata", -1, *tags, *options, path)
    return path


def contents(path):
    with av.open(str(path)) as container:
        tags = {**container.metadata, **container.streams.audio[0].metadata}
        return tags, [(packet.pts, bytes(packet)) for packet in container.demux()]


@pytest.mark.parametrize("name", KINDS)
def test_a_copy_gains_lyrics_and_keeps_everything_else(name, tmp_path):
    audio = encoded(tmp_path / name, *KINDS[name])
    original = audio.read_bytes()
    export(attach_audio(song(line("old", 0)), audio), first := tmp_path / f"first-{name}")
    export(
        replace(attach_audio(SONG, first), title="", artist=""), copy := tmp_path / f"copy-{name}"
    )

    tags, packets = contents(copy)
    (key,) = [key for key in tags if "lyrics" in key.lower()]
    assert key in ("lyrics-eng", "LYRICS", "lyrics") and tags.pop(key) == LRC
    assert (tags, packets) == contents(audio)
    assert audio.read_bytes() == original and TinyTag.get(copy).title == "Tide"

    back = load_song(copy).song
    assert [(line.text, line.start_ms) for line in back.lines] == [
        ("Süße 空", 100),
        ("=1+1 <3", 2000),
    ]
    assert (back.title, back.recording.path) == ("Tide", str(copy))


def test_mp3_holds_each_syllables_time_in_sylt(tmp_path):
    ffmpeg("-t", 1, "-i", DEMO_AUDIO, "-id3v2_version", 0, audio := tmp_path / "bare.mp3")
    export(attach_audio(SONG, audio), copy := tmp_path / "copy.mp3")
    body = re.search(rb"SYLT.{6}(.*)", copy.read_bytes(), re.DOTALL)[1]
    first = "\nSü".encode("utf-16") + b"\0\0" + (100).to_bytes(4)
    assert body.startswith(b"\1eng\2\1" + "".encode("utf-16") + b"\0\0" + first)
    assert [part.start.ms for part in load_song(copy).song.lines[0].words[0].syllables] == [
        100,
        500,
    ]


@pytest.mark.parametrize(("name", "key"), [("a.flac", "UnsyncedLyrics"), ("a.mp3", "lyrics-eng")])
def test_plain_lyrics_in_other_programs_tags(name, key, tmp_path):
    audio = encoded(tmp_path / name, (), ["-metadata", f"{key}=go on\r\ngo home"])
    assert load_song(audio).song.sheet == "go on\ngo home"


def test_cyrillic_that_opens_like_an_mp3_frame_is_text(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("ясный день".encode("cp1251"))
    assert load_song(path, encoding="cp1251").song.sheet == "ясный день"


def test_audio_with_no_lyrics_says_so():
    with pytest.raises(LyricsError, match="no lyrics in its tags"):
        load_song(DEMO_AUDIO)


def test_audio_under_the_wrong_suffix_is_not_tagged(tmp_path):
    audio = encoded(tmp_path / "a.wav").rename(tmp_path / "a.mp3")
    with pytest.raises(AudioError, match="not MP3"):
        export(attach_audio(SONG, audio), tmp_path / "copy.mp3")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("03 - Us - Tide.wav", ("Tide", "Us")),
        ("Us_-_Tide.wav", ("Tide", "Us")),
        ("Caf\udce9.wav", ("Caf\ufffd", "")),
        ("07 Tide.wav", ("Tide", "")),
        ("99 Boats.wav", ("99 Boats", "")),
    ],
)
def test_the_file_name_stands_in_for_tags(name, expected, tmp_path):
    assert title_and_artist(tmp_path / name) == expected
