"""The models on this computer: which there are, fetching one ahead of time, and removing one."""

import shutil
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models import store
from singline.core.models.catalog import TRANSCRIBERS, model_name, repository_of
from singline.core.models.devices import DEVICES, pick_device
from singline.core.models.errors import first_line
from singline.core.models.fetching import hub
from singline.core.models.fetching.prepare import lock_path, prepare, run_worker


class Holding(NamedTuple):
    name: str
    ready: bool  # it runs with no download or conversion
    downloaded: bool
    size_bytes: int  # what removing it would free


def holdings() -> list[Holding]:
    """The named models, then every other one that has been converted."""
    return [_holding(name) for name in dict.fromkeys([*TRANSCRIBERS, *store.converted_names()])]


def fetch(model: str, progress: Progress, device: str = "auto") -> None:
    prepare(model_name(model), pick_device(device), progress)


def checkpoint_folder(model: str, progress: Progress) -> Path:
    """A model's original files, downloaded if need be."""
    name = model_name(model)
    if (repository := repository_of(name)) is None:
        return Path(name)
    if not hub.cached_checkpoint(repository):
        run_worker("download", name, progress)
    if folder := hub.cached_checkpoint(repository):
        return folder
    raise ModelError(f"The {name} model lacks the files of its tokenizer or its features.")


def remove(model: str) -> int:
    """Delete what Singline converted or downloaded, and say how many bytes that freed.

    A user's own folder stays, and so does a checkpoint that another program downloaded.
    """
    name = model if model in store.converted_names() else model_name(model)
    folders = _own_folders(name)
    if not folders:
        raise ModelError(f"Singline holds no files of the {name} model.")
    size = sum(map(_size, folders))
    try:
        with FileLock(lock_path(name), blocking=False):
            for folder in folders:
                shutil.rmtree(folder)
    except Timeout as error:
        raise ModelError(f"Another Singline is preparing the {name} model.") from error
    except OSError as error:
        raise ModelError(f"The {name} model cannot be removed: {first_line(error)}.") from error
    return size


def _holding(name: str) -> Holding:
    repository = repository_of(name)
    return Holding(
        name,
        ready=any(store.find(name, device) for device in DEVICES.values()),
        downloaded=bool(repository and hub.cached_checkpoint(repository)),
        size_bytes=sum(map(_size, _own_folders(name))),
    )


def _own_folders(name: str) -> list[Path]:
    repository = repository_of(name)
    fetched = [hub.folder_of(repository)] if repository and store.was_downloaded(name) else []
    return [folder for folder in (*fetched, store.home_of(name)) if folder.is_dir()]


def _size(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())
