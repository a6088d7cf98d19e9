import numpy as np
import pytest

from singline.core.align.predictions import Predictions


@pytest.mark.parametrize("first", [[(300, 400, 500)], [(300, 400, 500), (7, 8), (300, 400, 500)]])
def test_the_next_run_reads_only_the_lines_that_changed(aligner, first, tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path))
    engine, edited, asked = aligner.hearing.engine, [(900, 901), first[0]], []
    afresh, predict = Predictions(engine, None).of_lyric(edited), engine.predict
    assert not list(tmp_path.iterdir())
    Predictions(engine, "heard").of_lyric(first)
    monkeypatch.setattr(engine, "predict", lambda lines: asked.extend(lines) or predict(lines))
    np.testing.assert_allclose(Predictions(engine, "heard").of_lyric(edited), afresh, atol=1e-4)
    assert asked == [(900, 901)]
