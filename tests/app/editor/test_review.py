import pytest
from msgspec.structs import replace

from singline.core.song.document import Aside, Finding, FindingKind
from singline.core.song.project import open_project, save_project
from singline.core.song.restructure import change_word
from support.editor_window import wait_until
from support.songs import part_of


@pytest.fixture
def user(start, project):
    song = open_project(project)
    for text in ("two", "eight"):
        song = change_word(song, part_of(song, text), confidence=0.1)
    ids = [line.id for line in song.lines]
    findings = (
        Finding(FindingKind.NOT_IN_SHEET, "A line is sung again.", (ids[1],), 12_000, 14_000),
        Finding(FindingKind.NOT_IN_SHEET, "More is sung.", (), 15_000, 16_000, "oh <b>yes"),
    )
    save_project(replace(song, findings=findings), project)
    return start().open(project)


def test_one_key_plays_each_doubtful_line_and_one_accepts_it(user):
    user.press("N")
    assert user.selected == ["two"]
    assert user.window.player.passage[:2] == (600, 2900)
    user.press("Return")
    assert user.selected == ["eight"]
    assert all(w.start.pinned and w.end.pinned for w in user.song.lines[0].words)
    user.press("Return")
    assert [line.reviewed for line in user.song.lines] == [True, False, False, True]
    assert "No doubtful line" in user.status


def test_going_on_while_a_line_plays_takes_the_cursor_along(user):
    user.press("N", "Return", "Esc")
    assert user.window.player.position_ms == user.session.span.start_ms > 8000


def test_delete_dismisses_a_finding_but_accepts_no_line(user):
    review = user.desk.review
    wait_until(lambda: len(review.entries) == 4)
    user.press("F8", "End", "Del", "Home", "Del")
    assert (len(user.song.findings), any(line.reviewed for line in user.song.lines)) == (1, False)


def test_a_finding_is_fixed_in_one_click_and_one_undo_step(user):
    before, review = user.song, user.desk.review
    user.press_entry(review, "Not in sheet", "Insert repeat")
    wait_until(lambda: "Insert as heard" in review.entries[0].buttons)
    assert user.desk.lyrics.sheet.endswith("seven eight\nfour five six")
    assert user.timeline.hasFocus()
    user.press("F8", "Return")
    assert "oh <b>yes" in user.song.sheet
    assert user.song.findings == ()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.song == before


def test_an_unsung_line_is_set_aside_in_one_click(user):
    unsung = Finding(FindingKind.NOT_SUNG, "Not sung.", (user.song.lines[1].id,))
    user.session.edit("Align", lambda song: replace(song, findings=(unsung,)))
    user.press_entry(user.desk.review, "Not sung", "Set aside")
    assert isinstance(user.song.rows[1], Aside)
    assert user.song.findings == ()
