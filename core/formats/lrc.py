"""LRC, with a stamp for each line, and enhanced LRC, with one for each syllable too."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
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
    one_row,
    skipped,
    written_rows,
)
from singline.core.formats.stamps import clock_ms, nearest, number
from singline.core.layout.flow import flow
from singline.core.layout.timing import TimedLine, rounded, timed_lines
from singline.core.song.document import Song, Source

STEP_MS = 10
_PAUSE_MS = 1000  # a shorter gap after a line would only make the display blink
_TIME = r" *(\d{1,5}):(\d{1,2})(?::(\d{1,3}))?(?:[.,](\d{0,6}))? *"
_LINE_STAMP = re.compile(rf"\s*\[{_TIME}\]")
_WORD_STAMP = re.compile(rf"[<\[]{_TIME}[>\]]")
_TAG = re.compile(r"\s*\[([A-Za-z#][\w -]{0,30}):(.*)\]\s*")
_NEXT_TAG = re.compile(r"(?<=\])(?=\[[A-Za-z]+:)")
_MARKUP = re.compile(r"^(?=\s*\[)|(?<=[<\[])(?= *\d+:\d)")
_FIELDS = {"ti": "title", "ar": "artist", "al": "album"}


def _ms(stamp: re.Match[str]) -> int:
    first, second, third, fraction = stamp.groups()
    if third and fraction is not None:
        return clock_ms(first, second, third, fraction=fraction)
    return clock_ms(first, second, fraction=third or fraction)  # `00:12:50` is 12.5 s


def _read(file: Input) -> Loaded:
    tag_rows = [row for _, row in file.rows if _TAG.fullmatch(row)]
    tags = [m for row in tag_rows for tag in _NEXT_TAG.split(row) if (m := _TAG.fullmatch(tag))]
    values = {match[1].strip().lower(): match[2].strip() for match in tags}
    problems: list[Problem] = []
    if (offset := number(values.get("offset") or "0")) is None:
        problems.append(skipped(None, "an offset that is not a number", values["offset"]))
    shift = -nearest(offset) if offset else 0

    cues: list[Cue] = []
    for line, row in file.rows:
        starts, position = [], 0
        while stamp := _LINE_STAMP.match(row, position):
            starts.append(_ms(stamp))
            position = stamp.end()
        if len(starts) * len(row) > 1_000_000:
            raise file.error(f"repeats line {line} more often than any song could")
        # The word stamps of a repeated row belong to whichever of its times they are nearest.
        word = _WORD_STAMP.search(row, position) if starts else None
        own = min((abs(ms - _ms(word)), ms) for ms in starts)[1] if word else 0
        cues += [_cue(row[position:], start + shift, shift + start - own) for start in starts]
        if not starts and row.strip() and not _TAG.fullmatch(row):
            problems.append(skipped(line, "text with no time stamp", row))
    cues.sort(key=lambda cue: cue.start_ms or 0)

    cues, blanks = _ended_by_blanks(_with_translations(cues))
    others = [m[0].strip() for m in tags if m[1].strip().lower() not in (*_FIELDS, "offset")]
    kept = {"lrc.tags": "\n".join(others), "lrc.blanks": " ".join(map(str, blanks))}
    about = Song(
        title=values.get("ti", ""),
        artist=values.get("ar", ""),
        album=values.get("al", ""),
        kept={key: value for key, value in kept.items() if value},
    )
    return Loaded(song_of(cues, about), tuple(problems))


def _cue(text: str, start_ms: int, shift: int) -> Cue:
    start_ms = max(start_ms, 0)
    stamps = list(_WORD_STAMP.finditer(text))
    times = [max(_ms(stamp) + shift, 0) for stamp in stamps]
    parts = _WORD_STAMP.split(text)[::5]
    if len(stamps) == 1 and not parts[1].strip():  # a lone stamp at the end closes the line
        return Cue([Fragment(parts[0])], start_ms, times[0] if times[0] > start_ms else None)
    starts = [start_ms if stamps else None, *times]
    return Cue(list(map(Fragment, parts, starts, [*times, None])), start_ms)


def _with_translations(cues: list[Cue]) -> list[Cue]:
    """Where nearly every stamp has two rows, the second translates the first."""
    sizes = Counter(cue.start_ms for cue in cues if cue.text)
    pairs = sum(size == 2 for size in sizes.values())
    if pairs < max(3, 0.75 * len(sizes)):
        return cues
    merged: list[Cue] = []
    for _, group in groupby(cues, lambda cue: (cue.start_ms, bool(cue.text))):
        first, *rest = group
        if len(rest) == 1 and len(rest[0].fragments) == 1 and rest[0].text != first.text:
            first, rest = first._replace(translation=rest[0].text, kept={"lrc.paired": "yes"}), []
        merged += [first, *rest]
    return merged


def _ended_by_blanks(cues: list[Cue]) -> tuple[list[Cue], list[int]]:
    """Give each blank row's time to the lines that it ends, and list the rows that end none."""
    sung: list[Cue] = []
    blanks: list[int] = []
    showing: list[int] = []
    for cue in cues:
        time = cue.start_ms or 0
        if cue.text:
            if showing and sung[showing[0]].start_ms != time:
                showing = []
            showing.append(len(sung))
            sung.append(cue)
        elif showing and (sung[showing[0]].start_ms or 0) < time:
            for at in showing:
                sung[at] = sung[at]._replace(end_ms=time, kept={**sung[at].kept, "lrc.end": "yes"})
            showing = []
        else:
            blanks.append(time)
    return sung, blanks


