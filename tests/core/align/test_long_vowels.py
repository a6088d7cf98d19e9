import pytest

from singline.core.align.long_vowels import with_long_vowels_shared
from singline.core.align.refine import Refined
from singline.core.align.script import Script
from singline.core.song.document import Source, Stamp
from singline.core.text.sheet import read_sheet
from singline.core.text.syllables import syllabify


@pytest.fixture
def shared(aligner):
    def share(text, *times_ms, pin_last=None):
        song = syllabify(read_sheet(text, "ja"))
        words = list(Script(aligner.hearing.engine).phrases(song, song.lines)[0].words)
        if pin_last:
            words[-1] = words[-1]._replace(start=Stamp(pin_last, Source.PERSON))
        refined = [Refined(times, 1.0) for times in times_ms]
        return [word.times_ms for word in with_long_vowels_shared(words, refined)]

    return share


def test_the_morae_of_one_long_vowel_get_equal_time(shared):
    assert shared("東京", [0, 380, 400, 420, 1000]) == [[0, 200, 400, 700, 1000]]


def test_a_kana_that_prolongs_the_one_before_is_not_left_a_flicker(shared):
    assert shared("よう", [0, 360], [360, 400]) == [[0, 200], [200, 400]]


def test_what_was_heard_or_pinned_stays(shared):
    assert shared("よう", [0, 250], [250, 400]) == [[0, 250], [250, 400]]
    assert shared("よく", [0, 360], [360, 400]) == [[0, 360], [360, 400]]
    assert shared("よう", [0, 200], [360, 400]) == [[0, 200], [360, 400]]
    assert shared("よう", [0, 360], [360, 400], pin_last=360) == [[0, 360], [360, 400]]
