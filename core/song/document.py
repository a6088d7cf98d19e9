"""The one document: an immutable song, in integer milliseconds, with `None` for untimed.

A song is its sheet's rows in order: sung `Line`s, and `Aside`s for every other row. Text and
word times are stored once, on syllables; words and lines derive theirs.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from singline.core.song.stems import Stems
from singline.core.song.style import Style


class Source(StrEnum):
    """Who set a time. To the aligner a person's is a pin; an import or a tap is a hint."""

    MODEL = "model"
    IMPORT = "import"
    TAP = "tap"
    PERSON = "person"


class Stamp(Struct, frozen=True, array_like=True):
    ms: int
    source: Source

    @property
    def pinned(self) -> bool:
        return self.source is Source.PERSON


class Span(NamedTuple):
    start_ms: int
    end_ms: int  # exclusive


class NoteKind(StrEnum):
    NORMAL = "normal"
    GOLDEN = "golden"
    RAP = "rap"
    GOLDEN_RAP = "golden rap"
    UNSCORED = "unscored"


class Note(Struct, frozen=True, omit_defaults=True):
    start_ms: int
    end_ms: int
    pitch: int | None = None  # MIDI number; None where it is not known, which games do not score
    kind: NoteKind = NoteKind.NORMAL
    source: Source = Source.IMPORT  # only the model's notes are ever found again

    @property
    def scored_pitch(self) -> int | None:
        """The pitch that a singer must hit, if there is one."""
        return self.pitch if self.kind in (NoteKind.NORMAL, NoteKind.GOLDEN) else None


def is_charted(notes: Iterable[Note]) -> bool:
    """Whether a person or a file set these, so that they are not the model's to change."""
    return any(note.source is not Source.MODEL for note in notes)


class Syllable(Struct, frozen=True, omit_defaults=True):
    text: str  # empty where it continues the one before, as a kanji's second mora does
    start: Stamp | None = None
    end: Stamp | None = None  # a start may have no end: it lasts until whatever follows
    reading: str = ""  # furigana
    notes: tuple[Note, ...] = ()


class Word(Struct, frozen=True, omit_defaults=True):
    id: int
    syllables: tuple[Syllable, ...]  # at least one; inner boundaries may be untimed
    space: str = " "  # the white space typed after it
    typed: str | None = None  # where the sheet holds markup too, such as chords or furigana
    spoken: str | None = None  # a person's spelling of what the model should find
    split_by_person: bool = False  # its syllables are never worked out again
    backing: bool = False  # may overlap the lead
    confidence: float | None = None  # the chance that its start is within 0.3 s
    unclear: bool = False  # transcribed, and perhaps misheard

    @property
    def text(self) -> str:
        return "".join([syllable.text for syllable in self.syllables])

    @property
    def start(self) -> Stamp | None:
        return self.syllables[0].start

    @property
    def end(self) -> Stamp | None:
        return self.syllables[-1].end

    @property
    def span(self) -> Span | None:
        start, end = self.start, self.end
        return Span(start.ms, end.ms) if start and end else None

    def timed(self, start: Stamp | None, end: Stamp | None) -> Self:
        """This word with other outer times. Inner boundaries are left as they are."""
        first, *rest = self.syllables
        *others, last = replace(first, start=start), *rest
        return replace(self, syllables=(*others, replace(last, end=end)))


class Origin(StrEnum):
    """How a line stands in the sheet."""

    ROW = "row"
    RUN_ON = "run-on"  # typed on the same row as the line before, and broken off at a pause
    IMPLIED = "implied"  # not typed out: a repeat that `(x2)` or a bare `[Chorus]` stands for


class Line(Struct, frozen=True, omit_defaults=True, tag="line", tag_field="row"):
    id: int
    words: tuple[Word, ...]
    start: Stamp | None = None  # the line's own times, as a line-synced file or a person gives them
    end: Stamp | None = None
    prefix: str = ""  # typed but not sung: indentation, a singer's tag
    suffix: str = ""  # typed but not sung: `(x2)`
    origin: Origin = Origin.ROW
    voice: str = ""  # the singer; order holds within each voice
    translation: str = ""
    romanisation: str = ""
    reviewed: bool = False
    overruled: bool = False  # known to be sung, whatever it looks like
    kept: Mapping[str, str] = {}  # what an imported format said of it, for writing that format back

    @property
    def text(self) -> str:
        """What is sung, as exports show it."""
        return "".join([word.text + word.space for word in self.words]).rstrip()

    @property
    def typed(self) -> str:
        words = "".join([(word.typed or word.text) + word.space for word in self.words])
        return self.prefix + words + self.suffix

    @property
    def syllables(self) -> list[Syllable]:
        return [part for word in self.words for part in word.syllables]

    @property
    def stamps(self) -> list[Stamp]:
        """Every time that it holds, its own among them."""
        owners: list[Line | Syllable] = [self, *self.syllables]
        return [stamp for each in owners for stamp in (each.start, each.end) if stamp]

    @property
    def start_ms(self) -> int | None:
        stamps = (self.start, *[word.start for word in self.words])
        return min([stamp.ms for stamp in stamps if stamp], default=None)

    @property
    def end_ms(self) -> int | None:
        stamps = (self.end, *[word.end for word in self.words])
        return max([stamp.ms for stamp in stamps if stamp], default=None)