def _stamp(ms: int) -> str:
    minutes, hundredths = divmod(rounded(ms, STEP_MS) // 10, 6000)
    return f"{minutes:02}:{hundredths // 100:02}.{hundredths % 100:02}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(JOINER, text)


def _line_text(timed: TimedLine) -> str:
    return _escaped(timed.line.text)


def _word_text(timed: TimedLine) -> str:
    if not timed.worded:
        return _line_text(timed)
    beats = flow(timed.beats, STEP_MS)
    text = ""
    for beat, after in zip(beats, [*beats[1:], None], strict=True):
        text += f"<{_stamp(beat.start_ms)}>{_escaped(beat.text)}{beat.space}"
        if after.start_ms > beat.end_ms if after else timed.ended:
            text += f"<{_stamp(beat.end_ms)}>"
    return text


def _pause_follows(timed: TimedLine, next_ms: int | None) -> bool:
    if "lrc.end" in timed.line.kept:
        return next_ms is None or timed.end_ms <= next_ms
    chosen = timed.line.end and timed.line.end.source is not Source.MODEL
    least = STEP_MS if chosen else _PAUSE_MS
    return timed.ended and (next_ms is None or next_ms - timed.end_ms >= least)


def _kept_blanks(song: Song, lines: Sequence[TimedLine]) -> Iterator[int]:
    """The maker's blank rows, but for any that a line has since been moved over."""
    for ms in map(int, re.findall(r"\d{1,9}", song.kept.get("lrc.blanks", ""))):
        at = bisect_left(lines, ms, key=lambda timed: timed.start_ms)
        if not at or lines[at - 1].end_ms <= ms:
            yield ms


def _write(song: Song, text_of: Callable[[TimedLine], str]) -> Written:
    head = [
        f"[{tag}:{one_row(value)}]"
        for tag, field in _FIELDS.items()
        if (value := getattr(song, field))
    ]
    head += filter(_TAG.fullmatch, song.kept.get("lrc.tags", "").splitlines())
    lines = timed_lines(song)
    rows = [(ms, "") for ms in _kept_blanks(song, lines)]
    sung_until = 0
    for timed, after in zip(lines, [*lines[1:], None], strict=False):
        rows.append((timed.start_ms, text_of(timed)))
        if "lrc.paired" in timed.line.kept and timed.line.translation:
            rows.append((timed.start_ms, _escaped(one_row(timed.line.translation))))
        sung_until = max(sung_until if timed.line.voice else 0, timed.end_ms)
        if _pause_follows(timed._replace(end_ms=sung_until), after.start_ms if after else None):
            rows.append((max(sung_until, timed.start_ms + STEP_MS), ""))
    rows.sort(key=lambda row: row[0])
    return written_rows([*head, *[f"[{_stamp(ms)}]{text}" for ms, text in rows]])


def write_lines(song: Song, path: Path) -> Written:
    return _write(song, _line_text)


def write_words(song: Song, path: Path) -> Written:
    return _write(song, _word_text)


def _recognises(file: Input) -> bool:
    """A sheet may note a time or two, so under another name most rows must have a stamp."""
    rows = [row for _, row in file.rows if row.strip() and not _TAG.fullmatch(row)]
    stamped = sum(bool(_LINE_STAMP.match(row)) for row in rows)
    return stamped > (0 if file.path.suffix.lower() in ENHANCED.suffixes else len(rows) // 2)


READER = Reader(_recognises, _read, "[mm:ss.xx] time stamp")
LRC = Format(
    "lrc",
    "LRC lyrics",
    (".lrc",),
    write_lines,
    frozenset(),
    STEP_MS,
    READER,
    worded_twin="enhanced LRC (.elrc, or --format elrc)",
)
ENHANCED = Format(
    "elrc",
    "Enhanced LRC, with word times",
    (".elrc", ".lrc"),
    write_words,
    frozenset({Feature.LINE_ENDS, Feature.WORDS, Feature.WORD_ENDS, Feature.SYLLABLES}),
    STEP_MS,
    READER,
)
