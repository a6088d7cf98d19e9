from click.testing import CliRunner

from singline.app.cli.main import cli
from support.library import OTHER_SHEET, add_song, own_ledger, word_synced


def test_a_run_ends_with_what_needs_a_look(tmp_path, monkeypatch):
    own_ledger(tmp_path / "home", monkeypatch)
    music = tmp_path / "music"
    add_song(music, "good", lrc=word_synced())
    add_song(music, "[red]wrong \x1b[2J", txt=OTHER_SHEET)
    add_song(music, "bare")
    add_song(music, "empty", txt=OTHER_SHEET).write_bytes(b"")

    def batch(*options):
        return CliRunner().invoke(cli, ["batch", str(music), *options], catch_exceptions=False)

    dry = batch("--dry-run")
    assert dry.exit_code == 0
    assert "good.elrc from good.lrc" in dry.stdout
    result = batch()
    assert result.exit_code == 1
    assert "good.ogg (3 of 3" in result.stderr
    _, _, bare, empty, wrong, _, total, advice = result.stdout.splitlines()
    assert bare.split() == ["bare.ogg", "without", "lyrics"]
    assert empty.endswith("empty.ogg is empty.")
    assert wrong.startswith("[red]wrong ?[2J.ogg")
    assert total == "4 songs: 1 written, 1 without lyrics, 1 failed, 1 held for review."
    assert "singline edit" in advice
