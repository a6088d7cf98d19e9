"""What a format is: a reader, a writer, and a declaration of what its files keep."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from singline.core.base.errors import FormatError
from singline.core.base.files import decode_text
from singline.core.song.document import Song

# Put inside text that a format with no escapes would take for markup. It has no width.
JOINER = "\u2060"


class Feature(Enum):
    """Something that a song can hold and a file may not. The value names it in a report."""

    LINE_ENDS = "line ends"
    WORDS = "word times"
    WORD_ENDS = "pauses between words"
    SYLLABLES = "syllable times"
    VOICES = "singers"
    BACKING = "backing vocals as a part of their own"
    READINGS = "furigana"
    TRANSLATIONS = "translations and romanisations"
    NOTES = "notes"
    UNTIMED = "untimed lines"


class Problem(NamedTuple):
    """Something that an import skipped or doubts. Lines are counted from 1."""

    line: int | None
    message: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}" if self.line else self.message


class Loaded(NamedTuple):
    song: Song
    problems: tuple[Problem, ...] = ()


class Written(NamedTuple):
    data: bytes
    remarks: tuple[str, ...] = ()  # sentences on what had to change for the format's sake
    exact: bool = False  # no time was rounded, whatever the format's usual step


@dataclass(frozen=True)
class Input:
    """A file to read, with the encoding that the user named, if any."""

    path: Path
    data: bytes
    encoding: str | None = None

    @cached_property
    def text(self) -> str:
        return decode_text(self.data, str(self.path), self.encoding)

    @property
    def rows(self) -> list[tuple[int, str]]:
        return list(enumerate(self.text.split("\n"), 1))

    def error(self, cause: str) -> FormatError:
        return FormatError(f"{self.path} {cause}.")


class Reader(NamedTuple):
    recognises: Callable[[Input], object]
    read: Callable[[Input], Loaded]
    mark: str  # what every such file has, for telling the user that theirs has none


class Format(NamedTuple):
    name: str  # for `--format`
    title: str  # for menus
    suffixes: tuple[str, ...]  # in lower case, the usual one first
    write: Callable[[Song, Path], Written]  # the path is where the file will go
    keeps: frozenset[Feature]
    step_ms: int = 1
    reader: Reader | None = None  # None where another format's reader covers it
    timed: bool = True  # there is nothing to write for a song with no times
    worded_twin: str = ""  # its variant that keeps word times, as a user is told of it
    spelt_suffix: str = ""  # the usual one, where its own program wants capitals

    @property
    def suffix(self) -> str:
        """For a file that Singline names."""
        return self.spelt_suffix or self.suffixes[0]


def skipped(line: int | None, what: str, text: str) -> Problem:
    shown = " ".join(text[:200].split())
    return Problem(line, f"skipped {what}: {shown if len(shown) <= 60 else shown[:59] + '…'}")


def one_row(text: str) -> str:
    """Text for a field that ends at a line break."""
    return " ".join(text.splitlines())


def written_rows(rows: list[str], *remarks: str) -> Written:
    return Written("".join([row + "\n" for row in rows]).encode(), remarks)


def deferred(module: str, function: str) -> Callable[..., Any]:
    """A function whose module is imported when it is called, so that a run pays for no other."""

    def call(*arguments: object) -> object:
        return getattr(import_module(f"singline.core.formats.{module}"), function)(*arguments)

    return call
