"""Files as people really make them, and files that are not what they claim."""

import io
import re
from pathlib import Path

import mido
import pytest

from singline.core.base.errors import FormatError
from singline.core.formats.registry import read_embedded
from support.formats import reading, writing
from support.sheets import SECOND_VERSE, VERSE
from support.songs import timed_song, word_times

ASS = "[Script Info]\nTitle: t\n[Events]\nFormat: Start, End, Style, Name, Effect, Text\n"
TTML = '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="p"{}><body>{}</body></tt>'
CHART = "#TITLE:t\n#BPM:300\n#GAP:1000\n"


def lines(name, content):
    return [(line.text, line.start_ms, line.end_ms) for line in reading(name, content).song.lines]


def words(name, content):
    return word_times(reading(name, content).song)


@pytest.mark.parametrize(
    ("stamp", "ms"),
    [
        ("1:02.345", 62_345),
        ("01:02.5", 62_500),
        ("01:02", 62_000),
        ("00:12:50", 12_500),
        ("1:00:02.25", 3_602_250),
        ("01:02,34", 62_340),
        ("120:00.00", 7_200_000),
    ],
)
def test_lrc_stamps(stamp, ms):
    assert lines("a.lrc", f"[{stamp}]la") == [("la", ms, None)]


def test_lrc_word_stamps_follow_a_repeated_row_and_the_offset():
    text = "[ti:t][OFFSET:+500]\n[00:20.00][00:10.00]<00:10.00>go <00:11.00>on<00:12.00>"
    assert words("a.lrc", text)[2:] == [("go", 19_500, 20_500), ("on", 20_500, 21_500)]


def test_lrc_with_square_word_stamps():
    assert words("a.lrc", "[00:01.00]go [00:02.00]on[00:03.00]") == [
        ("go", 1000, 2000),
        ("on", 2000, 3000),
    ]


def test_a_bilingual_lrc_has_translations_not_twice_the_lines():
    song = reading(
        "a.lrc", "".join(f"[00:0{n}.00]la {n}\n[00:0{n}.00]啦 {n}\n" for n in range(4))
    ).song
    assert [(line.text, line.translation) for line in song.lines][3:] == [("la 3", "啦 3")]


def test_srt_keeps_what_only_looks_like_markup_and_reports_what_it_skips():
    text = (
        "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<I>I <3 you</I> &amp;\n2\n"
        "00:00:03,000 --> 00:00:04,000\n1999\n\nmore\n\n3\n00:00:0x,000 --> soon\nlost\n"
    )
    assert lines("a.srt", text) == [("I <3 you &amp;", 1000, 2000), ("1999 more", 3000, 4000)]
    assert [problem.line for problem in reading("a.srt", text).problems] == [10]


def test_srt_with_a_blank_row_after_every_row():
    text = "1\n\n00:00:01,000 --> 00:00:02,000\n\none\n\n\n"
    text += "\n2\n\n00:00:03,000 --> 00:00:04,000\n\ntwo\n"
    assert lines("a.srt", text) == [("one", 1000, 2000), ("two", 3000, 4000)]


def test_automatic_captions_give_each_row_once():
    text = (
        "WEBVTT\nKind: captions\n\n00:01.000 --> 00:02.000 align:start\n \n"
        "go<00:01.500><c> on</c>\n\n00:02.000 --> 00:02.010\ngo on\n \n\n"
        "00:02.010 --> 00:04.000\ngo on\ngo<00:03.000><c> home</c>\n"
    )
    assert lines("a.vtt", text) == [("go on", 1000, 2000), ("go home", 2010, 4000)]
    assert words("a.vtt", text)[3] == ("home", 3000, 4000)


def test_vtt_ruby_and_voices():
    text = "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:02.000\n"
    text += "<v.loud Ana>青い<ruby>空<rt>そら</rt></ruby>へ"
    (line,) = reading("a.vtt", text).song.lines
    assert (line.text, line.voice) == ("青い空へ", "Ana")
    assert [(p.text, p.reading) for w in line.words for p in w.syllables if p.reading] == [
        ("空", "そら")
    ]


def test_ass_karaoke_tags():
    text = r"{\k10\k10}{a note}go{\i1}\N{\K30}o{\k0}n\h{\kt100\ko20\p1}m 0 0{\p0}x|y"
    song = reading("a.ass", f"{ASS}Dialogue: 0:00:01.00,0:00:05.00,A,Bo,,{text}\nDialogue: x")
    assert word_times(song.song) == [("go", 1100, 1200), ("on", 1200, None), ("x|y", 2000, 2200)]
    assert [problem.line for problem in song.problems] == [6]


