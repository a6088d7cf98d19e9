import tracemalloc
from itertools import islice

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from singline.core.audio.audition import Passage, audition
from singline.core.audio.clip import Clip
from singline.core.audio.spectrogram import row_frequencies, spectrogram
from singline.core.audio.tape import Tape, read_tape
from singline.core.base.progress import Progress

RATE = 44_100


def tape_of(mono):
    tape = Tape(RATE)
    for first in range(0, len(mono), 5000):
        tape.append(np.repeat(mono[first : first + 5000, None], 2, axis=1).astype(np.float32))
    return tape


def played(tape, passage, clicks=()):
    return np.concatenate(list(audition(tape, passage, lambda: clicks)))[:, 0]


NOISE = tape_of(np.random.default_rng(0).uniform(-0.9, 0.9, 8192 * 20) * np.hanning(8192 * 20))
TONE = tape_of(0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * RATE) / RATE))


def test_a_file_is_read_sample_for_sample(tmp_path):
    samples = NOISE.stereo(0, len(NOISE))
    soundfile.write(tmp_path / "a.wav", samples, RATE)
    tape = read_tape(Clip(tmp_path / "a.wav"), Progress())
    assert np.abs(tape.stereo(0, len(tape)) - samples).max() <= 1


def test_the_outline_reaches_the_last_sample(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.full((9216, 2), 0.5), RATE)
    tape = read_tape(Clip(tmp_path / "a.wav"), Progress())
    assert tape.outline(0, 512, 18)[1] == pytest.approx(0.5, abs=0.01)


def test_a_long_tape_moves_to_the_disk_unnoticed(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    monkeypatch.setattr("singline.core.audio.tape.IN_MEMORY_BYTES", 50_000)
    sound = np.resize(NOISE.mono(0, len(NOISE)), 60 * RATE)
    tracemalloc.start()
    tape = tape_of(sound)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < len(sound)  # a quarter of what its samples take
    assert np.array_equal(tape.mono(-5, len(sound) + 5), np.pad(sound, 5))


@pytest.mark.parametrize("step", [3, 5000])
def test_windows_are_the_same_whether_they_overlap_or_not(step):
    starts = np.arange(-2, 9) * step
    expected = [NOISE.mono(start, start + 100) for start in starts]
    assert np.array_equal(NOISE.windows(starts, 100), expected)


@given(st.sampled_from([1, 8, 32, 64, 512, 1024, 8192]), st.integers(-3, 22))
def test_the_outline_is_the_samples_own(step, block):
    first = block * 8192
    samples = NOISE.mono(first, first + 10 * step).reshape(10, step)
    expected = [samples.min(axis=1), samples.max(axis=1), np.sqrt((samples**2).mean(axis=1))]
    assert np.allclose(NOISE.outline(first, step, 10), expected, atol=1e-4)


def test_the_outline_can_be_wider_than_the_samples():
    assert np.allclose(NOISE.outline(9000, 0.25, 8)[0], np.repeat(NOISE.mono(9000, 9002), 4))


def test_a_tone_lights_its_own_row():
    column = spectrogram(TONE, np.array([RATE]))[::-1, 0]
    assert row_frequencies(RATE)[column == column.max()].mean() == pytest.approx(440, abs=25)


def test_a_passage_is_sample_exact_and_loops_without_a_gap():
    once = NOISE.stereo(44_100, 48_510)
    assert np.array_equal(played(NOISE, Passage(1000, 1100)), once[:, 0])
    looped = np.concatenate(
        list(islice(audition(NOISE, Passage(1000, 1100, loop=True), tuple), 20))
    )
    assert np.array_equal(looped[len(once) : 2 * len(once)], once)


@pytest.mark.parametrize("speed", [0.25, 0.5, 0.75, 1.25, 1.5])
def test_another_speed_keeps_pitch_and_the_clock(speed):
    passage = Passage(0, 1500, speed)
    sound = played(TONE, passage)
    assert len(sound) == round(1.5 * RATE / speed)
    assert np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound) == pytest.approx(440, abs=2)
    late = tape_of(np.r_[np.zeros(RATE), TONE.mono(0, RATE)])
    onset = np.argmax(np.abs(played(late, passage)) > 8000)
    assert passage.position_ms(onset / RATE) == pytest.approx(1000, abs=12)


@pytest.mark.parametrize("speed", [0.5, 1])
def test_a_click_falls_on_each_onset(speed):
    sound = played(Tape(RATE), Passage(100, 1000, speed), clicks=[50, 300, 707])
    loud = np.flatnonzero(sound == 16_000) * 1000 * speed / RATE + 100
    assert loud == pytest.approx([300, 707], abs=0.05)
