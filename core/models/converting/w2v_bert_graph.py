"""Converts w2v-BERT, the encoder of the `lyrics` model, into the graph that the CPU runs."""

from typing import Any

import numpy as np
from onnx import TensorProto

from singline.core.base.progress import Progress
from singline.core.models.converting.checkpoint import Checkpoint, Weights
from singline.core.models.converting.graph import Graph
from singline.core.models.families.ctc import inner_layers
from singline.core.models.runtimes.stages import FEATURES


def can_write(config: dict[str, Any]) -> bool:
    return (
        config["model_type"] == "wav2vec2-bert"
        and config.get("position_embeddings_type") == "relative_key"
        and config.get("hidden_act") in ("swish", "silu")
        and not config.get("add_adapter")
        and not config.get("use_intermediate_ffn_before_adapter")
    )


def write_encoder(checkpoint: Checkpoint, graph: Graph, progress: Progress) -> None:
    """`features` (1, n, bands) to `hidden` and `inner`, each (1, n, width)."""
    config = checkpoint.config
    root = "wav2vec2_bert." if "lm_head.weight" in checkpoint.files else ""
    block = _Block(graph, config)
    weights = checkpoint.under(f"{root}feature_projection")
    # Not in int8: an error here would pass through every layer.
    x = graph.op(
        "MatMul", block.norm(FEATURES, weights, "layer_norm"), weights("projection.weight").T
    )
    layers = [graph.op("Add", x, weights("projection.bias"))]
    depth = config["num_hidden_layers"]
    for layer in range(depth):
        progress.step("Converting the model", layer, depth)
        layers.append(block(layers[-1], checkpoint.under(f"{root}encoder.layers.{layer}")))
    graph.output("hidden", layers[-1])
    graph.output("inner", graph.op("Concat", *(layers[n] for n in inner_layers(depth)), axis=-1))
    graph.save()


class _Block:
    def __init__(self, graph: Graph, config: dict[str, Any]) -> None:
        self.graph = graph
        self.heads: int = config["num_attention_heads"]
        self.epsilon: float = config["layer_norm_eps"]
        left, right = (
            config["left_max_position_embeddings"],
            config["right_max_position_embeddings"],
        )
        frames = graph.op("Squeeze", graph.op("Shape", FEATURES, start=1, end=2))
        position = graph.op("Cast", graph.op("Range", 0, frames, 1), to=TensorProto.INT32)
        distance = graph.op("Sub", position, graph.op("Unsqueeze", position, [1]))
        clipped = graph.op("Clip", distance, np.int32(-left), np.int32(right))
        # For each pair of frames, its row in a layer's table of distances.
        self.distances = graph.op("Add", clipped, np.int32(left))

    def __call__(self, x: str, weights: Weights) -> str:
        graph = self.graph
        x = graph.op("Add", x, self._half_feed_forward(x, weights, "ffn1"))
        x = graph.op("Add", x, self._attention(x, weights))
        x = graph.op("Add", x, self._convolution(x, weights))
        x = graph.op("Add", x, self._half_feed_forward(x, weights, "ffn2"))
        return self.norm(x, weights, "final_layer_norm")

    def norm(self, x: str, weights: Weights, name: str) -> str:
        gain, bias = weights(f"{name}.weight"), weights(f"{name}.bias")
        return self.graph.layer_norm(x, gain, bias, self.epsilon)

    def _half_feed_forward(self, x: str, weights: Weights, name: str) -> str:
        graph, parts = self.graph, ("weight", "bias")
        x = self.norm(x, weights, f"{name}_layer_norm")
        x = graph.linear(x, *(weights(f"{name}.intermediate_dense.{part}") for part in parts))
        halved = (weights(f"{name}.output_dense.{part}") / 2 for part in parts)
        return graph.linear(graph.silu(x), *halved)

    def _attention(self, x: str, weights: Weights) -> str:
        """Head by head, so that only one frames-by-frames table is alive at a time."""
        graph = self.graph
        table = weights("self_attn.distance_embedding.weight")
        scales = {"q": table.shape[1] ** -0.5, "k": 1, "v": 1}
        weight, bias = (
            np.concatenate([weights(f"self_attn.linear_{n}.{part}") * scales[n] for n in "qkv"])
            for part in ("weight", "bias")
        )
        x = graph.op("Squeeze", self.norm(x, weights, "self_attn_layer_norm"), [0])
        parts = graph.op_with_outputs(
            "Split", 3 * self.heads, graph.linear(x, weight, bias), axis=1
        )
        distance_keys, mixed = graph.constant(table.T), []
        for head in range(self.heads):
            query, key, value = parts[head :: self.heads]
            by_distance = graph.op("MatMul", query, distance_keys)
            positions = graph.op("GatherElements", by_distance, self.distances, axis=1)
            scores = graph.op("Gemm", query, key, positions, transB=1)
            mixed.append(graph.op("MatMul", graph.op("Softmax", scores), value))
        out = (weights(f"self_attn.linear_out.{part}") for part in ("weight", "bias"))
        return graph.linear(graph.op("Concat", *mixed, axis=1), *out)

    def _convolution(self, x: str, weights: Weights) -> str:
        graph = self.graph
        kernel = weights("conv_module.depthwise_conv.weight")
        x = self.norm(x, weights, "conv_module.layer_norm")
        x = graph.glu(graph.linear(x, weights("conv_module.pointwise_conv1.weight")))
        x = graph.depthwise(x, kernel, np.zeros(len(kernel)), kernel.shape[-1] - 1, 0)
        x = graph.silu(self.norm(x, weights, "conv_module.depthwise_layer_norm"))
        return graph.linear(x, weights("conv_module.pointwise_conv2.weight"))
