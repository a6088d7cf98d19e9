"""SubRip: one cue for each line."""

import re
from pathlib import Path

from singline.core.formats.cues import Cue, Fragment, song_of
from singline.core.formats.format import (
    JOINER,
    Feature,
    Format,
    Input,
    Loaded,
    Problem,
    Reader,
    Written,
    written_rows,
)
from singline.core.formats.stamps import clock
from singline.core.formats.subtitles import TIMING, Block, block_of, paragraphs
from singline.core.layout.timing import timed_lines
from singline.core.song.document import Line, Song

_LONGEST_CUE = 500  # letters; past this, loose text is no longer taken for more of it
_MARKUP = re.compile(r"</?(?:[ibus]|font)(?:\s[^<>]{0,200})?>|\{\\[^{}]{0,200}\}", re.IGNORECASE)
# Players take these for tags, ASS escapes and timing rows.
_LOOKS_LIKE_MARKUP = re.compile(
    r"(?<=<)(?=/?[A-Za-z])|(?<=\{)(?=\\|[A-Za-z]:)|(?<=\\)(?=[Nnh])|(?<=\d)(?=\s*[-–—]{1,3} ?>)"
)


def _read(file: Input) -> Loaded:
    blocks: list[Block] = []
    problems: list[Problem] = []
    for paragraph in paragraphs(file):
        block, trouble = block_of(paragraph)
        rows = [row for _, row in paragraph]
        if block:
            blocks.append(block)
        elif (
            blocks
            and len(blocks[-1].text) < _LONGEST_CUE
            and not any("->" in row or row.strip().isdecimal() for row in rows[:2])
        ):
            text = "\n".join(filter(None, [blocks[-1].text, *rows]))  # a blank row inside a cue
            blocks[-1], trouble = blocks[-1]._replace(text=text), []
        elif len(rows) == 1 and rows[0].strip().isdecimal():
            trouble = []  # a cue's number, set apart from its times
        problems += trouble
    return Loaded(song_of(map(_cue, blocks)), tuple(problems))


def _plain(text: str) -> Cue:
    return Cue([Fragment(_MARKUP.sub("", text).replace("\\N", "\n"))])


def _cue(block: Block) -> Cue:
    cue = _plain(block.text)
    kept = {"srt.text": block.text} if block.text.strip() != _escaped(cue.text) else {}
    return cue._replace(start_ms=block.start_ms, end_ms=block.end_ms, kept=kept)


def _escaped(text: str) -> str:
    return _LOOKS_LIKE_MARKUP.sub(JOINER, text)


def _text(line: Line) -> str:
    """The maker's rows and italics, for as long as the words are theirs."""
    kept = line.kept.get("srt.text", "")
    return kept if _plain(kept).text == line.text else _escaped(line.text)


def _write(song: Song, path: Path) -> Written:
    rows: list[str] = []
    for number, timed in enumerate(timed_lines(song), 1):
        timing = f"{clock(timed.start_ms, ',')} --> {clock(timed.end_ms, ',')}"
        rows += [str(number), timing, _text(timed.line), ""]
    return written_rows(rows)


FORMAT = Format(
    "srt",
    "SRT subtitles",
    (".srt",),
    _write,
    frozenset({Feature.LINE_ENDS}),
    reader=Reader(
        lambda file: any(TIMING.fullmatch(row) for _, row in file.rows),
        _read,
        "row of times such as 00:00:01,000 --> 00:00:02,000",
    ),
)
