import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from singline.app.cli import edit, main


@pytest.mark.parametrize("name", main.COMMANDS)
def test_every_command_has_help_and_a_place_in_the_manual(name):
    assert CliRunner().invoke(main.cli, [name, "--help"]).exit_code == 0
    manual = Path(__file__).parents[3] / "docs" / "commands.md"
    assert f"`singline {name}" in manual.read_text("utf-8")


def test_a_pipe_gets_utf_8_whatever_the_code_page(tmp_path):
    command = [sys.executable, "-m", "singline.app.cli.main", "convert", "歌.lrc", "-o", "a.srt"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
    assert "歌.lrc" in done.stderr.decode()


def test_the_desktop_opens_a_file_with_no_console(monkeypatch):
    opened = []
    monkeypatch.setattr(edit, "run_editor", lambda *paths: opened.append(paths) or 0)
    for name, value in {"argv": ["", "-a.singline"], "stdout": None, "stderr": None}.items():
        monkeypatch.setattr(sys, name, value)
    with pytest.raises(SystemExit, match="0"):
        main.window()
    assert opened == [(Path("-a.singline"), None)]
    for stream in (sys.stdout, sys.stderr):
        stream.close()
