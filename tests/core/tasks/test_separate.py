import shutil
import sys

import numpy as np
import pytest
import soundfile
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.audio.clip import open_clip
from singline.core.audio.decode import read_mono
from singline.core.base.errors import AudioError, Cancelled, OutputError, SinglineError
from singline.core.base.progress import Progress
from singline.core.song.document import Song
from singline.core.song.project import open_project, save_project
from singline.core.song.stems import StemKind
from singline.core.tasks.align import attach_audio
from singline.core.tasks.own_stem import with_stem
from singline.core.tasks.separate import (
    as_heard,
    is_at_hand,
    ready_source,
    ready_stem,
    separate,
    source_of,
)
from singline.core.tasks.write_stems import write_stems
from support.stems import RATE, stems, write, write_mix
from support.tiny_demucs import write_tiny_demucs

VOCALS, ACCOMPANIMENT = StemKind


@pytest.fixture(autouse=True)
def cached(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "cache" / "stems"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return str(write_tiny_demucs(tmp_path_factory.mktemp("model")))


@pytest.fixture(scope="module")
def mix(tmp_path_factory):
    return write_mix(tmp_path_factory.mktemp("mix") / "it's 歌.v2.wav")


@pytest.fixture
def song(mix):
    return attach_audio(Song(), mix, from_ms=4000, to_ms=6000)


def labels(work):
    seen = set()
    work(Progress(lambda step: seen.add(step.label)))
    return seen


def heard(source, rate=RATE):
    return read_mono(source.path, rate, Progress(), *source[2:])


@pytest.mark.parametrize(("format", "error"), [("wav", 1e-3), ("flac", 1e-3), ("mp3", 0.01)])
def test_the_written_stems_add_up_to_the_part_sample_for_sample(
    song, model, tmp_path, format, error
):
    files = write_stems(song, tmp_path / "new", Progress(), format=format, model=model)
    assert files[VOCALS].name == f"it's 歌.v2.vocals.{format}"
    assert soundfile.info(files[VOCALS]).frames == 2 * 44_100
    total = sum(read_mono(path, 8000, Progress()) for path in files.values())
    assert np.abs(total - heard(source_of(song.recording), 8000)).mean() < error


def test_a_second_run_is_cached_and_a_damaged_entry_is_made_again(song, model, cached):
    song = as_heard(song, Progress(), separator=model)
    source = source_of(song.recording)
    before = heard(source)
    assert len(before) == 2 * RATE
    assert not labels(lambda progress: separate(song, progress))
    data = source.path.read_bytes()
    source.path.write_bytes(data[:9000] + bytes(100) + data[9100:])
    assert "Separating" in labels(lambda progress: ready_source(song.recording, progress))
    assert np.array_equal(heard(source), before)
    assert not is_at_hand(replace(song.recording, to_ms=7000), VOCALS)


def test_cancelling_leaves_nothing_behind(song, model, tmp_path, cached):
    progress = Progress(lambda step: step.label == "Separating" and progress.cancel())
    with pytest.raises(Cancelled):
        write_stems(song, tmp_path / "out", progress, model=model)
    assert not [*cached.iterdir(), *(tmp_path / "out").iterdir()]


def test_no_file_is_replaced_unasked_and_no_input_ever(mix, tmp_path):
    song = attach_audio(Song(), shutil.copy(mix, tmp_path / "a.wav"))
    own = write(tmp_path / "a.vocals.wav", stems()[0])
    with pytest.raises(OutputError, match="already exists"):
        write_stems(song, None, Progress())
    with pytest.raises(OutputError, match="is an input"):
        write_stems(with_stem(song, VOCALS, own, Progress()), None, Progress(), force=True)


def test_silence_is_refused_and_a_lack_of_vocals_is_remarked_on(model, tmp_path, cached):
    silent = attach_audio(Song(), write(tmp_path / "a.wav", np.zeros(RATE)))
    with pytest.raises(AudioError, match="is silent"):
        separate(silent, Progress(), model=model)
    assert not list(cached.iterdir())
    deaf, notices = write_tiny_demucs(tmp_path / "deaf", gain=0), []
    noise = write(tmp_path / "b.wav", 0.3 * np.sin(np.arange(RATE)))
    separate(attach_audio(Song(), noise), Progress(on_notice=notices.append), model=str(deaf))
    assert "instrumental" in notices[0]


def test_a_missing_extra_names_its_install_command(song, model, monkeypatch):
    monkeypatch.delitem(sys.modules, "singline.core.models.separation.separator", raising=False)
    monkeypatch.setitem(sys.modules, "demucs.apply", None)
    with pytest.raises(SinglineError, match=r"singline\[separate\]"):
        separate(song, Progress(), model=model)


@settings(max_examples=4, phases=[Phase.generate])
@given(st.sampled_from(StemKind), st.integers(-3000, 9000), st.sampled_from([0, 2500]))
def test_an_own_stem_is_put_on_the_mixs_clock(mix, kind, offset_ms, from_ms):
    samples = stems()[kind is ACCOMPANIMENT]
    path = write(mix.with_name("own.wav"), samples, offset_ms)
    song = with_stem(attach_audio(Song(), mix, from_ms=from_ms), kind, path, Progress())
    assert song.recording.stems.own(kind).offset_ms == offset_ms
    with open_clip(ready_stem(song.recording, kind, Progress()), Progress()) as stream:
        played = np.concatenate(list(stream.blocks))[:, 0]
    expected = samples[from_ms * RATE // 1000 :]
    assert np.allclose(played[3 * RATE : 9 * RATE], expected[3 * RATE : 9 * RATE], atol=1e-4)


def test_another_songs_stem_is_refused_or_if_as_long_is_remarked_on(mix, tmp_path):
    song, notices = attach_audio(Song(), mix), []
    other = np.random.default_rng(1).normal(0, 0.1, len(stems()[0]))
    with pytest.raises(AudioError, match="not a stem of this recording"):
        with_stem(song, VOCALS, write(tmp_path / "a.wav", other, 900), Progress())
    with_stem(song, VOCALS, write(tmp_path / "b.wav", other), Progress(on_notice=notices.append))
    assert "not found in the mix" in notices[0]


def test_own_stems_move_with_their_project_and_must_stay_the_same_files(mix, tmp_path):
    (old := tmp_path / "old").mkdir()
    song = attach_audio(Song(), shutil.copy(mix, old / "a.wav"))
    song = as_heard(song, Progress(), vocals=write(old / "v.wav", stems()[0]))
    save_project(song, old / "a.singline")
    new = old.rename(tmp_path / "new")
    recording = attach_audio(open_project(new / "a.singline"), new / "a.wav").recording
    assert ready_source(recording, Progress()).path == new / "v.wav"
    write(new / "v.wav", stems()[1])
    with pytest.raises(AudioError, match="has changed"):
        ready_source(recording, Progress())
