"""A file that is opened, edited and written in its own format keeps what its maker put there."""

import io

import mido
from msgspec.structs import replace

from singline.core.layout.presets import load_preset
from singline.core.song.retime import shift_song
from support.formats import reading, writing
from support.songs import line, song, stamp, word_times

SCRIPT = r"""[Script Info]
Title: Tide
PlayResX: 640

[V4+ Styles]
Format: Name, Fontname
Style: OP,Papyrus

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:00.00,OP,,0,0,0,template syl,{\pos($x,$y)}
Dialogue: 2,0:00:01.00,0:00:03.00,OP,Ana,5,0,0,,{\k50\fad(3,2)}{\kf50}go\N{\kf50\i1}on
Dialogue: 0,0:00:01.00,0:00:03.00,English,,0,0,0,,{\an8}Continue
Dialogue: 0,0:00:05.00,0:00:06.00,OP,Bo,0,0,0,,{\k100}home
Dialogue: 0,0:00:08.00,0:00:09.00,Sign,,0,0,0,,{\pos(9,9)}Bakery
"""
CHART = """#TITLE:Tide
#ARTIST:Us
#MP3:tide.mp3
#COVER:tide.jpg
#BPM:150,0
#GAP:1000
#MEDLEYSTARTBEAT:10
: 0 2 -3 Go
* 2 2 5  o
* 4 2 7 ~n
- 7 9
R 10 2 0 home
E
"""


def text_of(song, format):
    return writing(song, format).data.decode()


def with_last_word_from(song, ms):
    last = song.lines[-1]
    word = last.words[-1].timed(stamp(ms), last.words[-1].end)
    return song.with_lines({last.id: replace(last, words=(*last.words[:-1], word))})


def test_lrc_keeps_its_tags_and_timed_blank_rows():
    text = "[ti:Tide]\n[by:me]\n[00:00.00]\n[00:01.00]go\n"
    text += "[00:02.00]\n[00:02.20]on\n[00:03.00]\n[00:04.00]\n"
    assert text_of(reading("a.lrc", text).song, "lrc") == text


def test_a_kept_blank_row_never_cuts_into_a_line_that_has_moved():
    opened = reading("a.lrc", "[00:01.00]go\n[00:02.00]\n[00:03.00]").song
    assert text_of(shift_song(opened, 1500), "lrc") == "[00:02.50]go\n[00:03.50]\n"


def test_srt_and_vtt_keep_their_rows_markup_and_settings():
    subrip = "1\n00:00:01,000 --> 00:00:02,000\n<i>go</i>\non\n\n"
    assert text_of(reading("a.srt", subrip).song, "srt") == subrip
    web = "WEBVTT - mine\n\nSTYLE\n::cue { color: red }\n\n"
    web += "id\n00:00:01.000 --> 00:00:02.000 line:0\n<b>go</b>\n"
    assert text_of(reading("a.vtt", web).song, "vtt") == web


def test_a_retimed_script_changes_only_in_its_times():
    opened = reading("a.ass", SCRIPT).song
    assert text_of(opened, "ass") == SCRIPT
    rows = text_of(shift_song(opened, 1000), "ass").splitlines()
    assert [row for row in rows if row not in SCRIPT] == [
        r"Dialogue: 2,0:00:02.00,0:00:04.00,OP,Ana,5,0,0,,"
        r"{\k50}{\kf50}{\fad(3,2)}go\N{\kf50}{\i1}on",
        r"Dialogue: 0,0:00:02.00,0:00:04.00,English,,0,0,0,,{\an8}Continue",
        r"Dialogue: 0,0:00:06.00,0:00:07.00,OP,Bo,0,0,0,,{\k100}home",
    ]
    assert len(rows) == len(SCRIPT.splitlines())


def test_new_lines_take_their_neighbours_style_and_deleted_ones_go():
    opened = reading("a.ass", SCRIPT).song
    edited = replace(opened, rows=(opened.lines[1], replace(line("new", 7000), id=99)), title="T")
    text = text_of(edited, "ass")
    assert r"0:00:07.00,0:00:07.40,OP,,0,0,0,,{\k40}new" in text and "Title: T\n" in text
    assert "Continue" not in text and "Bakery" in text


