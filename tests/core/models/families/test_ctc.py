import json
import shutil
import unicodedata

import numpy as np
import pytest
import soundfile
import torch
import transformers
from safetensors.torch import load_file, save_file

from singline.core.audio.decode import read_mono
from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models.converting import w2v_bert_graph
from singline.core.models.converting.checkpoint import Checkpoint
from singline.core.models.converting.convert import convert
from singline.core.models.converting.graph import Graph
from singline.core.models.devices import DEVICES, Device
from singline.core.models.families.ctc import Ctc
from singline.core.models.families.ctc_features import Filterbank, Waveform
from singline.core.models.listen import hear_samples
from singline.core.models.runtimes.cpu_encoder import CpuEncoder
from singline.core.models.runtimes.torch_encoder import TorchEncoder
from singline.core.tasks.align import align_song, attach_audio
from singline.core.text.sheet import read_sheet
from support.cosine import cosine, graph_kinds
from support.demo import DEMO_AUDIO, DEMO_LYRICS, demo_words
from support.tiny_lyrics import RATE, TONES, VOCABULARY, sing, tiny_lyrics

HAN = unicodedata.normalize("NFD", "한")
WORDS = [("alo", 0.5), ("mi", 1.5), ("дя", 2.2), (HAN, 2.8)]


@pytest.mark.parametrize("length", [5120, 48_000, 48_160, 48_333])
def test_features_match_transformers(length):
    sound = read_mono(DEMO_AUDIO, RATE, Progress(), from_ms=2000)[:length]
    banks = transformers.SeamlessM4TFeatureExtractor()(sound, sampling_rate=RATE)
    expected = banks.input_features[0][banks.attention_mask[0] == 1]
    np.testing.assert_allclose(Filterbank(80, 2)(sound), expected, atol=1e-3)
    waves = transformers.Wav2Vec2FeatureExtractor()(sound, sampling_rate=RATE)
    np.testing.assert_allclose(Waveform(True)(sound), waves.input_values[0], atol=1e-4)


@pytest.mark.parametrize("features", [Filterbank(80, 2), Waveform(True)])
def test_torch_makes_the_same_features_for_a_batch_and_none_of_silence(features):
    sounds = read_mono(DEMO_AUDIO, RATE, Progress(), from_ms=2000)[:48_000].reshape(3, -1).copy()
    sounds[2] = 0
    made = features(torch.from_numpy(sounds), torch)
    np.testing.assert_allclose(made, [features(sound) for sound in sounds], atol=1e-4)
    assert made[2].abs().max() < 1e-6


@pytest.fixture(scope="module")
def sharp(tmp_path_factory):
    """A checkpoint in which attention and distance matter, its input and its plain outputs."""
    model = transformers.Wav2Vec2BertForCTC.from_pretrained(tiny_lyrics())
    torch.manual_seed(0)
    with torch.no_grad():
        for layer in model.wav2vec2_bert.encoder.layers:
            layer.self_attn.distance_embedding.weight.normal_(0, 3)
            layer.self_attn.linear_v.weight.normal_(0, 0.3)
            layer.self_attn.linear_out.weight.normal_(0, 0.3)
        features = Filterbank(80, 2)(sing(WORDS, 4))
        layers = model(torch.from_numpy(features)[None], output_hidden_states=True).hidden_states
    model.save_pretrained(folder := tmp_path_factory.mktemp("sharp"))
    return folder, features, {"hidden": layers[-1][0], "inner": layers[1][0].repeat(1, 3)}


@graph_kinds
def test_the_int8_graph_follows_transformers(sharp, use_avx2, tmp_path):
    folder, features, expected = sharp
    w2v_bert_graph.write_encoder(Checkpoint(folder), Graph(tmp_path, use_avx2=use_avx2), Progress())
    (outputs,) = CpuEncoder(tmp_path)([features], Progress())
    assert min(cosine(outputs[name], expected[name]) for name in expected) > 0.995


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("float16", 0.2)])
def test_the_gpu_code_follows_transformers_on_a_cpu(sharp, precision, tolerance):
    folder, features, expected = sharp
    encoder = TorchEncoder(folder, "ctc", Device("cpu", precision, 2))
    _, outputs = encoder([features[::-1], features], Progress())
    for name, track in expected.items():
        np.testing.assert_allclose(outputs[name], track, atol=tolerance)


