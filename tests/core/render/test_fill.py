"""The fill crosses each syllable within a frame of its time, by the pixels of each output."""

import numpy as np
import pytest
from msgspec.structs import replace

from singline.core.base.progress import Progress
from singline.core.layout.pieces import Role, Size
from singline.core.layout.screen import lay_out
from singline.core.render import cdg
from singline.core.render.raster import ink
from singline.core.song.style import Style
from singline.core.tasks.align import attach_audio
from singline.core.tasks.export import export
from singline.core.tasks.render import render
from support.demo import DEMO_AUDIO
from support.pixels import SUNG, UNSUNG, ass_frames, extent, masks, video_frames
from support.songs import line, song

FRAME_MS = 34
SIZE = Size(640, 360)
STYLE = Style(sung_colour=SUNG, unsung_colour=UNSUNG, title_card=False, size=150)
TEXTS = {"latin": "Hel/lo wide wor/ld", "japanese": "明日_の_そ/ら_へ", "hebrew": "של/ום עו/לם טוב"}
scripts = pytest.mark.parametrize("script", TEXTS)


def sample(script):
    timed = song(line(TEXTS[script], 1013, beat_ms=310, gap_ms=70), style=STYLE)
    return attach_audio(timed, DEMO_AUDIO, to_ms=3200)


def checkpoints(sung):
    """For each syllable: a frame before its start, its middle, and a frame after its end."""
    parts = [part for word in sung.words for part in word.syllables]
    spans = [(part.start.ms, part.end.ms) for part in parts]
    return [(start - FRAME_MS, (start + end) // 2, end + FRAME_MS) for start, end in spans]


def assert_fill_keeps_time(sung, layout, frames_at, border=(0, 0)):
    (piece,) = layout.pieces
    columns = [
        slice(round(left) + 2 + border[0], round(right) - 2 + border[0])
        for cell, (left, right) in zip(piece.cells, piece.spans(), strict=True)
        if cell.text.strip()
    ]
    times = sorted(ms for three in checkpoints(sung) for ms in three)
    frames = dict(zip(times, frames_at(times), strict=True))
    for where, three in zip(columns, checkpoints(sung), strict=True):
        before, midway, after = (masks(frames[ms][:, where]) for ms in three)
        assert not before[0].any() and before[1].any()
        assert after[0].any() and not after[1].any()
        done, to_do = (np.nonzero(mask)[1].mean() for mask in midway)
        assert (done > to_do) == piece.rtl
    first, last = columns[0].start, columns[-1].start
    assert (first > last) == (sung.lines[0].text == TEXTS["hebrew"].replace("/", ""))


@scripts
def test_ass(script, tmp_path):
    sung = sample(script)
    export(sung, path := tmp_path / "song.ass")
    assert_fill_keeps_time(sung, lay_out(sung, SIZE), lambda times: ass_frames(path, SIZE, times))


@scripts
def test_video(script, tmp_path):
    sung = sample(script)
    render(sung, path := tmp_path / "song.mp4", Progress(), resolution=360)
    assert_fill_keeps_time(sung, lay_out(sung, SIZE), lambda times: video_frames(path, times))


@scripts
def test_cdg(script, tmp_path):
    sung = sample(script)
    render(sung, path := tmp_path / "song.cdg", Progress())
    layout = lay_out(replace(sung, style=cdg.fitted(STYLE)), cdg.SIZE)
    assert_fill_keeps_time(sung, layout, lambda times: video_frames(path, times), border=(6, 12))


def test_cdg_keeps_up_with_full_rows_sung_without_a_pause(tmp_path):
    lines = [line("Wa/ves roll on/ward home", 3000 + 1500 * n, beat_ms=250) for n in range(6)]
    sung = attach_audio(song(*lines, style=STYLE), DEMO_AUDIO, to_ms=14_000)
    render(sung, path := tmp_path / "song.cdg", Progress())
    layout = lay_out(replace(sung, style=cdg.fitted(STYLE)), cdg.SIZE)
    pieces = [piece for piece in layout.pieces if piece.role is Role.LYRIC]
    times = [piece.cells[0].start_ms - 300 for piece in pieces]
    *frames, last = video_frames(path, [*times, 13_900])
    for piece, frame in zip(pieces, frames, strict=True):
        rows, columns = ink(piece._replace(baseline=round(piece.baseline)))
        assert masks(frame)[1][rows + 12, columns + 6].all()
    assert len(np.unique(last.reshape(-1, 3), axis=0)) == 1


def test_plain_ass_fills_hebrew_from_the_right(tmp_path):
    export(sample("hebrew"), path := tmp_path / "song.ass", format="ass-plain")
    (frame,) = ass_frames(path, SIZE, [1400]).astype(int)
    gold, white = frame[..., 0] - frame[..., 2] > 140, frame.min(axis=2) > 200
    assert extent(gold)[0] >= extent(white)[2] - 2


@pytest.mark.parametrize(
    "text",
    [
        r"{\b1} a\Nb <3 & [x] \h }",
        "AVATAR fi/nal To/wn",
        "空^そら_へ",
        "שלום OK 12 (עולם)!",
        "مر/حبا بك",
    ],
)
def test_libass_draws_what_the_preview_is_given(text, tmp_path):
    """The layout's own outlines cover the same pixels, so no text was taken for a tag."""
    sung = song(line(text, 1000), style=replace(STYLE, size=110))
    export(sung, path := tmp_path / "song.ass")
    size = Size(1280, 720)
    drawn = masks(ass_frames(path, size, [500])[0])[1]
    expected = np.zeros_like(drawn)
    for piece in lay_out(sung, size).at(500):
        expected[ink(piece)] = True
    assert (drawn & expected).sum() / drawn.sum() > 0.97
    assert (drawn & expected).sum() / expected.sum() > 0.75
