import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from singline.core.base.errors import AudioError, Cancelled, ModelError
from singline.core.base.progress import Progress
from singline.core.models import catalog, store
from singline.core.models.devices import DEVICES
from singline.core.models.fetching import library
from singline.core.models.listen import Download, hear, keeping_encoder, pending_download

TINY = "someone/tiny"


def debris(hub):
    return [*hub.cache.rglob("*.incomplete"), *store.models_folder().glob("*/draft")]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def workers():
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if "singline.core.models.fetching.worker" in child.cmdline() else []
    return found


def test_a_model_is_fetched_once_listed_and_removed(hub, clip):
    hub.files |= {"modeling_tiny.py": b"raise SystemExit", "pytorch_model.bin": b"a pickle"}
    assert pending_download(TINY, None, "cpu") == Download(TINY, 0)
    assert hub.requests == []
    steps = []
    assert hear(clip, TINY, None, Progress(steps.append), device="cpu").model == TINY
    size = sum(len(data) for name, data in hub.files.items() if not name.endswith(("py", "bin")))
    assert [(s.done, s.total) for s in steps if s.unit == "bytes"][-1] == (size, size)
    assert not [path for _, path in hub.requests if path.endswith((".py", ".bin"))]

    hub.requests.clear()
    assert pending_download(TINY, None, "cpu") is None
    hear(clip, TINY, None, Progress(), device="cpu", use_cache=False)
    assert hub.requests == []

    holding = library.holdings()[-1]
    assert (holding.name, holding.ready) == (TINY, True)
    assert library.remove(TINY) == holding.size_bytes > size
    assert not [*hub.cache.glob("models--*"), *store.models_folder().glob("[!.]*")]


def test_auto_says_in_one_line_that_it_uses_the_other_model(hub, clip):
    hub.repositories = {catalog.FAST.repository}
    assert pending_download("auto", "ja", "cpu") == ("lyrics", catalog.LYRICS.download_bytes)
    notices = []
    with keeping_encoder():
        for _ in range(2):  # as in an album, which is told once
            hearing = hear(clip, "auto", "ja", Progress(on_notice=notices.append), device="cpu")
    assert hearing.model == "fast"
    assert notices == [
        "The lyrics model cannot be fetched: huggingface.co refuses it or has no such model "
        "(HTTP 403); using fast instead."
    ]
    with pytest.raises(ModelError, match="lyrics model cannot be fetched"):
        hear(clip, "lyrics", "ja", Progress(), device="cpu")


def test_being_offline_is_one_sentence(hub, clip):
    hub.close()
    notices = []
    with pytest.raises(ModelError, match=r"^The fast model .* cannot be reached\.$"):
        hear(clip, "auto", "en", Progress(on_notice=notices.append), device="cpu")
    assert notices == []


def test_a_download_that_cannot_fit_is_not_begun(hub):
    hub.claimed_size = 10**15
    with pytest.raises(ModelError, match=r"needs [\d,]+ MB in .* MB free\.$"):
        library.fetch(TINY, Progress(), "cpu")
    assert not [path for method, path in hub.requests if method == "GET" and "resolve" in path]


def test_bad_audio_costs_no_download(hub, clip):
    clip.path.write_text("not sound")
    with pytest.raises(AudioError):
        hear(clip, TINY, None, Progress(), device="cpu")
    assert hub.requests == []


@pytest.mark.parametrize("ending", ["cancel", "kill"])
def test_a_download_that_is_ended_leaves_nothing(hub, ending):
    hub.flowing.clear()
    progress = Progress()
    with ThreadPoolExecutor() as pool:
        job = pool.submit(library.fetch, TINY, progress, "cpu")
        until(lambda: job.done() or (hub.stalled.is_set() and debris(hub)))
        progress.cancel() if ending == "cancel" else workers()[0].kill()
        with pytest.raises(Cancelled if ending == "cancel" else ModelError):
            job.result()
    assert debris(hub) == workers() == []


def test_killing_the_program_ends_its_download_and_leaves_nothing(hub):
    hub.flowing.clear()
    script = (
        "from singline.core.models.fetching import library;"
        "from singline.core.base.progress import *;"
        f"library.fetch({TINY!r}, Progress(), 'cpu')"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as program:
        until(lambda: hub.stalled.is_set() and debris(hub))
        program.kill()
    until(lambda: not debris(hub))
    assert not store.find(TINY, DEVICES["cpu"])


def test_two_runs_at_once_download_once(hub):
    hub.flowing.clear()
    labels = []
    with ThreadPoolExecutor() as pool:
        progress = Progress(lambda step: labels.append(step.label))
        jobs = [pool.submit(library.fetch, TINY, progress, "cpu") for _ in range(2)]
        until(lambda: any(label.startswith("Waiting") for label in labels))
        hub.flowing.set()
        assert [job.result() for job in jobs] == [None, None]
    gets = [path for method, path in hub.requests if method == "GET"]
    assert sum(path.endswith("/model.safetensors") for path in gets) == 1


def test_a_damaged_conversion_is_made_again(tiny, clip):
    weights = store.find(tiny, DEVICES["cpu"]).folder / "encoder.weights"
    weights.write_bytes(weights.read_bytes()[:100])
    (store.home_of(tiny) / "draft").mkdir()  # as after a power cut
    assert hear(clip, tiny, None, Progress(), device="cpu").frames == 150
    assert not (store.home_of(tiny) / "draft").exists()


def test_removing_a_model_leaves_the_users_folder(tiny):
    library.remove(tiny)
    assert catalog.model_name(tiny) == tiny
    with pytest.raises(ModelError, match="holds no files"):
        library.remove(tiny)
