from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from singline.core.base.errors import LyricsError
from singline.core.melody import edits
from singline.core.melody.edits import Pick
from singline.core.melody.finder import Finder
from singline.core.melody.tune import tune_of, with_tune
from singline.core.song import retime
from singline.core.song.document import NoteKind, Source
from singline.core.song.marks import Edge
from support.invariants import violations
from support.singer import LYRICS, PITCHES, curve_of, pitches
from support.songs import part_of, timed_song, word
from support.strategies import songs

FINDER = Finder(curve_of())


def found(song, finder=FINDER):
    return with_tune(song, tune_of(song, finder))


SONG = found(timed_song(*LYRICS))


def picks(song):
    tune = tune_of(song, FINDER)
    return [Pick(s, at, note.pitch or 60) for s in tune for at, note in enumerate(s.notes)]


def notes(song, text):
    return [(n.start_ms, n.end_ms, n.pitch) for n in word(song, text).syllables[0].notes]


def test_a_persons_note_outlasts_another_curve_and_its_neighbours_moves():
    song = edits.transpose(SONG, [picks(SONG)[2]], 1)
    song = retime.move_word(song, part_of(song, "one"), 400)
    song = retime.move_edge(song, part_of(song, "three"), Edge.START, 1600)
    song = found(song, Finder(curve_of([(0, 6000, 70)])))
    assert notes(song, "two") == [(1500, 1750, 60), (1750, 2000, 63)]
    assert notes(song, "three") == [(2000, 2500, 70)]


def test_released_notes_are_found_again():
    song = edits.transpose(SONG, picks(SONG), 2)
    assert pitches(song) == [pitch and pitch + 2 for pitch in PITCHES]
    song = found(edits.release(song, [part_of(song, "two")]))
    assert pitches(song)[:4] == [59, 60, 62, 66]


def test_an_unsure_note_gets_a_pitch_only_when_picked_alone():
    assert pitches(edits.transpose(SONG, [picks(SONG)[4]], 1))[4] == 61
    assert pitches(edits.toggle_kind(SONG, picks(SONG), NoteKind.GOLDEN))[4] is None


def test_edges_move_alone_and_stop_at_a_pin():
    song = edits.move_edge(SONG, picks(SONG)[1], Edge.END, 1800)
    assert notes(song, "two") == [(1500, 1800, 60), (1800, 2000, 62)]
    song = edits.move_edge(song, picks(song)[2], Edge.END, 2100)
    assert notes(song, "two") == [(1500, 1800, 60), (1800, 2100, 62)]
    assert word(song, "three").span == (2100, 2500)
    song = edits.move_edge(song, picks(song)[0], Edge.END, 1900)
    assert notes(song, "one") == [(1000, 1500, 57)]


def test_splitting_joining_and_removing():
    song = edits.split(SONG, picks(SONG)[0], 1200)
    assert notes(song, "one") == [(1000, 1200, 57), (1200, 1500, 57)]
    assert notes(edits.join(SONG, picks(SONG)[1]), "two") == [(1500, 2000, 60)]
    assert notes(edits.remove(SONG, [picks(SONG)[1]]), "two") == [(1500, 2000, 62)]
    assert notes(found(edits.remove(SONG, [picks(SONG)[0]])), "one") == [(1000, 1500, None)]


EDITS = [
    lambda song, pick, ms: edits.move_edge(song, pick, Edge.START, pick.note.start_ms + ms),
    lambda song, pick, ms: edits.move_edge(song, pick, Edge.END, pick.note.end_ms + ms),
    lambda song, pick, ms: edits.slide(song, [pick], ms),
    lambda song, pick, ms: edits.split(song, pick, pick.note.start_ms + ms),
    lambda song, pick, ms: edits.transpose(song, [pick], ms),
    lambda song, pick, ms: edits.remove(song, [pick]),
]
STEPS = st.tuples(st.sampled_from(EDITS), st.integers(0, 50), st.integers(-700, 700))


def persons(song, but):
    tune = tune_of(song, FINDER)
    return [s for s in tune if s.notes[0].source is Source.PERSON and s.part != but]


@given(st.just(SONG) | songs(), st.lists(STEPS, min_size=1, max_size=6))
def test_any_edits_keep_the_order_and_move_no_other_persons_note(song, steps):
    for edit, number, ms in steps:
        if every := picks(song):
            pick, before = every[number % len(every)], song
            with suppress(LyricsError):
                song = edit(song, pick, ms)
            assert not violations(song)
            assert all(note.start_ms < note.end_ms for note in song.notes)
            assert persons(song, pick.sung.part) == persons(before, pick.sung.part)
