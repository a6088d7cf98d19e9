from singline.core.base.progress import Progress
from singline.core.models.families.ctc import Ctc
from singline.core.models.heard import heard_words
from singline.core.models.listen import hear


def test_the_words_of_a_cached_hearing_are_decoded_once(tiny, clip, monkeypatch):
    words = heard_words(hear(clip, tiny, None, Progress(), device="cpu"))
    assert [word.text for word in words] == ["alo", "mi", "дя"]
    monkeypatch.delattr(Ctc, "transcribe")
    assert heard_words(hear(clip, tiny, None, Progress(), device="cpu")) == words
