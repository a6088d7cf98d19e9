"""Each writer, read back by someone else's reader."""

import csv
import io
from datetime import timedelta

import av
import mido
import pysubs2
import pytest
import srt
from praatio import textgrid

from singline.core.tasks.export import export
from support.oracles import needs_node, node_reads
from support.songs import line, song

ODD = r"[x] {\b1} <3 & =1+1"
SONG = song(
    line("Hel/lo you", 1004, gap_ms=100, voice="Ana", translation="Hallo du"),
    line(ODD, 62_345, voice="Bo"),
    line("not timed"),
    line("空^そら_へ", 65_000, voice="Ana"),
    title="Tide",
    artist="Us",
)
TEXTS = ["Hello you", ODD, "空へ"]
SYLLABLES = [("Hel", 1004, 1404), ("lo", 1404, 1804), ("you", 1904, 2304)]


def visible(text):
    return text.replace("\u2060", "")


@pytest.fixture
def exported(tmp_path):
    def write(name, format=None, song=SONG):
        export(song, tmp_path / name, format=format)
        return tmp_path / name

    return write


def test_lrc_by_ffmpeg(exported):
    with av.open(str(exported("song.lrc"))) as container:
        rows = [
            (round(packet.pts * packet.time_base * 1000), visible(bytes(packet).decode()).strip())
            for packet in container.demux()
            if packet.size
        ]
        assert container.metadata["title"] == "Tide"
    assert rows == [(1000, TEXTS[0]), (2300, ""), (62_350, ODD), (65_000, TEXTS[2]), (65_800, "")]


@needs_node
def test_enhanced_lrc_by_amll(exported):
    lines = node_reads("elrc", exported("song.lrc", "elrc"))
    assert [visible("".join(word["word"] for word in each["words"])) for each in lines] == TEXTS
    words = [(w["word"].strip(), w["startTime"], w["endTime"]) for w in lines[0]["words"]]
    assert words == [(text, start - 4, end - 4) for text, start, end in SYLLABLES]


def test_srt_by_srt_and_ffmpeg(exported):
    path = exported("song.srt")
    cues = list(srt.parse(path.read_text("utf-8")))
    assert [(cue.index, visible(cue.content)) for cue in cues] == list(enumerate(TEXTS, 1))
    assert (cues[0].start, cues[0].end) == (timedelta(seconds=1.004), timedelta(seconds=2.304))
    with av.open(str(path)) as container:
        shown = [part.ass.decode() for packet in container.demux() for part in packet.decode()]
    assert "b1" in shown[1] and r"{\b1}" not in shown[1]


@needs_node
def test_vtt_by_the_w3c_parser(exported):
    def leaves(node):
        return [leaf for child in node.get("children", []) for leaf in leaves(child)] or [node]

    result = node_reads("vtt", exported("song.vtt"))
    assert result["errors"] == []
    cues = [leaves(cue["tree"]) for cue in result["cues"]]
    assert ["".join(n["value"] for n in cue if n["type"] == "text") for cue in cues] == TEXTS
    assert [n["value"] for n in cues[0] if n["type"] == "timestamp"] == pytest.approx(
        [1.404, 1.904]
    )
    assert [cue["tree"]["children"][0]["value"] for cue in result["cues"]] == ["Ana", "Bo", "Ana"]


@needs_node
def test_ttml_by_amll(exported):
    result = node_reads("ttml", exported("song.ttml"))
    first, _, last = lines = result["lines"]
    assert [each["text"] for each in lines] == TEXTS
    assert [(w["text"], w["startTime"], w["endTime"]) for w in first["words"]] == SYLLABLES
    assert [bool(word.get("endsWithSpace")) for word in first["words"]] == [False, True, False]
    assert first["translations"][0]["text"] == "Hallo du"
    assert last["words"][0]["ruby"][0]["text"] == "そら"
    agents = result["metadata"]["agents"]
    assert [agents[each["agentId"]]["name"] for each in lines] == ["Ana", "Bo", "Ana"]
    assert result["metadata"]["title"] == ["Tide"]

    echoed = song(line("go (go) on (on)", 3_600_000))
    (only,) = node_reads("ttml", exported("echo.ttml", song=echoed))["lines"]
    assert [word["startTime"] for word in only["backgroundVocal"]["words"]] == [
        3_600_400,
        3_601_200,
    ]


