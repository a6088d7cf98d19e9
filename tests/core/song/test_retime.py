import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.base.errors import LyricsError
from singline.core.song import retime
from singline.core.song.document import Note, Recording, Source, Stamp
from singline.core.song.marks import Edge, stamps_in
from singline.core.song.order import Reach
from singline.core.song.parts import Level, Part, beside, changed_lines, parts_of
from singline.core.song.restructure import change_line, change_word
from singline.core.song.review import accept
from singline.core.song.taps import Tap, apply_taps
from support.invariants import violations
from support.songs import part_of, pins, timed_song, word
from support.strategies import songs, songs_and_parts

SONG = timed_song("a b c", "d e|e f", "g h i", "j k l")
TIMES = st.integers(-500, 9000)
REACHES = st.sampled_from(Reach)


@settings(max_examples=300)
@given(songs_and_parts(), st.sampled_from(Edge), TIMES, REACHES, st.integers(0, 3))
def test_every_move_keeps_order_and_other_pins(case, edge, ms, reach, kind):
    song, part = case
    parts = [part, *filter(None, [beside(song, part, 1)])] if kind > 1 else [part]
    after = [
        lambda: retime.move_edge(song, part, edge, ms, reach),
        lambda: retime.move_word(song, part, ms - 3000, reach),
        lambda: retime.shift(song, parts, ms - 3000, reach),
        lambda: retime.stretch(song, parts, edge, ms, reach),
    ][kind]()
    assert violations(after) == []
    assert after.sheet == song.sheet
    own = stamps_in(song, parts)
    moved = {m: s for m, s in pins(song).items() if m not in own and pins(after).get(m) != s}
    # Only an end that was one boundary with the dragged start may go along with it.
    assert all(kind == 0 and m.edge is Edge.END and s in own.values() for m, s in moved.items())


@given(songs(), st.sampled_from(Level), st.lists(st.integers(0, 900), min_size=1, max_size=6))
def test_taps_keep_order_and_untapped_pins(song, level, gaps):
    parts = list(parts_of(song.lines, level))[: len(gaps)]
    after = apply_taps(song, [Tap(part, sum(gaps[: n + 1])) for n, part in enumerate(parts)])
    assert violations(after) == []
    own = stamps_in(song, parts)
    assert all(pins(after).get(m) == s for m, s in pins(song).items() if m not in own)


def test_a_moved_start_is_pinned_and_takes_the_touching_end_along():
    after = retime.move_edge(SONG, part_of(SONG, "b"), Edge.START, 1620)
    assert word(after, "b").start == Stamp(1620, Source.PERSON)
    assert word(after, "a").end == Stamp(1620, Source.MODEL)
    assert after.lines[1] is SONG.lines[1]


def test_a_move_stops_at_a_pin():
    song = retime.move_edge(SONG, part_of(SONG, "c"), Edge.START, 2000)
    after = retime.move_edge(song, part_of(SONG, "a"), Edge.START, 5000)
    assert word(after, "c") == word(song, "c")
    assert word(after, "a").start.ms == 1960


def test_a_move_reaches_no_further_than_the_adjacent_line():
    after = retime.move_edge(SONG, part_of(SONG, "a"), Edge.START, 60_000)
    assert changed_lines(SONG, after) == (SONG.lines[0].id, SONG.lines[1].id)


def test_a_word_moved_alone_moves_no_other_start():
    after = retime.move_word(SONG, part_of(SONG, "b"), 300, Reach.ALONE)
    assert word(after, "b").span == (1800, 2000)
    assert [word(after, text) for text in "ac"] == [word(SONG, text) for text in "ac"]


def test_an_accepted_line_can_still_be_corrected():
    song = accept(SONG, [SONG.lines[0].id])
    after = retime.move_edge(song, part_of(song, "b"), Edge.START, 1400)
    assert (word(after, "a").span, word(after, "b").span) == ((1000, 1400), (1400, 2000))


@pytest.mark.parametrize("ms", [200, 1300, 2400])
def test_a_lines_edge_never_shifts_its_other_words(ms):
    after = retime.move_edge(SONG, Part(SONG.lines[0].id), Edge.START, ms)
    assert after.lines[0].start_ms == min(ms, 1480)
    assert after.lines[0].words[1:] == SONG.lines[0].words[1:]


def test_nothing_moves_past_the_end_of_the_recording():
    song = replace(SONG, recording=Recording("a.wav", duration_ms=11_000))
    assert word(retime.shift(song, [part_of(song, "l")], 5000), "l").span == (10_500, 11_000)


def test_an_imported_overlap_elsewhere_is_left_alone():
    song = change_line(SONG, Part(SONG.lines[0].id), end=Stamp(4000, Source.IMPORT))
    after = retime.move_edge(song, part_of(song, "f"), Edge.START, 4510)
    assert after.lines[0] == song.lines[0]
    assert word(after, "f").start.ms == 4510


def test_stretching_scales_a_range_about_its_other_edge():
    after = retime.stretch(SONG, [part_of(SONG, text) for text in "abc"], Edge.END, 3100)
    assert [w.span for w in after.lines[0].words] == [(1000, 1700), (1700, 2400), (2400, 3100)]


def test_shifting_the_song_stops_at_zero_and_carries_notes():
    (syllable,) = word(SONG, "b").syllables
    syllables = (replace(syllable, notes=(Note(1500, 1900, 60),)),)
    after = retime.shift_song(change_word(SONG, part_of(SONG, "b"), syllables=syllables), -4000)
    assert word(after, "a").start == Stamp(0, Source.MODEL)
    assert word(after, "b").syllables[0].notes == (Note(500, 900, 60),)


def test_a_chorus_gives_its_rhythm_to_its_twin():
    song = timed_song("x y z", "other", "X, y z!")
    song = retime.move_edge(song, part_of(song, "y"), Edge.START, 1700)
    (twin,) = retime.twins(song, [song.lines[0].id])
    after = retime.copy_timing(song, [song.lines[0].id], twin)
    assert [w.start.ms for w in after.lines[2].words] == [5000, 5700, 6000]


def test_an_untimed_twin_cannot_be_placed():
    song = timed_song("x y", "x y")
    song = retime.clear_times(song, [Part(song.lines[1].id)])
    with pytest.raises(LyricsError, match="Time one word"):
        retime.copy_timing(song, [song.lines[0].id], [song.lines[1].id])


def test_unpinning_keeps_times_and_reopens_the_line():
    line = Part(SONG.lines[1].id)
    assert retime.unpin(accept(SONG, [line.line_id]), [line]) == SONG


def test_lines_alone_can_be_tapped():
    lines = list(parts_of(SONG.lines, Level.LINE))
    song = retime.clear_times(SONG, lines)
    after = apply_taps(song, [Tap(lines[0], 700), Tap(lines[1], 3000, 4200)])
    assert [(n.start_ms, n.end_ms) for n in after.lines[:2]] == [(700, 3000), (3000, 4200)]
    assert after.lines[0].start.source is Source.TAP
    assert not any(w.start for w in after.words)
