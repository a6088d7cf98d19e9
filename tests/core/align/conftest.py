import pytest

from singline.core.base.progress import Progress
from singline.core.tasks.align import attach_audio, listen
from singline.core.text.sheet import read_sheet
from support.demo import DEMO_AUDIO, DEMO_LYRICS


@pytest.fixture(scope="session")
def rows():
    return DEMO_LYRICS.read_text("utf-8").strip().splitlines()


@pytest.fixture(scope="session")
def aligner(rows):
    return listen(attach_audio(read_sheet("\n".join(rows)), DEMO_AUDIO), Progress(), model="fast")


@pytest.fixture(scope="session")
def timed(aligner, rows):
    return aligner.align(read_sheet("\n".join(rows)), Progress())