def test_plain_ass_by_pysubs2(exported):
    script = pysubs2.load(str(exported("song.ass", "ass-plain")))
    first = script.events[0]
    assert (first.start, first.end, first.name, first.effect) == (1000, 2300, "Ana", "")
    assert first.text == r"{\k40}Hel{\k40}lo {\k10}{\k40}you"
    assert script.events[-1].text == r"{\k40}空|そら{\k40}へ"
    assert all(event.style in script.styles and not event.is_comment for event in script)


def test_styled_ass_by_pysubs2(exported):
    script = pysubs2.load(str(exported("song.ass")))
    assert all(event.style in script.styles and event.duration > 0 for event in script)
    assert "Hello you" in [event.plaintext for event in script if not event.is_comment]
    assert list(script.fonts_opaque) == ["font1_0.ttf"]


def test_textgrid_by_praatio(exported):
    overlapping = song(*SONG.lines, line('"over" it', 1500, voice="Ana"))
    path = exported("song.TextGrid", song=overlapping)
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=False)
    assert grid.validate()
    found = [
        (e.label, round(e.start * 1000), round(e.end * 1000))
        for e in grid.getTier("Ana - syllables")
    ]
    assert found[:3] == SYLLABLES
    assert [entry.label for entry in grid.getTier("Bo - lines")] == [ODD]
    assert [entry.label for entry in grid.getTier("Ana - words 2")] == ['"over"', "it"]


def _midi_texts(path, kind):
    clock, found = 0, []
    for message in mido.MidiFile(path, charset="utf-8"):
        clock += message.time
        if message.type == kind:
            found.append((message.text, round(clock * 1000)))
    return found


def test_midi_by_mido(exported):
    path = exported("song.mid")
    assert _midi_texts(path, "lyrics")[:3] == [("Hel", 1004), ("lo ", 1404), ("you \r", 1904)]
    assert _midi_texts(path, "marker") == list(zip(TEXTS, [1004, 62_345, 65_000], strict=True))


def test_kar_by_mido(exported):
    texts = _midi_texts(exported("song.kar"), "text")
    assert [text for text, _ in texts[:3]] == ["@KMIDI KARAOKE FILE", "@TTide", "@TUs"]
    assert texts[3:7] == [("\\Hel", 1004), ("lo", 1404), (" you", 1904), ("/[x]", 62_345)]


def test_ultrastar_by_its_formula(exported):
    rows = exported("song.txt").read_text("utf-8").splitlines()
    head = dict(row[1:].split(":", 1) for row in rows if row.startswith("#"))
    assert (head["VERSION"], head["P1"], head["P2"]) == ("1.1.0", "Ana", "Bo")
    assert head["MP3"] == head["AUDIO"]
    assert (rows[len(head)], rows[-1]) == ("P1", "E") and "" not in rows

    def ms(beat):
        return float(head["GAP"]) + beat * 15000 / float(head["BPM"])

    notes = [row.split(" ", 4) for row in rows if row.startswith("F ")][:3]
    found = [(text, ms(int(at)), ms(int(at) + int(length))) for _, at, length, _, text in notes]
    assert found == [("Hel", 1000, 1400), ("lo ", 1400, 1800), ("you", 1900, 2300)]


def test_labels_by_csv(exported):
    text = exported("song.txt", "labels").read_text("utf-8")
    rows = list(csv.reader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows[:2] == [["1.004000", "1.804000", "Hello"], ["1.904000", "2.304000", "you"]]
    assert {len(row) for row in rows} == {3}


def test_the_word_table_by_csv(exported):
    words = ["'cause", "-", "--", "rock-", "a,b", "-ing", "=1+1", "+1+1", "@SUM(A1)", "-2+3", "'=x"]
    path = exported("song.csv", song=song(line("Hel/lo", 1004), line(" ".join(words))))
    header, first, *rest = csv.reader(io.StringIO(path.read_text("utf-8")))
    assert header == ["start", "end", "line", "word", "confidence"]
    assert first == ["1.004", "1.804", "0", "Hello", ""]
    assert {tuple(row[:3]) for row in rest} == {("", "", "1")}
    assert [row[3] for row in rest] == [*words[:5], " -ing", *["'" + word for word in words[6:]]]
