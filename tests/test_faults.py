"""What the computer does to a run: kills, full and read-only disks, rivals and odd names."""

import os
import random
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from singline.app.cli.main import cli
from singline.core import align_folder, open_song
from singline.core.base.folders import cache_folder
from singline.core.batch.items import Status
from singline.core.models import store
from singline.core.models.devices import DEVICES
from support import doomed
from support.kills import kill_repeatedly
from support.library import SHEET, add_silence, add_song, files_in, own_ledger, word_synced

resource = pytest.importorskip("resource")

SINGLINE = [sys.executable, "-m", "singline.app.cli.main"]
# Root may write anywhere, until it gives that power up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture
def music(tmp_path, monkeypatch):
    own_ledger(tmp_path / "home", monkeypatch)
    add_song(tmp_path / "music", "song", txt=SHEET, lrc=word_synced())
    monkeypatch.chdir(tmp_path / "music")
    return tmp_path / "music"


def singline(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def apart(command, *, before=(), **options):
    command = [*before, *SINGLINE, *command.split()]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in result.stderr
    return result


@pytest.mark.parametrize("job", doomed.QUICK)
def test_a_kill_loses_nothing_and_the_next_run_recovers(job, tmp_path):
    kill_repeatedly(job, tmp_path, 1, random.Random(0))


@pytest.mark.parametrize(
    "command",
    [
        "convert song.lrc -o song.singline --force",
        "convert song.lrc --audio song.ogg -o copy.ogg",
        "batch . --format srt --force",
    ],
)
def test_a_full_disk_keeps_the_old_file_and_leaves_no_draft(music, command):
    singline("convert", "song.lrc", "-o", "song.singline", "-o", "song.srt")
    before = files_in(music)
    result = apart(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
    assert result.returncode == 1
    assert "Cannot write" in result.stdout + result.stderr
    assert files_in(music) == before


@pytest.mark.skipif(AS_A_USER and not shutil.which("setpriv"), reason="root can write anywhere")
def test_a_read_only_folder_is_refused_before_any_work_and_can_be_read(music):
    music.chmod(0o555)
    refused = apart("align song.ogg song.txt -o song.ass", before=AS_A_USER)
    assert refused.stderr == "Error: Cannot write song.ass: its folder is read-only.\n"
    assert "name another folder with --out" in apart("batch .", before=AS_A_USER).stdout
    assert apart("batch . --out ../out", before=AS_A_USER).returncode == 0
    assert open_song("../out/song.elrc").sheet == "Hello there"
    music.chmod(0o755)


def test_two_runs_at_once_leave_whole_files_that_a_third_knows(music):
    for number in range(12):
        add_song(music, f"more {number}", lrc=word_synced())
    runs = [subprocess.Popen([*SINGLINE, "batch", "."]) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert [open_song(path).sheet for path in music.glob("*.elrc")] == ["Hello there"] * 13
    assert {item.status for item in align_folder(music)} == {Status.UNCHANGED}
    assert not list(music.glob(".*"))


@pytest.mark.parametrize("at", [0, 999_000])
def test_a_conversion_that_is_damaged_in_place_counts_as_missing(tmp_path, monkeypatch, at):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    (folder := store.folder_of("fast", DEVICES["cpu"])).mkdir(parents=True)
    (folder / "tokenizer.json").write_bytes(b"x" * 1_000_000)
    store.write_manifest(folder, "fast", "parakeet", tmp_path)
    assert store.find("fast", DEVICES["cpu"])
    with (folder / "tokenizer.json").open("rb+") as file:
        file.seek(at)
        file.write(bytes(512))
    assert store.find("fast", DEVICES["cpu"]) is None


def test_a_project_from_a_newer_version_is_named_and_never_touched(music):
    (music / "song.singline").write_text('{"singline": 99, "rows": {"new": "shape"}}')
    before = files_in(music)
    for command in (
        "convert song.singline -o out.srt",
        "align song.ogg song.singline -o song.singline --force",
        "render song.singline -o out.mp4",
        "batch . --force",
    ):
        result = singline(*command.split())
        assert (result.exit_code, "newer Singline" in result.output) == (1, True), command
    assert files_in(music) == before


def test_names_with_spaces_quotes_and_other_scripts_go_from_song_to_video(music, monkeypatch):
    name = '-it\'s "a" 歌, أغنية; 100%d [x]: $HOME 🎤'
    audio = add_song(music / name, name, txt=SHEET)
    home = music / name / "home"
    home.mkdir()
    (home / "cache").symlink_to(cache_folder())
    monkeypatch.setenv("SINGLINE_HOME", str(home))
    project, video = audio.with_suffix(".singline"), audio.with_name(f"{name} 2.mp4")
    add_silence(music, name, seconds=3)
    brief = music / f"{name}.wav"
    brief.with_suffix(".lrc").write_text(word_synced())
    for command in (
        ["align", audio, audio.with_suffix(".txt"), "-o", project],
        ["convert", project, "-o", audio.with_suffix(".ass"), "-o", video.with_suffix(".ogg")],
        ["batch", audio.parent, "--format", "ttml"],
        [
            "render",
            brief.with_suffix(".lrc"),
            "--audio",
            brief,
            "-o",
            video,
            "--resolution",
            "144",
            "--allow-missing-glyphs",
        ],
    ):
        result = singline(*command)
        assert result.exit_code == 0, result.output
    for path in (audio.with_suffix(".ttml"), video.with_suffix(".ogg")):
        assert open_song(path).sheet.strip() == SHEET.strip()
    assert video.stat().st_size > 2000
