"""Made-up lyrics, and ways to look at what was read from a sheet."""

import string

from singline.core.song.document import Aside, AsideKind
from singline.core.text.language import detect_language
from singline.core.text.sheet import read_sheet
from singline.core.text.spoken import spoken_line
from singline.core.text.syllables import syllabify

LATIN = frozenset(string.ascii_lowercase + "'")

VERSE = ["The kettle hums a rusty tune", "and wakes the cat at half past noon"]
CHORUS = ["Paper boats, carry me over", "don't let the river know"]
SECOND_VERSE = ["A postman whistles up the lane", "with seven letters full of rain"]


def sheet(*blocks):
    """Stanzas, each a row or a list of rows."""
    return "\n\n".join(block if isinstance(block, str) else "\n".join(block) for block in blocks)


def sung(text, language=None):
    song = read_sheet(text, language)
    assert song.sheet == text
    return [line.text for line in song.lines]


def asides(song):
    rows = [row for row in song.rows if isinstance(row, Aside)]
    return [(row.kind.value, row.text) for row in rows if row.kind is not AsideKind.BLANK]


def spoken(text, language=None, alphabet=LATIN):
    """Each line's spoken form, with bars between syllables."""
    song = syllabify(read_sheet(text, language))
    language = language or detect_language(song)
    lines = [spoken_line(line, language, alphabet) for line in song.lines]
    return "\n".join(" ".join("|".join(word) for word in line) for line in lines)
