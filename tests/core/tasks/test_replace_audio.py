import numpy as np
import pytest
import soundfile
from msgspec.structs import replace

from singline.core.audio.clip import Clip
from singline.core.audio.decode import fingerprint, read_mono
from singline.core.audio.tape import read_tape
from singline.core.base.progress import Progress
from singline.core.song.document import FindingKind, Recording, Source
from singline.core.song.review import accept
from singline.core.tasks.replace_audio import compare_mixes, remember_mix, replace_audio
from support.invariants import violations
from support.shared import audio_of, needs_shared
from support.songs import timed_song

pytestmark = needs_shared
RATE = 22_050


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))


@pytest.fixture(scope="module")
def music():
    return read_mono(audio_of("es-fantasma"), RATE, Progress(), from_ms=20_000, to_ms=60_000)


def saved(path, samples):
    soundfile.write(path, samples, RATE)
    return Recording(str(path), fingerprint(path), len(samples) * 1000 // RATE)


def song_on(recording):
    song = timed_song("a b", "c d", "e f", "g h", first=3000, pause=8000)  # at 3, 12, 21, 30 s
    return replace(accept(song, [line.id for line in song.lines]), recording=recording)


def carried(song, new):
    return replace_audio(song, new, compare_mixes(song.recording, new, Progress()))


def test_pins_follow_an_added_bar_in_a_new_mix_saved_over_the_old(tmp_path, music):
    path = tmp_path / "song.wav"
    song = song_on(saved(path, music))
    remember_mix(song.recording, read_tape(Clip(path), Progress()), Progress())
    duller = np.convolve(music, [0.2, 0.3, 0.2], "same")
    new = saved(path, np.r_[np.zeros(7342), duller[: 16 * RATE], duller[14 * RATE :]])
    after = carried(song, new)
    starts = [line.start_ms for line in after.lines]
    assert starts == pytest.approx([3333, 12_333, 23_333, 32_333], abs=10)
    assert {word.start.source for word in after.words} == {Source.PERSON}
    (finding,) = after.findings
    assert finding.kind is FindingKind.AUDIO_CHANGED
    assert "2.0 s longer" in finding.message
    assert after.recording == new


def test_a_line_that_was_cut_out_is_flagged_and_stays_in_order(tmp_path, music):
    song = song_on(saved(tmp_path / "old.wav", music))
    after = carried(
        song, saved(tmp_path / "new.wav", np.r_[music[: 10 * RATE], music[20 * RATE :]])
    )
    assert [after.lines[row].start_ms for row in (0, 2, 3)] == [3000, 11_000, 20_000]
    assert song.lines[1].id in after.findings[0].line_ids
    assert violations(after) == []


def test_other_music_moves_nothing_and_says_so(tmp_path, music):
    song = song_on(saved(tmp_path / "old.wav", music))
    other = read_mono(audio_of("es-miedo"), RATE, Progress(), from_ms=20_000, to_ms=60_000)
    after = carried(song, saved(tmp_path / "new.wav", other))
    assert after.rows == song.rows
    assert "not like" in after.findings[0].message
