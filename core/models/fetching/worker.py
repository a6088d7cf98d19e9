"""The child process behind `prepare`. It reports in lines of JSON on its standard output."""

import errno
import json
import os
import shutil
import subprocess
import sys
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from threading import Thread

from filelock import FileLock

from singline.core.base.errors import SinglineError
from singline.core.base.files import rename
from singline.core.base.progress import Progress
from singline.core.models import store
from singline.core.models.catalog import repository_of
from singline.core.models.devices import DEVICES, Device
from singline.core.models.errors import ModelUnavailable, first_line
from singline.core.models.fetching import hub
from singline.core.models.fetching.prepare import DRAFT, WORKER, lock_path, sweep, tidy

_TIDY_WAIT_S = 10


def main(job: str, name: str, device: str = "") -> None:
    """`job` is to `prepare` a model for a device, only to `download` it, or to `tidy` up."""
    if job == "tidy":
        tidy(name, _TIDY_WAIT_S)
        return
    # On Windows, a thread that waits on the standard input stalls the loading of libraries.
    parent, reports = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a library prints must not pass for a report

    def report(*message: object) -> None:
        with suppress(OSError):
            os.write(reports, f"{json.dumps(message)}\n".encode())

    Thread(target=_end_with_parent, args=(parent, name), daemon=True).start()
    try:
        progress = Progress(lambda step: report("step", *step))
        with _locked(name, progress):
            if job == "download":
                _checkpoint(name, progress)
            else:
                _prepare(name, DEVICES[device], progress)
    except ModelUnavailable as error:
        report("unavailable", str(error))
    except Exception as error:  # a stranger's checkpoint can fail in any library, in any way
        report("failed", _sentence(name, error))
    os._exit(0)  # unloading torch takes seconds


def _end_with_parent(parent: int, name: str) -> None:
    os.read(parent, 1)
    # Files and locks that this process holds can be cleared only once it has gone.
    quiet = subprocess.DEVNULL
    subprocess.Popen([*WORKER, "tidy", name], stdin=quiet, stdout=quiet, stderr=quiet)
    os._exit(1)


def _locked(name: str, progress: Progress) -> AbstractContextManager[object]:
    lock = FileLock(lock_path(name))
    try:
        return lock.acquire(blocking=False)
    except TimeoutError:
        progress.step(f"Waiting for another Singline to prepare the {name} model")
        return lock.acquire()


def _prepare(name: str, device: Device, progress: Progress) -> None:
    if store.find(name, device):
        return
    sweep(name)
    source = _checkpoint(name, progress)
    from singline.core.models.converting.convert import convert

    draft, folder = store.home_of(name) / DRAFT, store.folder_of(name, device)
    draft.mkdir(parents=True)
    convert(name, source, draft, device, progress)
    for path in filter(Path.is_file, draft.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    for stale in folder.parent.glob(f"{store.runtime_of(device)}-*"):
        shutil.rmtree(stale, ignore_errors=True)
    rename(draft, folder)


def _checkpoint(name: str, progress: Progress) -> Path:
    repository = repository_of(name)
    if repository is None:
        return Path(name)
    if source := hub.cached_checkpoint(repository):
        return source
    others_use_it = hub.has_weights(repository)
    source = hub.download(name, repository, progress)
    if not others_use_it:
        store.note_download(name)
    return source


def _sentence(name: str, error: Exception) -> str:
    if isinstance(error, SinglineError):
        return str(error)
    # Libraries in Rust and C++ keep only the text of a system error.
    if os.strerror(errno.ENOSPC) in str(error):
        return f"The disk is full, so the {name} model cannot be prepared."
    return f"The {name} model cannot be prepared: {first_line(error)}."


if __name__ == "__main__":
    main(*sys.argv[1:])
