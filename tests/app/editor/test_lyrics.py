from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from singline.core.song.document import Aside
from support.editor_window import click_button, wait_until
from support.songs import word


def spans(song):
    return {word.id: word.span for word in song.words}


def test_typing_keeps_the_timing_and_sets_off_no_command(user):
    before = user.song
    user.press("X", "Right", "F6")
    user.type("and then ")
    wait_until(lambda: "four and then five six" in user.song.sheet)
    assert spans(before).items() <= spans(user.song).items()
    assert user.window.player.passage is None
    user.press("Ctrl+Z")
    assert (user.song, user.desk.lyrics.sheet) == (before, before.sheet)


def test_saving_takes_in_what_was_just_typed(user, project):
    user.press("F6")
    user.type("zero ")
    user.press("Ctrl+S")
    assert "zero" in project.read_text()


def test_a_line_that_is_cut_and_pasted_back_keeps_its_times(user):
    before = user.song
    user.press("X", "F6", "Shift+End", "Ctrl+X")
    user.settle()
    assert "five" not in user.song.sheet
    user.press("Ctrl+V")
    user.settle()
    assert spans(user.song) == spans(before)


def test_text_comes_back_exactly_as_typed(start):
    user, text = start(), "😀 a\u00a0b  <b>&amp;\n\nשָׁלוֹם עולם\n\t空は青い "
    click_button(user.window, "Start with the Lyrics")
    user.paste(text)
    composed = QInputMethodEvent()
    composed.setCommitString("よ")
    QApplication.sendEvent(user.desk.lyrics, composed)
    user.press("Shift+Return", "Return", "Enter")
    user.settle()
    assert user.song.sheet == text + "よ\n\n\n"


def test_caret_and_selection_follow_each_other_past_an_emoji(user):
    user.press("F6")
    user.paste("😀😀😀 ")
    user.settle()
    user.press(*["Right"] * 4)
    assert user.selected == ["two"]
    user.press("Esc", "Right")
    (marked,) = user.desk.lyrics.extraSelections()
    assert marked.cursor.selectedText() == "three"


def test_replacing_everywhere_keeps_the_other_words(user):
    user.press("Ctrl+H")
    user.type("two")
    user.fill(user.desk.find_bar.instead, "2")
    assert user.song.sheet.count("2") == 1
    click_button(user.desk.find_bar, "All")
    assert user.song.sheet.count("one 2 three") == 2
    assert word(user.song, "three").span == (2000, 2500)


def test_what_is_set_aside_is_listed_and_can_be_overruled(user):
    user.press("F6")
    user.paste("[Chorus]\n")
    user.settle()
    assert isinstance(user.song.rows[0], Aside)
    user.press_entry(user.desk.review, "Set aside", "It is sung")
    assert "Chorus" in user.song.lines[0].text
    user.press("Home")
    user.command("set line aside")
    assert isinstance(user.song.rows[0], Aside)
    assert user.desk.lyrics.sheet.startswith("[Chorus]\none")
