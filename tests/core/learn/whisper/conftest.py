import pytest

from singline.core.base.progress import Progress
from singline.core.learn.corpus.build import Options, build_corpus
from singline.core.tasks.translator import Endpoint
from support.chat_server import chat_server
from support.hummed import add_project
from support.tiny_whisper import write_tiny_whisper


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Four segments to train on, whose translations are their text in capitals."""
    folder = tmp_path_factory.mktemp("corpus")
    for name in "abcd":
        add_project(folder / "songs", name)
    with pytest.MonkeyPatch.context() as patch, chat_server() as server:
        patch.setenv("SINGLINE_HOME", str(folder / "home"))
        options = Options(endpoint=Endpoint(server.url))
        build_corpus(folder / "songs", folder / "corpus", options, Progress())
    return folder / "corpus"


@pytest.fixture(scope="session")
def whisper(tmp_path_factory):
    """With dropout, so that resuming exactly needs the random state too."""
    return write_tiny_whisper(tmp_path_factory.mktemp("whisper"), dropout=0.1)