class AsideKind(StrEnum):
    BLANK = "blank"
    HEADING = "heading"
    TITLE = "title"
    CREDIT = "credit"
    CHORDS = "chords"
    DEBRIS = "debris"
    DIRECTION = "direction"
    TRANSLATION = "translation"
    ROMANISATION = "romanisation"


class Aside(Struct, frozen=True, omit_defaults=True, tag="aside", tag_field="row"):
    """A row of the sheet that is not sung."""

    id: int
    kind: AsideKind
    text: str = ""
    overruled: bool = False  # a person set it aside

    @property
    def typed(self) -> str:
        return self.text


Row = Line | Aside


class Section(NamedTuple):
    heading: str
    lines: tuple[Line, ...]


class FindingKind(StrEnum):
    MISMATCH = "mismatch"  # the sheet is not this recording's, or nobody sings
    NOT_SUNG = "not sung"
    NOT_IN_SHEET = "not in sheet"
    DOUBTFUL = "doubtful"
    AUDIO_CHANGED = "audio changed"


class Finding(Struct, frozen=True, omit_defaults=True):
    """Something for a person to check."""

    kind: FindingKind
    message: str
    line_ids: tuple[int, ...] = ()  # for singing that the sheet lacks, the lines that it repeats
    start_ms: int | None = None
    end_ms: int | None = None
    heard: str = ""


class Recording(Struct, frozen=True, omit_defaults=True):
    """The audio that a song is timed against. Times are always in the whole file's clock."""

    path: str  # absolute in memory; relative to the project in its file
    fingerprint: str = ""
    duration_ms: int = 0
    track: int | None = None  # counted from 0 among the audio tracks; None is the file's default
    from_ms: int = 0
    to_ms: int | None = None
    picture: tuple[int, int] | None = None  # a video's width and height, which karaoke must fit
    stems: Stems = Stems()


class Song(Struct, frozen=True, omit_defaults=True):
    rows: tuple[Row, ...] = ()
    next_id: int = 1  # above every row's and word's id
    title: str = ""
    artist: str = ""
    album: str = ""
    language: str | None = None  # ISO 639-1
    recording: Recording | None = None
    model: str | None = None  # the one that timed it
    findings: tuple[Finding, ...] = ()
    style: Style = Style()
    kept: Mapping[str, str] = {}  # an imported file's headers and the like, for writing it back

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple([row for row in self.rows if isinstance(row, Line)])

    @property
    def words(self) -> Iterator[Word]:
        return (word for line in self.lines for word in line.words)

    @property
    def notes(self) -> Iterator[Note]:
        return (note for word in self.words for part in word.syllables for note in part.notes)

    @property
    def has_times(self) -> bool:
        """Whether anything in it has a start."""
        return any(line.start or any(part.start for part in line.syllables) for line in self.lines)

    @property
    def is_monotone(self) -> bool:
        """A chart that was only tapped has one pitch throughout, which stands for none."""
        pitches = [note.pitch for note in self.notes if note.source is Source.IMPORT]
        return len(pitches) > 1 and len(set(pitches)) == 1

    @property
    def sections(self) -> tuple[Section, ...]:
        """Stanzas: runs of lines that blank rows or headings divide."""
        found: list[tuple[str, list[Line]]] = [("", [])]
        for row in self.rows:
            if isinstance(row, Line):
                found[-1][1].append(row)
            elif row.kind is AsideKind.HEADING:
                found.append((row.text.strip(), []))
            elif row.kind is AsideKind.BLANK and found[-1][1]:
                found.append(("", []))
        return tuple(Section(heading, tuple(lines)) for heading, lines in found if lines)

    @property
    def sheet_rows(self) -> list[list[Row]]:
        """What was typed on each row of the sheet."""
        typed: list[list[Row]] = []
        for row in self.rows:
            origin = row.origin if isinstance(row, Line) else Origin.ROW
            if origin is Origin.RUN_ON and typed:
                typed[-1].append(row)
            elif origin is not Origin.IMPLIED:
                typed.append([row])
        return typed

    @property
    def sheet(self) -> str:
        """The lyrics exactly as they were typed."""
        return "\n".join(["".join([row.typed for row in rows]) for rows in self.sheet_rows])

    def with_lines(self, changed: Mapping[int, Line]) -> Self:
        """This song with some lines replaced, by id. The others are shared."""
        return replace(self, rows=tuple([changed.get(row.id, row) for row in self.rows]))

    def map_lines(self, change: Callable[[Line], Line]) -> Self:
        return self.with_lines({line.id: change(line) for line in self.lines})
