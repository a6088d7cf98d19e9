"""Reads what `Ctc` needs from a checkpoint: its alphabet, input, frame rate and heads."""

import math
import re
from pathlib import Path
from typing import Any

import msgspec
from safetensors.numpy import save_file

from singline.core.base.errors import ModelError
from singline.core.models.converting.checkpoint import Checkpoint
from singline.core.models.families.ctc import HEADS, SETTINGS, Settings
from singline.core.models.families.ctc_features import Filterbank, Input, Waveform
from singline.core.models.features import HOP
from singline.core.models.hearing import RATE

_SPECIAL = re.compile(r"<.+>|\[.+\]")  # <unk>, [PAD] and the like


def write_tables(checkpoint: Checkpoint, folder: Path) -> Settings:
    kind = _input(checkpoint)
    heads = {
        name: checkpoint.tensor(name)
        for name in checkpoint.files
        if name.startswith(("lm_head.", "vad.", "f0."))
    }
    save_file(heads, folder / HEADS)

    tokenizer = checkpoint.settings("tokenizer_config.json")
    ids = checkpoint.settings("vocab.json")
    if not ids:
        raise ModelError(f"{checkpoint.folder} has no vocab.json, which lists a model's letters.")
    if isinstance(next(iter(ids.values())), dict):  # one vocabulary for each language
        ids = ids[tokenizer["target_lang"]]
    blank = checkpoint.config["pad_token_id"]
    delimiters = (str(tokenizer.get("word_delimiter_token")), "|", " ")
    delimiter = next((ids[text] for text in delimiters if text in ids), None)
    vocabulary = [""] * len(heads["lm_head.bias"])
    for text, id in ids.items():
        if id < len(vocabulary) and id not in (blank, delimiter) and not _SPECIAL.fullmatch(text):
            vocabulary[id] = text
    settings = Settings(kind, _hop(checkpoint.config, kind), vocabulary, blank, delimiter)
    (folder / SETTINGS).write_bytes(msgspec.json.encode(settings))
    return settings


def _input(checkpoint: Checkpoint) -> Input:
    nested = checkpoint.settings("processor_config.json").get("feature_extractor")
    extractor = nested or checkpoint.settings("preprocessor_config.json")
    if not extractor:
        raise ModelError(f"{checkpoint.folder} has no preprocessor_config.json.")
    if (rate := extractor.get("sampling_rate", RATE)) != RATE:
        raise ModelError(f"That model listens at {rate} Hz, and Singline only at {RATE} Hz.")
    match extractor.get("feature_extractor_type"):
        case "Wav2Vec2FeatureExtractor" | None:
            return Waveform(extractor.get("do_normalize", True))
        case "SeamlessM4TFeatureExtractor":
            return Filterbank(extractor["num_mel_bins"], extractor["stride"])
        case other:
            raise ModelError(f"That model takes its input from a {other}, which Singline lacks.")


def _hop(config: dict[str, Any], kind: Input) -> int:
    hop = HOP * kind.stride if isinstance(kind, Filterbank) else math.prod(config["conv_stride"])
    if config.get("add_adapter"):
        hop *= config["adapter_stride"] ** config["num_adapter_layers"]
    return int(hop)
