import numpy as np

from singline.core.align import head
from singline.core.learn.boundary import save_head


def test_evidence_is_recalled_until_the_head_changes(aligner, tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    hearing = aligner.hearing
    fresh = head.remembered_evidence(hearing)
    with monkeypatch.context() as patch:
        patch.delattr(head, "run_head")
        recalled = head.remembered_evidence(hearing)
    for name, array in vars(fresh).items():
        np.testing.assert_array_equal(getattr(recalled, name), array)
    save_head(head.head_for(head.ANY_MODEL), head.own_head_path(hearing.model))
    own = head.remembered_evidence(hearing)
    assert not np.array_equal(own.voice, fresh.voice)
    np.testing.assert_array_equal(own.voice, head.evidence_of(hearing).voice)
