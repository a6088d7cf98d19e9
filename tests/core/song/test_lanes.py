from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from singline.core.base.errors import LyricsError
from singline.core.song import retime
from singline.core.song.document import Source, Stamp
from singline.core.song.lanes import set_backing, set_singer
from singline.core.song.marks import Edge, Mark, with_stamps
from singline.core.song.parts import Level
from singline.core.text.retype import retype
from support.invariants import violations
from support.songs import part_of, pins, timed_song, word
from support.strategies import songs_and_parts

SOLO = timed_song("one two three", "four five six")
SECOND = SOLO.lines[1].id
# The second singer comes in at 1.7 s, over "two" and "three".
DUET = retime.shift(set_singer(SOLO, [SECOND], "B"), [part_of(SOLO, "four")], -1800)


def timed_words(song):
    return " ".join(each.text for each in song.words if each.start)


def test_a_pin_outlasts_the_times_that_it_crosses_and_two_pins_refuse():
    assert timed_words(set_singer(DUET, [SECOND], "")) == "one four five six"
    unpinned = retime.unpin(DUET, [part_of(DUET, "four")])
    assert timed_words(set_singer(unpinned, [SECOND], "")) == "one two three five six"
    with pytest.raises(LyricsError, match="unpin one"):
        set_singer(retime.pin(DUET, [part_of(DUET, "three")]), [SECOND], "")


def test_typing_two_singers_lines_into_one_keeps_the_order():
    joined = retype(DUET, "one two three four five six")
    assert (violations(joined), word(joined, "four").start.ms) == ([], 1700)


def test_an_imported_overlap_elsewhere_is_left_alone():
    song = timed_song("a b", "c d", "e f")
    early = {Mark(part_of(song, "c")._replace(syllable=0), Edge.START): Stamp(1200, Source.IMPORT)}
    song = retime.pin(with_stamps(song, early), [part_of(song, "f")])
    last = [song.lines[2].id]
    assert set_singer(set_singer(song, last, "B"), last, "") == song


@given(songs_and_parts([Level.WORD]), st.sampled_from(["", "B"]), st.booleans())
def test_a_change_of_lane_keeps_the_order_and_every_pin(song_and_part, voice, backing):
    song, part = song_and_part
    with suppress(LyricsError):
        changed = set_backing(set_singer(song, [part.line_id], voice), [part.word_id], backing)
        assert (violations(changed), pins(changed)) == ([], pins(song))
