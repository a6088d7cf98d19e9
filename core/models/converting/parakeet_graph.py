"""Converts a Parakeet transducer checkpoint into the files that `Parakeet` and the CPU run."""

import math
import shutil
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from singline.core.base.progress import Progress
from singline.core.models.converting.checkpoint import Checkpoint, Weights
from singline.core.models.converting.graph import Graph
from singline.core.models.converting.idle_units import without_idle_units
from singline.core.models.families.parakeet import HOP, INNER_LAYERS
from singline.core.models.hearing import RATE
from singline.core.models.runtimes.stages import FEATURES
from singline.core.models.windows import WINDOW_S

_MAX_FRAMES = WINDOW_S * RATE // HOP
_CHANNELS_AT_ONCE = 16  # all of the first convolution's would take 100 MB a window
_QUERY_BLOCKS = 4  # each scores only the distances that its own frames have


def write_tables(checkpoint: Checkpoint, folder: Path) -> None:
    """The tokenizer, the prediction network and the joint network, which every device needs."""
    shutil.copyfile(checkpoint.folder / "tokenizer.json", folder / "tokenizer.json")
    for name in checkpoint.files:
        if name.startswith(("decoder.", "joint.")):
            np.save(folder / f"{name}.npy", checkpoint.tensor(name))


def write_encoder(checkpoint: Checkpoint, graph: Graph, progress: Progress) -> None:
    """`features` (1, n, bands) to `frames` and `inner`, each (1, n / 8, width)."""
    config = checkpoint.config["encoder_config"]
    layers = config["num_hidden_layers"]
    x = _subsample(graph, FEATURES, checkpoint.under("encoder.subsampling"))
    attention = _Attention(graph, x, config["hidden_size"], config["num_attention_heads"])
    inner = []
    for layer in range(layers):
        progress.step("Converting the model", layer, layers)
        x = _block(graph, x, checkpoint.under(f"encoder.layers.{layer}"), attention)
        if layer + 1 in INNER_LAYERS:
            inner.append(x)
    projector = checkpoint.under("encoder_projector")
    frames = graph.op("Add", graph.op("MatMul", x, projector("weight").T), projector("bias"))
    graph.output("frames", frames)
    graph.output("inner", graph.op("Concat", *inner, axis=-1))
    graph.save()


def _subsample(graph: Graph, features: str, weights: Weights) -> str:
    def convolve(x: str, layer: int, channels: slice = slice(None), **shape: object) -> str:
        kernel, bias = (weights(f"layers.{layer}.{part}")[channels] for part in ("weight", "bias"))
        return graph.op("Conv", x, kernel, bias, **shape)

    halving: dict[str, Any] = {"strides": [2, 2], "pads": [1, 1, 1, 1]}
    channels = len(weights("layers.0.bias"))
    picture, size = graph.op("Unsqueeze", features, [1]), math.gcd(channels, _CHANNELS_AT_ONCE)
    groups = []
    for first in range(0, channels, size):
        group = slice(first, first + size)
        x = graph.op("Relu", convolve(picture, 0, group, **halving))
        groups.append(convolve(x, 2, group, group=size, **halving))
    x = graph.op("Relu", convolve(graph.op("Concat", *groups, axis=1), 3))
    x = graph.op("Relu", convolve(convolve(x, 5, group=channels, **halving), 6))
    x = graph.op("Reshape", graph.op("Transpose", x, perm=[0, 2, 1, 3]), [0, 0, -1])
    # Not in int8: an error here would pass through every layer.
    x = graph.op("MatMul", x, weights("linear.weight").T)
    return graph.op("Add", x, weights("linear.bias"))


