from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from singline.core.audio.decode import read_mono
from singline.core.base.progress import Progress
from singline.core.models.converting import parakeet_graph
from singline.core.models.converting.checkpoint import Checkpoint
from singline.core.models.converting.graph import Graph
from singline.core.models.converting.idle_units import without_idle_units
from singline.core.models.devices import DEVICES
from singline.core.models.families.parakeet import INNER_LAYERS
from singline.core.models.fetching.prepare import prepare
from singline.core.models.hearing import RATE
from singline.core.models.listen import hear_samples
from singline.core.models.runtimes.cpu_encoder import CpuEncoder
from singline.core.models.runtimes.torch_encoder import TorchEncoder
from support.cosine import cosine, graph_kinds
from support.demo import DEMO_AUDIO


@pytest.fixture(scope="module")
def narrow(tmp_path_factory):
    """A Parakeet with random weights, as deep as the inner layers need."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    encoder = {
        "hidden_size": 32,
        "intermediate_size": 48,
        "num_hidden_layers": max(INNER_LAYERS),
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
        "num_mel_bins": 128,
        "subsampling_conv_channels": 32,
        "attention_bias": False,
        "convolution_bias": False,
        "scale_input": False,
        "initializer_range": 0.1,
    }
    config = transformers.ParakeetTDTConfig(encoder_config=encoder, decoder_hidden_size=16)
    transformers.ParakeetForTDT(config).save_pretrained(folder := tmp_path_factory.mktemp("tdt"))
    return folder


@graph_kinds
def test_the_graph_follows_torch_from_the_shortest_window_to_the_longest(
    narrow, use_avx2, tmp_path
):
    parakeet_graph.write_encoder(Checkpoint(narrow), Graph(tmp_path, use_avx2=use_avx2), Progress())
    encoders = CpuEncoder(tmp_path), TorchEncoder(narrow, "parakeet", DEVICES["cpu-fp32"])
    for steps in (32, 3000):
        features = np.random.default_rng(0).standard_normal((steps, 128), np.float32)
        converted, original = (encoder([features], Progress())[0] for encoder in encoders)
        assert len(converted["frames"]) == steps // 8
        assert min(cosine(converted[name], original[name]) for name in original) > 0.995


def test_the_real_weights_hear_the_same_in_int8_as_in_torch():
    sound = read_mono(DEMO_AUDIO, RATE, Progress(), from_ms=1800, to_ms=6000)
    original, converted = (hear_samples(sound, "fast", Progress(), x) for x in ("cpu-fp32", "cpu"))
    for name in ("frames", "inner"):
        assert cosine(converted.tracks[name], original.tracks[name]) > 0.99


def test_idle_units_are_left_out_of_the_weights_that_they_were_found_in_alone():
    model = prepare("fast", DEVICES["cpu"], Progress())
    weights = Checkpoint(Path(model.manifest.checkpoint)).under("encoder.layers.15.feed_forward1")
    widening, narrowing = weights("linear1.weight"), weights("linear2.weight")
    fewer = without_idle_units(widening, narrowing)
    assert len(fewer[0]) == fewer[1].shape[1] < 0.8 * len(widening)
    assert len(without_idle_units(widening, narrowing * 1.01)[0]) == len(widening)


def test_features_match_transformers():
    sound = read_mono(DEMO_AUDIO, RATE, Progress(), from_ms=1800, to_ms=5000)
    theirs = transformers.ParakeetFeatureExtractor(feature_size=128)(sound, sampling_rate=RATE)
    ours = prepare("fast", DEVICES["cpu"], Progress()).engine().features(sound)
    np.testing.assert_allclose(ours, theirs.input_features[0][: len(sound) // 160], atol=1e-3)
