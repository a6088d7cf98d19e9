import re

import av
import numpy as np
import pytest
from msgspec.structs import replace

from singline.core.audio.decode import read_mono
from singline.core.base.errors import AudioError, Cancelled, OutputError, SinglineError
from singline.core.base.progress import Progress
from singline.core.layout.pictures import keep_picture
from singline.core.layout.screen import lay_out
from singline.core.song.style import Style
from singline.core.tasks.align import attach_audio
from singline.core.tasks.render import check_render, render
from support.demo import DEMO_AUDIO
from support.oracles import ffmpeg
from support.pixels import SUNG, UNSUNG, extent, masks, video_frames
from support.songs import line, song

STYLE = Style(sung_colour=SUNG, unsung_colour=UNSUNG, size=200, title_card=False)


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path_factory.mktemp("home")))


def short(audio=DEMO_AUDIO, start_ms=500, to_ms=1500, **fields):
    style = replace(STYLE, **fields.pop("style", {}))
    return attach_audio(song(line("Hel/lo", start_ms), style=style), audio, to_ms=to_ms, **fields)


def small(sung, path, **options):
    return render(sung, path, Progress(), resolution=180, **options)


def picture(path, colour, size="64x64"):
    ffmpeg("-f", "lavfi", "-i", f"color={colour}:{size}", "-frames:v", 1, path)
    return keep_picture(path)


def lag_ms(path, reference):
    """How much later the reference's sound is in the file."""
    heard = read_mono(path, 8000, Progress())
    size = 2 * (len(heard) + len(reference))
    fit = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(reference, size).conj())
    return ((int(fit.argmax()) + size // 2) % size - size // 2) / 8


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    """Blue for two seconds and then white, with silence on one track and the demo on the other."""
    path = tmp_path_factory.mktemp("episode") / "-a b;c'[1]%d,=.mkv"
    picture = "color=blue:160x90:24:d=2[a];color=white:160x90:24:d=3[b];[a][b]concat[v]"
    ffmpeg(
        *("-f", "lavfi", "-i", "anullsrc", "-i", DEMO_AUDIO, "-filter_complex", picture),
        *("-map", "[v]", "-map", "0:a", "-map", "1:a", "-c:a", "flac", "-t", 5),
        *("-af", "asetpts=N/SR/TB", path),  # or Vorbis's uneven stamps are copied
    )
    return path


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".mov", ".webm", ".cdg"])
def test_the_sound_is_the_timed_part_and_on_time(suffix, tmp_path):
    small(short(start_ms=6500, from_ms=6000, to_ms=7500), path := tmp_path / f"out{suffix}")
    sound = path.with_suffix(".mp3") if suffix == ".cdg" else path
    reference = read_mono(DEMO_AUDIO, 8000, Progress(), from_ms=6000, to_ms=7500)
    assert abs(lag_ms(sound, reference)) <= 3
    assert len(read_mono(sound, 8000, Progress())) == pytest.approx(12_000, abs=400)


def test_a_part_of_a_video_keeps_its_picture_track_and_lyrics_in_step(episode, tmp_path):
    sung = short(episode, 2000, 3500, from_ms=1500, track=1)
    small(sung, path := tmp_path / "-x y:z'%d[0].mp4")
    before, after, done = video_frames(path, [450, 560, 1350])
    assert before[10, 10] == pytest.approx([0, 0, 255], abs=12)
    assert after[10, 10] == pytest.approx([255, 255, 255], abs=12)
    assert not masks(before)[0].any() and masks(before)[1].any()
    assert masks(done)[0].any() and not masks(done)[1].any()
    reference = read_mono(DEMO_AUDIO, 8000, Progress(), from_ms=1500, to_ms=3500)
    assert abs(lag_ms(path, reference)) <= 3


def test_a_video_filmed_upright_stays_upright(episode, tmp_path):
    ffmpeg("-display_rotation", 90, "-i", episode, "-c:v", "copy", phone := tmp_path / "phone.mp4")
    small(short(phone), path := tmp_path / "out.mp4")
    assert video_frames(path, [0])[0].shape == (320, 180, 3)


def test_a_portrait_video_fills_the_screen_with_looped_footage(episode, tmp_path):
    small(short(to_ms=6000, style={"portrait": True}), path := tmp_path / "out.mp4", video=episode)
    (frame,) = video_frames(path, [5500])
    assert frame.shape == (320, 180, 3)
    assert frame[2, 2] == pytest.approx([0, 0, 255], abs=12)


def test_colour_picture_and_logo(tmp_path):
    small(short(style={"background_colour": "#3366CC"}), plain := tmp_path / "plain.mp4")
    assert video_frames(plain, [0])[0][5, 5] == pytest.approx([0x33, 0x66, 0xCC], abs=4)

    pictures = {
        "background_picture": picture(tmp_path / "back.jpg", "0x804020", "30x90"),
        "logo": picture(tmp_path / "logo.png", "0x0000FF"),
    }
    small(short(style=pictures), path := tmp_path / "out.mp4")
    (frame,) = video_frames(path, [700])
    assert frame[90, 3] == pytest.approx([0x80, 0x40, 0x20], abs=8)
    left, _, right, bottom = extent(frame[..., 2].astype(int) - frame[..., 0] > 180)
    assert 280 < left < right < 320 and bottom < extent(masks(frame)[1])[1]


