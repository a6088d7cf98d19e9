import csv
from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from singline.app.cli.main import cli
from singline.core.base.errors import Cancelled
from singline.core.base.progress import Progress
from singline.core.song.project import save_project
from singline.core.song.stems import StemKind
from singline.core.tasks.chart_folder import export_chart_folder
from singline.core.tasks.load import load_song
from singline.core.tasks.own_stem import with_stem
from support.oracles import ffmpeg
from support.singer import PITCHES, RATE, pitches, sung_song, voice


@pytest.fixture(autouse=True)
def song(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    made = sung_song(tmp_path / "up.wav")
    save_project(made, tmp_path / "up.singline")
    return made


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def headers(chart):
    rows = Path(chart).read_text("utf-8").splitlines()
    return dict(row[1:].split(":", 1) for row in rows if row.startswith("#"))


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_a_playable_folder_a_project_and_the_curve_in_one_run():
    result = run("melody", "up.singline", "--folder", "a/b", "-o", "o.singline", "--curve", "c.csv")
    assert result.exit_code == 0 and "8 notes, 1 of them unscored" in result.stderr
    assert names("a/b") == ["Bo - Up.mp3", "Bo - Up.txt"]
    head = headers("a/b/Bo - Up.txt")
    assert head["MP3"] == head["AUDIO"] == "Bo - Up.mp3" and 200 <= float(head["BPM"]) <= 400
    for written in ("a/b/Bo - Up.txt", "o.singline"):
        assert pitches(load_song(Path(written)).song) == PITCHES
    sound, rate = soundfile.read("a/b/Bo - Up.mp3")
    assert np.argmax(np.abs(sound[:, 0]) > 0.05) / rate == pytest.approx(1, abs=0.005)
    curve = {row["time"]: row["hz"] for row in csv.DictReader(Path("c.csv").read_text().split())}
    assert (float(curve["0.400"]), float(curve["1.200"])) == (0, pytest.approx(220, rel=0.03))


def test_a_chart_is_named_as_asked():
    assert run("melody", "up.singline", "--folder", "a", "--artist", "Al").exit_code == 0
    assert headers("a/Al - Up.txt")["ARTIST"] == "Al"


def test_convert_finds_notes_unasked_for_the_formats_that_hold_them():
    assert "pitch" not in run("convert", "up.singline", "-o", "a.lrc").stderr
    assert run("convert", "up.singline", "-o", "a.txt").exit_code == 0
    assert pitches(load_song(Path("a.txt")).song) == PITCHES
    assert 200 <= float(headers("a.txt")["BPM"]) <= 400


def test_a_charts_pictures_come_along_but_nothing_from_elsewhere():
    Path("old").mkdir()
    for picture in ("old/back.png", "secret.png"):
        ffmpeg("-f", "lavfi", "-i", "color=s=16x16", "-frames:v", "1", picture)
    ffmpeg(
        "-i", "up.wav", "-i", "secret.png", "-map", "0", "-map", "1", "-c:v", "copy", "old/a.mp3"
    )
    head = "#TITLE:a/b?\n#ARTIST:..\n#MP3:a.mp3\n#BACKGROUND:back.png\n#VIDEO:../secret.png\n"
    Path("old/a.txt").write_text(head + "#BPM:300\n#GAP:1000\n: 0 9 5 one \n: 10 9 7 two\nE\n")
    assert run("melody", "old/a.txt", "--folder", "new").exit_code == 0
    assert names("new") == ["- a b [CO].png", "- a b.mp3", "- a b.txt", "back.png"]
    head = headers("new/- a b.txt")
    assert (head["BACKGROUND"], head["TITLE"], head.get("VIDEO")) == ("back.png", "a/b?", None)
    assert Path("new/- a b.mp3").read_bytes() == Path("old/a.mp3").read_bytes()

    assert run("melody", "old/a.txt", "--folder", "old").exit_code == 0
    assert headers("old/- a b.txt")["MP3"] == "a.mp3" and "- a b.mp3" not in names("old")


def test_a_part_and_a_stem_keep_the_files_clock(tmp_path):
    song = sung_song(tmp_path / "up.wav", from_ms=500, to_ms=5500)
    soundfile.write("voice.wav", voice(), RATE)
    song = with_stem(song, StemKind.VOCALS, Path("voice.wav"), Progress())
    export_chart_folder(song, Path("out"), Progress())
    head = headers("out/Bo - Up.txt")
    assert (head["START"], head["END"], head["GAP"]) == ("0.5", "5500", "1000")
    sound, rate = soundfile.read(Path("out", head["VOCALS"]))
    assert np.argmax(np.abs(sound[:, 0]) > 0.05) / rate == pytest.approx(1, abs=0.005)


def test_a_folder_is_written_whole_or_not_at_all_and_replaces_nothing_unasked(song):
    progress = Progress(lambda step: step.label == "Writing the sound" and progress.cancel())
    with pytest.raises(Cancelled):
        export_chart_folder(song, Path("out"), progress)
    assert not Path("out").exists()
    Path("out").mkdir()
    Path("out/Bo - Up.mp3").write_text("mine")
    result = run("melody", "up.singline", "--folder", "out")
    assert result.exit_code and "already exists" in result.stderr
    assert names("out") == ["Bo - Up.mp3"] and Path("out/Bo - Up.mp3").read_text() == "mine"
