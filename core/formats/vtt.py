"""WebVTT, with a stamp before each syllable."""

import html
import re
from pathlib import Path

from singline.core.formats.cues import Cue, Fragment, song_of
from singline.core.formats.format import (
    Feature,
    Format,
    Input,
    Loaded,
    Problem,
    Reader,
    Written,
    one_row,
    written_rows,
)
from singline.core.formats.stamps import clock
from singline.core.formats.subtitles import TIME, Block, block_of, paragraphs, time_ms
from singline.core.layout.flow import flow
from singline.core.layout.timing import TimedLine, timed_lines
from singline.core.song.document import Song

_SIGN = re.compile(r"\s*WEBVTT", re.IGNORECASE)
_TAG = re.compile(rf"<{TIME}>|<(/?(?:[cibuv]|lang|ruby|rt))(?:\.[^\s<>]*)?(?:\s([^<>]*))?>", re.I)
_ROLL_MS = 20  # automatic captions scroll with cues this short


def _read(file: Input) -> Loaded:
    blocks: list[Block] = []
    head: list[str] = []
    problems: list[Problem] = []
    for paragraph in paragraphs(file):
        text = "\n".join([row for _, row in paragraph])
        block, trouble = block_of(paragraph)
        if block:
            blocks.append(block._replace(label="") if _SIGN.match(block.label) else block)
        elif _SIGN.match(text):
            head.append(_SIGN.sub("WEBVTT", text, count=1))
            continue
        elif re.match(r"(?:NOTE|STYLE|REGION)\b", text, re.IGNORECASE):
            head += [] if blocks else [text]
            continue
        problems += trouble
    kept = {"vtt.head": "\n\n".join(head)} if head != ["WEBVTT"] else {}
    return Loaded(song_of(map(_cue, _unrolled(blocks)), Song(kept=kept)), tuple(problems))


def _unrolled(blocks: list[Block]) -> list[Block]:
    """Automatic captions repeat the row before at the top of each cue."""
    brief = [b for b in blocks if b.end_ms and b.end_ms - b.start_ms <= _ROLL_MS]
    if len(brief) * 4 < len(blocks) or not any("<c>" in block.text for block in blocks):
        return blocks
    fresh, last = [], ""
    for block in blocks:
        rows = [row for row in block.text.split("\n") if row.strip()]
        rows = rows[1:] if rows and rows[0].strip() == last else rows
        last = _TAG.sub("", rows[-1]).strip() if rows else last
        fresh.append(block._replace(text="\n".join(rows)))
    return fresh


def _payload(text: str, start_ms: int, end_ms: int | None) -> Cue:
    fragments: list[Fragment] = []
    voice, position, in_reading, base_from = "", 0, False, 0
    due: int | None = start_ms if any(tag[3] for tag in _TAG.finditer(text)) else None
    worded, pending = due is not None, ""
    for tag in [*_TAG.finditer(text), None]:
        part = html.unescape(text[position : tag.start() if tag else None])
        position, name = (tag.end(), (tag[5] or "").lower()) if tag else (0, "end")
        if in_reading and len(fragments) > base_from:
            fragments[-1] = fragments[-1]._replace(reading=fragments[-1].reading + part)
        elif not in_reading:
            pending += part
        if name in ("", "ruby", "rt", "end") and pending:
            base_from = len(fragments)
            fragments.append(Fragment(pending, due))
            pending, due = "", None if pending.strip() else due
        if name in ("rt", "/rt", "/ruby"):
            in_reading = name == "rt"
        elif tag and name == "v":
            voice = voice or html.unescape(tag[6] or "")
        elif tag and not name:
            due = time_ms(tag.groups()[:4])
            if fragments and fragments[-1].end_ms is None:
                fragments[-1] = fragments[-1]._replace(end_ms=due)
    if worded and fragments and fragments[-1].end_ms is None:
        fragments[-1] = fragments[-1]._replace(end_ms=end_ms)
    return Cue(fragments, start_ms, end_ms, voice)


def _cue(block: Block) -> Cue:
    cue = _payload(block.text, block.start_ms, block.end_ms)
    marked_up = block.text != _escaped(cue.text) and cue.fragments[:1] and not _worded(cue)
    kept = {"vtt.id": block.label, "vtt.settings": block.settings}
    kept["vtt.text"] = block.text if marked_up else ""
    return cue._replace(kept={key: value for key, value in kept.items() if value})


def _worded(cue: Cue) -> bool:
    return any(fragment.start_ms is not None for fragment in cue.fragments)


def _escaped(text: str) -> str:
    return html.escape(one_row(text), quote=False)


def _rows(timed: TimedLine) -> list[str]:
    line, end_ms = timed.line, timed.end_ms
    text = _escaped(line.text)
    if timed.worded:
        beats = flow(timed.beats, 1)
        end_ms = max(end_ms, beats[-1].end_ms)
        text = "".join(
            f"<{clock(beat.start_ms)}>" * (beat.start_ms > timed.start_ms)
            + _escaped(beat.text + beat.space)
            for beat in beats
        )
    text = f"<v {_escaped(line.voice)}>{text}</v>" if line.voice else text
    theirs = _payload(line.kept.get("vtt.text", ""), 0, None)
    if not timed.worded and (theirs.text, theirs.voice) == (line.text, line.voice):
        text = line.kept["vtt.text"]
    timing = f"{clock(timed.start_ms)} --> {clock(end_ms)} {line.kept.get('vtt.settings', '')}"
    return ["", *filter(None, [line.kept.get("vtt.id")]), timing.rstrip(), text]


def _write(song: Song, path: Path) -> Written:
    rows = [row for timed in timed_lines(song) for row in _rows(timed)]
    return written_rows([song.kept.get("vtt.head") or "WEBVTT", *rows])


FORMAT = Format(
    "vtt",
    "WebVTT",
    (".vtt",),
    _write,
    frozenset({Feature.LINE_ENDS, Feature.WORDS, Feature.SYLLABLES, Feature.VOICES}),
    reader=Reader(lambda file: _SIGN.match(file.text), _read, "first row that says WEBVTT"),
)
