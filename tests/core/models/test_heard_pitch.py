import numpy as np
import pytest
from msgspec.structs import replace

from singline.core.base.progress import Progress
from singline.core.melody.curve import VOICED, hertz_of
from singline.core.song.document import Song
from singline.core.tasks.align import attach_audio
from singline.core.tasks.melody import pitch_curve
from support.tiny_lyrics import TONES


def test_a_model_with_pitch_heads_gives_the_curve_between_its_bins(tiny, clip):
    song = attach_audio(Song(), clip.path, from_ms=200)
    curve = pitch_curve(song, Progress(), model=tiny, device="cpu")
    sung, silent = (
        [curve.frames(ms, ms + 20).start for ms in times] for times in ((560, 680), (300, 1200))
    )
    assert curve.step_ms == 20
    assert hertz_of(curve.midi[sung]) == pytest.approx([TONES["a"], TONES["l"]], rel=0.01)
    assert curve.sureness[silent].max() < VOICED < curve.sureness[sung].min()
    bins = (1200 * np.log2(hertz_of(curve.midi) / 10) - 1997.38) / 20
    assert np.abs(bins - np.rint(bins)).max() > 0.1

    remembered = pitch_curve(replace(song, model=tiny), Progress())
    assert np.array_equal(remembered.midi, curve.midi)
