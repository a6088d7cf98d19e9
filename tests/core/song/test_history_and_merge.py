from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.song import retime
from singline.core.song.history import History, Snapshot
from singline.core.song.holding import held, released
from singline.core.song.marks import Edge
from singline.core.song.merge import merge
from singline.core.song.parts import Level, parts_of
from singline.core.song.restructure import split_line
from support.invariants import violations
from support.songs import part_of, pins, timed_song, word
from support.strategies import songs, songs_and_parts

SONG = timed_song("a b c", "d e f")


def test_undo_and_redo_walk_the_steps_and_an_edit_drops_the_future():
    later, latest = retime.shift_song(SONG, 10), retime.shift_song(SONG, 20)
    history = History(Snapshot(SONG)).commit(Snapshot(later)).commit(Snapshot(later))
    assert history.undo().now.song == history.undo().undo().now.song == SONG
    assert history.undo().redo() == history
    assert history.undo().commit(Snapshot(latest)).redo().now.song == latest


def test_a_run_of_edits_is_one_step_and_none_if_it_ends_where_it_began():
    drag, history = object(), History(Snapshot(SONG))
    for ms in (10, 20):
        history = history.commit(Snapshot(retime.shift_song(SONG, ms), run=drag))
    assert len(history.past) == 1
    assert history.commit(Snapshot(SONG, run=drag)) == History(Snapshot(SONG))


def test_a_late_result_joins_the_step_that_caused_it():
    drag, history = object(), History(Snapshot(SONG))
    history = history.commit(Snapshot(replace(SONG, title="1"), run=drag))
    history = history.commit(Snapshot(replace(SONG, title="2"))).undo()
    history = history.revise(drag, lambda song: replace(song, artist="late"))
    artists = [each.now.song.artist for each in (history.undo(), history, history.redo())]
    assert artists == ["", "late", "late"]


def test_a_result_lands_whole_on_an_unedited_song():
    result = replace(split_line(retime.shift_song(SONG, 40), part_of(SONG, "c")), model="fast")
    assert merge(SONG, result, replace(SONG, title="Mine")) == replace(result, title="Mine")


def test_a_result_follows_words_into_other_lines_and_spares_edits():
    current = split_line(SONG, part_of(SONG, "f"))
    current = retime.move_edge(current, part_of(SONG, "a"), Edge.START, 900)
    merged = merge(SONG, retime.shift_song(SONG, 40), current)
    assert merged.sheet == "a b c\nd e\nf"
    assert (word(merged, "a").start.ms, word(merged, "f").start.ms) == (900, 4540)


@given(songs_and_parts(), st.integers(0, 5000), st.integers(1, 3000))
def test_a_merge_keeps_order_and_every_pin(case, ms, shift_ms):
    song, part = case
    base = retime.unpin(song, list(parts_of(song.lines, Level.LINE)))
    current = retime.move_edge(base, part, Edge.START, ms)
    merged = merge(base, retime.shift_song(base, shift_ms), current)
    assert violations(merged) == []
    assert pins(merged) == pins(current)


@given(songs())
def test_times_that_are_held_for_the_model_come_back_as_they_were(song):
    line_ids = [line.id for line in song.lines]
    holding = held(song, line_ids)
    assert all(each.start.pinned for each in holding.words if each.start)
    assert released(holding, song, line_ids) == song
