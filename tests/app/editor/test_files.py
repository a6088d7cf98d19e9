import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from msgspec.structs import replace
from PySide6.QtCore import Qt

from singline.core.audio.decode import read_mono
from singline.core.base.progress import Progress
from singline.core.song.document import Source, Stamp
from singline.core.song.project import open_project
from support.demo import DEMO_LYRICS
from support.editor_window import click_button, wait_until
from support.songs import word

LRC = "[00:01.00]first line\nstray prose\n[00:04.00]second line\n"


def test_audio_and_lyrics_join_up_in_either_order(start, audio, tmp_path):
    for name in ("words.txt", "song.txt"):
        (tmp_path / name).write_bytes(DEMO_LYRICS.read_bytes())
    for paths in (
        [audio, DEMO_LYRICS],
        [tmp_path / "words.txt", audio],
        [tmp_path / "song.txt", audio],
    ):
        user = start().open(paths[0])
        user.drop(paths[1], on=user.desk.lyrics.viewport())
        user.settle()
        assert (user.song.recording.path, len(user.song.lines)) == (str(audio), 4)
        assert user.window.player.tape.duration_ms > 20_000


def test_saving_never_writes_an_imported_file(start, tmp_path, audio):
    lrc = tmp_path / "song.lrc"
    lrc.write_text(LRC)
    user = start().open(lrc)
    assert "line 2" in user.banners
    assert user.song.recording.path == str(audio)
    user.will_answer(lrc)
    user.press("Alt+Right", "Ctrl+S")
    assert lrc.read_text() == LRC
    assert open_project(tmp_path / "song.lrc.singline") == user.song


def test_importing_a_timed_file_keeps_the_style_and_the_language(user, tmp_path):
    (tmp_path / "other.lrc").write_text(LRC)
    user.session.edit("Style", lambda song: replace(song, style=replace(song.style, size=99)))
    user.will_answer(tmp_path / "other.lrc")
    user.press("Ctrl+I")
    user.settle()
    assert user.song.lines[0].text == "first line"
    assert (user.song.style.size, user.song.language) == (99, "en")


def test_one_song_is_never_saved_over_another(user, project, audio, tmp_path):
    saved = project.read_bytes()
    user.open(audio)
    user.paste("other words")
    user.will_answer(project, "Cancel")
    user.press("Ctrl+S")
    assert project.read_bytes() == saved
    assert user.session.unsaved


def test_saving_over_another_programs_change_asks_and_keeps_it(user, project):
    project.write_text("theirs")
    os.utime(project, (1, 1))
    user.will_answer("Replace")
    user.press("Alt+Right", "Ctrl+S")
    assert project.with_name("song.singline.bak").read_text() == "theirs"


def test_closing_opening_and_dropping_ask_about_unsaved_work(user, project, audio):
    user.press("Alt+Right")
    edited = user.song
    for leave in (user.window.close, lambda: user.press("Ctrl+N"), lambda: user.drop(audio)):
        user.will_answer("Cancel")
        leave()
        user.settle()
        assert (user.song, user.window.isVisible()) == (edited, True)
    user.will_answer("Save")
    user.open(audio)
    assert open_project(project) == edited
    assert not user.song.lines


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mp3", b""),
        ("a.wav", b"RIFF not sound"),
        ("a.singline", b"{"),
        ("a.srt", b"\x00\xff\x07"),
    ],
)
def test_a_bad_file_gets_a_sentence_and_loses_nothing(user, tmp_path, name, content):
    before = user.song
    (tmp_path / name).write_bytes(content)
    user.will_answer("OK")
    user.open(tmp_path / name)
    assert name in user.asked[0]
    assert user.song == before


def test_a_failed_save_says_so_and_keeps_the_work(user, project):
    project.parent.joinpath("gone").mkdir()
    user.will_answer(project.parent / "gone" / "b.singline")
    user.press("Ctrl+Shift+S", "Alt+Right")
    user.session.project.unlink()
    user.session.project.parent.rmdir()
    user.will_answer("OK")
    user.press("Ctrl+S")
    user.settle()
    assert "Cannot write" in user.asked[-1]
    assert user.session.unsaved


