import av
import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from singline.core.layout.pieces import rgba
from singline.core.layout.presets import load_preset
from support.editor_window import click_button, wait_until


def pixels(widget):
    image = (
        widget.grab(widget.screen_area()).toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    )
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def columns_of(picture, colour):
    """Where a colour begins and ends, as parts of the picture's width."""
    found = (np.abs(picture.astype(int) - rgba(colour)[:3]).max(axis=2) < 40).any(axis=0)
    return np.flatnonzero(found)[[0, -1]] / picture.shape[1] if found.any() else None


def control(user, kind, name):
    user.desk.tabs.setCurrentIndex(2)
    user.settle()
    return next(c for c in user.desk.style_pane.findChildren(kind) if c.accessibleName() == name)


def render(user, name, resolution="720p"):
    def answer(dialog):
        dialog.file.setText(str(name))
        dialog.resolution.setCurrentText(resolution)
        click_button(dialog, "Render")

    user.will_answer(answer)
    user.press("Ctrl+Shift+E")


def test_the_preview_shows_what_is_rendered_while_renders_queue(user, tmp_path):
    user.desk.tabs.setCurrentIndex(3)
    user.fill(user.desk.song_pane.end, "3")
    user.window.jobs.hold(600_000)  # or the first might finish while the others are asked for
    for name in "abc":
        render(user, tmp_path / name)
    renders = user.desk.renders
    user.press_entry(renders, "Rendering", "Cancel")
    user.press_entry(renders, "Waiting", "Cancel")
    user.window.jobs.hold(0)
    user.press("Alt+Right")
    wait_until(lambda: not renders.unfinished)
    assert [each.outcome for each in renders.renders] == ["Cancelled", "Done", "Cancelled"]
    assert [path.name for path in tmp_path.glob("*.mp4")] == ["b.mp4"]

    with av.open(str(tmp_path / "b.mp4")) as video:
        frame = next(frame for frame in video.decode(video=0) if frame.time >= 1.7)
        rendered = frame.to_ndarray(format="rgb24")
    user.window.listening.seek(round(frame.time * 1000))
    user.press("F11")
    wait_until(lambda: user.desk.preview.isFullScreen() and user.desk.preview.screen_layout)
    colour = user.song.style.sung_colour
    shown = columns_of(pixels(user.desk.preview), colour)
    assert shown == pytest.approx(columns_of(rendered, colour), abs=0.01)
    wait_until(user.desk.preview.hasFocus)
    user.press("Esc")
    assert user.desk.preview.window() is user.window


def test_a_style_change_shows_in_the_preview_and_is_saved_as_a_preset(user):
    user.window.listening.seek(2400)

    def width():
        found = columns_of(pixels(user.desk.preview), user.song.style.sung_colour)
        return 0 if found is None else found[1] - found[0]

    wait_until(width)
    before = width()
    user.fill(control(user, QDoubleSpinBox, "Size"), "140")
    wait_until(lambda: width() > 1.4 * before)
    user.will_answer(lambda dialog: (dialog.setTextValue("Big"), dialog.accept()))
    click_button(user.desk.style_pane, "Save…")
    assert load_preset("Big").size == 140
    QTest.keyClicks(control(user, QComboBox, "Preset"), "v")
    assert user.song.style.portrait


def test_a_videos_picture_lies_behind_and_its_track_and_part_can_be_chosen(start, tmp_path):
    path = tmp_path / "episode.mkv"
    with av.open(str(path), "w") as film:
        video = film.add_stream("mpeg4", 5, width=64, height=36)
        tracks = [film.add_stream("flac", 8000, layout="mono") for _ in range(2)]
        for number in range(20):
            picture = np.full((36, 64, 3), (255, 0, 0) if number < 10 else (0, 255, 0), np.uint8)
            film.mux(video.encode(av.VideoFrame.from_ndarray(picture)))
        for level, track in enumerate(tracks):
            frame = av.AudioFrame.from_ndarray(
                np.full((1, 32_000), 9000 * level, np.int16), "s16", "mono"
            )
            frame.sample_rate, frame.pts = 8000, 0
            film.mux([*track.encode(frame), *track.encode(None)])
        film.mux(video.encode(None))
    user = start().open(path)
    for ms, colour in ((3000, "#00FF00"), (500, "#FF0000")):
        user.window.listening.seek(ms)
        wait_until(lambda c=colour: columns_of(pixels(user.desk.preview), c) is not None)
    user.desk.tabs.setCurrentIndex(3)
    pane = user.desk.song_pane
    wait_until(pane.track.isEnabled)
    QTest.keyClicks(pane.track, "2")
    user.fill(pane.start, "0:01.5")
    user.fill(pane.title, "Opening [*]")
    user.settle()
    assert (user.song.recording.track, user.song.recording.from_ms) == (1, 1500)
    assert user.window.player.tape.peaks.loudest > 0.1
    assert user.window.windowHandle().title() == "• Opening [*] — Singline"
