import os

import pytest
from msgspec.structs import replace

from singline.core.base.errors import OutputError
from singline.core.song.document import Recording
from singline.core.song.retime import pin
from singline.core.song.stems import Stem, Stems
from singline.core.tasks.export import check_outputs, export
from singline.core.tasks.load import load_song
from support.songs import line, part_of, song, stamp

SONG = song(line("Hel/lo you", 1000))


def test_an_existing_file_is_replaced_only_by_force_and_its_neighbours_never(tmp_path):
    for name in ("a.lrc", "a.srt", "a.lrc.part"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(OutputError, match="already exists"):
        export(SONG, tmp_path / "a.lrc")
    assert (tmp_path / "a.lrc").read_text() == "mine"
    export(SONG, tmp_path / "a.lrc", force=True)
    changed = {path.name: path.read_text() != "mine" for path in tmp_path.iterdir()}
    assert changed == {"a.lrc": True, "a.srt": False, "a.lrc.part": False}


def test_a_replaced_project_leaves_a_backup(tmp_path):
    export(SONG, path := tmp_path / "a.singline")
    export(song(line("other")), path, force=True)
    assert load_song(tmp_path / "a.singline.bak").song == SONG


@pytest.mark.parametrize("way", ["same", "detour", "case", "symlink", "hard link"])
def test_no_output_replaces_an_input_by_any_name(way, tmp_path):
    (audio := tmp_path / "song.mp3").write_bytes(b"sound")
    (tmp_path / "sub").mkdir()
    names = {"same": "song.mp3", "detour": "sub/../song.mp3", "case": "SONG.MP3"}
    path = tmp_path / names.get(way, "link.lrc")
    if way not in names:
        (os.symlink if way == "symlink" else os.link)(audio, path)
    with pytest.raises(OutputError, match="is an input"):
        check_outputs([path], force=True, protected=[audio])
    with pytest.raises(OutputError, match="is an input"):
        export(replace(SONG, recording=Recording(str(audio))), path, force=True)


@pytest.mark.parametrize(
    ("names", "format", "cause"),
    [
        (["a.lrc", "./A.LRC"], None, "twice"),
        (["missing/a.lrc"], None, "does not exist"),
        (["a.docx"], None, "end it in one of"),
        (["folder.srt"], None, "not a file"),
        (["a.srt"], "elrc", "stands for srt"),
        (["a.lrc"], "lyrics", "no format named"),
        (["a.flac"], None, r"must end in \.mp3"),
    ],
)
def test_bad_outputs_are_refused_before_any_work(names, format, cause, tmp_path):
    (tmp_path / "folder.srt").mkdir()
    (audio := tmp_path / "song.mp3").write_bytes(b"ID3\3\0")
    with pytest.raises(OutputError, match=cause):
        check_outputs([tmp_path / n for n in names], format=format, force=True, protected=[audio])


def test_one_format_option_serves_several_outputs(tmp_path):
    check_outputs(paths := [tmp_path / "a.lrc", tmp_path / "a.srt"], format="elrc")
    for path in paths:
        export(SONG, path, format="elrc")
    assert "<00:01.40>lo" in paths[0].read_text() and "-->" in paths[1].read_text()


def test_an_untimed_song_makes_no_empty_subtitles(tmp_path):
    with pytest.raises(OutputError, match="no times"):
        export(song(line("la")), tmp_path / "a.srt")
    assert not list(tmp_path.iterdir())


def test_an_export_says_what_it_lost(tmp_path):
    rich = song(line("Hel/lo you", 1003, gap_ms=50, voice="Ana", translation="x"), line("untimed"))
    assert export(rich, tmp_path / "a.elrc") == (
        "Not kept: singers, translations and romanisations.",
        "Left out 1 untimed line.",
    )
    assert "--format elrc" in export(rich, tmp_path / "a.lrc")[1]
    assert "syllable times" in export(rich, tmp_path / "a.csv")[0]
    assert "word times" in export(rich, tmp_path / "a.srt")[0]
    assert export(rich, tmp_path / "a.singline") == ()
    assert export(SONG, tmp_path / "a.ttml") == ()


def test_rounding_is_reported_for_times_that_were_not_the_models(tmp_path):
    sung = song(line("go on", 1003))
    assert export(sung, tmp_path / "a.elrc") == ()
    pinned = pin(sung, [part_of(sung, "on")])
    assert export(pinned, tmp_path / "b.elrc") == ("Times are rounded to 10 ms.",)


def test_a_projects_own_stem_is_never_replaced(tmp_path):
    (vocals := tmp_path / "vocals.mp3").write_bytes(b"mine")
    stems = Stems(vocals=Stem(str(vocals), ""))
    with pytest.raises(OutputError, match="is an input"):
        export(replace(SONG, recording=Recording("song.mp3", stems=stems)), vocals, force=True)


@pytest.mark.parametrize("name", ["a.singline", "a.txt"])
def test_a_recording_whose_name_is_not_utf8_gets_a_sentence(name, tmp_path):
    with pytest.raises(OutputError, match="rename it"):
        export(replace(SONG, recording=Recording("Caf\udce9.mp3")), tmp_path / name)


def test_a_tagged_copy_must_suit_the_recording_alone(tmp_path):
    (audio := tmp_path / "song.mp3").write_bytes(b"ID3\3\0")
    (vocals := tmp_path / "vocals.flac").write_bytes(b"fLaC\0")
    check_outputs([tmp_path / "copy.mp3"], protected=[audio, vocals])
    with pytest.raises(OutputError, match=r"must end in \.mp3"):
        check_outputs([tmp_path / "copy.flac"], protected=[audio, vocals])


def test_an_export_says_when_it_had_to_move_a_time(tmp_path):
    first, second = line("go on", 1000).words
    crossed = replace(line("x"), words=(first, second.timed(stamp(900), stamp(950))))
    assert "in 1 line." in export(song(crossed), tmp_path / "a.vtt")[-1]


def test_a_txt_name_gives_the_sheet_while_there_are_no_times(tmp_path):
    export(song(line("go on")), path := tmp_path / "a.txt")
    assert path.read_text().strip() == "go on"
