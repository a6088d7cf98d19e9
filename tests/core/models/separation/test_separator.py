"""Demucs's real client and architecture, with tiny untrained weights."""

import json
import tracemalloc
from itertools import repeat

import numpy as np
import pytest
import torch
from demucs.apply import apply_model
from demucs.hf import load_safetensors_model
from safetensors.torch import save_file

from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models.devices import DEVICES
from singline.core.models.separation.separator import Separator
from singline.core.models.separation.separators import is_downloaded, separator_name, vocal_networks
from support.local_hub import LocalHub
from support.tiny_demucs import write_tiny_demucs

WINDOW, STRIDE = 66_150, 49_612
MIX = np.random.default_rng(0).normal(0, 0.1, (3 * WINDOW, 2)).astype(np.float32)


def load(folder):
    return Separator(vocal_networks(separator_name(str(folder)), Progress()), DEVICES["cpu"])


def split(separator, mix):
    return map(np.concatenate, zip(*separator.split(np.array_split(mix, 7)), strict=True))


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return write_tiny_demucs(tmp_path_factory.mktemp("bag"), "htdemucs_ft", networks=4)


def test_streaming_gives_what_demucs_gives_for_the_whole(bag):
    vocals, _ = split(load(bag), MIX)
    model = load_safetensors_model(bag / "net3.safetensors")
    whole = apply_model(model, torch.from_numpy(MIX.T)[None], shifts=0)[0, 3].T.numpy()
    last = 3 * STRIDE  # Demucs centres the last, short window, and we do not
    assert np.abs(whole).mean() > 0.001
    assert np.allclose(vocals[:last], whole[:last], atol=1e-4)


@pytest.mark.parametrize("length", [1, STRIDE, WINDOW, WINDOW + 1, WINDOW + STRIDE])
def test_the_stems_add_up_to_the_mix_at_any_length(bag, length):
    vocals, accompaniment = split(load(bag), MIX[:length])
    assert np.allclose(vocals + accompaniment, MIX[:length], atol=1e-6)


def test_silence_stays_silent_and_ten_minutes_of_it_take_no_memory(bag):
    separator = load(bag)
    tracemalloc.start()
    pairs = separator.split(repeat(np.zeros((44_100, 2), np.float32), 600))
    assert sum(len(vocals) for vocals, rest in pairs if not vocals.any()) == 600 * 44_100
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6


def test_only_the_vocal_network_is_fetched_and_only_once(bag, tmp_path, monkeypatch):
    hub = LocalHub(bag)
    hub.repositories = {"adefossez/HTDemucs-ft"}
    template = hub.address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", hub.address)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    try:
        assert not is_downloaded("htdemucs_ft")
        assert not hub.requests
        (network,) = vocal_networks("htdemucs_ft", Progress())
        assert network.path.read_bytes() == hub.files["net3.safetensors"]
        fetched = {path.rsplit("/", 1)[1] for _, path in hub.requests}
        assert fetched == {"htdemucs_ft.yaml", "net3.safetensors"}
        hub.requests.clear()
        assert vocal_networks("htdemucs_ft", Progress()) == [network]
        assert not hub.requests
        with pytest.raises(ModelError, match="HTTP 403"):
            vocal_networks("htdemucs", Progress())
    finally:
        hub.close()


def test_a_checkpoint_cannot_have_a_function_of_its_choice_called(tmp_path):
    made = write_tiny_demucs(tmp_path) / "made"
    metadata = {"klass": "os.mkdir", "args": json.dumps([str(made)]), "kwargs": "{}"}
    save_file({}, tmp_path / "net0.safetensors", metadata)
    with pytest.raises(ModelError, match="only that kind is loaded"):
        load(tmp_path)
    assert not made.exists()


@pytest.mark.parametrize(
    "listing",
    ["", "models: [", "models: []", "models: [../net0]", "models: [a]\nweights: [[1]]", "!!x y"],
)
def test_a_bad_listing_gets_a_sentence(tmp_path, listing):
    (tmp_path / "bag.yaml").write_text(listing)
    with pytest.raises(ModelError, match="does not describe a Demucs model"):
        load(tmp_path)
