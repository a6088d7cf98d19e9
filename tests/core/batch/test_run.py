import os
import re
import shutil

import numpy as np
import pysubs2
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from singline.core import Progress, SinglineError, align_folder, open_song
from singline.core.base.folders import data_folder
from singline.core.batch.items import Status
from singline.core.batch.verdict import doubt
from singline.core.models.listener import Listener
from singline.core.song.project import save_project
from support.demo import demo_words
from support.library import (
    OTHER_SHEET,
    SHEET,
    add_silence,
    add_song,
    files_in,
    line_synced,
    word_synced,
)
from support.tiny_demucs import write_tiny_demucs


def run(folder, **options):
    return {item.name: item.status for item in align_folder(folder, **options)}


def assert_timed(path):
    stamps = re.findall(r"<00:([\d.]+)>(?=[^<\n])", path.read_text("utf-8"))
    for _, start_ms, _, _ in demo_words():
        assert min(abs(1000 * float(stamp) - start_ms) for stamp in stamps) < 300


def test_an_album_with_everything_in_it(music):
    add_song(music, "Disc 1/a sheet", txt=SHEET)
    add_song(music, "Disc 1/b synced", lrc=line_synced(late_ms=900))
    add_song(music, "c broken", txt=SHEET).write_bytes(b"OggS" + bytes(500))
    add_song(music, "d wrong", txt=OTHER_SHEET)
    add_song(music, "e bare")
    add_song(music, "f theirs", txt=SHEET, elrc="mine")
    add_song(music, "g quiet", lrc="[au: instrumental]")
    before = files_in(music)
    expected = {
        "Disc 1/a sheet.ogg": Status.WRITTEN,
        "Disc 1/b synced.ogg": Status.WRITTEN,
        "c broken.ogg": Status.FAILED,
        "d wrong.ogg": Status.HELD,
        "e bare.ogg": Status.NO_LYRICS,
        "f theirs.ogg": Status.LEFT_ALONE,
        "g quiet.ogg": Status.INSTRUMENTAL,
    }
    assert list(run(music, dry_run=True).values()).count(Status.WAITING) == 4
    assert files_in(music) == before
    assert not data_folder().exists()

    assert run(music) == expected
    after = files_in(music)
    made = ["Disc 1/a sheet.elrc", "Disc 1/b synced.elrc", "d wrong.singline"]
    assert after == {**before, **{name: after[name] for name in made}}
    assert_timed(music / made[0])
    assert_timed(music / made[1])

    expected.update(dict.fromkeys(list(expected)[:2], Status.UNCHANGED))
    assert run(music) == expected
    assert files_in(music) == after

    (music / "d wrong.txt").write_text(SHEET)
    assert run(music)["d wrong.ogg"] is Status.WRITTEN
    assert not (music / "d wrong.singline").exists()


def test_the_encoder_is_loaded_once(music, monkeypatch):
    loads, load = [], Listener.__init__
    monkeypatch.setattr(Listener, "__init__", lambda *given: loads.append(load(*given)))
    for name in "ab":
        add_silence(music, name, seconds=1)
        (music / f"{name}.txt").write_text("hello there")
    assert run(music, use_cache=False) == {"a.wav": Status.HELD, "b.wav": Status.HELD}
    assert len(loads) == 1


def test_a_held_song_is_written_as_its_reviewer_left_it(music):
    add_song(music, "a", txt=OTHER_SHEET)
    (held,) = align_folder(music)
    assert "another song's" in held.note
    song = open_song(held.project)
    save_project(replace(song, title="Half done"), held.project)
    saved = held.project.read_bytes()
    assert run(music, force=True) == {"a.ogg": Status.HELD}
    assert held.project.read_bytes() == saved

    song = replace(song.map_lines(lambda line: replace(line, reviewed=True)), findings=())
    save_project(replace(song, recording=replace(song.recording, duration_ms=9000)), held.project)
    assert "another recording" in align_folder(music)[0].note
    save_project(song, held.project)
    assert run(music) == {"a.ogg": Status.WRITTEN}
    written = [word.start.ms for word in open_song(held.output).words]
    assert written == pytest.approx([word.start.ms for word in song.words], abs=10)
    assert held.project.exists()


def test_a_line_far_from_where_its_file_had_it_is_a_doubt(tmp_path):
    def song(*seconds):
        (tmp_path / "a.lrc").write_text("".join(f"[00:{s}.00]la la\n" for s in seconds))
        return open_song(tmp_path / "a.lrc")

    assert not doubt(song(15, 25, 36), song(10, 20, 30))
    assert "at 0:30.0, and the model at 0:45.0" in doubt(song(15, 25, 45), song(10, 20, 30))


def test_only_a_real_change_is_a_change(music):
    audio = add_song(music, "a", lrc=word_synced())
    run(music)
    add_song(music, "a", tagged="new tags", lrc=word_synced())
    assert run(music) == {"a.ogg": Status.UNCHANGED}
    audio.write_bytes(audio.read_bytes()[:-9000])
    assert run(music, dry_run=True) == {"a.ogg": Status.WAITING}


