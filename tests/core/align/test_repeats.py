import pytest
import soundfile

from singline.core.base.progress import Progress
from singline.core.tasks.align import attach_audio, listen
from singline.core.text.sheet import read_sheet
from support.demo import DEMO_AUDIO, demo_words


def test_a_word_repeated_at_once_is_timed_each_time(tmp_path):
    first_line = [word for word in demo_words() if word[3] == 0]
    _, start_ms, end_ms, _ = first_line[3]
    sound, rate = soundfile.read(DEMO_AUDIO)
    start, end, last = (ms * rate // 1000 for ms in (start_ms, end_ms, first_line[-1][2]))
    path = tmp_path / "repeats.wav"
    soundfile.write(path, [*sound[:end], *sound[start:end], *sound[start:last]], rate)

    song = attach_audio(read_sheet("Paper boats are sailing sailing sailing down the river"), path)
    song = listen(song, Progress(), model="fast").align(song, Progress())
    found = [word.start.ms for word in song.words if word.text == "sailing"]
    assert found == pytest.approx([start_ms, end_ms, 2 * end_ms - start_ms], abs=150)
