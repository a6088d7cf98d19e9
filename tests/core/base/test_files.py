import subprocess
import sys
from pathlib import Path

import pytest

from singline.core.base.errors import FormatError, OutputError
from singline.core.base.files import decode_text, replacing, write_atomically

RUSSIAN = "Тихо падает снег на пустые дома,\nи опять до утра не уходит зима.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, line_end):
    assert decode_text(RUSSIAN.replace("\n", line_end).encode(encoding), "a") == RUSSIAN


def test_an_accent_far_into_a_file():
    text = "la la la\n" * 40_000 + "déjà vu\n"
    assert decode_text(text.encode(), "a") == text


def test_a_declared_encoding_is_followed():
    text = '<?xml version="1.0" encoding="ISO-8859-15"?><tt>5 €</tt>'
    assert decode_text(text.encode("iso-8859-15"), "a") == text


def test_a_wrong_encoding_is_named():
    with pytest.raises(FormatError, match="ascii"):
        decode_text(RUSSIAN.encode(), "a", "ascii")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "song.lrc"
    path.write_text("old")
    with pytest.raises(OutputError, match="No space"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("song.lrc", "old")]


def test_a_killed_runs_draft_is_cleared_by_the_next_write_but_a_living_ones_is_not(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    script = (
        "import pathlib; from singline.core.base.files import replacing\n"
        "with replacing(pathlib.Path('video.mp4')): input('\\n')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as other:
        other.stdout.readline()
        write_atomically(tmp_path / "song.lrc", b"")
        assert len(list(tmp_path.glob(".video.mp4.*"))) == 1
        other.kill()
    write_atomically(tmp_path / "song.lrc", b"")
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["song.lrc"]


def test_a_home_that_cannot_be_written_stops_no_write(tmp_path, monkeypatch):
    (tmp_path / "home").write_text("not a folder")
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    write_atomically(tmp_path / "song.lrc", b"new")
    assert (tmp_path / "song.lrc").read_text() == "new"


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_text() == "new"


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "song.lrc").write_text("old")
    monkeypatch.setattr("os.access", lambda *_: False)  # no mode would stop root
    with pytest.raises(OutputError, match="read-only"):
        write_atomically(path, b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")] * 2, Path.replace

    def held_by_a_scanner(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held_by_a_scanner)
    write_atomically(tmp_path / "song.lrc", b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]
