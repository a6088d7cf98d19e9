"""Converts a Whisper checkpoint into the files that `Whisper` and the CPU run."""

from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np
from safetensors.numpy import save_file

from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models.converting.checkpoint import Checkpoint, Weights
from singline.core.models.converting.graph import Graph
from singline.core.models.families.whisper import SETTINGS, Settings
from singline.core.models.families.whisper_cpu import ATTENDER, DECODER, EMBEDDINGS, ENCODER
from singline.core.models.runtimes.stages import FEATURES

_ENGLISH_ONLY_VOCABULARY = 51_864


def write_settings(checkpoint: Checkpoint, folder: Path) -> None:
    config, ids = checkpoint.config, _token_ids(checkpoint)
    special = {token[2:-2]: id for token, id in ids.items() if token.startswith("<|")}
    if not {"endoftext", "startoftranscript", "translate", "notimestamps"} <= special.keys():
        raise ModelError(f"{checkpoint.folder} lacks the files of Whisper's tokenizer.")
    tokens = sorted(ids, key=ids.__getitem__)
    languages = tokens[special["startoftranscript"] + 1 : special["translate"]]
    multilingual = config["vocab_size"] != _ENGLISH_ONLY_VOCABULARY
    settings = Settings(
        bands=config["num_mel_bins"],
        layers=config["decoder_layers"],
        heads=config["decoder_attention_heads"],
        most_tokens=config["max_target_positions"],
        pieces=tokens[: special["endoftext"]],
        special={name: id for name, id in special.items() if name.isalpha()},
        languages=[token[2:-2] for token in languages if multilingual],
    )
    (folder / SETTINGS).write_bytes(msgspec.json.encode(settings))


def write_graphs(
    checkpoint: Checkpoint, folder: Path, graph_in: Callable[[Path], Graph], progress: Progress
) -> None:
    decoder = checkpoint.under("model.decoder")
    tokens = decoder("embed_tokens.weight").astype(np.float16)
    save_file({"tokens": tokens, "places": decoder("embed_positions.weight")}, folder / EMBEDDINGS)
    for name, write in ((ENCODER, _encoder), (ATTENDER, _attender), (DECODER, _decoder)):
        (folder / name).mkdir()
        graph = graph_in(folder / name)
        write(graph, checkpoint, progress)
        graph.save()


def _token_ids(checkpoint: Checkpoint) -> dict[str, int]:
    """Checkpoints saved by older versions of transformers have only the two smaller files."""
    if whole := checkpoint.settings("tokenizer.json"):
        added = {token["content"]: token["id"] for token in whole["added_tokens"]}
        return {**whole["model"]["vocab"], **added}
    return checkpoint.settings("vocab.json") | checkpoint.settings("added_tokens.json")


