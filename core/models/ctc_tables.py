"""Reads what `Ctc` needs from a checkpoint: its alphabet, input, frame rate and heads."""

import math
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
from transformers import AutoConfig, AutoFeatureExtractor, AutoTokenizer

from singline.core.base.errors import ModelError
from singline.core.models.checkpoint import Checkpoint
from singline.core.models.ctc import HEADS, SETTINGS, Settings
from singline.core.models.ctc_features import Filterbank, Input, Waveform
from singline.core.models.features import HOP
from singline.core.models.hearing import RATE

_AUX_HEADS = "aux_heads.safetensors"


def write_tables(checkpoint: Checkpoint, folder: Path) -> Settings:
    config, extractor, tokenizer = (
        loader.from_pretrained(checkpoint.folder, trust_remote_code=False)
        for loader in (AutoConfig, AutoFeatureExtractor, AutoTokenizer)
    )
    kind = _input(extractor)
    heads = {f"letters.{part}": checkpoint.tensor(f"lm_head.{part}") for part in ("weight", "bias")}
    if (checkpoint.folder / _AUX_HEADS).is_file():
        with safe_open(checkpoint.folder / _AUX_HEADS, "np") as file:
            heads |= {name: file.get_tensor(name).astype(np.float32) for name in file.offset_keys()}
    save_file(heads, folder / HEADS)

    ids = tokenizer.get_vocab()
    delimiters = (getattr(tokenizer, "word_delimiter_token", None), "|", " ")
    delimiter = next((ids[text] for text in delimiters if text in ids), None)
    special = {config.pad_token_id, delimiter, *tokenizer.all_special_ids}
    texts = {id: text for text, id in ids.items() if id not in special}
    vocabulary = [texts.get(id, "") for id in range(len(heads["letters.bias"]))]
    # A tokenizer invents the delimiter that its model was never taught.
    delimiter = delimiter if delimiter in range(len(vocabulary)) else None
    settings = Settings(kind, _hop(config, kind), vocabulary, config.pad_token_id, delimiter)
    (folder / SETTINGS).write_bytes(msgspec.json.encode(settings))
    return settings


def _input(extractor: Any) -> Input:
    kind = type(extractor).__name__
    if extractor.sampling_rate != RATE:
        raise ModelError(f"That model listens at {extractor.sampling_rate} Hz, not at {RATE} Hz.")
    if kind == "Wav2Vec2FeatureExtractor":
        return Waveform(extractor.do_normalize)
    if kind == "SeamlessM4TFeatureExtractor":
        return Filterbank(extractor.num_mel_bins, extractor.stride)
    raise ModelError(f"That model takes its input from a {kind}, which Singline does not have.")


def _hop(config: Any, kind: Input) -> int:
    hop = HOP * kind.stride if isinstance(kind, Filterbank) else math.prod(config.conv_stride)
    if getattr(config, "add_adapter", False):
        hop *= config.adapter_stride**config.num_adapter_layers
    return hop
