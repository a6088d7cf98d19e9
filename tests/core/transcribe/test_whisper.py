import json

import numpy as np
import pytest

from singline.core.audio.decode import read_mono
from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models import store
from singline.core.models.converting.checkpoint import Checkpoint
from singline.core.models.converting.convert import convert
from singline.core.models.converting.whisper_graph import write_settings
from singline.core.models.devices import DEVICES
from singline.core.models.families.whisper import Whisper, features
from singline.core.models.hearing import RATE
from singline.core.transcribe.whisper_search import search
from support.demo import DEMO_AUDIO
from support.tiny_whisper import write_tiny_whisper


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """A folder as `save_pretrained` writes it, and so as `singline train whisper` does."""
    return write_tiny_whisper(tmp_path_factory.mktemp("whisper"))


@pytest.fixture(scope="module")
def runtimes(checkpoint, tmp_path_factory):
    def load(device):
        folder = tmp_path_factory.mktemp("converted")
        convert(str(checkpoint), checkpoint, folder, device, Progress())
        manifest = store.write_manifest(folder, str(checkpoint), "whisper", checkpoint)
        return Whisper(store.Converted(folder, manifest), device)

    return [load(DEVICES[name]) for name in ("cpu", "cpu-fp32")]


@pytest.fixture(scope="module")
def sound():
    return read_mono(DEMO_AUDIO, RATE, Progress())


def test_features_are_those_of_transformers(sound):
    from transformers import WhisperFeatureExtractor

    for bands in (80, 128):
        theirs = WhisperFeatureExtractor(bands)(sound, sampling_rate=RATE).input_features[0]
        np.testing.assert_allclose(features(sound, bands), theirs, atol=1e-3)


def test_int8_follows_transformers_as_beams_split_and_swap(runtimes, sound):
    def logits_of(whisper):
        encoded = whisper.encode(sound, Progress(), use_cache=False)
        _, memory = whisper.begin(encoded, whisper.prompt("es"), Progress())
        for beams, tokens in (([0, 0], [5, 90]), ([1, 0, 1], [7, 7, 8]), ([2, 1], [3, 3])):
            logits, memory = whisper.network.step(memory, *np.array([beams, tokens]), Progress())
        return logits

    ours, reference = map(logits_of, runtimes)
    assert np.abs(ours - reference).max() < 0.03 * np.abs(reference).max()


def test_a_model_that_only_stutters_is_stopped(runtimes, sound):
    whisper = runtimes[0]
    encoded = whisper.encode(sound, Progress(), use_cache=False)
    tokens = search(whisper, encoded, "en", 4000, Progress()).tokens
    assert len(tokens) <= 57
    assert all(len(set(tokens[at : at + 33])) > 1 for at in range(len(tokens) - 32))


def test_the_tokenizer_files_of_older_checkpoints_are_read(checkpoint, runtimes, tmp_path):
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).write_bytes((checkpoint / name).read_bytes())
    with pytest.raises(ModelError, match="lacks the files of Whisper's tokenizer"):
        write_settings(Checkpoint(tmp_path), tmp_path)
    vocabulary = json.loads((checkpoint / "tokenizer.json").read_bytes())["model"]["vocab"]
    for name, special in (("vocab.json", False), ("added_tokens.json", True)):
        part = {token: id for token, id in vocabulary.items() if ("<|" in token) == special}
        (tmp_path / name).write_text(json.dumps(part))
    write_settings(Checkpoint(tmp_path), tmp_path)
    settings = json.loads((tmp_path / "whisper.json").read_bytes())
    assert settings["languages"] == ["en", "es", "el"]
    assert settings["pieces"] == runtimes[0].settings.pieces
