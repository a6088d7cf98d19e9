"""The real `fast` model on the bundled clip."""

from itertools import compress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core.align.aligner import Aligner
from singline.core.align.extras import uncovered
from singline.core.align.head import evidence_of
from singline.core.align.likeness import hinted_by_pins
from singline.core.align.passage import Passage
from singline.core.align.placing import cut_short
from singline.core.align.script import Script
from singline.core.audio.decode import read_mono
from singline.core.base.errors import Cancelled
from singline.core.base.progress import Progress
from singline.core.models.hearing import RATE, Hearing
from singline.core.models.listen import hear_samples
from singline.core.song.document import FindingKind, Source, Span, Stamp
from singline.core.text.sheet import read_sheet
from support.demo import DEMO_AUDIO, demo_words
from support.invariants import violations

TRUE_STARTS, TRUE_ENDS = np.array([word[1:3] for word in demo_words()]).T
OTHER_VERSE = [
    "Quarterly figures exceeded every forecast",
    "Kindly submit expenses before Thursday",
    "The committee postponed its judgement",
    "Nobody fixed the photocopier upstairs",
]


def align(aligner, rows):
    return aligner.align(read_sheet("\n".join(rows)), Progress())


def starts(song):
    return np.array([word.start.ms for word in song.words if word.start and not word.backing])


def findings(song, kind):
    return [finding for finding in song.findings if finding.kind is kind]


def with_word(song, index, change):
    old = list(song.words)[index]
    return song.map_lines(
        lambda line: replace(line, words=tuple(change(w) if w is old else w for w in line.words))
    )


def pinned(song, index, ms):
    return with_word(song, index, lambda word: word.timed(Stamp(ms, Source.PERSON), word.end))


def rearranged(aligner, *parts):
    """The clip's hearing, cut and joined at (first, last) seconds."""
    old = aligner.hearing
    frames = np.concatenate([np.arange(int(a * 12.5), int(b * 12.5)) for a, b in parts])
    tracks = {name: track[frames] for name, track in old.tracks.items()}
    mel = old.mel[(frames[:, None] * 8 + np.arange(8)).ravel()]
    return Aligner(Hearing(old.model, old.engine, tracks, mel, len(frames) * old.engine.hop))


def test_words_and_syllables_are_timed_closely(timed, rows):
    errors = np.abs(starts(timed) - TRUE_STARTS)
    assert errors.max() < 300
    assert np.median(errors) < 50
    assert np.median(np.abs([word.end.ms for word in timed.words] - TRUE_ENDS)) < 70
    assert all(part.start and part.end for word in timed.words for part in word.syllables)
    assert [part.text for part in next(timed.words).syllables] == ["Pa", "per"]
    assert (timed.sheet, timed.model, timed.language) == ("\n".join(rows), "fast", "en")
    assert not violations(timed)
    assert {finding.kind for finding in timed.findings} <= {FindingKind.DOUBTFUL}


def test_a_messy_sheet_gives_the_clean_times_and_comes_back_as_typed(aligner, rows, timed):
    messy = ["[Verse 1]", "Am   G   C", *[f"  {row.upper()}!! 🎵" for row in rows], "", "3Embed"]
    song = align(aligner, messy)
    assert song.sheet == "\n".join(messy)
    assert starts(song).tolist() == starts(timed).tolist()


def test_digits_and_unknown_marks_are_timed(aligner, rows):
    song = align(aligner, [rows[0], rows[1] + " 2 ☃ ẞ", *rows[2:]])
    assert all(word.span for word in song.words)
    assert not violations(song)


def test_a_verse_that_is_not_sung_stays_untimed_and_drags_nothing(aligner, rows, timed):
    song = align(aligner, rows[:2] + OTHER_VERSE + rows[2:])
    (finding,) = findings(song, FindingKind.NOT_SUNG)
    assert finding.line_ids == tuple(line.id for line in song.lines[2:6])
    assert np.abs(starts(song) - starts(timed)).max() < 100


