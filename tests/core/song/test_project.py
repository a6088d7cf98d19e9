import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from msgspec.structs import replace

from singline.core.base.errors import FormatError
from singline.core.song.document import FindingKind, Recording, Source, Stamp
from singline.core.song.project import dumps, loads, open_project, save_project
from singline.core.song.stems import Stem, Stems
from singline.core.text.sheet import read_sheet
from support.strategies import ragged_songs

VERSION_1 = Path(__file__).with_name("version-1.singline")


@given(ragged_songs())
def test_any_song_comes_back_whole(song):
    data = dumps(song, Path())
    assert loads(data, Path()) == song
    assert json.loads(data)["singline"] == 1


def test_version_1_opens_whole():
    song = open_project(VERSION_1)
    assert song.sheet == "[Verse]\nAna: Hello 空(そら) (oh) (x2)"
    assert next(song.words).start == Stamp(1000, Source.PERSON)
    assert song.findings[0].kind is FindingKind.NOT_IN_SHEET
    assert json.loads(dumps(song, VERSION_1.parent)) == json.loads(VERSION_1.read_bytes())


def test_a_folder_can_be_moved_with_its_audio(tmp_path):
    (tmp_path / "a").mkdir()
    song = replace(read_sheet("la"), recording=Recording(str(tmp_path / "a" / "song.mp3")))
    save_project(song, tmp_path / "a" / "song.singline")
    shutil.move(tmp_path / "a", tmp_path / "b")
    moved = open_project(tmp_path / "b" / "song.singline")
    assert moved.recording.path == str(tmp_path / "b" / "song.mp3")


def test_no_backup_replaces_another(tmp_path):
    for text in ("one", "two", "three"):
        save_project(read_sheet(text), tmp_path / "a.singline", backup=True)
    sheets = {path.name: open_project(path).sheet for path in tmp_path.iterdir()}
    assert sheets == {"a.singline.bak": "one", "a.singline.2.bak": "two", "a.singline": "three"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"singline": 2, "rows": 5}', "newer Singline"),
        (b'{"singline": 1, "rows": [', "damaged"),
        (b"{}", "not a Singline project"),
        (
            b'{"singline": 1, "next_id": 2, "rows": [{"row": "line", "id": 1, "words": []}]}',
            "nothing",
        ),
        (b'{"singline": 1, "rows": [{"row": "aside", "id": 1, "kind": "blank"}]}', "ids clash"),
        (b'{"singline": 1, "x": ' + b"[" * 100_000, "damaged"),
    ],
    ids=range(6),
)
def test_bad_projects_are_named_as_such(data, message):
    with pytest.raises(FormatError, match=message):
        loads(data, Path())


def test_stems_move_with_the_folder(tmp_path):
    stems = Stems(vocals=Stem(str(tmp_path / "a" / "vocals.flac"), "f"))
    song = replace(read_sheet("la"), recording=Recording("song.mp3", stems=stems))
    moved = loads(dumps(song, tmp_path / "a"), tmp_path / "b")
    assert moved.recording.stems.vocals.path == str(tmp_path / "b" / "vocals.flac")


@pytest.mark.parametrize("start", ["//", "\\\\", "\\\\?\\UNC\\", "\\??\\UNC\\"])
def test_a_project_cannot_name_another_computer(tmp_path, start):
    path = start + "elsewhere\\music\\song.mp3"
    recording = {"path": path, "stems": {"separator": path}}
    song = loads(
        json.dumps({"singline": 1, "model": path, "recording": recording}).encode(), tmp_path
    )
    assert (song.model, song.recording) == (None, Recording(str(tmp_path / "song.mp3")))
