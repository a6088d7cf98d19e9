import shutil

import pytest
import srt
from click.testing import CliRunner

from singline import core
from singline.app.cli.main import cli
from support.demo import DEMO_AUDIO


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEMO_AUDIO, "song.ogg")
    return tmp_path


def transcribe(options):
    arguments = f"transcribe song.ogg --model fast {options}".split()
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


def test_one_run_gives_plain_lyrics_subtitles_and_a_project(folder):
    result = transcribe("-o a.txt -o a.srt -o a.singline")
    assert result.exit_code == 0 and "pitch" not in result.stderr
    rows = (folder / "a.txt").read_text("utf-8").splitlines()
    assert rows[0].endswith("down the river") and len(rows) == 4
    assert [cue.content for cue in srt.parse((folder / "a.srt").read_text("utf-8-sig"))] == rows
    assert core.open_song("a.singline").sheet.splitlines() == rows


def test_a_language_that_the_model_lacks_is_refused_before_separating():
    result = transcribe("-o a.txt --language ja-JP --separate")
    assert result.stderr == "Error: The fast model cannot write ja: give lyrics or whisper.\n"


def test_lyrics_that_are_there_already_are_not_replaced(folder):
    (folder / "song.txt").write_text("My own words")
    result = transcribe("-o song.txt")
    assert result.exit_code == 1 and "already exists" in result.stderr
    assert (folder / "song.txt").read_text() == "My own words"
