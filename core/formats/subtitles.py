"""What SRT and WebVTT share: blocks of text under a row of two times."""

import re
from typing import NamedTuple

from singline.core.formats.format import Input, Problem, skipped
from singline.core.formats.stamps import clock_ms

TIME = r"(?:(\d{1,4}):)?(\d{1,3}):(\d{1,2})(?:[.,:](\d{0,6}))?"
TIMING = re.compile(rf"\s*{TIME}\s*[-–—]{{1,3}} ?>\s*{TIME}(.*)")


class Block(NamedTuple):
    label: str  # the cue's number or id
    start_ms: int
    end_ms: int | None
    settings: str
    text: str


def time_ms(fields: tuple[str | None, ...]) -> int:
    return clock_ms(*fields[:3], fraction=fields[3])


def paragraphs(file: Input) -> list[list[tuple[int, str]]]:
    """Runs of numbered rows between empty ones. A timing row, with its number, always opens one."""
    found: list[list[tuple[int, str]]] = [[]]
    spaced = False
    for line, row in file.rows:
        last = found[-1]
        if not row.strip():
            # A row of spaces does not end a cue, as YouTube's files show, unless a cue follows.
            found += [] if row and last else [[]]
            spaced = bool(row)
            continue
        if TIMING.fullmatch(row) and (len(last) > 1 or (last and TIMING.fullmatch(last[0][1]))):
            found.append([last.pop()] if last[-1][1].strip("\ufeff \t").isdecimal() else [])
        elif spaced and last and not TIMING.fullmatch(last[-1][1]):
            found.append([])
        found[-1].append((line, row))
        spaced = False
    return [paragraph for paragraph in found if paragraph]


def block_of(paragraph: list[tuple[int, str]]) -> tuple[Block | None, list[Problem]]:
    rows = [row for _, row in paragraph]
    for at, row in enumerate(rows[:2]):
        if timing := TIMING.fullmatch(row):
            start, end = time_ms(timing.groups()[:4]), time_ms(timing.groups()[4:8])
            block = Block(
                "".join(rows[:at]).strip(),
                start,
                end if end > start else None,
                timing[9].strip(),
                "\n".join([row.rstrip(" \t") for row in rows[at + 1 :]]),
            )
            late = [skipped(paragraph[at][0], "an end before its start", row)]
            return block, late if end < start else []
    return None, [skipped(paragraph[0][0], "text with no readable times", " ".join(rows))]
