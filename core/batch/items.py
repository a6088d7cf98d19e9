"""A song's place in a batch, and what the user asked of the whole."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from singline.core.base.wording import counted
from singline.core.tasks.listening import Listening
from singline.core.tasks.look import Look


class Status(StrEnum):
    WRITTEN = "written"
    WAITING = "to time"
    UNCHANGED = "unchanged"
    LEFT_ALONE = "left alone"
    INSTRUMENTAL = "instrumental"
    NO_LYRICS = "without lyrics"
    FAILED = "failed"
    HELD = "held for review"

    @property
    def needs_a_look(self) -> bool:
        return self in (Status.NO_LYRICS, Status.FAILED, Status.HELD)


class Options(NamedTuple):
    format: str = "elrc"
    suffix: str | None = None  # else the format's usual one
    out: Path | None = None  # a folder to mirror the library in; else files go beside the songs
    force: bool = False
    listening: Listening = Listening()
    look: Look = Look()


class Inputs(NamedTuple):
    """Digests of what goes into a song's file, by which a later run tells a change."""

    options: str = ""
    lyrics: str = ""  # empty where the user has none, and they were fetched or are Singline's own
    stamp: str = ""  # the audio's size and date
    sound: str = ""  # the audio without its tags; read only when it is needed


class Item(NamedTuple):
    name: str  # the audio's path within the library
    audio: Path
    output: Path
    project: Path  # where it is held, if it is doubtful
    status: Status = Status.WAITING
    note: str = ""
    lyrics: Path | None = None
    fetched: str = ""  # the text from LRCLIB
    inputs: Inputs = Inputs()

    def __str__(self) -> str:
        return self.name

    @property
    def remark(self) -> str:
        """The note, or else where the lyrics come from and go."""
        if self.status not in (Status.WAITING, Status.WRITTEN):
            return self.note
        source = self.lyrics.name if self.lyrics else "LRCLIB"
        return f"{self.output.name} from {'its tags' if self.lyrics == self.audio else source}"

    def ending(self, status: Status, note: str = "") -> "Item":
        return self._replace(status=status, note=note)


def tally(items: Iterable[Item]) -> str:
    counts = Counter(item.status for item in items)
    parts = [f"{counts[status]:,} {status}" for status in Status if counts[status]]
    return f"{counted(counts.total(), 'song')}: {', '.join(parts)}."
