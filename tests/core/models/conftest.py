import shutil

import pytest
import soundfile

from singline.core.audio.decode import fingerprint
from singline.core.base.progress import Progress
from singline.core.models.fetching import library
from singline.core.models.listen import Source
from support.local_hub import LocalHub
from support.tiny_lyrics import RATE, sing, tiny_lyrics


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Singline's folders, empty."""
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def home_with_tiny(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SINGLINE_HOME", str(folder := tmp_path_factory.mktemp("home")))
        for device in ("cpu", "cpu-fp32"):
            library.fetch(str(tiny_lyrics()), Progress(), device)
    return folder


@pytest.fixture
def tiny(home, home_with_tiny):
    """The name of the tiny checkpoint, which is already converted."""
    shutil.copytree(home_with_tiny, home)
    return str(tiny_lyrics())


@pytest.fixture
def hub(home, tmp_path, monkeypatch):
    """A local hub and an empty hub cache, for this process and its children."""
    server = LocalHub(tiny_lyrics())
    server.cache = tmp_path / "hub"
    monkeypatch.setenv("HF_ENDPOINT", server.address)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("HF_HUB_CACHE", str(server.cache))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("HF_HUB_OFFLINE", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(server.cache))
    yield server
    server.close()


@pytest.fixture
def clip(tmp_path):
    path = tmp_path / "clip.wav"
    soundfile.write(path, sing([("alo", 0.5), ("mi", 1.5), ("дя", 2.2)], 3), RATE)
    return Source(path, fingerprint(path))
