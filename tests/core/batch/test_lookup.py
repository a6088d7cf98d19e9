import pytest

from singline.core import Cancelled, Progress, align_folder
from singline.core.batch.items import Status
from support.library import SHEET, add_silence, add_song, line_synced, word_synced
from support.local_lrclib import local_lrclib


@pytest.fixture
def lrclib(monkeypatch):
    yield from local_lrclib(monkeypatch)


def test_nothing_is_sent_unasked_or_in_a_dry_run(music, lrclib):
    add_song(music, "Band - Bare")
    align_folder(music)
    align_folder(music, lookup=True, dry_run=True)
    assert not lrclib.requests


def test_only_missing_lyrics_are_fetched_and_only_once(music, lrclib):
    add_song(music, "tagged")
    add_song(music, "Band - Has them", lrc=word_synced())
    lrclib.add("Paper Boats", "Singline", 21, plain=SHEET, synced=line_synced())
    assert {item.status for item in align_folder(music, lookup=True)} == {Status.WRITTEN}
    assert (music / "tagged.elrc").read_text().count("<") > 27
    assert {item.status for item in align_folder(music, lookup=True)} == {Status.UNCHANGED}
    assert {item.status for item in align_folder(music, format="srt")} == {Status.WRITTEN}
    (request,) = lrclib.requests
    assert request.path == "/api/get"
    assert request.query == {
        "track_name": "Paper Boats",
        "artist_name": "Singline",
        "duration": "21",
    }
    assert request.agent.startswith("Singline v")


def test_each_miss_has_its_reason(music, lrclib):
    for name in ("Band - Another cut", "Bånd & Co - A+B?", "Nameless"):
        add_silence(music, name)
    lrclib.add("Another cut", "Band", 200, plain=SHEET)
    lrclib.add("A+B?", "Bånd & Co", 20)
    other, quiet, nameless = align_folder(music, lookup=True)
    assert "does not have" in other.note
    assert quiet.status is Status.INSTRUMENTAL
    assert "no artist" in nameless.note
    assert len(lrclib.requests) == 2


def test_a_busy_server_is_given_the_time_that_it_asks_for(music, lrclib):
    add_silence(music, "Band - Song")
    lrclib.add("Song", "Band", 20, synced=word_synced())
    lrclib.interruptions = [(503, {}, ""), (429, {"Retry-After": "1"}, "")]
    assert align_folder(music, lookup=True)[0].status is Status.WRITTEN
    assert lrclib.requests[2].at_s - lrclib.requests[1].at_s >= 1


def test_a_long_wait_can_be_cancelled(music, lrclib):
    add_silence(music, "Band - Song")
    progress = Progress()
    lrclib.answer = lambda query: progress.cancel() or (429, {"Retry-After": "200"}, "")
    with pytest.raises(Cancelled):
        align_folder(music, lookup=True, progress=progress)


@pytest.mark.parametrize(
    "answer", [(200, {}, "<html>Log in"), (500, {}, "{}"), (429, {"Retry-After": "86400"}, "")]
)
def test_an_outage_ends_the_asking_but_not_the_batch(music, lrclib, answer):
    for name in ("Band - A", "Band - B"):
        add_silence(music, name)
    add_song(music, "Band - C", lrc=word_synced())
    lrclib.interruptions = [answer]
    first, second, third = align_folder(music, lookup=True)
    assert "LRCLIB" in first.note
    assert (second.status, second.note) == (Status.NO_LYRICS, first.note)
    assert third.status is Status.WRITTEN
    assert len(lrclib.requests) == 1
