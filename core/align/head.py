"""The boundary head: which sound is being sung at each 20 ms step, and where words meet.

This runs it in NumPy. `core.learn.network` is the same network in torch, for training.
"""

import hashlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from singline.core.align.sounds import SILENCE
from singline.core.base.folders import data_folder
from singline.core.models import cache
from singline.core.models.features import HOP as MEL_HOP
from singline.core.models.hearing import RATE, Array, Floats, Hearing
from singline.core.models.store import digest

STEP = 320  # samples
STEP_MS = STEP * 1000 // RATE
CLASSES = SILENCE + 1
DILATIONS = (1, 2, 4, 8, 1)
ANY_MODEL = "any"  # the head that reads the spectrum alone

Weights = Mapping[str, Floats]

_MEL_RANGE = 11  # nats below the loud bands, under which everything is equally silent
_SPECTRUM_SHARE = 0.2
_CHUNK, _OVERLAP = 3000, 32  # steps; both are whole frames of any model


@dataclass(frozen=True)
class Evidence:
    """Each array is (steps, classes)."""

    sounds: Floats  # log chance of each class
    starts: Floats  # score for a word that begins here, by its first sound
    follows: Floats  # the same, by the sound that ended the word before
    ends: Floats  # score for a word that gives way to a pause here, by its last sound
    prior: Floats  # (classes,): the log chance of each class, before listening
    voice: Floats  # (steps,): the chance that someone is singing

    @classmethod
    def of(cls, outputs: Floats, prior: Floats) -> "Evidence":
        logits, starts, follows, ends = np.split(outputs, 4, axis=1)
        logits = logits - logits.max(axis=1, keepdims=True)
        sounds = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        # No word begins or ends in silence, so that column holds what all sounds share.
        starts, ends = starts + starts[:, SILENCE:], ends + ends[:, SILENCE:]
        return cls(sounds, starts, follows, ends, prior, 1 - np.exp(sounds[:, SILENCE]))


def own_head_path(model: str) -> Path:
    """Where a head that the user trained for a model is kept."""
    return (
        data_folder() / "heads" / f"{hashlib.sha256(model.encode()).hexdigest()[:16]}.safetensors"
    )


def head_for(model: str) -> Weights:
    """The user's own head for this model, or else the shipped one, or else the one for any."""
    return load_head(_head_path(model))


def _head_path(model: str) -> Path:
    shipped = Path(str(files("singline.resources"))) / "heads"
    named = {path.stem: path for path in shipped.iterdir()}
    paths = (own_head_path(model), named.get(model), named[ANY_MODEL])
    return next(path for path in paths if path and path.exists())


def load_head(path: Path) -> Weights:
    return {name: array.astype(np.float32) for name, array in load_file(path).items()}


def remembered_evidence(hearing: Hearing) -> Evidence:
    """`evidence_of`, kept beside a hearing that is in the cache."""
    if hearing.key is None:
        return evidence_of(hearing)
    makers = (Path(__file__), _head_path(hearing.model), _head_path(ANY_MODEL))
    key = digest(hearing.key, [zlib.crc32(path.read_bytes()) for path in makers])
    if arrays := cache.load(key):
        return Evidence(**arrays)
    evidence = evidence_of(hearing)
    cache.save(key, vars(evidence))
    return evidence


def evidence_of(
    hearing: Hearing, head: Weights | None = None, spectrum_head: Weights | None = None
) -> Evidence:
    """What a head hears, by default the model's own.

    Speech encoders learn to ignore faint and wordless voices, and at times a whole window that is
    mostly instruments. So a head that reads one shares its say with a head that does not.
    """
    head, inputs = head or head_for(hearing.model), head_inputs(hearing)
    evidence = run_head(head, *inputs)
    if "squeeze.weight" not in head:
        return evidence
    plain = np.exp(run_head(spectrum_head or head_for(ANY_MODEL), *inputs).sounds)
    chances = (1 - _SPECTRUM_SHARE) * np.exp(evidence.sounds) + _SPECTRUM_SHARE * plain
    return replace(evidence, sounds=np.log(chances))


def steps_per_frame(hearing: Hearing) -> int:
    return max(1, round(hearing.engine.hop / STEP))


def head_inputs(hearing: Hearing) -> tuple[Array, Array]:
    """The inner layers, a row to `steps_per_frame` steps, and the spectrum, a row a step."""
    inner, hop = hearing.tracks["inner"], steps_per_frame(hearing) * STEP
    rows = -(-hearing.samples // hop)
    if hop != hearing.engine.hop:
        inner = inner[np.arange(rows) * hop // hearing.engine.hop]
    mel = np.pad(hearing.mel, ((0, 1), (0, 0))) if len(hearing.mel) == 0 else hearing.mel
    mel = mel.astype(np.float32)
    np.maximum(mel, np.percentile(mel[::7], 95) - _MEL_RANGE, out=mel)
    mel -= mel.mean(axis=0, dtype=np.float64)
    mel = np.pad(mel / 2, ((0, rows * hop // MEL_HOP - len(mel)), (0, 0)), "edge")
    return inner, mel.reshape(rows * hop // STEP, -1)


def run_head(weights: Weights, inner: Array, mel: Array) -> Evidence:
    factor = len(mel) // len(inner)
    chunk, overlap = _CHUNK // factor, _OVERLAP // factor
    outputs = np.empty((len(mel), 4 * CLASSES), np.float32)
    for first in range(0, len(inner), chunk):
        low, high = max(0, first - overlap), first + chunk + overlap
        part = _network(weights, inner[low:high], mel[low * factor : high * factor])
        kept = part[(first - low) * factor :][: chunk * factor]
        outputs[first * factor :][: len(kept)] = kept
    return Evidence.of(outputs, weights["prior"])


def _network(weights: Weights, inner: Array, mel: Array) -> Floats:
    def convolve(x: Array, name: str, dilation: int = 1) -> Floats:
        kernel = weights[f"{name}.weight"]
        taps = np.ascontiguousarray(kernel.transpose(2, 1, 0))
        reach = dilation * (len(taps) // 2)
        padded = np.pad(x, ((reach, reach), (0, 0))) if reach else x
        shifted = (padded[n * dilation :][: len(x)] @ tap for n, tap in enumerate(taps))
        return np.asarray(sum(shifted, weights[f"{name}.bias"]), np.float32)

    x = convolve(np.maximum(convolve(mel, "spectrum"), 0), "spectrum_mix")
    if "squeeze.weight" in weights:
        squeezed = convolve(inner.astype(np.float32), "squeeze")
        x += convolve(squeezed, "spread").reshape(x.shape)
    for index, dilation in enumerate(DILATIONS):
        x += convolve(np.maximum(x, 0), f"blocks.{index}", dilation)
    return convolve(np.maximum(x, 0), "output")
