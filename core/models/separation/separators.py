"""The Demucs models that take the vocals out of a mix: their names, and fetching them.

A model is a bag: a YAML file that lists networks, each in a safetensors file beside it.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from singline.core.base.errors import ModelError
from singline.core.base.extras import needing
from singline.core.base.progress import Progress


class NamedSeparator(NamedTuple):
    repository: str
    trade_off: str


SEPARATORS = {
    "htdemucs_ft": NamedSeparator("adefossez/HTDemucs-ft", "Fine-tuned on vocals."),
    "htdemucs": NamedSeparator("adefossez/HTDemucs", "The plain model, trained on all four stems."),
}
DEFAULT_SEPARATOR = "htdemucs_ft"
DOWNLOAD_BYTES = 84_000_000  # one network of 42 million half-precision weights
VOCALS = 3  # Demucs's stems are drums, bass, other and vocals


class Network(NamedTuple):
    path: Path
    share: float  # of the vocals


class _Bag(msgspec.Struct):
    models: list[str]
    weights: list[list[float]] | None = None  # for each network, its say in each stem


def separator_name(model: str) -> str:
    """The one name of a model: a published one's, or a folder's absolute path."""
    if model in SEPARATORS:
        return model
    with suppress(OSError, RuntimeError):  # a name that is too long, or no such ~user
        if model and len(list((folder := Path(model).expanduser()).glob("*.yaml"))) == 1:
            return str(folder.resolve())
    raise ModelError(
        f"There is no separation model called {model!r}: give {', '.join(SEPARATORS)}, or a "
        "folder that holds one Demucs .yaml file and its .safetensors files."
    )


def is_downloaded(name: str) -> bool:
    """Asks nothing of the network."""
    bag = _bag_on_disk(name)
    return bag is not None and all(network.path.is_file() for network in _networks(bag))


def vocal_networks(name: str, progress: Progress) -> list[Network]:
    """Those with a say in the vocals, fetched if need be. `htdemucs_ft` has one such in four."""
    from singline.core.models.fetching import hub

    bag = _bag_on_disk(name)
    if bag is None or (name in SEPARATORS and not is_downloaded(name)):
        repository, listing = SEPARATORS[name].repository, f"{name}.yaml"
        bag = hub.download_files(name, repository, [listing], progress) / listing
        hub.download_files(name, repository, [each.path.name for each in _networks(bag)], progress)
    return _networks(bag)


def _bag_on_disk(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if name not in SEPARATORS:
        return next(Path(separator_name(name)).glob("*.yaml"))
    cached = try_to_load_from_cache(SEPARATORS[name].repository, f"{name}.yaml")
    return Path(cached) if isinstance(cached, str) else None


def _networks(path: Path) -> list[Network]:
    with needing("separate", "Separation"):
        import yaml

    try:
        bag = msgspec.convert(yaml.safe_load(path.read_bytes()), _Bag)
        says = [each[VOCALS] for each in bag.weights] if bag.weights else [1.0] * len(bag.models)
        if not sum(says) or not all(re.fullmatch(r"[\w-]+", name) for name in bag.models):
            raise ValueError("it names no network for the vocals")
        return [
            Network(path.with_name(f"{name}.safetensors"), say / sum(says))
            for name, say in zip(bag.models, says, strict=True)
            if say
        ]
    except (OSError, ValueError, IndexError, yaml.YAMLError) as error:
        raise ModelError(f"{path} does not describe a Demucs model with four stems.") from error