def test_lines_that_the_band_drowns_are_timed_by_the_voice(aligner, rows):
    old, first = aligner.hearing, int(10.56 * 12.5)
    babble = hear_samples(read_mono(DEMO_AUDIO, 2 * RATE, Progress())[::-1], "fast", Progress())
    deaf = np.resize(np.flatnonzero(babble.tracks["rivals"] > 0), old.frames - first)
    tracks = dict(old.tracks)
    for name in ("frames", "rivals"):
        tracks[name] = np.concatenate([tracks[name][:first], babble.tracks[name][deaf]])
    song = align(Aligner(Hearing(old.model, old.engine, tracks, old.mel, old.samples)), rows)
    assert {finding.kind for finding in song.findings} <= {FindingKind.DOUBTFUL}
    close = np.abs(starts(song) - TRUE_STARTS) < 300
    assert close[TRUE_STARTS < 11_500].all()
    assert all(word.confidence < 0.9 for word in compress(song.words, ~close))


def test_singing_that_the_sheet_lacks_is_flagged_with_what_was_heard(aligner, rows):
    song = align(aligner, [rows[0], rows[3]])
    (finding,) = findings(song, FindingKind.NOT_IN_SHEET)
    assert (finding.start_ms, finding.end_ms) == pytest.approx((6400, 14500), abs=1200)
    assert "window" in finding.heard.lower()
    assert not finding.line_ids
    assert np.abs(starts(song)[-5:] - TRUE_STARTS[-5:]).max() < 300


def test_a_repeat_that_the_sheet_lacks_names_its_lines(aligner, rows):
    song = align(rearranged(aligner, (0, 20), (1, 10.6)), rows)
    (finding,) = findings(song, FindingKind.NOT_IN_SHEET)
    assert finding.line_ids == tuple(line.id for line in song.lines[:2])


def test_words_after_a_break_are_not_placed_before_it(aligner, rows):
    song = align(rearranged(aligner, (0, 10.56), *[(0, 1.6)] * 20, (10.56, 20)), rows)
    expected = TRUE_STARTS + 32_000 * (TRUE_STARTS > 10_560)
    assert np.abs(starts(song) - expected).max() < 300


def test_each_repeat_of_a_long_recording_keeps_to_its_own_copy(aligner, rows):
    song = align(rearranged(aligner, *[(0, 20)] * 12), rows * 12)
    expected = (TRUE_STARTS + 20_000 * np.arange(12)[:, None]).ravel()
    assert np.abs(starts(song) - expected).max() < 300


def test_the_wrong_lyrics_get_a_warning_and_no_confidence(aligner):
    song = align(aligner, OTHER_VERSE)
    assert [finding.kind for finding in song.findings] == [FindingKind.MISMATCH]
    assert all((word.confidence or 0) <= 0.1 for word in song.words)


def test_an_instrumental_gets_a_warning_and_no_times(aligner, rows):
    song = align(rearranged(aligner, *[(0, 1.6)] * 12), rows)
    assert "instrumental" in song.findings[0].message
    assert not len(starts(song))


def test_backing_vocals_do_not_pull_the_lead(aligner, rows, timed):
    song = align(aligner, [rows[0] + " (down the river)", "(ooh, sailing)", *rows[1:]])
    assert np.abs(starts(song) - starts(timed)).max() < 50
    assert all(word.span for word in song.words if word.backing)
    assert not violations(song)


def test_one_paragraph_is_broken_at_the_pauses(aligner, rows):
    song = align(aligner, [" ".join(rows)])
    assert [line.text for line in song.lines] == rows
    assert song.sheet == " ".join(rows)


def test_line_times_that_are_late_throughout_still_give_the_words(aligner, rows, timed):
    sheet = read_sheet("\n".join(rows))
    late = {
        line.id: replace(line, start=Stamp(known.start_ms + 1800, Source.IMPORT))
        for line, known in zip(sheet.lines, timed.lines, strict=True)
    }
    song = aligner.align(sheet.with_lines(late), Progress())
    assert np.abs(starts(song) - TRUE_STARTS).max() < 300
    assert all(line.start is None for line in song.lines)


def test_a_tap_chooses_between_two_copies(aligner, rows):
    twice, sheet = rearranged(aligner, (0, 6.24), (0, 6.24)), read_sheet(rows[0])
    for copy_ms in (0, 6240):
        tap = Stamp(int(TRUE_STARTS[0]) + copy_ms + 200, Source.TAP)
        song = twice.align(with_word(sheet, 0, lambda w, tap=tap: w.timed(tap, None)), Progress())
        assert abs(starts(song)[0] - TRUE_STARTS[0] - copy_ms) < 120


