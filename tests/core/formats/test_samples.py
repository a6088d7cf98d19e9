"""Public files from other projects' test suites, with the values that they should give."""

import csv

import pytest

from singline.core.base.errors import SinglineError
from singline.core.formats.registry import FORMATS
from singline.core.layout.timing import timed_lines
from singline.core.tasks.load import load_song
from support.formats import reading, writing
from support.shared import SHARED, SONGS, needs_shared

pytestmark = needs_shared
FOLDER = SHARED / "formats"
SOURCES = FOLDER / "SOURCES.tsv"
ROWS = SOURCES.read_text("utf-8").splitlines() if SOURCES.exists() else []
SAMPLES = list(csv.DictReader(ROWS, delimiter="\t", quoting=csv.QUOTE_NONE))
every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["file"])


def timing(song):
    return [(t.line.text, t.start_ms, t.end_ms, t.line.voice, t.beats) for t in timed_lines(song)]


@every_sample
def test_expected_values(sample):
    song = load_song(FOLDER / sample["file"]).song
    first = min(song.lines, key=lambda line: line.start_ms)
    assert len(song.lines) == int(sample["lines"])
    assert first.start_ms == int(sample["first_start_ms"])
    assert " ".join(first.text.split()) == sample["first_text"]


@every_sample
def test_a_project_keeps_all_that_writing_back_needs(sample):
    song = load_song(FOLDER / sample["file"]).song
    assert reading("song.singline", writing(song, "singline").data).song == song


@every_sample
def test_written_back_it_reads_the_same(sample):
    name = "elrc" if sample["file"].startswith("lrc") else sample["file"].partition("/")[0]
    song = load_song(FOLDER / sample["file"]).song
    back = reading("song" + FORMATS[name].suffixes[0], writing(song, name).data).song
    assert [line.text for line in back.lines] == [line.text for line in song.lines]
    for old, new in zip(timed_lines(song), timed_lines(back), strict=True):
        assert new.start_ms == pytest.approx(old.start_ms, abs=5)
        starts = [[beat.start_ms for beat in t.beats if beat.stated] for t in (new, old)]
        assert starts[0] == pytest.approx(starts[1], abs=5) or starts[1] != sorted(starts[1])


@pytest.mark.parametrize("path", sorted(FOLDER.glob("ass/*")), ids=lambda path: path.name)
def test_an_untouched_script_comes_back_row_for_row(path):
    written = writing(load_song(path).song, "ass").data.decode()
    assert written.splitlines() == path.read_text("utf-8-sig").splitlines()


@pytest.mark.parametrize(
    "path", sorted(SONGS.glob("*/song.txt")), ids=lambda path: path.parent.name
)
def test_a_whole_chart_comes_back_note_for_note(path):
    def rows(text):
        return [row.split() for row in text.splitlines() if row.startswith(tuple(":*F#"))]

    song, problems = load_song(path)
    written = rows(writing(song, "ultrastar").data.decode())
    assert not problems
    assert [row for row in written if "VERSION" not in row[0]] == rows(path.read_text("utf-8-sig"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r", "\r\n"])
def test_line_ends_and_encodings_change_nothing(encoding, newline):
    for path in [FOLDER / sample["file"] for sample in SAMPLES if "midi" not in sample["file"]]:
        song = load_song(path).song
        try:
            text = path.read_text("utf-8-sig")
        except UnicodeError:
            continue
        saved = text.replace("\n", newline).encode(encoding)
        assert timing(reading(path.name.upper(), saved).song) == timing(song)


@every_sample
def test_a_damaged_file_is_read_or_refused_in_a_sentence(sample):
    data = (FOLDER / sample["file"]).read_bytes()
    for cut in (len(data) // 7, len(data) // 2, len(data) - 9):
        for damaged in (data[:cut], data[:cut] + b"9" * 20 + data[cut + 3 :]):
            try:
                assert reading(sample["file"], damaged).song.rows
            except SinglineError as error:
                assert str(error).endswith(".") and "\n" not in str(error)