@pytest.mark.parametrize("device", ["cpu", "cpu-fp32"])
def test_letters_voice_and_pitch_are_heard_where_they_were_sung(tiny, device):
    hearing = hear_samples(sing(WORDS, 3.5), tiny, Progress(), device)
    heard = hearing.engine.transcribe(hearing.tracks, 0, hearing.frames)
    assert [word.text for word in heard] == ["alo", "mi", "дя", "한"]
    assert [word.start_ms for word in heard] == pytest.approx([500, 1500, 2200, 2800], abs=20)
    sung, silent = [28, 34, 40], [10, 60, 100]  # the middles of a, l and o; the gaps
    for name in ("activity", "voicing"):
        assert hearing.tracks[name][silent].max() < 0 < hearing.tracks[name][sung].min()
    assert hearing.tracks["pitch"][sung] == pytest.approx([TONES[x] for x in "alo"], rel=0.01)
    assert np.exp(hearing.tracks["log_probs"], dtype=float).sum(1) == pytest.approx(1, abs=0.01)


def test_spelling_keeps_each_letters_place(tiny):
    engine = hear_samples(sing([], 1), tiny, Progress(), "cpu").engine
    assert (engine.blank, engine.delimiter, engine.hop) == (0, VOCABULARY["|"], 320)
    assert not engine.alphabet & set("|<>")
    expected = [("m", 0), ("i", 2), *((jamo, 3) for jamo in HAN)]
    assert engine.spell("M|i한") == [(VOCABULARY[letter], offset) for letter, offset in expected]


def test_a_song_of_three_windows_is_aligned_to_its_known_times(tiny, tmp_path):
    cycle = ["alo", "mi", "дя", "한"]
    sung = [(cycle[n % 4], 1 + 0.7 * n + 0.4 * (n // 4)) for n in range(72)]
    letters = [(unicodedata.normalize("NFD", word), start_s) for word, start_s in sung]
    soundfile.write(tmp_path / "song.wav", sing(letters, 60), RATE)
    song = attach_audio(read_sheet("Alo, mi Дя 한!\n" * 18, "ru"), tmp_path / "song.wav")
    timed = align_song(song, Progress(), model=tiny, device="cpu")
    assert timed.model == tiny
    starts = [word.start.ms for word in timed.words]
    assert starts == pytest.approx([1000 * start_s for _, start_s in sung], abs=60)


def test_real_ctc_weights_time_the_demo():
    song = attach_audio(
        read_sheet(DEMO_LYRICS.read_text().split("Every")[0]), DEMO_AUDIO, to_ms=10_600
    )
    model = "facebook/wav2vec2-base-960h"
    timed = align_song(song, Progress(), model=model, device="cpu", use_cache=False)
    expected = [start_ms for _, start_ms, _, line in demo_words() if line < 2]
    assert [word.start.ms for word in timed.words] == pytest.approx(expected, abs=150)


@pytest.mark.filterwarnings("ignore")  # torch's, about tracing
def test_an_architecture_with_an_adapter_is_traced_at_its_own_frame_rate(tmp_path):
    source = shutil.copytree(tiny_lyrics(), tmp_path / "source")
    config = transformers.AutoConfig.from_pretrained(source, add_adapter=True, num_hidden_layers=1)
    torch.manual_seed(0)
    model = transformers.Wav2Vec2BertForCTC(config).eval()
    model.save_pretrained(source)
    (folder := tmp_path / "converted").mkdir()
    convert(str(source), source, folder, DEVICES["cpu"], Progress())
    engine = Ctc(folder)
    features = engine.features(sing(WORDS, 4))  # not the length that was traced
    tracks = engine.finish(CpuEncoder(folder)([features], Progress())[0])
    with torch.no_grad():
        expected = model(torch.from_numpy(features)[None]).logits[0].log_softmax(-1)
    assert (engine.hop, {len(track) for track in tracks.values()}) == (640, {100})
    np.testing.assert_allclose(tracks["log_probs"], expected, atol=0.05)


def test_weights_may_be_bfloat16_and_in_shards(tmp_path):
    weights = load_file(tiny_lyrics() / "model.safetensors")
    shards = {name: f"model-{n % 2}.safetensors" for n, name in enumerate(weights)}
    for shard in set(shards.values()):
        part = {name: weights[name].bfloat16() for name in weights if shards[name] == shard}
        save_file(part, tmp_path / shard)
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    checkpoint = Checkpoint(tmp_path)
    for name, weight in weights.items():
        np.testing.assert_allclose(checkpoint.tensor(name), weight, rtol=0.01)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda f: (f / "model.safetensors").rename(f / "pytorch_model.bin"), "only safetensors"),
        (lambda f: (f / "vocab.json").unlink(), "no vocab.json"),
        (lambda f: (f / "config.json").write_text('{"architectures": ["Bert"]}'), "neither a CTC"),
    ],
)
def test_an_unfit_checkpoint_is_refused_with_the_cause(tmp_path, spoil, cause):
    spoil(source := shutil.copytree(tiny_lyrics(), tmp_path / "source"))
    with pytest.raises(ModelError, match=cause):
        convert(str(source), source, tmp_path, DEVICES["cpu"], Progress())
