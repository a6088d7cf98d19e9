from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from singline.core.base.errors import LyricsError
from singline.core.song import restructure as edit
from singline.core.song.parts import Level, Part
from singline.core.song.sheet_map import SheetMap
from support.invariants import violations
from support.songs import part_of, timed_song, word
from support.strategies import songs_and_parts

SONG = timed_song("a shi|n|ji b", "c d")
EDITS = [
    edit.split_line,
    edit.join_lines,
    edit.split_word,
    edit.join_words,
    edit.split_syllable,
    edit.join_syllables,
]


@settings(max_examples=200)
@given(songs_and_parts([Level.SYLLABLE]), st.sampled_from(EDITS))
def test_splits_and_joins_keep_the_letters_and_the_rules(case, change):
    song, part = case
    after = song
    with suppress(LyricsError):
        after = change(song, part)
    assert violations(after) == []
    assert "".join(after.sheet.split()) == "".join(song.sheet.split())


def test_a_line_splits_and_joins_again():
    after = edit.split_line(SONG, part_of(SONG, "b"))
    assert after.sheet == "a shinji\nb\nc d"
    assert edit.join_lines(after, Part(SONG.lines[0].id)).rows == SONG.rows


def test_a_word_splits_at_a_syllable_and_joins_again():
    part = part_of(SONG, "shinji")
    after = edit.split_word(SONG, part._replace(syllable=2))
    assert [word(after, text).span for text in ("shin", "ji")] == [(1500, 1833), (1833, 2000)]
    assert word(edit.join_words(after, part), "shinji").syllables == word(SONG, "shinji").syllables


def test_new_splits_keep_the_boundaries_that_remain():
    after = edit.set_syllables(SONG, part_of(SONG, "shinji"), ["s", "hin", "ji", ""])
    times = [(s.start and s.start.ms, s.end and s.end.ms) for s in word(after, "shinji").syllables]
    assert times == [(1500, None), (None, 1833), (1833, None), (None, 2000)]
    assert word(after, "shinji").split_by_person


def test_splits_cannot_change_the_spelling():
    with pytest.raises(LyricsError, match="must spell"):
        edit.set_syllables(SONG, part_of(SONG, "shinji"), ["shin", "zi"])


def test_a_repeat_is_inserted_untimed_where_it_is_sung():
    after = edit.insert_lines(SONG, 3000, SONG.lines[1:])
    assert after.sheet == "a shinji b\nc d\nc d"
    assert [line.start_ms for line in after.lines] == [1000, None, 3500]
    assert violations(after) == []


def test_the_sheet_map_finds_each_word_both_ways():
    places, rows = SheetMap(SONG), SONG.sheet.split("\n")
    for each in SONG.words:
        row, start, end = places.range_of(part_of(SONG, each.text))
        assert rows[row][start:end] == each.text
        assert places.word_at(row, end) == part_of(SONG, each.text)
