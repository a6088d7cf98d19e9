"""A chart's headers, and the grid that they lay over the song."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from singline.core.formats.format import Input
from singline.core.formats.stamps import nearest, number
from singline.core.song.document import NoteKind, Song

KEPT_HEADERS, KEPT_TEXTS, KEPT_BREAK = "ultrastar.headers", "ultrastar.texts", "ultrastar.break"
ASKED_BPM = "ultrastar.bpm"  # in `kept`, for one export: a number, or empty for a playable one
HELD = "~"
STEP_MS = 10  # of a new chart with no melody
MIDDLE_C = 60
KINDS = {
    ":": NoteKind.NORMAL,
    "*": NoteKind.GOLDEN,
    "R": NoteKind.RAP,
    "G": NoteKind.GOLDEN_RAP,
    "F": NoteKind.UNSCORED,
}
HEADER = re.compile(r"\s*#([^:]{1,40}):(.*)")
WHOLE = r"(-?\d{1,9})"
NOTE = re.compile(rf"\s*([:*FRGfrg])\s*{WHOLE}\s+{WHOLE}\s+{WHOLE}(?:[ \t](.*))?")
_SECONDS_BEFORE_VERSION_2 = ("START", "VIDEOGAP", "PREVIEWSTART")


class Grid(NamedTuple):
    bpm: Decimal
    gap_ms: Decimal

    @property
    def step_ms(self) -> Decimal:
        return 15000 / self.bpm

    def ms(self, beat: int) -> int:
        return nearest(self.gap_ms + beat * 15000 / self.bpm)

    def beat(self, ms: int) -> int:
        return nearest((ms - self.gap_ms) * self.bpm / 15000)


def spelt(value: Decimal) -> str:
    return f"{value.normalize():f}"


def headers_in(rows: Iterable[str]) -> dict[str, str]:
    """By their names in capitals, and in the units of version 1."""
    found = {m[1].strip().upper(): m[2].strip() for row in rows if (m := HEADER.fullmatch(row))}
    if found.get("VERSION", "").startswith("2."):
        found["VERSION"] = "1.1.0"
        for name, factor in (("BPM", 4), *[(name, 1000) for name in _SECONDS_BEFORE_VERSION_2]):
            if value := number(found.get(name, "")):
                found[name] = spelt(value / factor)
    return found


def kept_headers(song: Song) -> dict[str, str]:
    return headers_in(song.kept.get(KEPT_HEADERS, "").split("\n"))


def keeping(headers: dict[str, str]) -> dict[str, str]:
    """What a song's `kept` must hold for these headers to be written."""
    return {KEPT_HEADERS: "\n".join([f"#{name}:{value}" for name, value in headers.items()])}


def grid_of(headers: dict[str, str]) -> Grid | None:
    bpm, gap = number(headers.get("BPM", "")), number(headers.get("GAP") or "0")
    return Grid(bpm, gap) if bpm and bpm >= 1 and gap is not None else None


def singer(headers: dict[str, str], player: int) -> str:
    return headers.get(f"P{player}") or headers.get(f"DUETSINGERP{player}", "")


def recognises(file: Input) -> bool:
    rows = file.text.split("\n", 300)[:300]
    headers, notes = headers_in(rows), sum(bool(NOTE.fullmatch(row)) for row in rows)
    return notes > (0 if headers else 3) or {"TITLE", "BPM", "GAP"} <= headers.keys()
