"""The window with the real `fast` model, on the demo clip."""

import numpy as np
import pytest
from msgspec.structs import replace

from singline.core.song.document import Source, Stamp
from singline.core.song.parts import changed_lines
from singline.core.text.sheet import read_sheet
from support.demo import DEMO_LYRICS, demo_words
from support.editor_window import click_button, wait_until
from support.invariants import violations
from support.songs import pins, word

TRUE_STARTS = [start for _, start, _, _ in demo_words()]


@pytest.fixture
def user(user_with_model):
    return user_with_model


def errors_ms(song):
    return np.abs([each.start.ms for each in song.words] - np.array(TRUE_STARTS))


def test_a_song_is_dropped_pasted_aligned_and_exported(start, aligned, audio):
    user = start(aligned[0]).open(audio)
    user.window.modelling.choice = "fast"
    user.paste(DEMO_LYRICS.read_text("utf-8"))
    click_button(user.window.toolbar, " Align ")
    user.settle()
    assert np.median(errors_ms(user.song)) < 100
    assert "river" in " ".join(text for _, _, text in user.timeline.evidence.heard).lower()
    user.will_answer("Export")
    user.press("Ctrl+E")
    user.settle()
    assert all(audio.with_suffix(suffix).stat().st_size for suffix in (".lrc", ".ass", ".srt"))
    user.press("Ctrl+Z")
    assert user.song.lines
    assert not user.session.blocks.timed


def test_a_drag_re_solves_its_neighbours_but_no_pin_and_no_far_line(user):
    user.press("Right", "Right", "P")
    before = user.song
    shown = []  # since the marks fade, perhaps before a busy machine has settled
    user.window.dragging.gave_way.connect(shown.append)
    to_ms = word(before, "down").start.ms - word(before, "sailing").start.ms
    user.drag(user.point("sailing", 0), to_ms)
    user.settle()
    assert word(user.song, "sailing").start.pinned
    assert word(user.song, "down").start.ms > word(user.song, "sailing").start.ms + 40
    assert pins(before).items() <= pins(user.song).items()
    assert set(changed_lines(before, user.song)) <= {line.id for line in before.lines[:2]}
    assert any(shown)
    assert violations(user.song) == []
    user.press("Ctrl+Z")
    assert user.song == before


def test_a_new_word_is_timed_from_the_hearing(user):
    before = user.song
    user.press("X", "Right", "F6", "Ctrl+Shift+Right", "Del")
    user.settle()
    user.press("Esc", "P", "Ctrl+Z", "F6")
    user.type("lanturns ")
    user.settle()
    assert word(user.song, "lanturns").start.ms == pytest.approx(
        word(before, "lanterns").start.ms, abs=150
    )


def test_words_that_survive_a_text_edit_keep_their_times(user):
    user.window.editing.shift_song(70)
    before = user.song
    user.press("X", "Right", "F6")
    user.type("little ")
    user.settle()
    silver, little, *rest = user.song.lines[1].words
    assert (silver.start, tuple(rest)) == (word(before, "Silver").start, before.lines[1].words[1:])
    assert silver.end.ms <= little.start.ms < little.end.ms <= rest[0].start.ms


def test_rough_taps_are_sharpened(user):
    user.press("Ctrl+A", "Del", "2", "Home", "T")
    for start_ms in TRUE_STARTS[:7]:
        user.window.listening.seek(start_ms + 160)
        user.press("T")
    user.press("Space")
    user.settle()
    starts = np.array([each.start.ms for each in user.song.lines[0].words])
    assert np.median(np.abs(starts - TRUE_STARTS[:7])) < 80
    user.press("Ctrl+Z")
    assert not user.session.blocks.timed


def test_a_result_spares_edits_made_meanwhile(user):
    user.window.editing.shift_song(-300)
    user.press("Ctrl+F5", "Right", "Alt+Right")
    pinned = word(user.song, "boats").start
    user.settle()
    assert word(user.song, "boats").start == Stamp(pinned.ms, Source.PERSON)
    assert np.median(errors_ms(user.song)) < 100
    assert violations(user.song) == []


def test_a_result_never_lands_in_another_song(user, project):
    user.press("Ctrl+F5")
    user.window.files.open([project])
    opened = user.song
    user.settle()
    assert user.song == opened
    assert not user.session.history.past


def test_aligning_can_be_cancelled(user):
    user.press("Ctrl+A", "Del", "F5")
    assert user.window.modelling.busy
    user.press("Esc")
    assert not user.window.modelling.busy
    user.settle()
    assert not user.session.blocks.timed


def test_the_window_asks_before_it_downloads(start, audio, own_model):
    user = start(own_model).open(audio, DEMO_LYRICS)
    user.will_answer(lambda dialog: (dialog.picker.radios["lyrics"].click(), dialog.accept()))
    user.command("choose model")
    user.will_answer("Download", "OK")
    user.press("F5")
    user.settle()
    assert "“lyrics” model (2.3 GB)" in user.asked[-2]
    assert "lyrics" in user.asked[-1]

    own_model._child._process.kill()  # as a lack of memory would
    wait_until(lambda: own_model._child.ended)
    user.will_answer("Cancel")
    user.press("Alt+Right", "F5")
    user.settle()
    assert "download" in user.asked[-1]


def test_more_text_than_the_audio_can_hold_gets_a_sentence(user):
    user.session.edit(
        "Typing", lambda s: replace(read_sheet("la la la\n" * 400), recording=s.recording)
    )
    user.will_answer("OK")
    user.press("F5")
    user.settle()
    assert "can hold" in user.asked[0]
