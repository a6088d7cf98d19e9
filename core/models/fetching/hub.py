"""Checkpoints from Hugging Face, kept in the cache that its other clients share."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from huggingface_hub import HfApi, constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]
from tqdm import tqdm

from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models.catalog import LYRICS
from singline.core.models.converting.checkpoint import AUX_HEADS, is_complete
from singline.core.models.errors import ModelUnavailable

_WEIGHTS = "model*.safetensors"
_WANTED = ("*.json", _WEIGHTS, AUX_HEADS)  # never code or pickles
_TIMEOUT_S = 10


def cached_checkpoint(repository: str) -> Path | None:
    config = try_to_load_from_cache(repository, "config.json")
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    # transformers, in another program, would have fetched all but the auxiliary heads.
    has_heads = repository != LYRICS.repository or (folder / AUX_HEADS).is_file()
    return folder if has_heads and is_complete(folder) else None


def has_weights(repository: str) -> bool:
    return any(folder_of(repository).glob(f"snapshots/*/{_WEIGHTS}"))


def download(name: str, repository: str, progress: Progress) -> Path:
    with _explained(name):
        listed = HfApi().model_info(repository, timeout=_TIMEOUT_S).siblings or []
    names = [file.rfilename for file in listed if "/" not in file.rfilename]
    names = [file for file in names if any(fnmatch(file, wanted) for wanted in _WANTED)]
    if "config.json" not in names or not any(fnmatch(file, _WEIGHTS) for file in names):
        raise ModelError(f"{repository} has no model.safetensors, and only that kind is loaded.")
    # The weights go last, so that a checkpoint which has them has everything else.
    names.sort(key=lambda file: fnmatch(file, _WEIGHTS))
    return download_files(name, repository, names, progress)


def download_files(name: str, repository: str, files: Sequence[str], progress: Progress) -> Path:
    """Fetches these files in order, and gives the folder that holds them."""
    with _explained(name):
        return _download(name, repository, files, progress)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, LocalEntryNotFoundError, OfflineModeIsEnabled) as error:
        answer = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(answer, HfHubHTTPError) and (status := answer.response.status_code) < 429:
            reason = f"huggingface.co refuses it or has no such model (HTTP {status})"
        else:
            reason = "huggingface.co cannot be reached"
        raise ModelUnavailable(f"The {name} model cannot be fetched: {reason}.") from error


def folder_of(repository: str) -> Path:
    return Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=repository, repo_type="model"))


def sweep(repository: str) -> None:
    """Delete partial downloads, but not one that another program is still making."""
    folder = folder_of(repository)
    for partial in folder.glob("blobs/*.incomplete"):
        lock = folder.parent / ".locks" / folder.name / f"{partial.name.split('.')[0]}.lock"
        with suppress(Timeout, OSError), FileLock(lock, blocking=False):
            partial.unlink()


def _download(name: str, repository: str, names: Sequence[str], progress: Progress) -> Path:
    label = f"Downloading the {name} model"
    files = [hf_hub_download(repository, file, dry_run=True) for file in names]
    total = sum(file.file_size or 0 for file in files if file.will_download)
    _check_room(name, total)
    done = 0

    class Bar(tqdm):  # type: ignore[type-arg]
        def update(self, n: float | None = 1) -> None:
            nonlocal done
            done += int(n or 0)
            progress.step(label, min(done, total), total, "bytes")

        def __init__(self, *_: Any, **__: Any) -> None:
            super().__init__(disable=True)

    progress.step(label, 0, total, "bytes")
    for file in names:
        path = hf_hub_download(repository, file, tqdm_class=Bar)
    return Path(path).parent


def _check_room(name: str, size: int) -> None:
    cache = Path(constants.HF_HUB_CACHE)
    cache.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(cache).free) < size:
        raise ModelError(
            f"The {name} model needs {size / 1e6:,.0f} MB in {cache}, "
            f"and that disk has only {free / 1e6:,.0f} MB free."
        )
