import os
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from singline.app.editor.system import has_screen
from singline.core.audio.decode import fingerprint
from singline.core.base.progress import Progress
from singline.core.song.document import Recording
from singline.core.song.project import save_project
from singline.core.tasks.align import attach_audio
from singline.core.text.sheet import read_sheet
from support.demo import DEMO_AUDIO, DEMO_LYRICS
from support.null_sink import HAVE_PULSE, Recorder, null_sink
from support.songs import timed_song

if not has_screen():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def recorder():
    """Where there is PulseAudio, the tests play into a sink of their own."""
    if not HAVE_PULSE:
        yield None
        return
    with null_sink() as (server, _), pytest.MonkeyPatch.context() as patch:
        patch.setenv("PULSE_SERVER", server)
        listening = Recorder(server)  # which also keeps the sink's latency low
        yield listening
        listening.close()


@pytest.fixture(scope="session")
def model():
    from singline.app.editor.model.process import ModelProcess

    process = ModelProcess()
    yield process
    process.close()


@pytest.fixture(scope="session")
def aligned():
    """A model's process on the real cache, and what it makes of the demo."""
    from singline.app.editor.model.process import ModelProcess

    process = ModelProcess()
    song = attach_audio(read_sheet(DEMO_LYRICS.read_text("utf-8")), DEMO_AUDIO)
    process.listen(song, "fast", Progress())
    yield process, process.align(song, None, Progress())
    process.close()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Settings of its own, and an empty cache."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("SINGLINE_HOME", str(folder))
    return folder


@pytest.fixture
def start(qapp, home, model, recorder):
    """Opens a window, and gives the person at it."""
    from PySide6.QtCore import QEvent, Qt

    from singline.app.editor.window import Window
    from support.editor_window import User

    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)

    def finish(user):
        user.session.settling.emit()
        user.session.mark_saved(user.session.project)
        user.desk.renders.clear_queue()
        user.window.jobs.cancel(*user.window.jobs.running)
        user.window.close()
        user.window.deleteLater()
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        user.leave()

    with ExitStack() as stack:

        def start(process=model):
            user = User(Window(process))
            stack.callback(finish, user)
            return user

        yield start


@pytest.fixture
def audio(tmp_path):
    path = tmp_path / "song.ogg"
    path.write_bytes(DEMO_AUDIO.read_bytes())
    return path


@pytest.fixture
def project(tmp_path, audio):
    song = timed_song("one two three", "four fi|ve six", "one two three", "sev|en eight")
    recording = Recording(str(audio), fingerprint(audio), 20_000)
    path = tmp_path / "song.singline"
    save_project(replace(song, title="Counting", language="en", recording=recording), path)
    return path


@pytest.fixture
def user(start, project):
    """At a timed project with audio, and no hearing."""
    return start().open(project)


@pytest.fixture
def user_with_model(start, aligned, tmp_path):
    """At the aligned demo, with its hearing."""
    process, song = aligned
    save_project(song, tmp_path / "demo.singline")
    return start(process).open(tmp_path / "demo.singline")


@pytest.fixture
def own_model(home, monkeypatch):
    """A model's process that sees this test's environment, in which there are no models."""
    from singline.app.editor.model.process import ModelProcess

    monkeypatch.setenv("HF_HOME", str(home / "hub"))
    monkeypatch.setenv("HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    process = ModelProcess()
    yield process
    process.close()
