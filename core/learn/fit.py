"""Trains a boundary head on examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from singline.core.align.head import CLASSES, Weights, run_head
from singline.core.align.sounds import SILENCE
from singline.core.base.errors import SinglineError
from singline.core.base.progress import Progress
from singline.core.learn.examples import UNKNOWN, Example
from singline.core.learn.network import Network
from singline.core.models.features import BOUNDARY_BANDS
from singline.core.models.hearing import Array, Floats

UPDATES = 700

_BATCH = 12
_CROP = 192  # steps
_REACH = 15  # steps each side of an edge, among which the head must pick it out
_RATE, _SQUEEZE_RATE, _DECAY = 3e-3, 7.5e-4, 0.5
_RELABEL_AT = (0.2, 0.5)  # shares of the training
_EDGES_A_BATCH = 45
_CHART_SHARE, _CHART_WEIGHT = 0.7, 0.3
_START_BLUR, _CHART_BLUR, _END_BLUR = 1.0, 2.5, 1.5  # steps
_STARTS, _FOLLOWS, _ENDS = CLASSES, 2 * CLASSES, 3 * CLASSES  # columns of the output


class _Crop(NamedTuple):
    example: Example
    targets: Array
    first: int  # step


def fit(
    examples: Sequence[Example], progress: Progress, *, encoder: bool = True, updates: int = UPDATES
) -> Weights:
    """Without `encoder`, the head reads the spectrum alone and serves any model."""
    examples = [example for example in examples if len(example.mel) > _CROP]
    if not examples:
        raise SinglineError("The songs are too short to train on.")
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    factor = len(examples[0].mel) // len(examples[0].inner)
    sample = torch.cat([torch.tensor(example.inner[::29]) for example in examples]).float()
    network = Network(examples[0].mel.shape[1], sample if encoder else None, factor)
    optimiser, schedule = _optimiser(network, updates)
    shares = np.array([len(e.mel) * (1 if e.exact else _CHART_SHARE) for e in examples])
    targets = [example.targets(None) for example in examples]
    prior = _prior(targets)
    for update in range(updates):
        progress.step("Training", update, updates)
        if update in [int(share * updates) for share in _RELABEL_AT]:
            weights = network.exported(prior)
            heard = (run_head(weights, example.inner, example.mel) for example in examples)
            targets = [
                e.targets(h.sounds - prior / 2) for e, h in zip(examples, heard, strict=True)
            ]
        crops = [
            _crop(examples[n], targets[n], factor, random)
            for n in random.choice(len(examples), _BATCH, p=shares / shares.sum())
        ]
        inner = np.stack([e.inner[first // factor :][: _CROP // factor] for e, _, first in crops])
        mel = np.stack([_recoloured(e.mel[first:][:_CROP], random) for e, _, first in crops])
        optimiser.zero_grad()
        torch.autograd.backward(_loss(network(torch.tensor(inner), torch.tensor(mel)), crops))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
    return network.exported(prior)


def _crop(example: Example, targets: Array, factor: int, random: np.random.Generator) -> _Crop:
    return _Crop(example, targets, int(random.integers(len(targets) - _CROP)) // factor * factor)


def _optimiser(
    network: Network, updates: int
) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler]:
    named = list(network.named_parameters())
    groups = [
        {"params": [weight for name, weight in named if name.startswith("squeeze") == squeezing]}
        for squeezing in (False, True)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=_DECAY, fused=True)
    peaks = [_RATE, _SQUEEZE_RATE]
    return optimiser, torch.optim.lr_scheduler.OneCycleLR(optimiser, peaks, updates, pct_start=0.1)


def _prior(targets: Sequence[Array]) -> Floats:
    classes = np.concatenate(targets)
    counts = np.bincount(classes[classes != UNKNOWN], minlength=CLASSES) + 50
    return np.asarray(np.log(counts / counts.sum()), np.float32)


def _recoloured(mel: Array, random: np.random.Generator) -> Floats:
    """As if from another voice and another mix: shifted in frequency, level and tone."""
    bands = np.roll(mel.reshape(len(mel), -1, BOUNDARY_BANDS), random.integers(-3, 4), axis=2)
    tone = random.normal(0, 0.3) + random.normal(0, 0.15, BOUNDARY_BANDS)
    return np.asarray((bands * random.uniform(0.7, 1.3) + tone).reshape(mel.shape), np.float32)


def _loss(outputs: Tensor, crops: Sequence[_Crop]) -> Tensor:
    outputs = outputs.flatten(0, 1)
    classes = torch.tensor(np.concatenate([targets[first:][:_CROP] for _, targets, first in crops]))
    loss = cross_entropy(outputs[:, :CLASSES], classes, ignore_index=UNKNOWN, label_smoothing=0.02)
    edges: list[tuple[float, ...]] = []  # step, blur, weight, and the columns that add up
    for index, (example, _, first) in enumerate(crops):
        sounds, offset = example.sounds, index * _CROP - first
        inside = [
            (first + _REACH < t) & (t < first + _CROP - _REACH - 1)
            for t in (example.starts, example.ends)
        ]
        trust = (_START_BLUR, 1) if example.exact else (_CHART_BLUR, _CHART_WEIGHT)
        for word in np.flatnonzero(inside[0]):
            before = sounds[word - 1][-1] if word else SILENCE
            columns = _STARTS + SILENCE, _STARTS + sounds[word][0], _FOLLOWS + before
            edges.append((example.starts[word] + offset, *trust, *columns))
        for word in np.flatnonzero(inside[1] & example.paused & example.exact):
            columns = _ENDS + SILENCE, _ENDS + sounds[word][-1], -1
            edges.append((example.ends[word] + offset, _END_BLUR, 1, *columns))
    return loss + _edge_loss(outputs, torch.tensor(edges).float()) if edges else loss


def _edge_loss(outputs: Tensor, edges: Tensor) -> Tensor:
    step, blur, weight = edges[:, :3].T
    columns = edges[:, None, 3:].long()
    around = step.round().long()[:, None] + torch.arange(-_REACH, _REACH + 1)
    scores = (outputs[around[..., None], columns] * (columns >= 0)).sum(-1)
    wanted = (-(((around - step[:, None]) / blur[:, None]) ** 2) / 2).softmax(1)
    return torch.dot(cross_entropy(scores, wanted, reduction="none"), weight) / _EDGES_A_BATCH
