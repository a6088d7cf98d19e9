"""stable-ts with Whisper small, which `speed.py` runs in an environment of its own.

usage: stable_ts_peer.py weights FILE
       stable_ts_peer.py align FILE AUDIO LYRICS LANGUAGE OUT
"""

import re
import sys
from pathlib import Path
from types import ModuleType

import torch

# From the names of the weights on Hugging Face to those in OpenAI's own files.
RENAMES = {
    r"^model\.": "",
    r"\.layers\.": ".blocks.",
    r"\.fc1\.": ".mlp.0.",
    r"\.fc2\.": ".mlp.2.",
    r"final_layer_norm": "mlp_ln",
    r"self_attn": "attn",
    r"encoder_attn": "cross_attn",
    r"_layer_norm": "_ln",
    r"^encoder\.layer_norm": "encoder.ln_post",
    r"^decoder\.layer_norm": "decoder.ln",
    r"q_proj": "query",
    r"k_proj": "key",
    r"v_proj": "value",
    r"out_proj": "out",
    r"embed_tokens": "token_embedding",
    r"embed_positions\.weight": "positional_embedding",
}


def weights(path):
    """Write the half-precision file that Whisper would download."""
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    state = {}
    for name, tensor in load_file(
        hf_hub_download("openai/whisper-small", "model.safetensors")
    ).items():
        for old, new in RENAMES.items():
            name = re.sub(old, new, name)
        state[name] = tensor.half()
    dims = {"n_mels": 80, "n_vocab": 51_865, "n_audio_ctx": 1500, "n_text_ctx": 448}
    for side in ("audio", "text"):
        dims |= {f"n_{side}_state": 768, f"n_{side}_head": 12, f"n_{side}_layer": 12}
    torch.save({"dims": dims, "model_state_dict": state}, path)


def align(path, audio, lyrics, language, out):
    sys.modules["torchaudio"] = ModuleType("torchaudio")  # stable-ts imports it, but not to align
    import stable_whisper
    import whisper

    model = stable_whisper.load_model(path, device="cpu")
    model.set_alignment_heads(whisper._ALIGNMENT_HEADS["small"])
    text = Path(lyrics).read_text("utf-8")
    model.align(audio, text, language=language, original_split=True, verbose=None).to_srt_vtt(out)


if __name__ == "__main__":
    {"weights": weights, "align": align}[sys.argv[1]](*sys.argv[2:])