def test_resolving_moves_only_the_lines_asked_for(aligner, timed):
    song = aligner.resolve(pinned(timed, 9, 9300), [timed.lines[1].id])
    assert list(song.words)[9].start == Stamp(9300, Source.PERSON)
    assert starts(song)[10] > 9300
    assert [song.lines[n] for n in (0, 2, 3)] == [timed.lines[n] for n in (0, 2, 3)]
    assert not violations(song)


@settings(max_examples=40)
@given(st.sets(st.integers(0, len(TRUE_STARTS) - 1), min_size=1, max_size=5), st.data())
def test_pins_never_move_and_order_holds(aligner, timed, indices, data):
    ticks = st.sets(st.integers(0, 100), min_size=len(indices), max_size=len(indices))
    pins = dict(zip(sorted(indices), [200 * t for t in sorted(data.draw(ticks))], strict=True))
    song = timed
    for index, ms in pins.items():
        song = pinned(song, index, ms)
    song = aligner.align(song, Progress())
    words = list(song.words)
    assert {i: w.start.ms for i, w in enumerate(words) if w.start and w.start.pinned} == pins
    assert not violations(song)


def test_pins_out_of_order_stay_where_they_are(aligner, timed):
    song = aligner.align(pinned(pinned(timed, 3, 15_000), 20, 4000), Progress())
    assert [list(song.words)[n].start.ms for n in (3, 20)] == [15_000, 4000]


def test_a_part_of_a_file_is_timed_in_the_files_clock(aligner, rows, timed):
    song = align(Aligner(aligner.hearing, origin_ms=60_000), rows)
    assert (starts(song) - 60_000).tolist() == starts(timed).tolist()


def test_activity_and_heard_words_follow_the_voice(aligner):
    voice = aligner.activity()
    assert voice.values[: 1500 // voice.step_ms].mean() < 0.3
    assert voice.values[2500 // voice.step_ms : 5500 // voice.step_ms].mean() > 0.7
    (river,) = [word for word in aligner.heard() if "river" in word.text.lower()]
    assert river.start_ms == pytest.approx(TRUE_STARTS[6], abs=400)


def test_cancelling(aligner, rows):
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        aligner.align(read_sheet(rows[0]), progress)


@pytest.mark.parametrize(("again", "expected_ms"), [((0, 6.24), 6240), ((10.56, 16.8), np.nan)])
def test_a_pin_guides_the_same_word_where_the_sound_repeats(aligner, rows, again, expected_ms):
    twice = rearranged(aligner, (0, 6.24), again)
    song, hearing = align(rearranged(aligner, *[(0, 6.24)] * 2), rows[:1] * 2), twice.hearing
    pin_ms, second = int(starts(song)[3]) + 400, len(song.lines[0].words) + 3
    phrases = Script(hearing.engine).phrases(song, pinned(song, 3, pin_ms).lines)
    passage = Passage.of(phrases, 0, Span(0, 12_480))
    found = [SimpleNamespace(ms=ms) for ms in starts(song)]
    hints = hinted_by_pins(passage, found, evidence_of(hearing)).hints
    assert hints[second] == pytest.approx(pin_ms + expected_ms, abs=30, nan_ok=True)


def test_a_note_is_not_held_over_singing_that_the_sheet_lacks(timed):
    word, everything = timed.lines[0].words[-1], {line.id for line in timed.lines}
    ms = word.end.ms - 30
    cut = cut_short(timed, everything, [ms])
    assert cut.lines[0].end_ms == ms
    assert cut.lines[1:] == timed.lines[1:]
    assert cut_short(timed, everything - {timed.lines[0].id}, [ms]) == timed
    last, end = len(timed.lines[0].words) - 1, Stamp(word.end.ms, Source.PERSON)
    held = with_word(timed, last, lambda word: word.timed(word.start, end))
    assert cut_short(held, everything, [ms]) == held
    assert list(uncovered(np.ones(400), [Span(0, 8000)])) == [Span(2020, 8000)]
