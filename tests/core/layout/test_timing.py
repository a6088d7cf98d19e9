from msgspec.structs import replace

from singline.core.layout.flow import Grain, flow
from singline.core.layout.timing import timed_lines
from support.songs import line, song, stamp


def with_times(text, *times, **fields):
    untimed = line(text, **fields)
    words = [
        word.timed(stamp(a), stamp(b)) for word, (a, b) in zip(untimed.words, times, strict=True)
    ]
    return replace(untimed, words=tuple(words))


def flowed(each, step_ms=1, grain=Grain.SYLLABLES):
    (timed,) = timed_lines(song(each))
    return [(beat.text, beat.start_ms, beat.end_ms) for beat in flow(timed.beats, step_ms, grain)]


def test_an_open_line_lasts_until_the_next_but_not_through_a_break():
    lines = timed_lines(song(*[line("la", start=stamp(ms)) for ms in (5000, 1000, 60_000)]))
    assert [(timed.start_ms, timed.end_ms) for timed in lines[:2]] == [(1000, 5000), (5000, 15_000)]


def test_untimed_words_and_syllables_join_a_neighbour_and_no_time_is_invented():
    each = with_times(
        "oh hel/lo dear you",
        (None, None),
        (1000, 2000),
        (None, None),
        (2500, None),
        end=stamp(3000),
    )
    assert flowed(each) == [("oh hello dear", 1000, 2500), ("you", 2500, 3000)]
    assert flowed(each, grain=Grain.ESTIMATES)[1] == ("dear", 2000, 2500)


def test_a_backing_word_over_the_lead_never_moves_it():
    each = with_times("go (go) on (on)", (1000, 2000), (1500, 2600), (2000, 3000), (3000, 3500))
    assert flowed(each) == [("go (go)", 1000, 2000), ("on", 2000, 3000), ("(on)", 3000, 3500)]


def test_rounding_leaves_no_empty_or_overlapping_beat():
    each = with_times("a b c", (1001, 1003), (1003, 1900), (1500, 1400))
    assert flowed(each, 10) == [("a", 1000, 1010), ("b", 1010, 1500), ("c", 1500, 1510)]


def test_a_syllable_with_no_text_prolongs_the_one_before():
    assert flowed(line("空^そ/^ら", 0)) == [("空", 0, 800)]
    assert flowed(line("空^そ/^ら", 0), grain=Grain.MORAE) == [("空", 0, 400), ("", 400, 800)]


def test_backing_words_with_only_their_starts_keep_them():
    each = with_times("(oh) you (ah) me", (0, None), (300, None), (600, None), (900, None))
    assert [start for _, start, _ in flowed(each, 10)] == [0, 300, 600, 900]
