"""Kills the jobs in `doomed` at random moments, and checks what is left and the next run."""

import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from msgspec.structs import replace

from singline.core.base.progress import Progress
from singline.core.models import cache, store
from singline.core.models.listen import hear_samples
from singline.core.song.project import open_project, save_project
from singline.core.tasks.align import attach_audio
from support import doomed
from support.library import add_silence, add_song, files_in
from support.local_hub import LocalHub
from support.songs import timed_song
from support.tiny_lyrics import sing, tiny_lyrics


def kill_repeatedly(name, folder, times, rng):
    """Returns how many of the kills left unfinished files, and so fell inside a write."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SINGLINE_HOME", str(folder / "home"))
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
        if name in doomed.QUICK:
            return _kill_quick(name, folder, times, rng)
        with closing(LocalHub(tiny_lyrics())) as hub:
            patch.setenv("HF_ENDPOINT", hub.address)
            patch.setenv("HF_HOME", str(folder / "hf"))
            patch.setenv("HF_HUB_CACHE", str(folder / "hub"))
            patch.setenv("no_proxy", "127.0.0.1")
            for variable in ("HF_HUB_OFFLINE", "HF_TOKEN"):
                patch.delenv(variable, raising=False)
            patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder / "hub"))
            return _kill_slow(name, folder, times, rng, hub)


def _kill_quick(name, folder, times, rng):
    work = folder / "work"
    audio = add_song(work, "song")
    (work / "album").mkdir()
    add_silence(work / "album", "brief", seconds=1)
    for version in (0, 1):
        song = timed_song(*[f"take {version} of a long|er line"] * 4)
        save_project(
            attach_audio(replace(song, language="en"), audio), work / f"{version}.singline"
        )

    def finish(version):
        doomed.QUICK[name](work, version, Progress())
        return _whole(files_in(work))

    finish(0)
    began = time.monotonic()
    versions, caught = [finish(1), finish(0)], 0
    window_s = 2 * (time.monotonic() - began)
    for _ in range(times):
        _kill(name, work, rng.uniform(0, window_s), with_children=False)
        for file, content in _whole(files_in(work)).items():
            assert content in [version[file] for version in versions], f"{file} is corrupt"
        assert _whole(files_in(work)).keys() == versions[0].keys(), "a file is lost"
        assert all(open_project(backup).lines for backup in work.glob("*.bak"))
        if name == "caching":
            assert set(cache.load("entry")["track"].tolist()) in ({0}, {1})
        caught += any(folder.rglob("*.part"))
        assert [finish(1), finish(0)] == versions, "the next run did not recover"
        assert not list(folder.rglob("*.part")), "the next run left the dead one's draft"
        for backup in work.glob("*.bak"):
            backup.unlink()
    return caught


def _whole(files):
    return {name: data for name, data in files.items() if not name.endswith((".part", ".bak"))}


def _kill_slow(name, folder, times, rng, hub):
    if name == "downloading":  # long enough to arrive in many pieces
        hub.files["aux_heads.safetensors"] += rng.randbytes(30_000_000)

    def outcome():
        if name == "downloading":
            return files_in(doomed.downloading(folder, 0, Progress()))
        hearing = hear_samples(sing([("alo", 0.5)], 2), doomed.MODEL, Progress(), "cpu")
        assert np.isfinite(hearing.tracks["log_probs"]).all()
        (converted,) = store.home_of(doomed.MODEL).glob("onnx-*")
        return files_in(converted)

    def unfinished():
        return [*folder.rglob("*.incomplete"), *folder.rglob("draft")]

    window_s = _kill(name, folder, None, with_children=False)
    expected, killed, caught = outcome(), 0, 0
    while killed < times:
        for made in ("home", "hub") if name == "downloading" else ("home",):
            shutil.rmtree(folder / made, ignore_errors=True)
        # With its children, as in a power cut; else the worker is left to clear up.
        lasted_s = _kill(name, folder, rng.uniform(0, window_s), with_children=rng.random() < 0.6)
        if lasted_s is not None:
            window_s = lasted_s
            continue
        killed, caught = killed + 1, caught + bool(unfinished())
        assert outcome() == expected, "the next run did not recover"
        assert not unfinished(), "the next run left the dead one's files"
    return caught


def _kill(name, folder, after_s, *, with_children):
    """Returns how long the job took, if it ended before the kill."""
    command = [sys.executable, "-m", "support.doomed", name, folder]
    with psutil.Popen(command, stdout=subprocess.PIPE) as job:
        assert job.stdout.readline(), f"{name} failed before it began"
        began, children = time.monotonic(), job.children(recursive=True)
        with suppress(psutil.TimeoutExpired):
            assert job.wait(after_s) == 0
            return time.monotonic() - began
        for process in [*(children if with_children else []), job]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    return None
