from itertools import pairwise

import pytest
from hypothesis import given
from msgspec.structs import replace

from singline.core.learn.corpus.score import MIN_SCORE, score_of
from singline.core.learn.corpus.segments import LONGEST_MS, cuts_of
from singline.core.song.document import Finding, FindingKind, Source, Span
from singline.core.song.review import accept
from support.songs import line, song, stamp
from support.strategies import songs

WHOLE = Span(0, 200_000)


def texts(timed):
    return [" / ".join(each.text for each in cut.lines) for cut in cuts_of(timed, WHOLE)]


def sure(text, *confidences, **options):
    plain = line(text, 1000, **options)
    words = [replace(w, confidence=c) for w, c in zip(plain.words, confidences, strict=True)]
    return replace(plain, words=tuple(words))


def test_short_lines_are_joined_but_never_across_a_break():
    lines = [
        line(text, ms, 1900)
        for text, ms in zip("abcde", (0, 2000, 4000, 6000, 20_000), strict=True)
    ]
    assert texts(song(*lines)) == ["a / b", "c / d", "e"]


def test_a_cut_falls_in_a_breath_rather_than_between_lines_that_run_on():
    timed = song(line("a", 0, 4000), line("b", 4000, 1500), line("c", 5800, 2500))
    assert texts(timed) == ["a / b", "c"]
    assert 5500 < cuts_of(timed, WHOLE)[1].span.start_ms < 5700


def test_a_line_that_was_not_found_keeps_its_neighbours_apart():
    assert texts(song(line("a", 0, 1000), line("lost"), line("c", 2000, 1000))) == ["a", "c"]


def test_singing_that_the_sheet_lacks_stays_out():
    stray = Finding(FindingKind.NOT_IN_SHEET, "", (), 1300, 2700)
    first, second = cuts_of(
        song(line("a", 0, 1000), line("b", 2900, 1000), findings=(stray,)), WHOLE
    )
    assert first.span.end_ms <= 1300 and second.span.start_ms >= 2700


def test_voices_that_overlap_share_a_segment():
    duet = song(line("a", 0, 5000, voice="1"), line("b", 4000, 5000, voice="2"))
    assert texts(duet) == ["a / b"]


def test_a_persons_times_are_used_as_they_are():
    timed = song(line("a", 1000, 4000), line("b", 5000, 4000))
    pinned = accept(timed, [timed.lines[0].id])
    first, second = cuts_of(pinned, WHOLE)
    assert first.span == (1000, 5000) and second.span.start_ms == 5000


def test_line_synced_times_last_until_the_next_line():
    lines = [replace(line("a b"), start=stamp(ms, Source.IMPORT)) for ms in (1000, 5000, 9000)]
    cuts = cuts_of(song(*lines), WHOLE)
    assert [cut.span for cut in cuts] == [(1000, 5000), (5000, 9000)]
    assert score_of(cuts[0].lines) == 1


@given(songs())
def test_segments_are_in_order_and_hold_each_line_at_most_once(timed):
    cuts = cuts_of(timed, WHOLE)
    assert all(0 <= start < end <= start + LONGEST_MS for _, (start, end) in cuts)
    assert all(one.span.end_ms <= other.span.start_ms for one, other in pairwise(cuts))
    ids = [each.id for cut in cuts for each in cut.lines]
    assert len(ids) == len(set(ids))
    assert all(0 <= score_of(cut.lines) <= 1 for cut in cuts)


def test_the_three_terms_weigh_five_three_and_two():
    assert score_of([sure("aa bb", 1, 1)]) == 1
    assert score_of([sure("aa bb", 1, 0.25)]) == pytest.approx(0.5 * 0.5 + 0.3 * 0.5 + 0.2)
    stretched = [sure("aa bb cc", 1, 1, 1), sure("dd", 1, beat_ms=9000)]
    assert score_of(stretched) == pytest.approx(0.5 + 0.3 + 0.2 * 0.75)


def test_a_doubtful_line_is_dropped_until_a_person_accepts_it():
    timed = song(sure("aa bb", 0.3, 0.3))
    assert score_of(timed.lines) < MIN_SCORE
    assert score_of(accept(timed, [timed.lines[0].id]).lines) == 1
