from contextlib import closing

import numpy as np
import pytest
import soundfile

from singline.core.audio.decode import read_mono
from singline.core.base.errors import Cancelled, ModelError
from singline.core.base.progress import Progress
from singline.core.learn.normal import word_error_rate
from singline.core.song.document import Song
from singline.core.tasks.align import align_song, attach_audio
from singline.core.tasks.transcribe import NoSinging, transcribe_clips, transcribe_song
from singline.core.text.letters import folded
from singline.core.text.sheet import read_sheet
from support.demo import DEMO_AUDIO, DEMO_LYRICS, demo_words
from support.invariants import violations
from support.local_hub import LocalHub
from support.shared import SONGS, audio_of, needs_shared
from support.tiny_lyrics import RATE, sing, tiny_lyrics

LYRICS = DEMO_LYRICS.read_text("utf-8")
TINY = "openai/whisper-tiny"


def recorded(folder, samples):
    soundfile.write(folder / "sound.wav", samples, RATE)
    return attach_audio(Song(), folder / "sound.wav")


@pytest.mark.parametrize(("model", "most_wrong"), [("fast", 0.1), (TINY, 0.3)])
def test_the_demo_comes_back_in_its_lines_and_on_time(model, most_wrong):
    typed = attach_audio(read_sheet("Not these words"), DEMO_AUDIO)
    song = transcribe_song(typed, Progress(), model=model)
    assert word_error_rate(LYRICS, song.sheet, "en") <= most_wrong
    starts = {line: start_ms for _, start_ms, _, line in reversed(demo_words())}
    assert [line.start_ms for line in song.lines] == pytest.approx(sorted(starts.values()), abs=300)
    assert (song.language, song.model, song.recording) == ("en", "fast", typed.recording)
    assert not violations(song)
    assert min(row.id for row in song.rows) >= typed.next_id


def test_a_ctc_model_writes_hangul_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    sound = sing([("alo", 0.5), ("\u1112\u1161\u11ab", 1.5), ("mi", 2.4)], 3.5)
    song = transcribe_song(recorded(tmp_path, sound), Progress(), model=str(tiny_lyrics()))
    assert [word.text for word in song.words] == ["Alo", "한", "mi"]
    assert [word.start.ms for word in song.words] == pytest.approx([500, 1500, 2400], abs=150)


def test_silence_is_called_silence(tmp_path):
    with pytest.raises(NoSinging, match="is silent"):
        transcribe_song(recorded(tmp_path, np.zeros(RATE)), Progress(), model="fast")


@needs_shared
@pytest.mark.parametrize("model", ["fast", TINY])
def test_an_instrumental_gets_no_words(model):
    song = attach_audio(Song(), audio_of("es-te-amo"), from_ms=10_000, to_ms=20_000)
    with pytest.raises(NoSinging, match="instrumental"):
        transcribe_song(song, Progress(), model=model)


@needs_shared
def test_a_real_song_keeps_its_language_and_its_break_stays_empty():
    song = attach_audio(Song(), audio_of("es-te-amo"), from_ms=68_000, to_ms=120_000)
    song = transcribe_song(song, Progress(), model="fast")
    starts = [word.start.ms for word in song.words]
    assert song.language == "es" and starts[0] < 75_000 and starts[-1] > 113_000
    assert not [ms for ms in starts if 88_000 < ms < 110_000]
    assert len(song.sections) == 2
    true_words = set((SONGS / "es-te-amo" / "lyrics.txt").read_text("utf-8").split())
    assert np.mean([folded(word.text) in true_words for word in song.words]) > 0.8


def test_clips_are_transcribed_by_any_family():
    clip = read_mono(DEMO_AUDIO, RATE, Progress(), None, 0, demo_words()[7][1])
    for model in ("fast", TINY):
        [text] = transcribe_clips([clip], model, Progress())
        assert "down the river" in text.lower()


def test_cancelling_stops_the_search():
    progress = Progress(lambda step: step.label.startswith("Writing") and progress.cancel())
    with pytest.raises(Cancelled):
        transcribe_song(attach_audio(Song(), DEMO_AUDIO), progress, model="fast")


def test_a_model_that_cannot_do_the_job_says_so():
    song = attach_audio(read_sheet(LYRICS, "ja"), DEMO_AUDIO)
    with pytest.raises(ModelError, match="cannot write ja"):
        transcribe_song(song, Progress(), model="fast")
    for model in ("whisper", TINY):
        with pytest.raises(ModelError, match="cannot time lyrics"):
            align_song(song, Progress(), model=model)


def test_a_refused_model_is_named(tmp_path, monkeypatch):
    server = LocalHub(tmp_path)
    for name in ("SINGLINE_HOME", "HF_HUB_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("HF_ENDPOINT", server.address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with closing(server), pytest.raises(ModelError, match=r"whisper-x model cannot be fetched"):
        transcribe_song(attach_audio(Song(), DEMO_AUDIO), Progress(), model="someone/whisper-x")