class _Attention:
    """Self-attention whose position projections are worked out once, for the longest window."""

    def __init__(self, graph: Graph, x: str, width: int, heads: int) -> None:
        self.graph, self.heads = graph, heads
        distances = np.arange(_MAX_FRAMES - 1, -_MAX_FRAMES - 1, -1)
        angles = distances[:, None] / 10_000 ** (np.arange(0, width, 2) / width)
        waves = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
        self.positions = waves.reshape(-1, width).astype(np.float32)
        self.frames = graph.op("Shape", x, start=1, end=2)
        self.far = graph.op("Add", [_MAX_FRAMES], self.frames)
        self.edges = [
            graph.op("Div", graph.op("Mul", self.frames, [block]), [_QUERY_BLOCKS])
            for block in range(_QUERY_BLOCKS + 1)
        ]

    def __call__(self, x: str, weights: Weights) -> str:
        graph = self.graph
        projections = np.concatenate([weights(f"self_attn.{part}_proj.weight") for part in "qkv"])
        query, key, value = graph.op_with_outputs("Split", 3, graph.linear(x, projections), axis=-1)
        content = graph.op("Add", query, weights("self_attn.bias_u").ravel())
        bias = self._position_scores(query, weights)
        mixed = graph.op(
            "MultiHeadAttention", content, key, value, "", "", bias, num_heads=self.heads
        )
        return graph.linear(mixed, weights("self_attn.o_proj.weight"))

    def _position_scores(self, query: str, weights: Weights) -> str:
        graph = self.graph
        keys = self.positions @ weights("self_attn.relative_k_proj.weight").T
        keys = keys.reshape(len(keys), self.heads, -1).transpose(1, 2, 0)
        table = graph.constant(keys / keys.shape[1] ** 0.5)
        query = graph.op("Add", query, weights("self_attn.bias_v").ravel())
        query = graph.op("Reshape", query, [0, 0, self.heads, -1])
        query = graph.op("Transpose", query, perm=[0, 2, 1, 3])
        scores = [self._block_scores(query, table, *block) for block in pairwise(self.edges)]
        return graph.op("Concat", *scores, axis=2)

    def _block_scores(self, query: str, table: str, first: str, last: str) -> str:
        graph, rows = self.graph, self.graph.op("Sub", last, first)
        keys = graph.slice(
            table, 2, graph.op("Sub", [_MAX_FRAMES], last), graph.op("Sub", self.far, first)
        )
        by_distance = graph.op("MatMul", graph.slice(query, 2, first, last), keys)
        # Reading rows of n scores as rows of n - 1 shifts each by one: distance becomes position.
        flat = graph.op("Reshape", by_distance, [self.heads, -1])
        flat = graph.slice(flat, 1, graph.op("Sub", rows, [1]), [-1])
        skewed = graph.op("Reshape", flat, graph.op("Concat", [1, self.heads], rows, [-1], axis=0))
        return graph.slice(skewed, 3, [0], self.frames)


def _block(graph: Graph, x: str, weights: Weights, attention: _Attention) -> str:
    def norm(x: str, name: str) -> str:
        return graph.layer_norm(x, weights(f"norm_{name}.weight"), weights(f"norm_{name}.bias"))

    def half_feed_forward(x: str, name: str) -> str:
        matrices = (weights(f"{name}.linear{n}.weight") for n in (1, 2))
        widening, narrowing = without_idle_units(*matrices)
        return graph.linear(graph.silu(graph.linear(norm(x, name), widening)), narrowing / 2)

    x = graph.op("Add", x, half_feed_forward(x, "feed_forward1"))
    x = graph.op("Add", x, attention(norm(x, "self_att"), weights))
    x = graph.op("Add", x, _convolution(graph, norm(x, "conv"), weights))
    x = graph.op("Add", x, half_feed_forward(x, "feed_forward2"))
    return norm(x, "out")


def _convolution(graph: Graph, x: str, weights: Weights) -> str:
    gain = weights("conv.norm.weight") / np.sqrt(weights("conv.norm.running_var") + 1e-5)
    bias = weights("conv.norm.bias") - weights("conv.norm.running_mean") * gain
    kernel = weights("conv.depthwise_conv.weight") * gain[:, None, None]
    reach = kernel.shape[-1] // 2
    x = graph.glu(graph.linear(x, weights("conv.pointwise_conv1.weight")))
    x = graph.depthwise(x, kernel, bias, reach, reach)
    return graph.linear(graph.silu(x), weights("conv.pointwise_conv2.weight"))
