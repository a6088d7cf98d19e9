from pathlib import Path

import pytest
import srt
from click.testing import CliRunner

from singline.app.cli import demo
from singline.app.cli.main import cli
from singline.core.base.errors import SinglineError
from support.demo import DEMO_AUDIO, DEMO_LYRICS, demo_words


def test_the_clip_is_small():
    assert DEMO_AUDIO.stat().st_size < 500_000


def test_the_demo_times_its_clip_runs_twice_and_replaces_nothing(tmp_path, monkeypatch):
    shown = []

    def window_without_its_libraries(song):
        shown.append(song)
        raise SinglineError("The window needs libEGL.")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(demo, "run_editor", window_without_its_libraries)
    Path("demo.srt").write_text("mine")
    for screen in (False, True):
        monkeypatch.setattr(demo, "has_screen", lambda screen=screen: screen)
        result = CliRunner().invoke(cli, ["demo", "--model", "fast"])
        assert (result.exit_code, "libEGL" in result.stderr) == (0, screen)

    written = {f"demo-{n}.{suffix}" for n in (2, 3) for suffix in ("lrc", "ass", "srt")}
    assert {path.name for path in tmp_path.iterdir()} == {"demo.srt", *written}
    assert Path("demo.srt").read_text() == "mine"
    cues = srt.parse(Path("demo-2.srt").read_text("utf-8"))
    assert [cue.content for cue in cues] == DEMO_LYRICS.read_text().splitlines()
    (song,) = shown
    truth = [start_ms for _, start_ms, _, _ in demo_words()]
    assert [word.start.ms for word in song.words] == pytest.approx(truth, abs=300)