def _encoder(graph: Graph, checkpoint: Checkpoint, progress: Progress) -> None:
    """`features` (1, bands, n) to `encoded` (1, n / 2, width)."""
    config, stem, x = checkpoint.config, checkpoint.under("model.encoder"), FEATURES
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel, bias = stem(f"{name}.weight"), stem(f"{name}.bias")
        x = _gelu(graph, graph.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    x = graph.op("Add", graph.op("Transpose", x, perm=[0, 2, 1]), stem("embed_positions.weight"))
    for layer in range(config["encoder_layers"]):
        progress.step("Converting the model", layer, config["encoder_layers"])
        weights = checkpoint.under(f"model.encoder.layers.{layer}")
        parts = _queries_keys_values(graph, x, weights)
        mixed = graph.op("MultiHeadAttention", *parts, num_heads=config["encoder_attention_heads"])
        x = graph.op("Add", x, _linear(graph, mixed, weights, "self_attn.out_proj"))
        x = _feed_forward(graph, x, weights)
    graph.output("encoded", _norm(graph, x, stem, "layer_norm"))


def _attender(graph: Graph, checkpoint: Checkpoint, progress: Progress) -> None:
    """`encoded` (n, width) to the keys and values that every step of the decoder reads."""
    by_head = [0, checkpoint.config["decoder_attention_heads"], -1]
    for layer in range(checkpoint.config["decoder_layers"]):
        weights = checkpoint.under(f"model.decoder.layers.{layer}")
        keys = graph.linear("encoded", weights("encoder_attn.k_proj.weight"))
        values = _linear(graph, "encoded", weights, "encoder_attn.v_proj")
        for name, rows, order in (("keys", keys, [1, 2, 0]), ("values", values, [1, 0, 2])):
            split = graph.op("Transpose", graph.op("Reshape", rows, by_head), perm=order)
            graph.output(f"sound_{name}{layer}", split)


def _decoder(graph: Graph, checkpoint: Checkpoint, progress: Progress) -> None:
    """One token for each beam: `embedded` (beams, width) to `logits`."""
    config, stem, x = checkpoint.config, checkpoint.under("model.decoder"), "embedded"
    heads = config["decoder_attention_heads"]
    scale = (config["d_model"] // heads) ** -0.5

    def attend(query: str, keys: str, values: str) -> str:
        scores = graph.op("MatMul", graph.op("Mul", query, scale), keys)
        return graph.op("MatMul", graph.op("Softmax", scores), values)

    for layer in range(config["decoder_layers"]):
        weights = checkpoint.under(f"model.decoder.layers.{layer}")
        parts = _queries_keys_values(graph, x, weights)
        query, key, value = (graph.op("Reshape", part, [0, heads, 1, -1]) for part in parts)
        keys = graph.op("Concat", f"past_keys{layer}", key, axis=2)
        values = graph.op("Concat", f"past_values{layer}", value, axis=2)
        graph.output(f"keys{layer}", keys)
        graph.output(f"values{layer}", values)
        mixed = attend(query, graph.op("Transpose", keys, perm=[0, 1, 3, 2]), values)
        mixed = graph.op("Flatten", mixed)
        x = graph.op("Add", x, _linear(graph, mixed, weights, "self_attn.out_proj"))
        # All beams hear the same window, so they ask as the positions of one sequence would.
        query = _norm(graph, x, weights, "encoder_attn_layer_norm")
        query = _linear(graph, query, weights, "encoder_attn.q_proj")
        query = graph.op("Transpose", graph.op("Reshape", query, [0, heads, -1]), perm=[1, 0, 2])
        mixed = attend(query, f"sound_keys{layer}", f"sound_values{layer}")
        mixed = graph.op("Flatten", graph.op("Transpose", mixed, perm=[1, 0, 2]))
        x = graph.op("Add", x, _linear(graph, mixed, weights, "encoder_attn.out_proj"))
        x = _feed_forward(graph, x, weights)
    untied = "proj_out.weight" in checkpoint.files
    output = checkpoint.tensor("proj_out.weight") if untied else stem("embed_tokens.weight")
    graph.output("logits", graph.linear(_norm(graph, x, stem, "layer_norm"), output))


def _queries_keys_values(graph: Graph, x: str, weights: Weights) -> list[str]:
    matrix = np.concatenate([weights(f"self_attn.{part}_proj.weight") for part in "qkv"])
    query_bias, value_bias = (weights(f"self_attn.{part}_proj.bias") for part in "qv")
    bias = np.concatenate([query_bias, np.zeros_like(query_bias), value_bias])
    joined = graph.linear(_norm(graph, x, weights, "self_attn_layer_norm"), matrix, bias)
    return graph.op_with_outputs("Split", 3, joined, axis=-1)


def _feed_forward(graph: Graph, x: str, weights: Weights) -> str:
    hidden = _linear(graph, _norm(graph, x, weights, "final_layer_norm"), weights, "fc1")
    return graph.op("Add", x, _linear(graph, _gelu(graph, hidden), weights, "fc2"))


def _linear(graph: Graph, x: str, weights: Weights, name: str) -> str:
    return graph.linear(x, weights(f"{name}.weight"), weights(f"{name}.bias"))


def _norm(graph: Graph, x: str, weights: Weights, name: str) -> str:
    return graph.layer_norm(x, weights(f"{name}.weight"), weights(f"{name}.bias"))


def _gelu(graph: Graph, x: str) -> str:
    """In the shape that ONNX Runtime fuses into one operator."""
    gate = graph.op("Add", graph.op("Erf", graph.op("Div", x, 2**0.5)), 1.0)
    return graph.op("Mul", graph.op("Mul", x, gate), 0.5)
