import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PySide6.QtTest import QTest

from singline.app.editor.dialogs.output import BEAT_MS, TAPS
from singline.core.song.document import Source
from singline.core.song.project import open_project
from support.editor_window import click_button, wait, wait_until
from support.invariants import violations
from support.null_sink import HAVE_PULSE, RATE, cursor_errors_ms, null_sink, write_vbr_mp3
from support.songs import word

needs_pulse = pytest.mark.skipif(not HAVE_PULSE, reason="PulseAudio is not installed")


def test_each_audition_key_plays_its_passage(user):
    user.press("X", "Shift+Right")  # 3500 to 4500
    passages = {"S": (3500, 4500), "R": (3500, 5000), "Q": (3000, 3500), "W": (4500, 5000)}
    for key, span in {**passages, "E": (3500, 4000), "D": (4000, 4500)}.items():
        user.press(key)
        assert user.window.player.passage[:2] == span
    wait_until(lambda: user.window.player.passage is None)
    assert user.window.player.position_ms == 3500


def test_a_loop_keeps_up_with_edits_clicks_and_speed(user):
    player = user.window.player
    user.press("L", "K", "Alt+Right", "-")
    assert player.passage == (1010, 1500, 0.9, True)
    assert player.clicks_ms[:2] == [1010, 1500]
    user.press("L")
    assert player.passage is None


def test_playback_lights_the_sung_word_and_the_view_follows(user):
    view, lyrics = user.window.view, user.desk.lyrics
    user.press(*["Ctrl+="] * 6, "L", "L", "Space")
    wait_until(lambda: len(lyrics.extraSelections()) == 2 and view.start_ms > 1200)
    sung = user.session.blocks.at(1, user.window.player.position_ms)
    user.press("Space")
    assert sung is None or user.window.player.position_ms >= sung.start_ms
    assert len(lyrics.extraSelections()) == 1


def test_a_song_is_timed_by_hand_with_no_model_and_no_audio(start):
    user = start()
    user.press("Ctrl+N")
    user.paste("la di\nda")
    user.press("Esc", "Home", "T")
    player, tapped = user.window.player, []
    for key in "TTTY":
        wait(60)
        tapped.append(player.position_ms)
        user.press(key)
    assert player.passage is None
    starts = [each.start for each in user.song.words]
    assert [s.ms for s in starts] == sorted({s.ms for s in starts})
    assert all(s.source is Source.TAP and s.ms >= at for s, at in zip(starts, tapped, strict=False))
    assert word(user.song, "da").end.ms >= tapped[-1]
    user.press("Ctrl+Z")
    assert not user.session.blocks.timed


def test_one_line_is_tapped_again_after_a_run_up(user):
    before, player = user.song, user.window.player
    user.press("X", "Shift+T")
    assert player.passage.start_ms == 1000
    user.window.listening.seek(3200)
    user.press("T", "Backspace")
    assert user.song == before
    user.window.listening.seek(3200)
    user.press("T", "T", "T", "T", "Space")
    assert {w.start.source for w in user.song.lines[1].words} == {Source.TAP}
    assert (user.song.lines[0], user.song.lines[3]) == (before.lines[0], before.lines[3])
    assert violations(user.song) == []


@needs_pulse
def test_the_cursor_agrees_with_the_sound_from_any_seek_in_a_vbr_mp3(start, recorder, tmp_path):
    write_vbr_mp3(tmp_path / "noise.mp3", 30)
    user = start().open(tmp_path / "noise.mp3")
    player = user.window.player
    user.press("Esc")

    def error_ms(from_ms):
        user.window.listening.seek(from_ms)
        user.press("Space")
        wait_until(lambda: player.position_ms > from_ms + 150)
        recorder.take()
        wait(100)
        sightings = [(time.monotonic(), player.position_ms) for _ in range(3)]
        wait(150)
        user.press("Space")
        return abs(np.median(cursor_errors_ms(recorder, player.tape, sightings)))

    for from_ms in (700, 13_333, 27_500):
        # A busy machine can starve the sink or the recorder for a moment, so each has more tries.
        assert any(error_ms(from_ms) <= 10 for _ in range(8))


@needs_pulse
def test_an_audition_is_sample_exact(start, recorder, tmp_path):
    write_vbr_mp3(tmp_path / "noise.mp3", 6)
    user = start().open(tmp_path / "noise.mp3")
    expected = user.window.player.tape.stereo(4 * RATE, 4 * RATE + RATE // 10)[:, 0]

    def heard():
        recorder.take()
        user.window.listening.audition(4000, 4100)
        wait_until(lambda: user.window.player.passage is None)
        wait(60)
        return np.trim_zeros(recorder.take()[0])

    assert any(np.array_equal(heard(), expected) for _ in range(8))


@needs_pulse
def test_the_tap_test_measures_latency_and_the_cursor_allows_for_it(user):
    def tap_late(dialog):
        click_button(dialog, "Tap Test")
        dialog.player.play(dialog.player.passage._replace(start_ms=500 + BEAT_MS + 200, speed=1e-4))
        for _ in range(TAPS):
            QTest.keyClick(dialog, " ")
        click_button(dialog, "Use")

    user.will_answer(tap_late)
    user.command("latency")
    user.press("Space")
    assert user.window.player.latency_ms == pytest.approx(200, abs=20)


UNPLUGGED = """
import os, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.window import Window
from support.editor_window import User, wait, wait_until
application = QApplication([])
user = User(Window(ModelProcess())).open(Path(sys.argv[1]))
user.press("L")
wait_until(lambda: user.window.player.position_ms > 1050)
os.kill(int(sys.argv[2]), 9)
wait(200)
user.press("S")
wait_until(lambda: "no sound device" in user.status)
user.press("Alt+Right", "S", "Esc", "Ctrl+S")
user.window.close()
"""


@needs_pulse
def test_losing_the_sound_device_never_stops_editing(project, home, pytestconfig):
    with null_sink() as (address, server):
        settings = {"PULSE_SERVER": address, "QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-c", UNPLUGGED, project, str(server.pid)]
        folder = pytestconfig.rootpath / "tests"
        subprocess.run(command, env=os.environ | settings, cwd=folder, check=True, timeout=300)
    assert word(open_project(project), "one").start.ms == 1010
