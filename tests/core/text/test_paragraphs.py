import pytest
from msgspec.structs import replace

from singline.core.song.document import Origin, Source, Stamp
from singline.core.text.paragraphs import break_at_pauses
from singline.core.text.sheet import read_sheet
from support.invariants import violations
from support.sheets import CHORUS, SECOND_VERSE, VERSE
from support.songs import timed

LINES = [line.lower().replace(",", "") for line in [*VERSE, *CHORUS, *SECOND_VERSE]]
JAPANESE = ["かみのふねがかわをゆく", "きょうもあめがふっている", "ねこがまどでまっている"] * 2


def sung_with_pauses(lines, joiner):
    """One row, timed as if the singer breathed after each of `lines`."""
    ends = [
        word is line.words[-1] for line in read_sheet("\n".join(lines)).lines for word in line.words
    ]
    song, clock, words = read_sheet(joiner.join(lines)), 0, []
    for word, last in zip(song.words, ends, strict=True):
        words.append(word.timed(Stamp(clock, Source.MODEL), Stamp(clock + 280, Source.MODEL)))
        clock += 1000 if last else 300
    return song.map_lines(lambda line: replace(line, words=tuple(words)))


@pytest.mark.parametrize(("lines", "joiner"), [(LINES, " "), (JAPANESE, "")])
def test_a_paragraph_is_broken_at_its_pauses(lines, joiner):
    song = sung_with_pauses(lines, joiner)
    broken = break_at_pauses(song)
    assert [line.text for line in broken.lines] == lines
    assert [line.origin for line in broken.lines] == [Origin.ROW] + [Origin.RUN_ON] * 5
    assert (broken.sheet, list(broken.words)) == (song.sheet, list(song.words))
    assert violations(broken) == []
    assert break_at_pauses(broken) is broken


@pytest.mark.parametrize(
    "lines", [[line.capitalize() for line in LINES], [f"{line} /" for line in LINES]]
)
def test_capitals_and_slashes_decide_where_the_singer_never_pauses(lines):
    broken = break_at_pauses(timed(read_sheet(" ".join(lines))))
    assert [line.text for line in broken.lines] == lines


def test_ordinary_and_untimed_lines_are_left_alone():
    for song in (sung_with_pauses(LINES[:3], " "), read_sheet(" ".join(LINES))):
        assert break_at_pauses(song) is song


def test_a_repeated_paragraph_is_broken_but_still_typed_once():
    song = timed(read_sheet(". ".join(LINES) + " (x2)"))
    broken = break_at_pauses(song)
    assert (broken.sheet, len(broken.lines)) == (song.sheet, 12)