def test_a_subfolder_shares_what_its_library_knows(music):
    add_song(music, "album/a", lrc=word_synced())
    run(music / "album")
    assert run(music) == {"album/a.ogg": Status.UNCHANGED}


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["retype", "edit", "delete", "forget", "run"]), max_size=6))
def test_a_file_follows_its_lyrics_until_someone_else_touches_it(music, steps):
    for folder in (music, data_folder()):
        shutil.rmtree(folder, ignore_errors=True)
    word, output, theirs = "first", music / "a.elrc", None
    add_song(music, "a", lrc=word_synced(word))
    for number, step in enumerate(["run", *steps, "run"]):
        if step == "retype":
            (music / "a.lrc").write_text(word_synced(word := f"word{number}"))
        elif step == "edit":
            output.write_text(theirs := f"mine {number}")
        elif step == "delete":
            output.unlink(missing_ok=True)
            theirs = None
        elif step == "forget":
            for record in data_folder().glob("batch/*"):
                record.write_bytes(b"\xff{")
            theirs = output.read_text() if output.exists() else None
        else:
            run(music)
            assert output.read_text() == theirs if theirs else word in output.read_text()


def test_out_mirrors_the_library_in_another_format(music):
    add_song(music, "x/a", lrc=word_synced())
    add_song(music, "y/a", lrc=word_synced("Other"))
    run(music, format="srt", out=music / "subtitles")
    texts = [pysubs2.load(music / f"subtitles/{name}/a.srt")[0].text for name in "xy"]
    assert texts == ["Hello there", "Other there"]
    for _ in range(2):
        assert len(run(music, format="tags", out=music / "copies")) == 2
    assert open_song(music / "copies/y/a.ogg").sheet == "Other there"
    with pytest.raises(SinglineError, match="--out"):
        run(music, format="tags")


def test_word_times_may_go_under_the_name_that_every_player_looks_for(music):
    add_song(music, "a", tagged=word_synced())
    assert run(music, suffix="lrc") == {"a.ogg": Status.WRITTEN}
    assert "<00:02.50>there" in (music / "a.lrc").read_text()
    assert run(music, suffix="lrc") == {"a.ogg": Status.UNCHANGED}


@pytest.mark.parametrize(
    "options",
    [{"suffix": ".mp3"}, {"model": "fsat"}, {"separator": "x"}, {"style": {"size": 1}}],
)
def test_a_bad_option_is_refused_once_and_not_for_each_song(music, options):
    add_song(music, "a", txt=SHEET)
    with pytest.raises(SinglineError):
        run(music, dry_run=True, **options)


def test_a_library_can_be_heard_through_its_vocals(music, tmp_path, monkeypatch):
    monkeypatch.setattr("singline.core.models.separation.stem_cache.cache_folder", lambda: tmp_path)
    soundfile.write(music / "a.wav", np.random.default_rng(0).normal(0, 0.1, 8000), 8000)
    (music / "a.txt").write_text("purple accountant")
    separator = str(write_tiny_demucs(tmp_path / "demucs"))
    (item,) = align_folder(music, format="singline", separator=separator)
    heard = open_song(item.project).recording.stems
    assert (heard.hear_vocals, heard.separator) == (True, separator)


def test_force_replaces_an_output_but_never_a_sheet(music):
    add_song(music, "a", lrc=word_synced(), txt="my only copy", elrc="old")
    before = files_in(music)
    for format in ("lrc", "ultrastar"):
        assert run(music, format=format, force=True) == {"a.ogg": Status.LEFT_ALONE}
    assert files_in(music) == before
    assert run(music, force=True) == {"a.ogg": Status.WRITTEN}
    assert "Hello" in (music / "a.elrc").read_text()


def test_names_that_would_collide_do_not(music):
    shutil.copy(add_song(music, "a", tagged=word_synced()), music / "b.ogg")
    (music / "a.flac").write_bytes(b"fLaC")
    (music / "B.ELRC").write_text("mine")
    assert run(music) == {
        "a.flac": Status.LEFT_ALONE,
        "a.ogg": Status.WRITTEN,
        "b.ogg": Status.LEFT_ALONE,
    }
    assert not (music / "b.elrc").exists()


def test_a_file_that_appears_meanwhile_is_left_alone(music):
    add_song(music, "a", lrc=word_synced())

    def save_one(step):
        if step.label.startswith("a.ogg"):
            (music / "a.elrc").write_text("mine")

    assert run(music, progress=Progress(save_one)) == {"a.ogg": Status.LEFT_ALONE}
    assert (music / "a.elrc").read_text() == "mine"


def test_a_project_cannot_choose_a_model_to_fetch(music):
    add_song(music, "a", txt=SHEET)
    save_project(replace(open_song(music / "a.txt"), model="not a model"), music / "a.singline")
    assert run(music) == {"a.ogg": Status.WRITTEN}


def test_a_name_that_is_not_unicode_costs_no_other_song(music):
    add_song(music, os.fsdecode(b"caf\xe9"), lrc=word_synced())
    add_song(music, "z", lrc=word_synced())
    assert set(run(music).values()) == {Status.WRITTEN}
