import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit

from singline.app.editor.actions import ACTIONS, key_list
from singline.app.editor.theme import LIGHT, theme_of
from support.editor_window import click_button

MANUAL = Path(__file__).parents[3] / "docs" / "editor.md"


def test_the_manual_lists_the_keys_of_the_action_table():
    assert key_list() in MANUAL.read_text("utf-8")


def test_no_key_has_two_commands():
    uses = Counter((key, each.on_note) for each in ACTIONS.values() for key in each.keys.split())
    assert uses.most_common(1)[0][1] == 1


def test_keys_theme_layout_and_recent_files_are_remembered(user, start, project):
    def rebind(dialog):
        dialog.tree.setCurrentItem(dialog.items["next"])
        QTest.keyClick(dialog.recorder, "n")
        click_button(dialog, "Save")

    user.will_answer(rebind)
    user.press("F1")
    user.command("light theme")
    user.desk.setSizes([500, 865])
    user.window.close()

    user = start()
    assert theme_of(user.window) is LIGHT
    user.window.welcome.recent.entries[0].show()
    user.press("N", "Right")
    assert (user.session.project, user.selected) == (project, ["two"])
    assert user.desk.sizes()[0] == pytest.approx(500, abs=3)


@pytest.mark.parametrize("lyrics", ["", "just words"])
def test_no_timeline_key_fails_on_an_empty_or_untimed_song(start, lyrics):
    user = start()
    user.press("Ctrl+N")
    user.type(lyrics)
    user.press("Esc")
    for action in ACTIONS.values():
        if (key := action.keys.split()[:1]) and not key[0].startswith(("Ctrl", "F", "Shift+F")):
            user.press(*key)
    assert "".join(user.song.sheet.split()) == lyrics.replace(" ", "")


def test_every_control_has_a_name_for_screen_readers(user):
    for tab in range(user.desk.tabs.count()):
        user.desk.tabs.setCurrentIndex(tab)
    for kind in (QAbstractButton, QLineEdit, QComboBox, QAbstractSpinBox):
        for each in user.window.findChildren(kind):
            inner = each.objectName().startswith(("qt_", "Scroll"))
            assert inner or each.accessibleName() or (kind is QAbstractButton and each.text()), each


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a screen")
def test_with_no_screen_the_command_says_so(project):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    program = "from singline.app.cli.main import main; main()"
    command = [sys.executable, "-c", program, "edit", project]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "no screen" in done.stderr