def test_ass_styles_separate_original_romanisation_translation_and_signs():
    rows = [
        r"0:00:01.00,0:00:03.00,OP 2,,,{\k50}so{\k50}ra",
        r"0:00:01.00,0:00:03.00,OP 1,,,{\k50}そ{\k50}ら",
        r"0:00:01.10,0:00:03.00,OP 3,,,The sky",
        r"0:00:09.00,0:00:12.00,Note,,,{\pos(1,1)}Episode one",
    ]
    song, problems = reading("a.ass", ASS + "".join(f"Dialogue: {row}\n" for row in rows))
    assert [(a.text, a.romanisation, a.translation) for a in song.lines] == [
        ("そら", "sora", "The sky")
    ]
    assert list(map(str, problems)) == ["line 8: skipped a sign: Episode one"]


def test_broadcast_ttml_counts_from_the_parent_in_frames_and_ticks():
    body = (
        '<div begin="10s"><p begin="00:00:01:05" dur="2s">'
        '<span begin="0s" end="5000000t">go</span>\n'
        '<span begin="25f" end="1500ms">on</span></p></div>'
    )
    text = TTML.format(' ttp:frameRate="25" ttp:tickRate="10000000"', body)
    assert words("a.xml", text) == [("go", 11_200, 11_700), ("on", 12_200, 12_700)]


def test_ultrastar_held_notes_leading_spaces_and_stray_rows():
    text = CHART + ": 0  2 0 co\n: 2 2 1 ~f\n* 4 2 2 fee\n: 6 2 3 ~\nR 10 2 0  now\nwhat\nE\nmore"
    song, problems = reading("a.txt", text)
    assert word_times(song) == [("coffee", 1000, 1400), ("now", 1500, 1600)]
    assert [note.pitch for note in song.lines[0].words[0].syllables[2].notes] == [62, 63]
    assert [problem.line for problem in problems] == [9, 11]


def test_ultrastar_version_2_and_tempo_changes():
    assert words("a.txt", "#VERSION:2.0.0\n" + CHART + ": 1 1 0 la\nE") == [("la", 1200, 1400)]
    song, (warning,) = reading("a.txt", CHART + "B 10 150\n: 11 1 0 la\nE")
    assert (word_times(song), warning.line) == ([("la", 1600, 1700)], 4)


def test_a_chart_leads_only_to_audio_beside_it(tmp_path):
    (tmp_path / "charts").mkdir()
    for folder in (tmp_path, tmp_path / "charts"):
        (folder / "a.mp3").touch()
    for name, found in (("a.mp3", True), ("../a.mp3", False), (tmp_path / "a.mp3", False)):
        song = reading(tmp_path / "charts/a.txt", f"#MP3:{name}\n{CHART}: 0 1 0 la\nE").song
        assert bool(song.recording) == found


def test_an_aligners_textgrid_times_the_sentence_as_it_was_typed():
    text = (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n0 3 <exists> 2\n'
        '"IntervalTier" "words" 0 3 3 -0 1 "oh" 1 2e0 "" 2 3 "you"\n'
        '"IntervalTier" "sentence" 0 3 1 0 3 "Oh, ""You""!"\n'
    )
    assert words("a.TextGrid", text) == [("Oh,", 0, 1000), ('"You"!', 2000, 3000)]


def test_midi_from_a_notation_program_follows_the_tempo_map():
    file = mido.MidiFile(ticks_per_beat=100)
    file.add_track().append(mido.MetaMessage("set_tempo", tempo=1_000_000, time=100))
    texts = ("Hel-", "lo", "you", "-")
    file.add_track().extend(mido.MetaMessage("lyrics", text=text, time=100) for text in texts)
    file.save(file=(data := io.BytesIO()))
    assert words("a.mid", data.getvalue()) == [("Hello", 500, None), ("you", 2500, None)]


@pytest.mark.parametrize("format", ["csv", "elrc", "ultrastar"])
def test_a_word_timed_file_that_windows_saved(format):
    rows = [*VERSE, "don’t let the river know", *SECOND_VERSE] * 4
    text = writing(timed_song(*rows), format).data.decode()
    assert [line.text for line in reading("a.txt", text.encode("cp1252")).song.lines] == rows


