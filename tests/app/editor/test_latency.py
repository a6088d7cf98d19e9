from types import SimpleNamespace

from singline.app.editor import player as playing
from singline.app.editor.preferences import Preferences
from singline.core.audio.audition import Passage


def test_the_cursor_waits_for_late_headphones(qapp, recorder, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(playing, "time", clock)
    player = playing.Player(preferences := Preferences())
    preferences.latency_ms[player.output().description()] = 200
    player.play(Passage(5000, 9000))
    clock.monotonic = lambda: 1.0
    assert player.position_ms == 5800
    player.stop()
