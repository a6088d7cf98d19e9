import av
import numpy as np
import pytest

from singline.core.audio import skipping
from singline.core.audio.clip import Clip, open_clip
from singline.core.audio.decode import duration_ms, read_mono
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress
from support.oracles import ffmpeg

RATE = 16_000
BEEPS = "aevalsrc='0.5*sin(2*PI*900*t)*(between(t,1,1.1)+between(t,8,8.1))':d=10:s={rate}"
PICTURE = ("-f", "lavfi", "-i", "color=s=32x32:r=5:d=11")


def made(folder, name, *options, rate=44_100, before=()):
    ffmpeg(*before, "-f", "lavfi", "-i", BEEPS.format(rate=rate), *options, folder / name)
    return folder / name


def beeps_ms(path, **part):
    loud = np.flatnonzero(np.abs(read_mono(path, RATE, Progress(), **part)) > 0.05)
    return (loud[np.diff(loud, prepend=-RATE) > RATE // 2] * 1000 / RATE).tolist()


def assert_part_is_as_in_the_whole(path, from_ms=7600):
    part, whole = (read_mono(path, RATE, Progress(), from_ms=ms) for ms in (from_ms, 0))
    whole = whole[from_ms * RATE // 1000 :]
    # One sample's shift would be 0.17 off; codecs that make up noise differ a little.
    assert part.shape == whole.shape and np.abs(part - whole).max() < 0.02 < part.max()


@pytest.mark.parametrize(
    ("name", "rate", "options"),
    [
        ("a.wav", 8000, ()),
        ("a.wav", 96_000, ("-c:a", "pcm_s24le", "-ac", "6")),
        ("a.flac", 48_000, ("-ac", "2")),
        ("a.mp3", 44_100, ("-b:a", "128k")),
        ("vbr.mp3", 44_100, ("-q:a", "4")),
        ("a.ogg", 22_050, ("-c:a", "libvorbis")),
        ("a.opus", 48_000, ()),
        ("a.m4a", 44_100, ()),
        ("it's 歌 #1.webm", 48_000, ()),
    ],
)
def test_every_codec_keeps_the_clock(tmp_path, name, rate, options):
    path = made(tmp_path, name, *options, rate=rate)
    assert beeps_ms(path) == pytest.approx([1000, 8000], abs=8)
    assert duration_ms(path) == pytest.approx(10_000, abs=80)
    assert_part_is_as_in_the_whole(path)


def test_a_vbr_mp3_with_no_header_is_read_to_its_end(tmp_path):
    path = made(tmp_path, "a.mp3", "-q:a", "4", "-write_xing", "0")
    first, second = beeps_ms(path)
    assert second - first == pytest.approx(7000, abs=2)
    assert duration_ms(path) == pytest.approx(10_000, abs=80)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
def test_a_videos_audio_delay_is_kept(tmp_path, name):
    path = made(tmp_path, name, "-c:a", "aac", before=(*PICTURE, "-itsoffset", "0.7"))
    assert beeps_ms(path) == pytest.approx([1700, 8700], abs=8)
    assert_part_is_as_in_the_whole(path)


def test_a_damaged_packet_becomes_silence_of_its_own_length(tmp_path):
    path = made(tmp_path, "a.m4a")
    with av.open(path) as container:
        places = [(packet.pos, packet.size) for packet in container.demux() if packet.size]
    data = bytearray(path.read_bytes())
    for at, size in places[150:170]:
        data[at : at + size] = b"\xff" * size
    path.write_bytes(data)
    assert beeps_ms(path) == pytest.approx([1000, 8000], abs=8)
    assert_part_is_as_in_the_whole(path)


def test_a_part(tmp_path):
    assert beeps_ms(made(tmp_path, "a.wav"), from_ms=5000, to_ms=9000) == pytest.approx(
        [3000], abs=2
    )


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a"])
def test_a_truncated_file_is_refused(tmp_path, name):
    path = made(tmp_path, name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(AudioError, match=r"cut short|damaged"):
        duration_ms(path)


def test_a_playlist_is_not_followed(tmp_path):
    made(tmp_path, "secret.wav")
    playlist = tmp_path / "song.mp3"
    playlist.write_text(f"ffconcat version 1.0\nfile '{tmp_path / 'secret.wav'}'\n")
    with pytest.raises(AudioError):
        beeps_ms(playlist)


def test_a_silent_film_and_a_missing_track(tmp_path):
    ffmpeg(*PICTURE, tmp_path / "film.mkv")
    with pytest.raises(AudioError, match="has no sound"):
        duration_ms(tmp_path / "film.mkv")
    with pytest.raises(AudioError, match="1 audio track"):
        duration_ms(made(tmp_path, "a.wav"), track=1)


def test_vorbis_blocks_of_changing_size_leave_no_hole_even_when_transcoded(tmp_path):
    path = made(tmp_path, "a.ogg", "-c:a", "libvorbis")
    ffmpeg("-i", path, tmp_path / "b.m4a")
    for each in (path, tmp_path / "b.m4a"):
        assert beeps_ms(each) == pytest.approx([1000, 8000], abs=2)


def test_a_stream_that_changes_its_rate_and_channels_keeps_the_clock(tmp_path):
    bare = ("-write_xing", "0", "-id3v2_version", "0")
    first, second = (
        made(tmp_path, "a.mp3", *bare),
        made(tmp_path, "b.mp3", *bare, "-ac", "2", rate=32_000),
    )
    (tmp_path / "both.mp3").write_bytes(first.read_bytes() + second.read_bytes())
    expected = [*beeps_ms(first), *[duration_ms(first) + ms for ms in beeps_ms(second)]]
    assert beeps_ms(tmp_path / "both.mp3") == pytest.approx(expected, abs=40)
    assert_part_is_as_in_the_whole(tmp_path / "both.mp3", 17_600)


def test_a_part_of_a_chained_file_ignores_stamps_that_start_again(tmp_path):
    links = [made(tmp_path, f"{name}.opus", rate=48_000).read_bytes() for name in "ab"]
    (tmp_path / "both.opus").write_bytes(b"".join(links))
    assert_part_is_as_in_the_whole(tmp_path / "both.opus", 17_600)


def test_a_late_part_is_reached_without_decoding_the_rest(tmp_path, monkeypatch):
    def read(from_ms):
        packets.clear()
        with open_clip(Clip(path, None, from_ms), Progress()) as stream:
            return np.concatenate(list(stream.blocks)), len(packets)

    path, packets, decode = made(tmp_path, "a.mp3"), [], skipping._decoded
    monkeypatch.setattr(skipping, "_decoded", lambda packet: packets.append(0) or decode(packet))
    (part, few), (whole, many) = read(8000), read(0)
    assert few < 0.6 * many and np.array_equal(part, whole[8 * 44_100 :])
