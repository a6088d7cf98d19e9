import subprocess
import sys

import pysubs2
import pytest
from click.testing import CliRunner

from singline.app.cli.main import cli
from singline.core.tasks.load import load_song
from support.demo import DEMO_AUDIO
from support.pixels import video_frames
from support.songs import word_times

LRC = "[00:01.00]<00:01.00>Go <00:01.50>on<00:02.00>\nstray\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_lyrics(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    (tmp_path / "in.lrc").write_text(LRC)


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_times_survive_and_problems_and_losses_go_to_stderr(tmp_path):
    result = run("convert", "in.lrc", "-o", "a.singline", "-o", "a.ttml", "-o", "a.srt")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "in.lrc: line 2: skipped" in result.stderr and "a.srt: Not kept: word" in result.stderr
    for name in ("a.singline", "a.ttml"):
        assert word_times(load_song(tmp_path / name).song) == [
            ("Go", 1000, 1500),
            ("on", 1500, 2000),
        ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["missing.lrc", "-o", "a.srt"],
        ["in.lrc", "-o", "a.srt", "-o", "in.lrc", "--force"],
        ["in.lrc", "-o", "a.srt", "--encoding", "nonsense"],
        ["in.lrc", "-o", "a.ass", "--sung-colour", "red"],
        ["in.lrc", "-o", "a.ass", "--preset", "nonsense"],
        ["in.lrc", "-o", "a.mp3"],
    ],
)
def test_bad_input_gets_one_sentence_and_no_file(arguments, tmp_path):
    result = run("convert", *arguments)
    assert result.exit_code == 1 and result.stderr.splitlines()[-1].startswith("Error: ")
    assert [path.name for path in tmp_path.iterdir()] == ["in.lrc"]


def test_style_options_reach_the_script_and_can_be_saved():
    looks = [
        "--preset",
        "anime",
        "--sung-colour",
        "#102030",
        "--lead-in",
        300,
        "--set",
        "hold-ms=50",
    ]
    run("convert", "in.lrc", "-o", "a.ass", *looks, "--save-preset", "mine")
    run("convert", "in.lrc", "-o", "b.ass", "--preset", "mine")
    for script in map(pysubs2.load, ("a.ass", "b.ass")):
        (event,) = [event for event in script if not event.is_comment]
        assert (event.start, event.end) == (700, 2050)
        assert script.styles[event.style].primarycolor == pysubs2.Color(0x10, 0x20, 0x30)


def test_a_project_renders_with_the_audio_that_convert_gave_it(tmp_path):
    run("convert", "in.lrc", "--audio", DEMO_AUDIO, "-o", "a.singline")
    looks = ["--portrait", "--background", "#804020", "--resolution", 144]
    assert run("render", "a.singline", "-o", "a.mp4", *looks).exit_code == 0
    (frame,) = video_frames(tmp_path / "a.mp4", [0])
    assert frame.shape == (256, 144, 3) and frame[0, 0] == pytest.approx([128, 64, 32], abs=4)
    assert "already exists" in run("render", "a.singline", "-o", "a.mp4").stderr


def test_converting_loads_no_heavy_library():
    code = (
        "import sys; from singline.app.cli.main import cli;"
        "cli(['convert', 'in.lrc', '-o', 'a.ass', '-o', 'a.txt'], standalone_mode=False);"
        "print({'numpy', 'av', 'torch', 'PySide6', 'fugashi'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.strip() == b"set()"
    )
