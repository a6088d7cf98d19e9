import re
import sys

import pytest
from click.testing import CliRunner

from singline.app.cli import doctor as doctor_command
from singline.app.cli.main import cli
from singline.app.editor import system
from singline.core.base.checks import Check, Health
from singline.core.base.errors import SinglineError


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """Gives the exit status, and each subject's health and text, on a computer with no models."""
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    # Qt keeps the first application and sound server that it meets, which the window's tests set.
    monkeypatch.setattr(doctor_command, "check_sound", lambda: Check("Sound", Health.OK, ""))

    def run():
        result = CliRunner().invoke(cli, ["doctor"], catch_exceptions=False)
        rows = re.findall(r"^(ok|note|fault) +(\w+) +(.*(?:\n +.*)?)", result.stdout, re.MULTILINE)
        return result.exit_code, {subject: (health, text) for health, subject, text in rows}

    return run


def test_a_new_computer_is_told_how_to_fetch_a_model_and_left_as_it_was(doctor, tmp_path):
    status, found = doctor()
    assert status == 0
    assert "singline models fetch fast" in found["Models"][1]
    assert {found[subject][0] for subject in ("Cache", "Downloads", "Qt", "Video")} == {"ok"}
    assert not any(tmp_path.iterdir())


def test_each_fault_comes_with_its_fix(doctor, tmp_path, monkeypatch):
    (tmp_path / "home").write_text("a file where the folder should be")
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(tmp_path / "no-ffmpeg"))
    monkeypatch.setitem(sys.modules, "demucs", None)
    monkeypatch.setattr("singline.core.layout.fallback.installed_fonts", tuple)
    status, found = doctor()
    assert status == 1
    for subject, health, fix in [
        ("Cache", "fault", "SINGLINE_HOME"),
        ("Video", "fault", "IMAGEIO_FFMPEG_EXE"),
        ("Separation", "note", "singline[separate]"),
        ("Fonts", "note", "Korean"),
    ]:
        assert (found[subject][0], fix in found[subject][1]) == (health, True)
    assert "Japanese" not in found["Fonts"][1]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings its own libraries")
def test_the_window_names_the_package_of_a_missing_library(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setitem(sys.modules, "PySide6", None)
    monkeypatch.setattr(system, "_loads", lambda library: library != "libEGL.so.1")
    with pytest.raises(SinglineError, match=r"libEGL\.so\.1\..*apt-get install libegl1$"):
        system.require_window()
