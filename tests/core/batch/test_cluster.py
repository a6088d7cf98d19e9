import json
import socket
import subprocess
import sys
import time

import pytest

from singline.core import Progress, SinglineError, align_folder
from singline.core.batch.items import Options, Status
from singline.core.batch.run import run_batch
from support.library import SHEET, add_song, word_synced

distributed = pytest.importorskip("distributed")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@pytest.fixture
def cluster(music, tmp_path):
    """A scheduler and two workers, started as the manual says."""
    card, quiet = tmp_path / "scheduler.json", {"stderr": subprocess.DEVNULL, "cwd": tmp_path}
    dask = [sys.executable, "-m", "dask"]
    common = ["--host", "127.0.0.1", "--scheduler-file", card, "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", *common, "--nthreads", "1", "--memory-limit", "0", "--no-nanny"]
    processes = {
        "scheduler": subprocess.Popen([*dask, "scheduler", *common, "--port", "0"], **quiet),
        **{name: subprocess.Popen([*worker, "--name", name], **quiet) for name in ("one", "two")},
    }
    try:
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as watcher:
            watcher.wait_for_workers(2, timeout=120)
            yield address, watcher, processes
    finally:
        for process in processes.values():
            process.kill()
            process.wait()


def test_every_song_is_done_once_though_a_worker_is_killed(music, cluster):
    address, watcher, processes = cluster
    for number in range(4):
        add_song(music, f"song {number}", txt=SHEET)
    add_song(music, "then a broken one", txt=SHEET).write_bytes(b"OggS")
    workers = watcher.scheduler_info()["workers"]
    (victim,) = [key for key, worker in workers.items() if worker["name"] == "one"]

    def kill_when_busy(step):
        if processes["one"].poll() is None and watcher.call_stack().get(victim):
            processes["one"].kill()
            processes["one"].wait()

    items = list(run_batch(music, Options(), Progress(kill_when_busy), scheduler=address))
    assert processes["one"].poll() is not None
    assert sorted((item.name, item.status) for item in items) == [
        *[(f"song {number}.ogg", Status.WRITTEN) for number in range(4)],
        ("then a broken one.ogg", Status.FAILED),
    ]
    there = [path.read_text() for path in sorted(music.glob("*.elrc"))]
    align_folder(music, force=True)
    assert [path.read_text() for path in sorted(music.glob("*.elrc"))] == there

    def kill_scheduler(step):
        if "cluster" in step.label:
            processes["scheduler"].kill()

    with pytest.raises(SinglineError, match="has gone away"):
        align_folder(music, force=True, scheduler=address, progress=Progress(kill_scheduler))


def test_a_scheduler_that_is_not_there_is_named(music, monkeypatch):
    monkeypatch.setattr("singline.core.batch.cluster._CONNECT_S", 0.2)
    add_song(music, "a", lrc=word_synced())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "", "127.0.0.1:port"):
            with pytest.raises(SinglineError, match="No Dask scheduler answers"):
                align_folder(music, scheduler=address)
