"""Any song, written and read in any format, keeps what that format declares."""

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings

from singline.core.formats import registry
from singline.core.formats.format import Feature, Input
from singline.core.layout.timing import first_time, timed_lines
from singline.core.song.document import Source
from support.strategies import ragged_songs, timed_songs

READABLE = [format for format in registry.FORMATS.values() if format.reader]
every_format = pytest.mark.parametrize("format", READABLE, ids=lambda format: format.name)


def written(song, format):
    path = Path("song" + format.suffixes[0])
    return Input(path, format.write(song, path).data, "utf-8")


def letters(text):
    return "".join(text.split())


def placed(song, edge, whole_words=False):
    """Each stated time, by how many letters come before its place."""
    found, before = {}, 0
    for line in song.lines:
        if edge == "start":
            found[before] = line.start_ms
        for word in line.words:
            for at, part in enumerate(word.syllables):
                stamp, after = getattr(part, edge), before + len(letters(part.text))
                outer = at == (0 if edge == "start" else len(word.syllables) - 1)
                if stamp and (outer or not whole_words):
                    found[before if edge == "start" else after] = stamp.ms
                before = after
    return found


@every_format
@settings(max_examples=30)
@given(song=timed_songs())
def test_what_a_format_declares_comes_back(format, song):
    back, problems = registry.read(written(song, format))
    keeps, close = format.keeps, lambda ms: pytest.approx(ms, abs=format.step_ms / 2)
    assert not problems
    assert " ".join(line.text for line in back.lines) == " ".join(line.text for line in song.lines)

    # A file of labels does not say whether a lone word is a whole line.
    lone_words = format.name == "labels-lines" and not any(line.words[1:] for line in song.lines)
    if format.name != "labels" and not lone_words:
        for old, new in zip(song.lines, back.lines, strict=True):
            assert (new.text, new.start_ms) == (old.text, close(old.start_ms))
            if Feature.LINE_ENDS in keeps:
                assert new.end_ms == close(old.end_ms)
            if Feature.VOICES in keeps:
                assert new.voice == old.voice
            if Feature.TRANSLATIONS in keeps:
                assert (new.translation, new.romanisation) == (old.translation, old.romanisation)

    for edge, feature in (("start", Feature.WORDS), ("end", Feature.WORD_ENDS)):
        if feature in keeps:
            wanted = placed(song, edge, whole_words=Feature.SYLLABLES not in keeps)
            found = placed(back, edge)
            assert {place: found.get(place) for place in wanted} == close(wanted)

    if Feature.NOTES in keeps:
        kept = "scored_pitch" if format.name in ("midi", "kar") else "pitch"  # MIDI plays no rap
        pitches = [[getattr(note, kept) for note in each.notes] for each in (song, back)]
        assert [p for p in pitches[1] if p != 60] == [p for p in pitches[0] if p not in (60, None)]


@every_format
@settings(max_examples=30)
@given(song=ragged_songs())
def test_no_song_is_too_ragged_to_write(format, song):
    back, problems = registry.read(written(song, format))
    assert not problems

    def bag(lines):
        return sorted(letters("".join(line.text for line in lines)))

    kept = [
        line
        for line in song.lines
        if Feature.UNTIMED in format.keeps or first_time(line) is not None
    ]
    if format.name == "ultrastar":  # lines that are neither singer's are written for both
        assert set(bag(back.lines)) == set(bag(kept))
    else:
        assert bag(back.lines) == bag(kept)

    if format.name not in ("singline", "csv", "labels", "labels-lines"):  # which allow overlaps
        for line in back.lines:
            parts = [part for word in line.words if not word.backing for part in word.syllables]
            starts = [part.start.ms for part in parts if part.start]
            assert starts == sorted(set(starts))
            for one, other in pairwise(parts):
                assert not (one.end and other.start and one.end.ms > other.start.ms)


@pytest.mark.parametrize(
    "format", [f for f in READABLE if f.name != "singline"], ids=lambda format: format.name
)
@settings(max_examples=10)
@given(song=timed_songs())
def test_imports_are_marked_and_a_second_trip_changes_nothing(format, song):
    once = registry.read(written(song, format)).song
    twice = registry.read(written(once, format)).song
    for old, new in zip(timed_lines(once), timed_lines(twice), strict=True):
        assert (new.start_ms, new.end_ms) == (old.start_ms, old.end_ms)
        for old_beat, new_beat in zip(old.beats, new.beats, strict=True):
            assert new_beat == old_beat
    assert all(line.overruled for line in once.lines)
    stamps = [stamp for word in once.words for stamp in (word.start, word.end) if stamp]
    assert all(stamp.source is Source.IMPORT for stamp in stamps)
