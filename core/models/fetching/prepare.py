"""Gets a model ready. Downloading and converting happen in a child process, which can be
killed at any moment and gives all its memory back.
"""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from singline.core.base.errors import ModelError
from singline.core.base.progress import Progress
from singline.core.models import store
from singline.core.models.catalog import TRANSCRIBERS, repository_of
from singline.core.models.devices import DEVICES, Device
from singline.core.models.errors import ModelUnavailable

# -P keeps the user's current folder off the import path.
WORKER = (sys.executable, "-P", "-m", "singline.core.models.fetching.worker")
DRAFT = "draft"


class Download(NamedTuple):
    model: str
    size_bytes: int  # 0 if only the hub knows


def download_for(name: str, device: Device) -> Download | None:
    """What `prepare` would fetch. Asks nothing of the network."""
    repository = repository_of(name)
    if repository is None or store.find(name, device):
        return None
    from singline.core.models.fetching import hub

    if hub.cached_checkpoint(repository):
        return None
    return Download(name, TRANSCRIBERS[name].download_bytes if name in TRANSCRIBERS else 0)


def prepare(name: str, device: Device, progress: Progress) -> store.Converted:
    if converted := store.find(name, device):
        return converted
    progress.step(f"Preparing the {name} model")
    device_name = next(key for key, known in DEVICES.items() if known == device)
    run_worker("prepare", name, progress, device_name)
    if converted := store.find(name, device):
        return converted
    raise ModelError(f"Preparing the {name} model stopped short, perhaps for lack of memory.")


def lock_path(name: str) -> Path:
    """Whoever writes or deletes a model's files holds this lock."""
    return store.models_folder() / ".locks" / store.home_of(name).name


def tidy(name: str, wait_s: float = 0) -> None:
    """Sweep up, unless another process has the model in hand and so has swept already."""
    from filelock import FileLock

    with suppress(OSError), FileLock(lock_path(name), timeout=wait_s):
        sweep(name)


def sweep(name: str) -> None:
    """Delete what an interrupted worker left. The caller holds the model's lock."""
    shutil.rmtree(store.home_of(name) / DRAFT, ignore_errors=True)
    with suppress(OSError):
        store.home_of(name).rmdir()  # only if empty
    if repository := repository_of(name):
        from singline.core.models.fetching import hub

        hub.sweep(repository)


def run_worker(job: str, name: str, progress: Progress, device: str = "") -> None:
    # The worker watches its input to learn of this process's end. In a session of its own it
    # outlives a signal to the whole group, and so can still sweep up.
    with subprocess.Popen(
        [*WORKER, job, name, device],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as worker:
        assert worker.stdout
        try:
            with progress.interrupting(worker.kill):
                for line in worker.stdout:
                    kind, *details = json.loads(line)
                    if kind != "step":
                        raise (ModelUnavailable if kind == "unavailable" else ModelError)(*details)
                    progress.step(*details)
        finally:
            worker.kill()
            worker.wait()
            tidy(name)
