"""Two windows on one project, and projects from other people."""

import os
import sys

import pytest
from msgspec.structs import replace

from singline.app.editor.preferences import Preferences
from singline.core.song.project import open_project, save_project
from singline.core.song.stems import Stem, Stems
from support.editor_window import click_button, wait_until
from support.local_hub import LocalHub
from support.songs import word


def start_of(song):
    return word(song, "one").start.ms


def rewrite(project, model=None, **recording):
    song = open_project(project)
    save_project(
        replace(song, model=model, recording=replace(song.recording, **recording)), project
    )


def test_the_second_window_to_save_asks_and_keeps_the_firsts_work(start, project):
    first, stamp = start().open(project), project.stat().st_mtime_ns
    second = start().open(project)
    second.press("Alt+Right", "Ctrl+S")
    os.utime(project, ns=(stamp, stamp))  # as on a disk with a coarse clock
    first.focus()
    wait_until(lambda: "changed by another window" in first.banners)
    second.leave()  # or it would answer the other's dialogs
    first.will_answer("Cancel", "Replace")
    first.press("Alt+Left", "Ctrl+S")
    assert start_of(open_project(project)) == 1010
    first.focus()
    first.press("Ctrl+S")
    assert start_of(open_project(project)) == 990
    assert start_of(open_project(project.with_name("song.singline.bak"))) == 1010
    second.focus()
    wait_until(lambda: second.banners)
    click_button(second.window.messages, "Open It Again")
    assert (start_of(second.song), second.banners) == (990, "")


def test_two_windows_keep_each_others_settings(home):
    first, second = Preferences.load(), Preferences.load()
    first.theme = "light"
    first.note_recent(home / "a")
    second.keys["next"] = ["N"]
    second.note_recent(home / "b")
    first.save()
    kept = Preferences.load()
    assert (kept.theme, kept.keys, len(kept.recent)) == ("light", {"next": ["N"]}, 2)


def test_opening_a_project_fetches_nothing_and_writes_only_singlines_own_files(
    start, project, own_model, home, tmp_path, monkeypatch
):
    (tmp_path / "empty").mkdir()
    hub = LocalHub(tmp_path / "empty")
    monkeypatch.setenv("HF_ENDPOINT", hub.address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.chdir(tmp_path)
    for module in ("numpy", "sitecustomize", "msgspec"):
        (tmp_path / f"{module}.py").write_text("open('ran', 'w')")
    stems = Stems(None, Stem("/a", "../../b", 10**15), "htdemucs", hear_vocals=True)
    rewrite(project, "someone/tiny", stems=stems, fingerprint="../../../escaped")

    def files():
        others = (path for path in tmp_path.rglob("*") if not path.is_relative_to(home))
        return {path: path.stat().st_mtime_ns for path in others}

    before = files()
    try:
        user = start(own_model).open(project)
        for tab in range(user.desk.tabs.count()):
            user.desk.tabs.setCurrentIndex(tab)
        user.press("Ctrl+Right")
        user.will_answer("Cancel")
        user.press("F5")
        user.settle()
    finally:
        hub.close()
    assert "“htdemucs” model (84 MB) and the “fast” model" in user.asked[0]
    assert (hub.requests, files()) == ([], before)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such pipes")
def test_a_pipe_named_as_the_audio_hangs_nothing(start, project, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    rewrite(project, path=str(tmp_path / "pipe"), fingerprint="")
    assert "is not a file" in start().open(project).banners
