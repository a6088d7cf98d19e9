import configparser
import re
import shlex
import sys

import pytest
from click.testing import CliRunner

from singline.app.cli.main import cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a desktop entry is Linux's way")


def test_the_entry_starts_the_window_from_an_awkward_folder_and_can_go(tmp_path, monkeypatch):
    folder, data = tmp_path / 'Ana\'s "歌" 100%', tmp_path / "data"
    folder.mkdir()
    (folder / "singline-window").touch()
    monkeypatch.setattr(sys, "argv", [str(folder / "singline")])
    monkeypatch.setenv("XDG_DATA_HOME", str(data))
    assert CliRunner().invoke(cli, ["desktop"]).exit_code == 0

    file = configparser.ConfigParser(interpolation=None)
    file.read(data / "applications" / "singline.desktop", "utf-8")
    entry = file["Desktop Entry"]
    command = shlex.split(re.sub(r"([\\%])\1", r"\1", entry["Exec"]))
    assert command == [str(folder / "singline-window"), "%f"]
    assert entry["MimeType"].rstrip(";") in (data / "mime/packages/singline.xml").read_text()
    assert any(data.glob(f"icons/hicolor/*/apps/{entry['Icon']}.svg"))

    assert CliRunner().invoke(cli, ["desktop", "--remove"]).exit_code == 0
    assert not any(data.rglob("singline.*"))
