"""From a recording to its hearing: choose a model, get it ready, and listen or recall."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, Token
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np

from singline.core.audio.decode import read_mono
from singline.core.base.errors import AudioError, ModelError
from singline.core.base.progress import Progress
from singline.core.models import cache, store
from singline.core.models.catalog import AUTO, MODELS, candidates, default_model, model_name
from singline.core.models.devices import DEVICES, Device, pick_device
from singline.core.models.errors import ModelUnavailable
from singline.core.models.fetching.prepare import Download, download_for, prepare
from singline.core.models.hearing import RATE, Floats, Hearing
from singline.core.models.listener import Listener

__all__ = [
    "Download",
    "Source",
    "cached_hearing",
    "hear",
    "hear_samples",
    "keep_encoder",
    "keeping_encoder",
    "pending_download",
    "remember",
]

_MEL, _SAMPLES = ".mel", ".samples"  # cached beside the tracks
_POLL_S = 0.25
_ASK_AGAIN_S = 600


class _Kept:
    """What carries over from one recording to the next."""

    def __init__(self) -> None:
        self.listener = lru_cache(1)(Listener)
        self.refused_until: dict[str, float] = {}


_kept = ContextVar[_Kept]("kept")


class Source(NamedTuple):
    """The sound to listen to. The fingerprint stands for the file's content."""

    path: Path
    fingerprint: str
    track: int | None = None
    from_ms: int = 0
    to_ms: int | None = None


def hear(
    source: Source,
    model: str,
    language: str | None,
    progress: Progress,
    *,
    device: str = "auto",
    use_cache: bool = True,
) -> Hearing:
    """Without `use_cache`, the cache is neither read nor written."""
    names, place = candidates(model, language, device), pick_device(device)
    converted, samples = store.find(names[0], place), None
    if converted is None:
        if not (use_cache and cached_hearing(source, model)):
            samples = _decode(source, progress)  # bad audio must not cost a download
        converted = _prepare_first(names, place, progress)
    if use_cache and (hearing := _recall(source, converted, place)):
        return hearing
    loading = _start_loading(converted, place)
    samples = _decode(source, progress) if samples is None else samples
    while not wait([loading], _POLL_S).done:
        progress.step("Loading the model")
    hearing = loading.result().hear(samples, progress)
    if not use_cache:
        return hearing
    remember(source, hearing, device)
    return replace(hearing, key=_key(source, converted, place))


def remember(source: Source, hearing: Hearing, device: str = "auto") -> None:
    """Put a hearing in the cache, as what its model makes of this source."""
    place = pick_device(device)
    if converted := store.find(hearing.model, place):
        extras = {_MEL: hearing.mel, _SAMPLES: np.array([hearing.samples])}
        cache.save(_key(source, converted, place), {**hearing.tracks, **extras})


def cached_hearing(source: Source, model: str) -> Hearing | None:
    """What this model heard before, on any device. For `auto`, what any of its choices heard."""
    try:
        names = [model_name(model)] if model != AUTO else [default_model(), *MODELS]
    except ModelError:  # a folder that has gone
        return None
    for name in (name for name in names if name != AUTO):
        for device in DEVICES.values():
            converted = store.find(name, device)
            if converted and (hearing := _recall(source, converted, device)):
                return hearing
    return None


def hear_samples(samples: Floats, model: str, progress: Progress, device: str = "auto") -> Hearing:
    """Listen to mono sound at `RATE`, with no cache."""
    place = pick_device(device)
    converted = _prepare_first(candidates(model, None, device), place, progress)
    return _kept.get(_Kept()).listener(converted, place).hear(samples, progress)


def pending_download(model: str, language: str | None, device: str = "auto") -> Download | None:
    """What `hear` would have to fetch first. Asks nothing of the network."""
    return download_for(candidates(model, language, device)[0], pick_device(device))


def keep_encoder() -> Token[_Kept]:
    """From now on, this context loads an encoder once for any number of recordings."""
    return _kept.set(_Kept())


@contextmanager
def keeping_encoder() -> Iterator[None]:
    before = keep_encoder()
    try:
        yield
    finally:
        _kept.reset(before)


def _start_loading(model: store.Converted, device: Device) -> Future[Listener]:
    """Loading cannot be interrupted, so a cancelled job leaves it behind to finish."""
    pool = ThreadPoolExecutor(1)
    loading = pool.submit(_kept.get(_Kept()).listener, model, device)
    pool.shutdown(wait=False)
    return loading


def _prepare_first(names: tuple[str, ...], device: Device, progress: Progress) -> store.Converted:
    refusals: list[ModelUnavailable] = []
    refused_until = _kept.get(_Kept()).refused_until
    for name in names:
        if name != names[-1] and refused_until.get(name, 0) > monotonic():
            continue  # an album need not wait for the hub, and be told, at every song
        try:
            converted = prepare(name, device, progress)
        except ModelUnavailable as refusal:
            refusals.append(refusal)
            refused_until[name] = monotonic() + _ASK_AGAIN_S
            continue
        if refusals:
            progress.notice(f"{str(refusals[0]).rstrip('.')}; using {name} instead.")
        return converted
    raise refusals[0]


def _decode(source: Source, progress: Progress) -> Floats:
    samples = read_mono(source.path, RATE, progress, source.track, source.from_ms, source.to_ms)
    if not len(samples):
        raise AudioError(f"There is no sound in the chosen part of {source.path}.")
    return samples


def _key(source: Source, model: store.Converted, device: Device) -> str:
    # The folder's name covers the pipeline's version, the windows and the inner layers.
    sound = (source.fingerprint, source.track, source.from_ms, source.to_ms)
    listener = (model.manifest.name, model.manifest.revision, model.folder.name, device.precision)
    return store.digest(sound, listener)


def _recall(source: Source, model: store.Converted, device: Device) -> Hearing | None:
    tracks = cache.load(key := _key(source, model, device))
    if tracks is None:
        return None
    mel, samples = tracks.pop(_MEL), int(tracks.pop(_SAMPLES)[0])
    return Hearing(model.manifest.name, model.engine(), tracks, mel, samples, key)
