"""Demucs's real architecture, tiny and untrained, in the layout of the published models."""

import json
from pathlib import Path

STEMS = ["drums", "bass", "other", "vocals"]
TINY = {"channels": 2, "t_layers": 2, "t_heads": 2, "dconv_comp": 2, "segment": 1.5}
PUBLISHED = {"bottom_channels": 512, "dconv_mode": 3, "segment": 7.8}


def write_tiny_demucs(folder: Path, name="tiny", networks=1, shape=TINY, gain=1):
    """With four networks, each has the whole say in one stem, as in `htdemucs_ft`."""
    import torch
    from demucs.htdemucs import HTDemucs
    from safetensors.torch import save_file

    folder.mkdir(parents=True, exist_ok=True)
    shape = {**shape, "sources": STEMS}
    segment = {"_type": "fraction", "numerator": round(10 * shape["segment"]), "denominator": 10}
    metadata = {
        "klass": "demucs.htdemucs.HTDemucs",
        "args": "[]",
        "kwargs": json.dumps({**shape, "segment": segment}),
    }
    for number in range(networks):
        torch.manual_seed(number)
        state = HTDemucs(**shape).state_dict()
        weights = {key: gain * value.half() for key, value in state.items()}
        save_file(weights, folder / f"net{number}.safetensors", metadata)
    bag = {"models": [f"net{number}" for number in range(networks)]}
    if networks == len(STEMS):
        bag["weights"] = torch.eye(networks).tolist()
    (folder / f"{name}.yaml").write_text(json.dumps(bag))
    return folder
