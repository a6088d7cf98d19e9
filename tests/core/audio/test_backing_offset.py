import numpy as np
import pytest
import soxr

from singline.core.audio.backing_offset import RATE, backing_offset
from singline.core.audio.decode import read_mono
from singline.core.base.errors import AudioError
from singline.core.base.progress import Progress
from support.shared import audio_of, needs_shared

SECOND = RATE


def tune(seed, seconds=50):
    """Plucked notes of random pitch and length."""
    random, notes = np.random.default_rng(seed), []
    while sum(map(len, notes)) < seconds * SECOND:
        time = np.arange(random.choice([1000, 2000, 3000])) / RATE
        pitch = 110 * 2 ** (random.integers(36) / 12)
        notes.append(
            sum(np.sin(2 * np.pi * pitch * n * time) for n in (1, 2, 3)) * np.exp(-9 * time)
        )
    return np.concatenate(notes)[: seconds * SECOND].astype(np.float32)


BAND, VOICE = tune(1), tune(2)


def offset(timed, backing):
    return backing_offset(timed, backing, (3000, len(timed) * 1000 // RATE - 3000), Progress())


@pytest.mark.parametrize("ms", [0, 1234, 20_005, -2777])
def test_the_offset_is_found_under_a_voice_as_loud_as_the_band(ms):
    shift = ms * RATE // 1000
    backing = np.r_[np.zeros(max(shift, 0), np.float32), BAND[max(-shift, 0) :]] * 0.3
    assert offset(BAND + VOICE, backing) == pytest.approx(ms, abs=3)


def test_a_passage_with_no_accompaniment_is_no_objection():
    band = BAND.copy()
    band[15 * SECOND : 28 * SECOND] = 0
    assert offset(band + VOICE, band) == pytest.approx(0, abs=3)


@pytest.mark.parametrize(
    "backing",
    [
        tune(3),
        np.r_[BAND[: 30 * SECOND], BAND[26 * SECOND :]],
        np.r_[BAND[: 38 * SECOND], BAND[40 * SECOND :]],
        soxr.resample(BAND, RATE, RATE * 1.01),
        BAND[: 35 * SECOND],
        np.zeros_like(BAND),
    ],
    ids=["other music", "added bars", "a cut", "slower", "short", "silence"],
)
def test_another_arrangement_is_refused(backing):
    with pytest.raises(AudioError, match="does not fit"):
        offset(BAND + VOICE, backing)


@needs_shared
def test_on_real_music():
    band, voice = (
        read_mono(audio_of(name), RATE, Progress(), to_ms=40_000) for name in ("es-miedo", "en-i")
    )
    assert offset(band + voice, band[777 * RATE // 1000 :]) == pytest.approx(-777, abs=3)
    with pytest.raises(AudioError, match="other music"):
        offset(band, voice)
