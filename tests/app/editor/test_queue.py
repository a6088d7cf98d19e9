"""Timing a folder from the window, with the real model."""

import pytest
from msgspec.structs import replace

from singline.core.base.folders import cache_folder
from support.editor_window import click_button, wait_until
from support.library import OTHER_SHEET, SHEET, add_song, word_synced
from support.local_lrclib import local_lrclib

REAL_CACHE = cache_folder()
NO_STAMPS = str.maketrans("", "", "<>0123456789:.")


@pytest.fixture
def lrclib(monkeypatch):
    yield from local_lrclib(monkeypatch)


def statuses(view):
    rows = map(view.songs.topLevelItem, range(view.songs.topLevelItemCount()))
    return [row.text(1) for row in rows if not row.isHidden()]


def press(user, text, *answers):
    user.will_answer(*answers)
    click_button(user.window.queue.view, text)
    user.settle()


def test_a_folder_is_timed_looked_up_and_reviewed(start, home, tmp_path, lrclib):
    (home / "cache").symlink_to(REAL_CACHE)
    music = tmp_path / "music"
    add_song(music, "a", txt=SHEET)
    add_song(music, "b", txt=OTHER_SHEET)
    add_song(music, "bare")
    add_song(music, "c", txt=SHEET).write_bytes(b"broken")
    lrclib.add("Paper Boats", "Singline", 20, synced=word_synced())
    user = start().open(music)
    view = user.window.queue.view
    assert statuses(view) == ["To time", "To time", "Without lyrics", "To time"]

    press(user, "Look Up Missing Lyrics…", "Cancel")
    assert not lrclib.requests
    press(user, "Look Up Missing Lyrics…", "Look Up")
    press(user, "Start")
    assert statuses(view) == ["Written", "Held for review", "Written", "Failed"]
    assert sorted(path.stem for path in music.glob("*.elrc")) == ["a", "bare"]
    view.only_troubled.click()
    assert statuses(view) == ["Held for review", "Failed"]

    view.songs.setCurrentItem(view.songs.topLevelItem(1))
    press(user, "Open in Editor")
    assert user.session.project == music / "b.singline"
    user.session.edit(
        "Accept",
        lambda song: replace(song.map_lines(lambda one: replace(one, reviewed=True)), findings=()),
    )
    user.press("Ctrl+S")
    user.settle()
    user.press("Ctrl+Shift+O")
    press(user, "Start")
    assert "Purple" in (music / "b.elrc").read_text().translate(NO_STAMPS)


def test_nothing_is_downloaded_unasked_and_a_run_can_be_stopped(start, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for name in "ab":
        add_song(tmp_path / "music", name, txt=SHEET)
    user = start().open(tmp_path / "music")
    view = user.window.queue.view
    click_button(view, "Start")
    wait_until(lambda: statuses(view)[0] == "Timing…")
    press(user, "Stop")
    assert statuses(view) == ["To time", "To time"]
    press(user, "Change…", lambda dialog: (dialog.picker.radios["lyrics"].click(), dialog.accept()))
    press(user, "Start", "Cancel")
    assert "needs to download the “lyrics” model" in user.asked[-1]
    assert statuses(view) == ["To time", "To time"]
