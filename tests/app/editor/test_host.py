from concurrent.futures import ThreadPoolExecutor

from singline.app.editor.model import host
from singline.core.base.progress import Progress
from singline.core.tasks.align import aligner_for, attach_audio, hearing_of
from singline.core.text.sheet import read_sheet
from support.demo import DEMO_AUDIO, DEMO_LYRICS


def test_aligning_while_the_hearing_is_recalled_takes_it_up_once(monkeypatch):
    song = attach_audio(read_sheet(DEMO_LYRICS.read_text("utf-8")), DEMO_AUDIO)
    hearing_of(song, Progress(), model="fast", device="auto")
    model, made = host.Host(), []
    monkeypatch.setattr(host, "aligner_for", lambda *given: made.append(1) or aligner_for(*given))
    with ThreadPoolExecutor(2) as pool:
        recalling = pool.submit(model.recall, Progress(), song)
        listening = pool.submit(model.listen, Progress(), song, "fast")
    assert recalling.result().heard == listening.result().heard != []
    assert len(made) == 1
