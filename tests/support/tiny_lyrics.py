"""A tiny checkpoint in the `lyrics` model's exact layout, trained on a language of tones.

Each letter is a tone of its own, so the true time and pitch of everything sung are known.
"""

import atexit
import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

RATE, HOP = 16_000, 320
LETTERS = "alomiдя\u1112\u1161\u11ab"  # the last three are the jamo of 한
TONES = {letter: 200 * 2 ** (n / 4) for n, letter in enumerate(LETTERS)}

_UNSUNG = [chr(0x4E00 + n) for n in range(921 - 4 - len(LETTERS))]
VOCABULARY = {text: id for id, text in enumerate(["<pad>", "<unk>", "|", "'", *LETTERS, *_UNSUNG])}


def sing(words, seconds, letter_s=0.12):
    """The sound of (letters, start in seconds) pairs."""
    hum = 0.003 * np.random.default_rng(0).standard_normal(HOP // 2)  # the same in every frame
    sound = np.resize(hum, int(seconds * RATE))
    t = np.arange(round(letter_s * RATE)) / RATE
    for letters, start_s in words:
        for n, letter in enumerate(letters):
            at = round((start_s + n * letter_s) * RATE)
            sound[at : at + len(t)] += 0.3 * np.sin(2 * np.pi * TONES[letter] * t)
    return sound.astype(np.float32)


@cache
def tiny_lyrics():
    """The checkpoint's folder, built once in a run."""
    import torch
    import transformers
    from safetensors.torch import save_file

    folder = Path(tempfile.mkdtemp(prefix="tiny-lyrics-")).resolve()
    atexit.register(shutil.rmtree, folder)
    (folder / "vocab.json").write_text(json.dumps(VOCABULARY))
    extractor = transformers.SeamlessM4TFeatureExtractor()
    tokenizer = transformers.Wav2Vec2CTCTokenizer(folder / "vocab.json")
    transformers.Wav2Vec2BertProcessor(extractor, tokenizer).save_pretrained(folder)

    torch.manual_seed(0)
    config = transformers.Wav2Vec2BertConfig(
        vocab_size=len(VOCABULARY),
        hidden_size=48,
        intermediate_size=72,
        num_attention_heads=2,
        num_hidden_layers=2,
        apply_spec_augment=False,
    )
    model = transformers.Wav2Vec2BertForCTC(config).eval()
    aux = torch.nn.ModuleDict({"vad": torch.nn.Linear(48, 1), "f0": torch.nn.Linear(48, 361)})
    torch.set_num_threads(1)  # threads only wait for each other on a busy machine
    _train(model, aux, extractor)
    model.save_pretrained(folder)
    save_file(aux.state_dict(), folder / "aux_heads.safetensors")
    return folder


def _train(model, aux, extractor, steps=130):
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

    rng = np.random.default_rng(0)
    examples = [_example(rng, extractor) for _ in range(24)]
    features, letters, bins = (torch.from_numpy(np.stack(x)) for x in zip(*examples, strict=True))
    optimiser = torch.optim.Adam([*model.parameters(), *aux.parameters()], 0.01)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.01 * min((step + 1) / 10, 1 - step / steps)
        batch = rng.choice(len(examples), 2)
        result = model(features[batch], output_hidden_states=True)
        hidden, voiced = result.hidden_states[-1], bins[batch] > 0
        f0 = aux.f0(hidden)
        loss = (
            cross_entropy(result.logits.flatten(0, 1), letters[batch].flatten())
            + binary_cross_entropy_with_logits(aux.vad(hidden)[..., 0], voiced.float())
            + binary_cross_entropy_with_logits(f0[..., 0], voiced.float())
            + cross_entropy(f0[voiced][:, 1:], bins[batch][voiced] - 1)
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()


def _example(rng, extractor, frames=150):
    """Peaky like the real model: a letter as its tone begins, `|` just after a word, else blank."""
    letters, bins = np.zeros(frames, np.int64), np.zeros(frames, np.int64)
    words, at, length = [], rng.integers(3, 20), rng.integers(5, 9)
    unsung = list(rng.permutation(list(LETTERS)))
    while (size := min(rng.integers(2, 5), len(unsung))) and at + size * length + 2 < frames:
        word, unsung = unsung[:size], unsung[size:]
        words.append((word, at * HOP / RATE))
        for letter in word:
            letters[at : at + 2] = VOCABULARY[letter]
            bins[at : at + length] = round((1200 * np.log2(TONES[letter] / 10) - 1997.38) / 20)
            at += length
        letters[at : at + 2] = VOCABULARY["|"]
        at += rng.integers(5, 25)
    sound = sing(words, (frames + 1) * HOP / RATE, length * HOP / RATE)
    return extractor(sound, sampling_rate=RATE).input_features[0][:frames], letters, bins