@pytest.mark.parametrize("charset", ["cp1252", "utf-8-sig"])
def test_midi_lyrics_in_other_encodings(charset):
    rows = ["Café au lait, señor", VERSE[0], "über die Brücke gehen wir", VERSE[1]]
    texts = [text for row in rows for text in re.findall(r" ?\S+", "/" + row)]
    file = mido.MidiFile(charset=charset)
    file.add_track().extend(mido.MetaMessage("lyrics", text=text, time=100) for text in texts)
    file.save(file=(data := io.BytesIO()))
    assert [line.text for line in reading("a.kar", data.getvalue()).song.lines] == rows


def test_a_lyrics_tag_may_hold_subtitles():
    srt = "1\n00:00:01,000 --> 00:00:02,000\ngo on\n"
    song, problems = read_embedded(Path("a.m4a"), srt, [])
    assert [(a.text, a.start_ms, a.end_ms) for a in song.lines] == [("go on", 1000, 2000)]
    assert not problems


def test_labels_with_commas_ranges_and_points():
    text = "1,5\t2,0\tgo on\n\\\t100\t200\n3.0\t3.0\tgo home\n"
    assert lines("a.txt", text) == [("go on", 1500, 2000), ("go home", 3000, None)]


@pytest.mark.parametrize(
    "row", ['"1.5"\t"2"\t"go on"', "1,5;2;go on", "1.5,2.0,go on", "15e-1  2  go on"]
)
def test_labels_that_went_through_a_spreadsheet(row):
    assert lines("a.txt", row) == [("go on", 1500, 2000)]


def test_a_chart_with_a_space_added_to_every_row():
    text = (CHART + ": 0 1 0 Hel\n: 1 1 0 lo \n: 2 1 0 you\nE\n").replace("\n", " \n")
    assert lines("a.txt", text) == [("Hello you", 1000, 1150)]


def test_a_table_as_a_spreadsheet_saves_it():
    text = "My song;;\nWord;Start;End\n'=1+1;1,5;2\n;;\n'cause;2;2,25\n"
    assert words("a.csv", text) == [("=1+1", 1500, 2000), ("'cause", 2000, 2250)]


@pytest.mark.parametrize(
    "sheet",
    [
        "#1 fan\nof you",
        "<3 you",
        "{Intro}\nla la",
        "[Chorus]\n10:30 at night",
        "1, 2, 3, go",
        "#BPM: 120\n[1:30] solo\nla\nla",
    ],
)
def test_a_plain_sheet_is_not_taken_for_a_timed_file(sheet):
    assert reading("a.txt", sheet).song.sheet == sheet


def test_a_misnamed_file_is_read_as_what_it_is():
    song, (problem,) = reading("a.srt", "[00:01.00]la")
    assert song.lines[0].start_ms == 1000 and "LRC" in problem.message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.lrc", " \n", "is empty"),
        ("a.lrc", "only words", r"no \[mm:ss.xx\]"),
        ("a.lrc", "[00:01.00]\n", "holds no lyrics"),
        ("a.lrc", "[99999:00.00]la", "limit of 48 hours"),
        ("a.lrc", "[00:01.00]" * 999 + "la " * 999, "repeats line 1"),
        ("a.lrc", "[00:01.00]la\n" * 50_001, "limit of 50,000"),
        ("a.srt", "<!DOCTYPE html><html>Not found", "web page"),
        ("a.srt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a text file"),
        ("a.mid", "text", "no MThd"),
        ("a.mid", b"MThd\0\0\0\6\0\1\0\1\0\x60MTrk\0\0\0\x09\0\xff\5\x09la", "cut short"),
        ("a.ttml", '<!DOCTYPE tt [<!ENTITY a "b">]><tt>&a;</tt>', "entities"),
        ("a.ttml", TTML.format("", "<p>" + "<span>" * 99), "deeper than"),
        ("a.ttml", "\n" + TTML.format("", "\n<p>a & b</p>"), "on line 3"),
        ("a.ttml", '<?xml version="1.0"?><svg/>', "not TTML"),
        ("a.txt", "#TITLE:t\n#BPM:0\n: 0 1 0 la", "#BPM"),
        ("a.TextGrid", 'File type = "ooTextFile"\n"TextGrid" 0 1 1 "IntervalTier"', "cut short"),
        ("a.csv", "start,word\nsoon,la", "line 2"),
        ("a.csv", "start,end,word\n1,5,2,5,la", "more cells on line 2"),
        ("a.singline", '{"rows": 1}', "not a Singline project"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(name, content, cause):
    with pytest.raises(FormatError, match=cause):
        reading(name, content)
