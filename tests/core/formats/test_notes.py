import io

import mido
import numpy as np
import pytest
from msgspec.structs import replace

from singline.core.formats.ultrastar.tempo import playable_grid
from singline.core.melody import edits
from singline.core.melody.finder import Finder
from singline.core.melody.tune import tune_of, with_tune
from singline.core.song.document import Note
from singline.core.tasks.export import with_bpm
from support.formats import reading, writing
from support.singer import LYRICS, curve_of
from support.songs import timed_song


def found(song):
    return with_tune(song, tune_of(song, Finder(curve_of())))


def rows(song):
    return writing(song, "ultrastar").data.decode().splitlines()


def test_a_chart_names_its_language_unless_its_maker_has():
    assert "#LANGUAGE:Spanish" in rows(replace(timed_song("la la"), language="es"))
    assert "#LANGUAGE" not in "".join(rows(replace(timed_song("la la"), language="xx")))
    theirs = reading("a.txt", "#LANGUAGE:Latin\n#BPM:300\n: 0 4 0 la\nE").song
    assert "#LANGUAGE:Latin" in rows(replace(theirs, language="es"))


def test_a_melody_by_the_formula():
    assert rows(with_bpm(found(timed_song(*LYRICS)), 300))[5:] == [
        *["#BPM:300", "#GAP:1000", ": 0 10 -3 one ", ": 10 5 0 two", ": 15 5 2 ~ "],
        *[": 20 10 4 three", "- 36", "F 50 10 0 four ", ": 60 5 -1 fi", ": 65 5 -5 ve "],
        *[": 70 10 -3 six", "E"],
    ]


@pytest.mark.parametrize(("tempo", "bpm"), [(92, 368), (124, 248), (76.5, 306)])
def test_the_grid_follows_the_songs_own_tempo(tempo, bpm):
    random = np.random.default_rng(0)
    eighths = 4321 + np.cumsum(random.choice([1, 1, 2, 3], 300)) * 30_000 / tempo
    starts = eighths + random.normal(0, 25, 300)
    grid = playable_grid(None, [Note(round(ms), round(ms) + 100) for ms in starts])
    assert float(grid.bpm) == pytest.approx(bpm, abs=0.02)
    assert np.median([abs(grid.ms(grid.beat(round(ms))) - ms) for ms in eighths]) < 8


def test_singing_with_no_pulse_gets_the_finest_playable_grid():
    starts = np.cumsum(np.random.default_rng(0).integers(100, 900, 300)).tolist()
    assert playable_grid(None, [Note(ms, ms + 90) for ms in starts]) == (400, starts[0])


@pytest.mark.parametrize(("theirs", "ours"), [("170", "340"), ("297,5", "297,5"), ("1500", "400")])
def test_new_notes_keep_to_a_makers_beat(theirs, ours):
    song = replace(timed_song(*LYRICS), kept={"ultrastar.headers": f"#BPM:{theirs}\n#GAP:1000"})
    assert f"#BPM:{ours}" in rows(found(song))


def test_a_correction_goes_into_a_midi_file_that_has_music_of_its_own():
    file = mido.MidiFile(ticks_per_beat=96)
    file.add_track().extend([mido.Message("note_on", note=40), mido.Message("note_off", note=40)])
    sung = file.add_track()
    for text, pitch in (("go ", 60), ("on", 62)):
        sung.append(mido.MetaMessage("lyrics", text=text, time=96))
        sung.append(mido.Message("note_on", note=pitch, channel=3))
        sung.append(mido.Message("note_off", note=pitch, channel=3, time=96))
    file.save(file=(data := io.BytesIO()))
    song = reading("a.mid", data.getvalue()).song
    song = edits.transpose(song, [edits.Pick(list(tune_of(song, None))[1], 0, 62)], 2)
    music, tune = mido.MidiFile(file=io.BytesIO(writing(song, "midi").data)).tracks
    assert music[:-1] == file.tracks[0]
    assert [(m.note, m.channel) for m in tune if m.type == "note_on"] == [(60, 3), (64, 3)]
