import mido
import numpy as np
import pytest
from msgspec.structs import replace

from singline.core.align.findings import NO_SINGING
from singline.core.base.errors import AudioError, Cancelled, LyricsError
from singline.core.base.progress import Progress
from singline.core.learn.pitch_scores import melody_figures
from singline.core.melody.curve import VOICED
from singline.core.song.document import NoteKind
from singline.core.tasks.align import attach_audio
from singline.core.tasks.export import export
from singline.core.tasks.load import load_song
from singline.core.tasks.melody import add_notes, pitch_curve, with_notes_for
from singline.core.text.sheet import read_sheet
from support.formats import reading
from support.shared import SONGS, audio_of, needs_shared
from support.singer import PITCHES, RATE, TUNE, pitches, sung_song, voice


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("SINGLINE_HOME", str(tmp_path / "home"))


@pytest.fixture
def song(tmp_path):
    return sung_song(tmp_path / "up.wav")


def test_the_notes_reach_midi_and_what_was_not_sung_is_silent(song, tmp_path):
    noted = add_notes(song, Progress())
    assert pitches(noted) == PITCHES
    export(noted, tmp_path / "up.mid")
    clock, played = 0, []
    for message in mido.MidiFile(tmp_path / "up.mid"):
        clock += message.time
        played += [(message.note, clock)] if message.type == "note_on" else []
    assert [pitch for pitch, _ in played] == list(filter(None, PITCHES))
    assert [at for _, at in played] == pytest.approx([1, 1.5, 1.75, 2, 4, 4.25, 4.5], abs=0.03)


def test_a_very_quiet_recording_gives_the_same_tune(tmp_path):
    quiet = sung_song(tmp_path / "quiet.wav", voice() / 300)
    assert pitches(add_notes(quiet, Progress())) == PITCHES


def test_the_voice_is_followed_over_a_bass_and_a_guitar_as_loud(tmp_path):
    guitar, bass = (voice([(0, 6000, pitch)], vibrato=0) for pitch in (66, 37))
    band = np.column_stack([voice() + guitar + bass, voice() + bass]) / 2
    curve = pitch_curve(sung_song(tmp_path / "band.wav", band), Progress())
    off = np.concatenate([curve.midi[curve.frames(a, b)] - pitch for a, b, pitch in TUNE])
    assert (np.abs(off) < 0.5).mean() > 0.8


def test_the_curve_keeps_the_files_clock_through_a_part_and_its_windows(tmp_path):
    sound = voice([(1000, 13_500, 57), (13_500, 15_000, 64)], 15, vibrato=0)
    curve = pitch_curve(sung_song(tmp_path / "long.wav", sound, from_ms=700), Progress())
    times = curve.times_ms()
    assert times[np.argmax(curve.midi * (curve.sureness >= VOICED) > 62)] == pytest.approx(
        13_500, abs=24
    )
    assert np.abs(curve.midi[curve.frames(1100, 13_400)] - 57).max() < 0.2
    assert times[-1] == pytest.approx(15_000, abs=32)


def test_the_curve_is_cached_but_never_for_another_file_in_its_place(song, tmp_path):
    first = pitch_curve(song, Progress())
    sung_song(tmp_path / "up.wav", np.zeros(RATE))
    assert np.array_equal(pitch_curve(song, Progress()).midi, first.midi)
    with pytest.raises(AudioError, match="may not be the recording"):
        pitch_curve(song, Progress(), use_cache=False)


def test_what_has_no_melody_is_refused_and_an_export_goes_on_without(song, tmp_path):
    silent = sung_song(tmp_path / "silent.wav", np.zeros(6 * RATE))
    with pytest.raises(AudioError, match="silent"):
        add_notes(silent, Progress())
    with pytest.raises(LyricsError, match="instrumental"):
        add_notes(replace(song, findings=(NO_SINGING,)), Progress())
    with pytest.raises(LyricsError, match="align"):
        add_notes(replace(read_sheet("la la"), recording=song.recording), Progress())
    notices = []
    progress = Progress(on_notice=notices.append)
    assert with_notes_for(silent, [tmp_path / "a.txt"], None, progress) == silent
    assert "No notes were added" in notices[0]


def test_cancelling_keeps_nothing(song, tmp_path):
    progress = Progress(lambda step: progress.cancel())
    with pytest.raises(Cancelled):
        add_notes(song, progress)
    assert not list((tmp_path / "home").rglob("hearings/*"))


@pytest.mark.parametrize("second", [0, 1], ids=["only tapped", "pitched"])
def test_a_files_pitches_stay_unless_they_are_all_one(song, second):
    text = f"#TITLE:a\n#BPM:300\n#GAP:1000\n* 0 10 0 one \n: 20 10 {second} three \nR 60 5 0 fi\nE"
    chart = replace(reading("a.txt", text).song, recording=song.recording)
    assert pitches(add_notes(chart, Progress())) == ([60, 61, None] if second else [57, 64, None])
    fresh = add_notes(chart, Progress(), fresh=True)
    kinds = [(note.scored_pitch, note.kind) for note in fresh.notes]
    assert kinds == [(57, NoteKind.GOLDEN), (64, NoteKind.NORMAL), (None, NoteKind.RAP)]


@needs_shared
def test_real_singing_alone_and_in_a_mix():
    solo = melody_figures(SONGS / "tl-vocadito1", None, Progress())
    assert solo["voiced and within 50 cents"] >= 0.95
    name = "en-monkey-shines"
    chart = attach_audio(load_song(SONGS / name / "song.txt").song, audio_of(name))
    timed = add_notes(chart, Progress(), fresh=True)
    assert 0.7 <= melody_figures(SONGS / name, timed, Progress())["notes within a semitone"] < 1
