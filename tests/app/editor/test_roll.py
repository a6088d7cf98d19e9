from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from singline.core.audio.audition import Passage, audition
from singline.core.song.document import NoteKind
from singline.core.song.project import save_project
from singline.core.song.retime import map_times
from singline.core.tasks.load import load_song
from support.editor_window import LEFT, NO_KEYS, wait, wait_until
from support.null_sink import HAVE_PULSE, RATE
from support.singer import PITCHES, TUNE, pitches, sung_song, voice


@pytest.fixture
def singer(start, tmp_path):
    """At a timed song with no notes yet."""
    save_project(sung_song(tmp_path / "up.wav"), tmp_path / "up.singline")
    return start().open(tmp_path / "up.singline")


@pytest.fixture
def charter(singer):
    singer.press("F9")
    singer.settle()
    return singer


def keys(user):
    return user.timeline.roll.keys(user.timeline.rows.pitch)


def place(user, ms, pitch):
    return QPoint(round(user.window.view.x_of(ms)), round(keys(user).y_of(pitch)))


def spans(user):
    return [(note.start_ms, note.end_ms) for note in user.song.notes]


def strongest_hertz(sound, rate):
    return np.abs(np.fft.rfft(sound, 4 * rate)).argmax() / 4


def test_notes_are_found_corrected_by_keys_and_undone(charter):
    assert pitches(charter.song) == PITCHES
    charter.press("Up", "Right", "Right", "Shift+Down", "Right", "8", "J", "Down")
    assert pitches(charter.song) == [58, 60, 50, 64, 58, 59, 55, 57]
    assert list(charter.song.notes)[3].kind is NoteKind.GOLDEN and "A♯3" in charter.status
    charter.press("C", "Alt+Right", "Up")
    assert spans(charter)[4:6] == [(3500, 3760), (3760, 4000)]
    charter.press("Del", "Shift+F9")
    assert pitches(charter.song)[:5] == [58, 60, 50, 64, None]
    charter.press(*["Ctrl+Z"] * 9)
    assert pitches(charter.song) == PITCHES
    charter.press("4", "Up")
    assert charter.selected == ["one"] and pitches(charter.song) == PITCHES


def test_a_notes_key_can_be_rebound_and_keeps_its_meaning_for_words(charter):
    def rebind(dialog):
        dialog.tree.setCurrentItem(dialog.items["note-raise"])
        QTest.keyClick(dialog.recorder, "x")
        dialog.confirm.click()

    charter.will_answer(rebind)
    charter.press("F1")
    charter.focus()
    charter.press("X", "2", "X")
    assert (pitches(charter.song)[0], charter.selected) == (58, ["four"])


def test_a_line_with_no_pitch_long_after_another_can_be_stepped_through(start, tmp_path):
    song = sung_song(tmp_path / "up.wav", voice([*TUNE[:3], (2000, 2500, 66)]))
    save_project(map_times(song, lambda ms: ms + 40_000 * (ms > 3000)), tmp_path / "up.singline")
    user = start().open(tmp_path / "up.singline")
    user.press("F9")
    user.settle()
    user.press("X", "Right")
    assert user.selected == ["fi"]


def test_the_mouse_moves_a_pitch_an_edge_and_gives_up_on_escape(charter):
    charter.hold(place(charter, 1250, 57))
    for pitch in (58, 59):
        charter.move(place(charter, 1250, pitch))
    charter.release(place(charter, 1250, 59))
    charter.drag(place(charter, 2480, 64), 180)
    QTest.mouseDClick(charter.timeline, LEFT, NO_KEYS, place(charter, 3700, 62))
    assert pitches(charter.song)[:5] == [59, 60, 62, 64, 62]
    assert spans(charter)[3] == (2000, 2680)
    before = charter.song
    charter.hold(place(charter, 4750, 57))
    charter.move(place(charter, 4750, 60))
    assert charter.song != before
    charter.press("Ctrl+Z", "8", "Esc")
    charter.release(place(charter, 4750, 60))
    assert charter.song == before
    charter.press(*["Ctrl+Z"] * 3)
    assert pitches(charter.song) == PITCHES


def test_the_models_notes_follow_the_times_and_play_with_the_song(charter):
    charter.press("2", "Right", "Right", *["Ctrl+Left"] * 5)  # "three" over the end of "two"
    roll, player = charter.timeline.roll, charter.window.player
    assert [pick.note.pitch for pick in roll.in_view][1:4] == [60, 62, 64]
    assert [pick.sung.text for pick in roll.in_view][1:4] == ["two", "three", "three"]
    wait_until(lambda: player.tones[3].end_ms == 2250)
    tones = [tone._replace(start_ms=0, end_ms=900) for tone in player.tones[:1]]
    for speed in (1, 0.5):
        blocks = audition(player.tape, Passage(0, 500, speed), tuple, lambda: tones)
        sound = np.concatenate(list(blocks))[:, 0]
        assert strongest_hertz(sound, player.tape.rate) == pytest.approx(220, abs=1.5)
    charter.press("O")
    assert not player.tones


@pytest.mark.skipif(not HAVE_PULSE, reason="PulseAudio is not installed")
def test_a_corrected_note_is_heard(charter, recorder):
    def hertz_heard(key):
        recorder.take()
        charter.press(key)
        wait(450)
        return strongest_hertz(np.r_[recorder.take()[0], 0], RATE)

    # A busy machine can starve the speaker or the recorder, so the note is asked for again.
    assert any(abs(hertz_heard(key) - 440) < 6 for key in ["Shift+Up", *"I" * 20])


def test_silence_is_explained_and_changes_nothing(start, tmp_path):
    save_project(sung_song(tmp_path / "up.wav", voice([])), tmp_path / "up.singline")
    user = start().open(tmp_path / "up.singline")
    user.will_answer("OK")
    user.press("F9")
    user.settle()
    assert "silent" in user.asked[0] and not user.session.unsaved


def test_a_playable_folder_is_exported_with_notes_that_nobody_asked_for(singer, tmp_path):
    def tick(dialog):
        assert not dialog.bpm.isEnabled()
        for name in ("ultrastar", "ultrastar-folder"):
            dialog.items[name].setCheckState(0, Qt.CheckState.Checked)
        dialog.bpm.setText("287,5")
        dialog.confirm.click()

    singer.will_answer(tick)
    singer.press("Ctrl+E")
    singer.settle()
    chart = load_song(tmp_path / "Bo - Up" / "Bo - Up.txt").song
    assert pitches(chart) == PITCHES and Path(chart.recording.path).name == "Bo - Up.mp3"
    for path in (tmp_path / "Bo - Up" / "Bo - Up.txt", tmp_path / "up.txt"):
        assert "#BPM:287.5\n" in path.read_text().replace(",", ".")
