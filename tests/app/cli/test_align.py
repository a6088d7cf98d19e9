import csv
import json
import shutil
import subprocess
import sys

import pysubs2
import pytest
import srt
from click.testing import CliRunner
from msgspec.structs import replace

from singline import core
from singline.app.cli.main import cli
from singline.core.song.document import Source, Stamp
from support.demo import DEMO_AUDIO, DEMO_LYRICS, demo_words

ROWS = DEMO_LYRICS.read_text("utf-8").strip().splitlines()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DEMO_AUDIO, "song.ogg")
    shutil.copy(DEMO_LYRICS, "song.txt")
    return tmp_path


def singline(command):
    return CliRunner().invoke(cli, command.split(), catch_exceptions=False)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_timed(path):
    expected = [start_ms / 1000 for _, start_ms, _, _ in demo_words()]
    assert [float(row["start"]) for row in table(path)] == pytest.approx(expected, abs=0.3)


def test_one_run_writes_every_format(folder):
    outputs = " ".join(f"-o a.{kind}" for kind in ("lrc", "elrc", "ass", "srt", "csv", "singline"))
    result = singline(f"align song.ogg song.txt {outputs} --report report.json")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Timed 27 of 27 words with fast." in result.stderr and "Wrote a.lrc." in result.stderr
    assert_timed(folder / "a.csv")
    assert [cue.content for cue in srt.parse((folder / "a.srt").read_text("utf-8"))] == ROWS
    assert any(r"\k" in event.text for event in pysubs2.load("a.ass"))
    report = json.loads((folder / "report.json").read_bytes())
    assert [word["start"] for word in report["words"]] == [
        float(row["start"]) for row in table(folder / "a.csv")
    ]


def test_a_line_synced_file_becomes_word_synced(folder):
    late = {line: start_ms + 1500 for _, start_ms, _, line in reversed(demo_words())}
    stamped = [f"[00:{late[n] / 1000:05.2f}]{row}" for n, row in enumerate(ROWS)]
    (folder / "lines.lrc").write_text("\n".join(stamped))
    assert singline("align song.ogg lines.lrc -o a.csv").exit_code == 0
    assert_timed(folder / "a.csv")


def test_a_project_keeps_its_pins_and_leaves_a_backup(folder):
    song = core.align_lyrics("song.ogg", "song.txt")
    line, pin = song.lines[0], Stamp(1777, Source.PERSON)
    words = (line.words[0].timed(pin, None), *line.words[1:])
    core.export_song(song.with_lines({line.id: replace(line, words=words)}), "a.singline")
    before = (folder / "a.singline").read_bytes()
    assert singline("align song.ogg a.singline -o a.singline --force").exit_code == 0
    assert next(core.open_song("a.singline").words).start == pin
    assert (folder / "a.singline.bak").read_bytes() == before


def test_a_part_is_timed_in_the_files_own_clock(folder):
    (folder / "line.txt").write_text(ROWS[1])
    assert singline("align song.ogg line.txt -o a.csv --from 6.1 --to 0:10.6").exit_code == 0
    expected = [start_ms / 1000 for _, start_ms, _, line in demo_words() if line == 1]
    assert [float(row["start"]) for row in table(folder / "a.csv")] == pytest.approx(
        expected, abs=0.3
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("gone.mp3 song.txt -o a.lrc", "Cannot read gone.mp3"),
        ("empty song.txt -o a.lrc", "is empty"),
        ("song.txt song.txt -o a.lrc", "not audio"),
        ("cut.ogg song.txt -o a.lrc", "cut.ogg"),
        ("song.ogg gone.txt -o a.lrc", "Cannot read gone.txt"),
        ("song.ogg empty -o a.lrc", "empty|no words"),
        ("song.ogg novel.txt -o a.lrc", "can hold"),
        ("song.ogg song.txt -o old.lrc", "already exists"),
        ("song.ogg song.txt -o a.lrc --report old.lrc", "already exists"),
        ("song.ogg song.txt -o song.ogg --force", "never replaces an input"),
        ("song.ogg song.txt -o a.lrc --report song.txt --force", "never replaces an input"),
        ("song.ogg song.txt -o nowhere/a.lrc", "does not exist"),
        ("song.ogg song.txt -o a.lrc --model nonsense", "no model called"),
        ("song.ogg song.txt -o a.lrc --model nonsense --separate", "no model called"),
        ("song.ogg song.txt -o a.lrc --report a.lrc", "twice"),
        ("song.ogg song.txt -o copy.ogg --vocals stem.wav --separate", "not both"),
        ("song.ogg song.txt -o a.lrc --language Klingon", "language code"),
        ("song.ogg song.txt -o a.lrc --from 99", "is empty"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(folder, command, message):
    (folder / "empty").touch()
    (folder / "stem.wav").write_bytes(b"RIFF\0\0\0\0WAVEfmt ")
    (folder / "old.lrc").write_text("mine")
    (folder / "cut.ogg").write_bytes(DEMO_AUDIO.read_bytes()[:300])
    (folder / "novel.txt").write_text("\n".join(ROWS * 100))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = singline(f"align {command}")
    assert result.exit_code == 1
    (sentence,) = result.stderr.splitlines()
    assert any(part in sentence for part in message.split("|"))
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_run_imports_neither_torch_nor_qt():
    core.align_lyrics("song.ogg", "song.txt")
    script = (
        "import sys; from singline.core import align_lyrics;"
        "align_lyrics('song.ogg', 'song.txt', end_ms=12_000, use_cache=False);"
        "print(sorted({'torch', 'transformers', 'PySide6'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "[]"


def test_every_public_name_imports():
    assert all(callable(getattr(core, name)) for name in core.__all__)
