from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from singline.core.transcribe.stretches import cut_at_pauses, packed, sung_stretches

STEPS_A_SECOND = 50
phrases = st.lists(st.tuples(st.integers(0, 400), st.integers(20, 4000)), min_size=1, max_size=12)


def voice_of(rests_and_phrases):
    return np.concatenate([np.repeat([0.0, 1.0], steps) for steps in rests_and_phrases])


def steps_in(spans):
    return [step for start_ms, end_ms in spans for step in range(start_ms // 20, end_ms // 20)]


@given(phrases)
def test_windows_hold_all_the_singing_once_and_in_order(lengths):
    voice = voice_of(lengths)
    stretches = sung_stretches(voice)
    windows = packed(stretches, voice, 30_000)
    covered = steps_in([piece for window in windows for piece in window])
    assert covered == steps_in(stretches) == sorted(set(covered))
    assert set(np.flatnonzero(voice)) <= set(covered)
    assert all(0 < len(steps_in(window)) <= 30 * STEPS_A_SECOND for window in windows)


@given(phrases)
def test_cut_stretches_join_up(lengths):
    voice = voice_of(lengths)
    for stretch in sung_stretches(voice):
        parts = list(cut_at_pauses(stretch, voice, 16_000))
        assert (parts[0].start_ms, parts[-1].end_ms) == stretch
        assert all(one.end_ms == other.start_ms for one, other in pairwise(parts))
        assert all(0 < end_ms - start_ms <= 16_000 for start_ms, end_ms in parts)


def test_breaks_and_blips_are_left_out_and_cuts_fall_in_breaths():
    voice = voice_of([(500, 5), (500, 1300), (25, 1000)])
    [stretch] = sung_stretches(voice)
    assert 19_000 < stretch.start_ms < 20_100
    first, _ = packed([stretch], voice, 30_000)
    assert 46_100 < first[-1].end_ms < 46_600
