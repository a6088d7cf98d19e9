"""Real singing. The shipped head was trained on some of it, so these only catch breakage."""

import numpy as np
import pytest

from singline.core import align_lyrics, open_song
from singline.core.learn.scores import errors_of
from support.shared import SONGS, audio_of, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize("name", ["en-monkey-shines", "ja-pjs013"])
def test_word_starts(name):
    song = align_lyrics(audio_of(name), SONGS / name / "lyrics.txt", model="fast")
    errors = np.abs(errors_of(song, open_song(SONGS / name / "words.csv")).starts)
    assert np.mean(errors <= 300) > 0.95
    assert np.median(errors) < 60


def test_korean_is_timed_through_romanisation():
    name = "ko-zeroth-0193"
    song = align_lyrics(audio_of(name), SONGS / name / "lyrics.txt", model="fast")
    assert song.language == "ko"
    assert all(word.span for word in song.words)
    assert song.lines[-1].end_ms > 0.8 * song.recording.duration_ms
