"""Each public function, called as a script would, with paths as strings."""

import inspect
import re
import shutil
from pathlib import Path

import mido
import pytest
import soundfile

from singline import core
from support.chat_server import chat_server
from support.demo import DEMO_AUDIO, DEMO_LYRICS
from support.tiny_demucs import write_tiny_demucs

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")


@pytest.fixture(scope="module")
def song():
    return core.align_lyrics(str(DEMO_AUDIO), str(DEMO_LYRICS))


@pytest.mark.parametrize("name", core.__all__)
def test_the_manual_names_each_function_and_keyword(name):
    thing = getattr(core, name)
    keywords = inspect.signature(thing).parameters if inspect.isfunction(thing) else ()
    assert {name, *keywords} <= set(re.findall(r"\w+", " ".join(re.findall("`(.+?)`", MANUAL))))


def test_a_song_gains_notes_and_becomes_a_chart(song, tmp_path):
    sung = core.find_melody(song)
    assert all(word.syllables[0].notes for word in sung.words)
    assert core.find_pitch(song).times_ms()[-1] > 20_000
    core.export_song(song, str(tmp_path / "song.mid"))
    assert sum(event.type == "note_on" for event in mido.MidiFile(tmp_path / "song.mid")) > 20
    core.export_chart(sung, str(tmp_path / "chart"))
    (chart,) = (tmp_path / "chart").rglob("*.txt")
    assert len(list(core.open_song(chart).words)) == len(list(song.words))


def test_lyrics_with_no_words_are_refused_before_separating():
    with pytest.raises(core.SinglineError, match="no words"):
        core.align_lyrics(DEMO_AUDIO, core.read_sheet("..."), separate=True)


def test_a_song_takes_a_preset_and_changes_to_it(song):
    styled = core.style_song(song, preset="vertical", size=40, background="#102030", title="Tide")
    assert (styled.style.portrait, styled.style.size, styled.title) == (True, 40, "Tide")
    assert (styled.style.background_colour, styled.rows) == ("#102030", song.rows)


def test_a_song_is_translated(song):
    with chat_server() as server:
        translated = core.translate_lyrics(song, endpoint=server.url)
    assert [line.translation for line in translated.lines] == [
        line.text.upper() for line in song.lines
    ]


def test_a_recording_is_transcribed(song):
    heard = {word.text.lower().strip(",.") for word in core.transcribe_audio(str(DEMO_AUDIO)).words}
    assert len(heard & {word.text.lower().strip(",.") for word in song.words}) > 15


def test_part_of_a_recording_is_separated(tmp_path):
    pytest.importorskip("demucs")
    write_tiny_demucs(model := tmp_path / "model")
    audio = shutil.copy(DEMO_AUDIO, tmp_path / "song.ogg")
    stems = core.separate_audio(str(audio), model=str(model), end_ms=1000)
    assert [path.name for path in stems] == ["song.vocals.wav", "song.accompaniment.wav"]
    assert soundfile.info(stems[0]).duration == pytest.approx(1, abs=0.01)
