import pysubs2
from click.testing import CliRunner

from singline.app.cli.main import cli
from support.library import OTHER_SHEET, add_song, own_ledger, word_synced


def test_a_run_ends_with_what_needs_a_look(tmp_path, monkeypatch):
    own_ledger(tmp_path / "home", monkeypatch)
    monkeypatch.chdir(tmp_path)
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
    _, _, bare, empty, wrong, _, total, how, advice = result.stdout.splitlines()
    assert bare.split() == ["bare.ogg", "without", "lyrics"]
    assert empty.endswith("empty.ogg is empty.")
    assert wrong.startswith("[red]wrong ?[2J.ogg")
    assert total == "4 songs: 1 written, 1 without lyrics, 1 failed, 1 held for review."
    assert '"bare.txt"' in how and 'singline edit "music/' in advice


def test_a_library_takes_a_look_and_is_done_again_only_if_that_changes(tmp_path, monkeypatch):
    own_ledger(tmp_path / "home", monkeypatch)
    monkeypatch.chdir(tmp_path)
    add_song(tmp_path / "music", "a", lrc=word_synced())
    for lead_in, status in ((300, "written"), (300, "unchanged"), (600, "written")):
        options = f"batch music --format ass --preset anime --lead-in {lead_in}"
        assert CliRunner().invoke(cli, options.split()).stdout == f"1 song: 1 {status}.\n"
        (event,) = [event for event in pysubs2.load("music/a.ass") if not event.is_comment]
        assert event.start == 1000 - lead_in
