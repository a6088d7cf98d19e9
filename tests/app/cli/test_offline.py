"""With its models at hand, Singline does not so much as look up a name."""

import os
import subprocess
import sys

import pytest

from singline.core.base.progress import Progress
from singline.core.models.fetching import library
from support.demo import DEMO_AUDIO, DEMO_LYRICS
from support.tiny_lyrics import tiny_lyrics

# Python runs this as it starts, in child processes too.
WATCHER = """
import sys

def watch(event, details):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        with open(__file__ + ".log", "a") as log:
            print(event, details, file=log)
        raise OSError("There is no network.")

sys.addaudithook(watch)
open(__file__ + ".log", "a").close()
"""


@pytest.fixture
def offline(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)

    def run(*arguments, **variables):
        command = [sys.executable, "-m", "singline.app.cli.main", *arguments]
        environment = {**os.environ, "PYTHONPATH": str(tmp_path), **variables}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)
        assert (tmp_path / "sitecustomize.py.log").read_text() == ""
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return run


def test_with_a_model_in_the_cache(offline, tmp_path):
    library.fetch("fast", Progress())
    offline("align", DEMO_AUDIO, DEMO_LYRICS, "--no-cache", "-o", "song.lrc")
    assert "Paper boats" in (tmp_path / "song.lrc").read_text()
    report = offline("doctor")
    assert "work offline: fast" in report
    assert "Sound" in report


def test_with_a_model_in_a_folder(offline, tmp_path):
    home = str(tmp_path / "home")
    offline("models", "fetch", tiny_lyrics(), SINGLINE_HOME=home)
    assert f"{tiny_lyrics()}: ready" in offline("models", SINGLINE_HOME=home)