KILLED = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from singline.app.editor.model.process import ModelProcess
from singline.app.editor.window import Window
application = QApplication([])
window = Window(ModelProcess())
window.files.open([Path(sys.argv[1])])
window.commands.actions["start-later"].trigger()
application.exec()
"""


def test_unsaved_work_survives_a_kill(start, project, home):
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    user = start()
    with subprocess.Popen([sys.executable, "-c", KILLED, project], env=environment) as other:
        try:
            wait_until(lambda: list(home.glob("data/recovery/*.json")))
            user.window.recovering.offer()
            assert not user.banners  # that window is still alive
        finally:
            other.kill()
    user.window.recovering.offer()
    wait_until(lambda: "Counting" in user.banners)
    click_button(user.window.messages, "Recover")
    user.press("Ctrl+S")
    assert word(open_project(project), "one").start == Stamp(1010, Source.PERSON)
    wait_until(lambda: not list(home.glob("data/recovery/*.json")))


def test_moved_audio_is_relinked_and_editing_works_meanwhile(start, project, audio):
    moved = audio.rename(audio.with_name("moved.ogg"))
    user = start().open(project)
    assert "song.ogg" in user.banners
    user.press("Alt+Right")
    user.will_answer(moved)
    click_button(user.window.messages, "Relink…")
    user.settle()
    assert (user.song.recording.path, word(user.song, "one").start.ms) == (str(moved), 1010)
    assert not user.banners


def test_a_new_mix_is_noticed_and_takes_the_times_in_one_step(user, audio):
    user.press("P")
    before, samples = user.song, read_mono(audio, 22_050, Progress())
    soundfile.write(audio, np.r_[np.zeros(33_075), 0.7 * samples], 22_050, format="WAV")
    user.window.audio.check_file()
    user.settle()
    assert "has changed" in user.banners
    click_button(user.window.messages, "Replace Audio")
    user.settle()
    assert word(user.song, "one").start == Stamp(2500, Source.PERSON)
    assert not user.banners
    user.press("Ctrl+Z")
    assert user.song == before


def tick(*names):
    def answer(dialog):
        for name, item in dialog.items.items():
            chosen = not names or name in names
            item.setCheckState(0, Qt.CheckState.Checked if chosen else Qt.CheckState.Unchecked)
        click_button(dialog, "Export")

    return answer


def test_every_format_is_exported_with_its_losses_and_opens_again(user, tmp_path):
    known = set(tmp_path.iterdir())
    user.will_answer(tick())
    user.press("Ctrl+E")
    user.settle()
    user.will_answer("OK")
    click_button(user.window.messages, "Show All")
    user.settle()
    assert "song.srt: Not kept: word times" in user.asked[-1]
    written = set(tmp_path.iterdir()) - known
    assert len(written) > 12
    for path in sorted(path for path in written if path.suffix != ".ogg"):
        assert "five" in user.open(path).desk.lyrics.sheet, path


def test_an_export_replaces_nothing_unasked(user, tmp_path):
    (tmp_path / "song.srt").write_text("mine")
    user.will_answer(lambda dialog: (tick("srt", "lrc")(dialog), dialog.reject()), "Cancel")
    user.press("Ctrl+E")
    assert (tmp_path / "song.srt").read_text() == "mine"
    assert not (tmp_path / "song.lrc").exists()


def test_quitting_during_an_export_asks(user, tmp_path):
    user.window.jobs.hold(600_000)
    user.will_answer(tick("srt"), "Cancel")
    user.press("Ctrl+E")
    assert not user.window.close()
    user.window.jobs.hold(0)
    user.settle()
    assert "being exported" in user.asked[-1] and (tmp_path / "song.srt").exists()
