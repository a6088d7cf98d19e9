from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from singline.app.cli.main import cli
from singline.core.audio.decode import read_mono
from singline.core.base.progress import Progress
from singline.core.song.project import open_project, save_project
from singline.core.tasks.align import attach_audio
from support.demo import DEMO_LYRICS, demo_words
from support.songs import timed_song
from support.stems import stems, write, write_mix
from support.tiny_demucs import write_tiny_demucs


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_mix(Path("song.wav"))


def singline(command, *more):
    return CliRunner().invoke(cli, [*command.split(), *more], catch_exceptions=False)


def test_a_video_plays_the_accompaniment_that_separate_writes(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    write_tiny_demucs(Path("tiny"))
    assert singline("separate song.wav --model tiny --from 1.004 --to 3").exit_code == 0
    assert "already exists" in singline("separate song.wav --model tiny").stderr
    song = attach_audio(timed_song("one two"), Path("song.wav"), from_ms=1004, to_ms=3000)
    save_project(song, Path("song.singline"))
    rendered = singline("render song.singline -o song.mkv --resolution 144 --separator tiny")
    assert "Separating" not in rendered.stderr
    played, written, vocals = (
        read_mono(Path(name), 44_100, Progress())
        for name in ("song.mkv", "song.accompaniment.wav", "song.vocals.wav")
    )
    early = 176  # a video starts on a whole hundredth of a second
    error = played[early:][:44_100] - written[:44_100]
    assert np.abs(error).mean() < np.abs(vocals).mean() / 10


def test_align_listens_to_a_vocal_stem_that_starts_later_than_the_mix():
    write("vocals.wav", 4 * stems()[0], -700)
    done = singline(
        "align song.wav -o a.singline --model fast --vocals vocals.wav", str(DEMO_LYRICS)
    )
    assert done.exit_code == 0, done.stderr
    starts = [word.start.ms for word in open_project(Path("a.singline")).words]
    assert starts == pytest.approx([start_ms for _, start_ms, _, _ in demo_words()], abs=300)


def test_an_unknown_model_gets_a_sentence():
    refused = singline("separate song.wav --model nothing")
    assert (refused.exit_code, "htdemucs_ft" in refused.stderr) == (1, True)
