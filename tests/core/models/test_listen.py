import subprocess
import sys
from itertools import compress, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from singline.core.audio.decode import read_mono
from singline.core.base.errors import AudioError, Cancelled
from singline.core.base.progress import Progress
from singline.core.models import cache, listener, store
from singline.core.models.features import boundary_mel
from singline.core.models.listen import cached_hearing, hear, hear_samples
from singline.core.models.windows import WINDOW_S, second_tries, windows
from support.shared import audio_of, needs_shared
from support.tiny_lyrics import RATE, sing


@given(st.integers(1, 400 * RATE), st.sampled_from([320, 640, 1280]))
def test_windows_keep_every_frame_once_and_with_context(samples, hop):
    found = windows(samples, hop, context=12)
    kept = [range(w.samples.start // hop, w.samples.stop // hop)[w.kept] for w in found]
    assert [frame for part in kept for frame in part] == list(range(-(-samples // hop)))
    assert all(w.samples.stop - w.samples.start <= WINDOW_S * RATE for w in found)
    assert len({w.samples.stop - w.samples.start for w in found}) == 1  # so batches need no mask
    for one, other in pairwise(found):
        assert (one.samples.stop - one.samples.start) // hop - one.kept.stop >= 12
        assert other.kept.start >= 12


@pytest.mark.parametrize("samples", [1, 399, 5121, WINDOW_S * RATE + 1])
def test_any_length_of_silence_gives_a_finite_row_a_frame(tiny, samples):
    hearing = hear_samples(np.zeros(samples, np.float32), tiny, Progress(), "cpu")
    assert {len(track) for track in hearing.tracks.values()} == {-(-samples // 320)}
    assert all(np.isfinite(track).all() for track in (*hearing.tracks.values(), hearing.mel))


@pytest.mark.parametrize("device", ["cpu", "cpu-fp32"])
def test_frames_do_not_drift_from_window_to_window(tiny, device):
    words = [(("alo", "miдя")[n % 2], 0.5 + 0.9 * n) for n in range(92)]
    hearing = hear_samples(sing(words, 83.3), tiny, Progress(), device)
    heard = hearing.engine.transcribe(hearing.tracks, 0, hearing.frames)
    assert [word.start_ms for word in heard] == pytest.approx([s * 1000 for _, s in words], abs=20)


@given(st.integers(1, 400 * RATE), st.data())
def test_second_tries_replace_only_the_edges_of_deaf_windows(samples, data):
    def kept(window):
        return set(range(window.samples.start // 1280, window.samples.stop // 1280)[window.kept])

    cut = windows(samples, 1280, 12)
    deaf = [data.draw(st.booleans()) for _ in cut]
    unheard = set().union(*map(kept, compress(cut, deaf)))
    tries = second_tries(cut, deaf, 1280, 12)
    assert len(tries) == sum(one != other for one, other in pairwise(deaf))
    for window in tries:
        assert kept(window) <= unheard
        assert 0 <= window.samples.start < window.samples.stop <= cut[-1].samples.stop


@needs_shared
def test_words_that_spill_into_an_instrumental_window_are_heard():
    sound = read_mono(audio_of("fr-de-bonne-humeur"), RATE, Progress(), from_ms=106_240)
    hearing = hear_samples(sound, "fast", Progress(), "cpu")
    heard = hearing.engine.transcribe(hearing.tracks, 0, hearing.frames)
    assert len([word for word in heard if word.start_ms > 28_000]) >= 5


@pytest.mark.parametrize("extra", [0, 100, 500])
def test_the_mel_made_in_stretches_is_that_of_the_whole(tiny, extra):
    sound = np.random.default_rng(0).standard_normal(30 * RATE + extra, np.float32)
    hearing = hear_samples(sound, tiny, Progress(), "cpu")
    np.testing.assert_allclose(hearing.mel, boundary_mel(sound), atol=0.01)


def test_a_hearing_is_recalled_without_the_audio(tiny, clip):
    assert cached_hearing(clip, tiny) is None
    heard = hear(clip, tiny, "en", Progress(), device="cpu")
    clip.path.unlink()
    for again in (cached_hearing(clip, tiny), hear(clip, tiny, "de", Progress(), device="cpu")):
        assert (again.model, again.samples) == (tiny, heard.samples)
        np.testing.assert_equal((again.tracks, again.mel), (heard.tracks, heard.mel))


def test_other_sound_precision_or_pipeline_is_not_mistaken_for_it(tiny, clip, monkeypatch):
    hear(clip, tiny, None, Progress(), device="cpu")
    for change in ({"fingerprint": "other"}, {"track": 1}, {"from_ms": 5}, {"to_ms": 900}):
        assert cached_hearing(clip._replace(**change), tiny) is None
    hear(clip, tiny, None, Progress(), device="cpu-fp32")
    assert len(list(cache.hearings_folder().iterdir())) == 2
    monkeypatch.setattr(store, "PIPELINE_VERSION", -1)
    assert cached_hearing(clip, tiny) is None


def test_no_cache_neither_writes_nor_reads(tiny, clip):
    hear(clip, tiny, None, Progress(), device="cpu", use_cache=False)
    assert cached_hearing(clip, tiny) is None
    hear(clip, tiny, None, Progress(), device="cpu")
    clip.path.unlink()
    with pytest.raises(AudioError):
        hear(clip, tiny, None, Progress(), device="cpu", use_cache=False)


def test_a_part_past_the_end_is_refused(tiny, clip):
    with pytest.raises(AudioError, match="no sound in the chosen part"):
        hear(clip._replace(from_ms=9000), tiny, None, Progress(), device="cpu")


@pytest.mark.parametrize("device", ["cpu", "cpu-fp32"])
def test_cancelling_stops_the_windows_to_come(tiny, device, monkeypatch):
    progress, begun, cut = Progress(), [], listener._cut

    def cancelling(samples, window):
        begun.append(progress.cancel())
        return cut(samples, window)

    monkeypatch.setattr(listener, "_cut", cancelling)
    with pytest.raises(Cancelled):
        hear_samples(np.zeros(3600 * RATE, np.float32), tiny, progress, device)
    assert len(begun) <= 16  # of 139


def test_a_converted_model_needs_no_torch_and_a_hearing_no_encoder(tiny, clip, hub):
    def imported(call):
        script = (
            "import os, sys; from pathlib import *; from singline.core.models.listen import *;"
            f"from singline.core.base.progress import Progress; assert {call};"
            "print(*sys.modules, 'ORT=' + os.environ['ORT_DISABLE_TELEMETRY'])"
        )
        return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    heavy = {"torch", "transformers", "huggingface_hub", "onnx", "onnxruntime", "ORT=1"}
    listening = imported(f"hear({clip!r}, {tiny!r}, 'en', Progress(), device='cpu')")
    assert listening & heavy == {"onnxruntime", "ORT=1"}
    assert imported(f"cached_hearing({clip!r}, {tiny!r})") & heavy == {"ORT=1"}
    assert hub.requests == []
