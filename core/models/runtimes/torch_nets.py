"""transformers' encoders, giving the same outputs as the converted graphs."""

from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from singline.core.models.families.ctc import inner_layers
from singline.core.models.families.parakeet import INNER_LAYERS
from singline.core.models.store import Family


class Net(nn.Module):
    """`features`, with a batch axis, to the last layer and the inner layers side by side."""

    def __init__(self, checkpoint: Path, family: Family, dtype: torch.dtype) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        safely: dict[str, Any] = {"use_safetensors": True, "trust_remote_code": False}
        if family == "parakeet":
            model: Any = transformers.ParakeetForTDT.from_pretrained(
                checkpoint, dtype=dtype, **safely
            )
            self.encoder, self.projector = model.encoder, model.encoder_projector
            self.outputs = ("frames", "inner")
            self._inner_layers = tuple(INNER_LAYERS)
        else:
            model = transformers.AutoModelForCTC.from_pretrained(checkpoint, dtype=dtype, **safely)
            self.encoder, self.projector = model.base_model, nn.Identity()
            self.outputs = ("hidden", "inner")
            self._inner_layers = inner_layers(model.config.num_hidden_layers)
        for module in self.modules():
            if getattr(module, "distance_embedding", None) is not None:
                module.forward = partial(_gathered_attention, module)
        self.eval()

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        result = self.encoder(features, output_hidden_states=True)
        inner = torch.cat([result.hidden_states[layer] for layer in self._inner_layers], dim=-1)
        return self.projector(result.last_hidden_state), inner


def _gathered_attention(layer: Any, hidden_states: Tensor, **_: object) -> tuple[Tensor, None]:
    """w2v-BERT's attention, scoring each distance once instead of each pair of frames."""
    query, key, value = (
        project(hidden_states).unflatten(-1, (layer.num_heads, -1)).transpose(1, 2)
        for project in (layer.linear_q, layer.linear_k, layer.linear_v)
    )
    left, right = layer.left_max_position_embeddings, layer.right_max_position_embeddings
    position = torch.arange(hidden_states.shape[1], device=query.device)
    distance = (position - position[:, None]).clamp(-left, right) + left
    by_distance = query @ layer.distance_embedding.weight.T * layer.head_size**-0.5
    bias = by_distance.gather(-1, distance.expand(*query.shape[:2], -1, -1))
    mixed = nn.functional.scaled_dot_product_attention(query, key, value, bias)
    return layer.linear_out(mixed.transpose(1, 2).flatten(2)), None
