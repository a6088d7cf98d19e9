import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.melody.curve import Curve
from singline.core.melody.finder import Finder
from singline.core.melody.tune import tune_of
from singline.core.song.document import NoteKind
from support import songs
from support.singer import curve_of


def heard(curve, start=0, end=2000):
    return [(note.start_ms, note.end_ms, note.pitch) for note in Finder(curve).notes(start, end)]


def test_a_melisma_is_several_notes_cut_where_the_pitch_moves():
    tune = [(0, 400, 60), (400, 600, 61), (600, 1200, 65), (1200, 2000, 72)]
    assert heard(curve_of(tune)) == tune


@given(hertz=st.floats(4.5, 7.5), reach=st.floats(0.2, 1.5), phase=st.floats(0, 6))
def test_vibrato_is_one_note(hertz, reach, phase):
    curve = curve_of([(0, 2000, 62), (2000, 6000, 60)])
    curve.midi[:200] += reach * np.sin(2 * np.pi * hertz * curve.times_ms()[:200] / 1000 + phase)
    assert heard(curve) == [(0, 2000, 62)]


@pytest.mark.parametrize(
    "slip", [(0, 90, 57), (700, 1000, 50), (700, 760, 66)], ids=["scoop", "octave", "blip"]
)
def test_what_is_no_note_makes_none(slip):
    assert heard(curve_of([(0, 2000, 62), slip])) == [(0, 2000, 62)]


def test_a_doubtful_leap_is_taken_for_an_instrument():
    assert heard(curve_of([(0, 1500, 62), (1500, 2000, 55)], sureness=0.85)) == [(0, 2000, 62)]


def test_a_recording_between_two_keys_is_rounded_one_way_throughout():
    tune = [(0, 500, 60.42), (500, 1000, 62.55), (1000, 1500, 64.4), (1500, 2000, 65.53)]
    assert [pitch for *_, pitch in heard(curve_of(tune))] == [60, 62, 64, 65]


def test_an_unsure_pitch_is_unscored():
    for curve in (curve_of([(0, 2000, 60)], sureness=0.2), curve_of([], seconds=0)):
        (note,) = Finder(curve).notes(0, 2000)
        assert (note.pitch, note.kind) == (None, NoteKind.UNSCORED)


@given(st.integers(0, 99), st.integers(0, 1500), st.integers(1, 900))
def test_any_curves_notes_fill_their_stretch_in_order(seed, start, length):
    random = np.random.default_rng(seed)
    midi, sure = np.repeat(random.uniform(31, 96, 12), 9), np.repeat(random.random(12), 9)
    notes = heard(Curve(3, 16, midi, sure), start, start + length)
    times = [ms for note in notes for ms in note[:2]]
    assert (times[0], times[-1]) == (start, start + length)
    assert times[1:-1:2] == times[2::2] and all(begins < ends for begins, ends, _ in notes)


def tune(*lines):
    sung = tune_of(songs.song(*lines), Finder(curve_of([(0, 6000, 60)])))
    return [(each.text, each.notes[0].pitch) for each in sung]


@pytest.mark.parametrize(("sureness", "middle"), [(0.85, 64), (0.99, 52)])
def test_an_octave_leap_between_syllables_stays_only_if_it_is_certain(sureness, middle):
    curve = curve_of([(0, 400, 62), (400, 800, 52), (800, 1200, 60)])
    curve.sureness[40:80] = sureness
    sung = tune_of(songs.song(songs.line("a b c", 0)), Finder(curve))
    assert [each.notes[0].pitch for each in sung] == [62, middle, 60]


def test_two_singers_at_once_are_unscored_unless_they_sing_the_same():
    first = songs.line("a b", 0, voice="A")
    assert tune(first, songs.line("c d", 400, voice="B")) == [
        *[("a", 60), ("b", None)],
        *[("c", None), ("d", 60)],
    ]
    assert {pitch for _, pitch in tune(first, replace(first, voice="B"))} == {60}


def test_what_has_no_time_of_its_own_gets_no_note():
    line = songs.line("a (oh) b", 0)
    lead, backing, last = line.words
    words = lead, backing.timed(lead.start, lead.end), last.timed(None, None)
    whole = replace(songs.line("c d"), start=songs.stamp(3000))
    assert tune(replace(line, words=words), whole) == [("a", 60)]
