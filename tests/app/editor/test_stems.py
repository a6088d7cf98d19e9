import numpy as np
import pytest

from singline.core.audio.decode import read_mono
from singline.core.base.progress import Progress
from singline.core.song.project import save_project
from singline.core.song.stems import StemKind, Stems
from singline.core.tasks.align import attach_audio
from support.editor_window import click_button, wait_until
from support.songs import timed_song
from support.stems import RATE, stems, write, write_mix
from support.tiny_demucs import write_tiny_demucs


@pytest.fixture
def project(tmp_path):
    mix = write_mix(tmp_path / "song.wav", seconds=8)
    song = attach_audio(timed_song("one two three"), mix, from_ms=1000, to_ms=4000)
    save_project(song, tmp_path / "song.singline")
    return tmp_path / "song.singline"


def second_two(user):
    """Of what is drawn and played."""
    tape = user.window.player.tape
    return tape.mono(2 * tape.rate, 3 * tape.rate)


def test_own_stems_are_shown_played_and_rendered_on_the_mixs_clock(user, tmp_path):
    vocals, accompaniment = (stem[: 8 * RATE] for stem in stems())
    for kind, samples, offset_ms in zip(
        StemKind, (vocals, accompaniment), (400, -300), strict=True
    ):
        user.will_answer(write(tmp_path / f"{kind}.wav", samples, offset_ms))
        user.command(f"open {kind} file")
        user.settle()
        assert np.allclose(second_two(user), samples[2 * RATE : 3 * RATE], atol=1e-3)
        assert user.window.toolbar.sound.currentText() != "Mix"
    user.press("Space", "Ctrl+1")
    assert user.window.player.passage
    assert np.allclose(second_two(user), (vocals + accompaniment)[2 * RATE : 3 * RATE], atol=1e-3)

    def without_vocals(dialog):
        dialog.kind.setCurrentIndex(dialog.kind.findData(".cdg"))
        click_button(dialog, "Without the vocals")
        click_button(dialog, "Render")

    user.will_answer(without_vocals)
    user.press("Space", "Ctrl+3", "Ctrl+Shift+E")
    user.settle()
    played = read_mono(tmp_path / "song (karaoke).mp3", RATE, Progress())[RATE : 2 * RATE]
    left = played - accompaniment[2 * RATE : 3 * RATE]
    assert left.std() < vocals[2 * RATE : 3 * RATE].std() / 3
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (user.song.recording.stems, user.window.stemming.shown) == (Stems(), None)


def test_stems_are_separated_when_wanted_and_a_failure_changes_nothing(
    start, project, own_model, tmp_path
):
    user = start(own_model).open(project)
    before, tiny = user.song, write_tiny_demucs(tmp_path / "tiny")

    def with_tiny(dialog):
        dialog.picker.other.setText(str(tiny))
        click_button(dialog, "Separate")

    user.will_answer(with_tiny)
    user.press("Ctrl+2")
    wait_until(lambda: any(job.title == "Separating" for job in user.window.jobs.running))
    wait_until(user.window.status.cancel.isVisible)
    click_button(user.window.status, "Cancel")
    user.settle()
    user.will_answer("Separate", "OK")
    user.press("Ctrl+2")
    user.settle()
    assert "htdemucs_ft model cannot be fetched" in user.asked[-1]
    assert (user.song, user.window.toolbar.sound.currentText()) == (before, "Mix")

    user.will_answer(with_tiny)
    user.command("listen to the vocals")
    user.settle()
    assert user.song.recording.stems == Stems(separator=str(tiny), hear_vocals=True)
    total = 0
    for key in ("Ctrl+2", "Ctrl+3"):
        user.press(key)
        user.settle()
        total += second_two(user)
    mix = read_mono(tmp_path / "song.wav", 44_100, Progress(), None, 2000, 3000)
    assert np.allclose(total, mix, atol=2e-3)
    user.will_answer(tmp_path)
    user.command("export stems")
    user.settle()
    assert all((tmp_path / f"song.{kind}.wav").exists() for kind in StemKind)