def test_stale_effects_give_way_to_the_retimed_lines():
    applied = SCRIPT.replace("Dialogue: 0,0:00:05", "Comment: 0,0:00:05").replace(
        "0,,{\\k100", "0,karaoke,{\\k100"
    )
    applied += "Dialogue: 0,0:00:05.00,0:00:06.00,OP,,0,0,0,fx,{\\pos(1,1)}h\n"
    opened = reading("a.ass", applied).song
    data, (remark,), _ = writing(with_last_word_from(opened, 5200), "ass")
    assert b",fx," not in data and b"template syl" in data and "apply the templates" in remark
    assert word_times(reading("a.ass", data).song)[-1] == ("home", 5200, 6000)


def test_choosing_a_preset_replaces_the_makers_look_and_says_so():
    restyled = replace(reading("a.ass", SCRIPT).song, style=load_preset("classic"))
    data, remarks, _ = writing(restyled, "ass")
    assert b"Papyrus" not in data and "styles, templates and signs" in remarks[0]


def test_our_own_script_is_laid_out_again_in_its_style_and_keeps_added_signs():
    ours = text_of(song(line("go on", 1000), style=load_preset("anime")), "ass")
    sign = "Dialogue: 0,0:00:08.00,0:00:09.00,Sign,,0,0,0,,{\\pos(9,9)}Bakery"
    opened = reading("a.ass", ours.replace("\n\n[Fonts]", f"\n{sign}\n\n[Fonts]")).song
    again = text_of(with_last_word_from(opened, 1500), "ass")
    assert opened.style == load_preset("anime")
    assert sign in again and r"{\k10} {\kf30}on" in again


def test_a_chart_keeps_its_headers_tempo_pitches_and_kinds():
    opened = reading("a.txt", CHART).song
    assert text_of(opened, "ultrastar") == "#VERSION:1.1.0\n" + CHART
    later = text_of(shift_song(opened, 30), "ultrastar")
    assert "#BPM:150\n#GAP:1030\n" in later and "* 4 2 7 ~n" in later


def test_a_time_between_a_charts_beats_gets_a_finer_grid_instead_of_moving():
    edited = with_last_word_from(reading("a.txt", CHART).song, 2050)
    data, remarks, _ = writing(edited, "ultrastar")
    assert word_times(reading("a.txt", data).song) == word_times(edited)
    assert b"#MEDLEYSTARTBEAT:160" in data and b"R 168 24 0 home" in data and "2400" in remarks[0]


def test_ttml_keeps_its_head_keys_and_agents():
    text = (
        '<tt xmlns:ttm="m" xmlns:x="y" xml:lang="de"><head>'
        "<metadata><x:writer>Me</x:writer></metadata>"
        '</head><body><div><p begin="1" end="2" itunes:key="L7" ttm:agent="v2" region="r">go</p>'
        '<p begin="3" end="4" ttm:agent="v9">on</p></div></body></tt>'
    )
    written = text_of(reading("a.ttml", text).song, "ttml")
    for part in ("<x:writer>Me<", 'key="L7" ttm:agent="v2" region="r"', 'agent="v9"', 'lang="de"'):
        assert part in written


def test_a_karaoke_midi_keeps_its_music_and_tempo():
    file = mido.MidiFile(ticks_per_beat=96)
    file.add_track().extend(
        [
            mido.MetaMessage("set_tempo", tempo=400_000),
            mido.Message("program_change", program=5),
            mido.Message("note_on", note=40, time=96),
            mido.Message("note_off", note=40, time=960),
        ]
    )
    texts = ("@TTide", "\\go", " on")
    file.add_track().extend(mido.MetaMessage("text", text=text, time=96) for text in texts)
    file.save(file=(data := io.BytesIO()))
    later = writing(shift_song(reading("a.kar", data.getvalue()).song, 200), "kar").data
    music, words = mido.MidiFile(file=io.BytesIO(later)).tracks
    assert music[:-1] == file.tracks[0]
    assert [(m.text, m.time) for m in words[:-1]] == [("@TTide", 96), ("\\go", 144), (" on", 96)]