def test_a_transparent_video_has_straight_alpha_and_needs_no_audio(tmp_path):
    half = replace(STYLE, unsung_colour=UNSUNG + "80", outline=0, shadow=0)
    small(song(line("Hel/lo", 500), style=half), path := tmp_path / "out.mov")
    (frame,) = video_frames(path, [900], "rgba")
    assert frame[0, 0, 3] == 0
    for colour in ([255, 0, 0, 255], [0, 255, 0, 128]):
        assert (np.abs(frame.astype(int) - colour).max(axis=2) <= 4).sum() > 50


def test_webm_is_transparent_too(tmp_path):
    small(short(), path := tmp_path / "out.webm")
    raw = ffmpeg("-c:v", "libvpx-vp9", "-i", path, "-pix_fmt", "rgba", "-f", "rawvideo", "-")
    frame = np.frombuffer(raw, np.uint8).reshape(-1, 180, 320, 4)[27]
    assert frame[0, 0, 3] == 0 and frame[..., 3][masks(frame)[0]].min() > 200


def test_soft_subtitles_bring_their_fonts_and_leave_the_picture_as_it_is(episode, tmp_path):
    small(short(episode, to_ms=None, track=1), tmp_path / "out.mkv")
    with av.open(str(tmp_path / "out.mkv")) as container:
        kinds = sorted(stream.type for stream in container.streams)
        assert kinds == ["attachment", "audio", "subtitle", "video"]
        assert container.streams.video[0].width == 160
    ffmpeg(
        "-i", "out.mkv", "-vf", "scale=640:360,subtitles=out.mkv", "-t", 1, "seen.mp4", cwd=tmp_path
    )
    assert not masks(video_frames(tmp_path / "out.mkv", [900])[0])[0].any()
    assert all(mask.any() for mask in masks(video_frames(tmp_path / "seen.mp4", [900])[0]))


@pytest.mark.parametrize("shift", ["adelay=1234:all=1", "atrim=start=0.777,asetpts=N/SR/TB"])
def test_a_backing_track_is_brought_into_step(shift, tmp_path):
    ffmpeg("-i", DEMO_AUDIO, "-af", f"{shift},lowpass=3000", backing := tmp_path / "backing.flac")
    (remark,) = render(
        short(start_ms=5000, to_ms=None), tmp_path / "out.cdg", Progress(), backing=backing
    )
    assert re.search(r"1\.2\d\d s later" if "delay" in shift else r"0\.7\d\d s earlier", remark)
    assert abs(lag_ms(tmp_path / "out.mp3", read_mono(DEMO_AUDIO, 8000, Progress()))) <= 4


def test_cancelling_leaves_nothing(tmp_path):
    progress = Progress(lambda step: step.label == "Rendering" and step.done and progress.cancel())
    with pytest.raises(Cancelled):
        render(short(to_ms=None), tmp_path / "out.mp4", progress)
    assert not list(tmp_path.iterdir())


def test_mp3_g_never_replaces_the_recording_beside_it(tmp_path):
    ffmpeg("-i", DEMO_AUDIO, "-t", 2, audio := tmp_path / "song.mp3")
    with pytest.raises(OutputError, match="is an input"):
        check_render(short(audio), tmp_path / "song.cdg", force=True)
    before = audio.read_bytes()
    render(short(audio, to_ms=None), tmp_path / "song.cdg", Progress())  # whole, it needs no other
    assert audio.read_bytes() == before and (tmp_path / "song.cdg").stat().st_size == 2 * 300 * 24


def test_a_project_cannot_put_some_other_file_into_a_video(tmp_path):
    sung = short()
    for fingerprint in ("", "0" * 32):
        other = replace(sung, recording=replace(sung.recording, fingerprint=fingerprint))
        with pytest.raises(AudioError, match="may not be the recording"):
            check_render(other, tmp_path / "out.mp4")


def test_missing_glyphs_are_named_before_rendering(tmp_path):
    sung = attach_audio(song(line("a \U0010fffd", 100)), DEMO_AUDIO, to_ms=1000)
    with pytest.raises(SinglineError, match="can draw \U0010fffd"):
        check_render(sung, tmp_path / "out.mp4")
    assert "\U0010fffd" in small(sung, tmp_path / "out.mp4", allow_missing_glyphs=True)[0]


def test_emoji_are_left_out_and_stop_no_render(tmp_path):
    emoji = "\U0001fc00"  # reserved for emoji, so no font has it
    sung = song(line(f"la{emoji} {emoji}", 100), title=emoji)
    assert emoji not in "".join(piece.text for piece in lay_out(sung).pieces)
    sung = attach_audio(sung, DEMO_AUDIO, to_ms=1000)
    assert small(sung, tmp_path / "out.mp4") == (f"Left out emoji that no font can draw: {emoji}.",)


def test_a_title_that_cannot_be_drawn_whole_stops_no_render(tmp_path):
    titled = replace(short(style={"title_card": True}), title="Song \U0010fffd")
    assert "title card leaves that out" in small(titled, tmp_path / "out.mp4")[0]


def test_what_cannot_be_rendered_is_refused_at_once(tmp_path):
    (text := tmp_path / "notes.mp4").write_text("not a video")
    for sung, name, options, cause in (
        (short(), "out.avi", {}, "end it in"),
        (short(), "out.mp4", {"resolution": 9000}, "resolution"),
        (short(), "out.mp4", {"video": text}, "not audio or video"),
        (short(), "out.mp4", {"video": DEMO_AUDIO}, "no moving picture"),
        (short(), "out.mp4", {"backing": text}, "not audio"),
        (short(start_ms=None), "out.mp4", {}, "no times"),
        (song(line("la", 0)), "out.mp4", {}, "--audio"),
    ):
        with pytest.raises(SinglineError, match=cause):
            check_render(sung, tmp_path / name, **options)
