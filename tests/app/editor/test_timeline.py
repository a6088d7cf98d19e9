import pytest
from PySide6.QtCore import QPoint, Qt

from singline.core.song.document import Source, Stamp
from singline.core.song.project import open_project
from support.songs import word

KEYS = Qt.KeyboardModifier


def test_a_project_opens_ready_for_the_keyboard(user, project):
    assert user.timeline.hasFocus()
    assert user.selected == ["one"]
    assert user.window.windowTitle() == "Counting — Singline"
    user.press("Right", "Right", "Left", "Alt+Right", "Alt+Right", "Alt+Left")
    assert user.window.windowTitle().startswith("•")
    user.press("Ctrl+S")
    assert word(open_project(project), "two").start == Stamp(1510, Source.PERSON)
    assert user.window.windowTitle() == "Counting — Singline"


def test_keys_walk_lines_words_syllables_and_ranges(user):
    user.press("X", "Right", "3", "Right")
    assert user.selected == ["ve"]
    user.press("2", "Shift+Right", "Shift+Right")
    assert user.selected == ["five", "six", "one"]
    user.press("1", "Z")
    assert user.selected == ["four five six"]
    user.press("2", "End")
    assert user.selected == ["eight"]
    assert user.window.view.end_ms > 9500


def test_a_drag_pins_a_start_and_is_one_undo_step(user):
    before = user.song
    user.drag(user.point("two", 0), 180)
    assert word(user.song, "two").start == Stamp(1680, Source.PERSON)
    assert word(user.song, "one").end.ms == 1680
    user.press("Right", "Ctrl+Z")
    assert (user.song, user.selected) == (before, ["two"])
    user.press("Ctrl+Y")
    assert word(user.song, "two").start.ms == 1680


def test_a_marker_over_the_waveform_drags_its_word(user):
    user.drag(QPoint(user.point("five", 0).x(), user.timeline.rows.waveform.top + 20), -90)
    assert word(user.song, "five").start == Stamp(3910, Source.PERSON)


def test_an_end_has_its_own_handle(user):
    user.drag(user.point("six", 1), 270)
    assert word(user.song, "six").span == (4500, 5270)


def test_words_that_give_way_are_shown_and_a_modifier_moves_one_alone(user):
    user.drag(user.point("four"), 720)
    assert word(user.song, "five").start.ms > 4220
    assert list(user.timeline.moved.values()) == [4000, 4500]
    user.press("Ctrl+Z")
    user.drag(user.point("four"), 720, KEYS.AltModifier)
    assert [word(user.song, text).start.ms for text in ("four", "five")] == [3980, 4000]


def test_escape_abandons_a_drag(user):
    point = user.point("two")
    user.hold(point)
    user.move(point + QPoint(30, 0), KEYS.AltModifier)
    assert user.session.unsaved
    user.press("Esc")
    user.release(point + QPoint(30, 0))
    assert not user.session.unsaved
    assert not user.session.history.past


def test_a_range_shifts_and_stretches(user):
    user.click(user.point("four"))
    user.click(user.point("six"), KEYS.ShiftModifier)
    user.drag(user.point("five"), -180)
    assert [w.start.ms for w in user.song.lines[1].words] == [3320, 3820, 4320]
    user.drag(user.point("six", 1), 450)
    assert [w.start.ms for w in user.song.lines[1].words] == [3320, 3970, 4620]


def test_dragging_over_the_sound_selects_words(user):
    y = user.timeline.rows.spectrogram.top + 9
    user.drag(QPoint(user.point("three").x(), y), 2000)
    assert user.selected == ["three", "four", "five"]


def test_the_wheel_zooms_about_the_pointer_down_to_milliseconds(user):
    view, point = user.window.view, user.point("five")
    under = view.ms_at(point.x())
    for _ in range(30):
        user.wheel(point, 120)
        user.timeline.repaint()
    assert view.ms_per_px < 0.1
    assert view.ms_at(point.x()) == pytest.approx(under)
    user.press("Shift+F")
    assert view.start_ms == 0
    assert view.end_ms >= 20_000


def test_lines_words_and_syllables_split_and_join_in_the_lyrics_too(user):
    before = user.song
    user.press("X", "Right", "B", "3", "Right", "V")
    assert user.desk.lyrics.sheet.split("\n")[1:3] == ["four", "fi ve six"]
    assert word(user.song, "ve").span == (4250, 4500)
    user.press("Shift+V", "Z", "Shift+B")
    assert user.desk.lyrics.sheet == before.sheet
    user.press("C")
    assert [s.text for s in word(user.song, "four").syllables] == ["fo", "ur"]
    user.press("Shift+C", "Shift+C")
    assert "last syllable" in user.status


def test_a_chorus_is_copied_to_its_twin_and_unpinned_again(user):
    user.press("Right", "Alt+Right", "M")
    twin = user.song.lines[2].words[1]
    assert twin.start == Stamp(6510, Source.PERSON)
    user.press("Ctrl+A", "U")
    assert not any(w.start.pinned for w in user.song.words)


def test_the_whole_song_shifts(user):
    user.will_answer(lambda dialog: (dialog.setIntValue(-250), dialog.accept()))
    user.command("shift whole")
    assert [line.start_ms for line in user.song.lines] == [750, 3250, 5750, 8250]


def test_the_word_pane_sets_times_splits_and_the_spoken_form(user):
    details = user.desk.details
    user.press("Right", "Right", "F2")
    user.fill(details.syllables, "th|ree")
    user.fill(details.spoken, "free")
    user.fill(details.end, "0:02.750")
    three = word(user.song, "three")
    assert [s.text for s in three.syllables] == ["th", "ree"]
    assert (three.spoken, three.end) == ("free", Stamp(2750, Source.PERSON))
    user.fill(details.syllables, "tree")
    assert "must spell" in user.status
    assert details.syllables.text() == "th|ree"


def test_singers_and_backing_vocals_get_lanes(user):
    user.press("X", "F2")
    user.fill(user.desk.details.singer, "Ana")
    user.command("backing")
    captions = [row.caption for row in user.timeline.rows.blocks.values()]
    assert captions == ["Lines", "Words", "Ana", "Words", "Backing"]
    user.drag(user.point("four"), 720)
    assert [word(user.song, text).start.ms for text in ("four", "five")] == [4220, 4000]
