"""Praat TextGrid: interval tiers of lines, words and syllables."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from singline.core.formats.cues import Cue, Fragment, for_sheet, song_of
from singline.core.formats.format import (
    Feature,
    Format,
    Input,
    Loaded,
    Reader,
    Written,
    one_row,
    skipped,
    written_rows,
)
from singline.core.formats.stamps import seconds, seconds_ms
from singline.core.layout.flow import Grain, flow, lanes, last_ms
from singline.core.layout.timing import timed_lines
from singline.core.song.document import Song

_SIGN = re.compile(r'\s*File type\s*=\s*"ooTextFile', re.IGNORECASE)
# Only strings and free-standing numbers count, which makes the long and short forms the same.
_TOKEN = re.compile(
    r'"((?:[^"]|"")*+)"|\[[^\]\n]{0,20}\]|!.*|(?<![\w.])(-?[\d.,]+(?:e[-+]?\d+)?)', re.I
)
_TEXT, _NUMBER = 1, 2  # its groups
_LEVELS = {
    "lines": r"lines?|phrases?|sentences?|utterances?|lyrics|transcript\w*",
    "words": r"words?|mots?|tokens?|ort(?:-mau)?",
    "syllables": r"syl\w*",
    "phones": r"phone\w*|segments?|mau",
}
_NAME = re.compile(
    rf"(?:(.*?)[-_ ]+)??(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _LEVELS.items())})( \d+)?", re.I
)


class _Interval(NamedTuple):
    start_ms: int
    end_ms: int
    text: str


class _Tier(NamedTuple):
    name: str
    line: int
    intervals: list[_Interval]  # those with text; a tier of points has none
    empty: bool


def _tiers(file: Input) -> Iterator[_Tier]:
    tokens = (token for token in _TOKEN.finditer(file.text) if token.lastindex)
    line, position = 1, 0

    def take(group: int) -> str:
        nonlocal line, position
        token = next(tokens, None)
        if token:
            line, position = line + file.text.count("\n", position, token.start()), token.start()
        if not token or token[group] is None:
            raise file.error(f"is a TextGrid that is cut short or damaged at line {line}")
        return token[group].replace('""', '"')

    def time() -> int:
        if (ms := seconds_ms(take(_NUMBER))) is None:
            raise file.error(f"has something other than a time on line {line}")
        return ms

    def size() -> int:
        _start, _end, items = time(), time(), time() // 1000
        return items

    _file_type, kind = take(_TEXT), take(_TEXT)
    if kind.lower() != "textgrid":
        raise file.error("is a Praat file, but not a TextGrid")
    for _ in range(size()):
        spans, name, first = take(_TEXT).lower() == "intervaltier", take(_TEXT), line
        items = [
            _Interval(time(), time() if spans else 0, for_sheet(take(_TEXT)).strip())
            for _ in range(size())
        ]
        labelled = sorted(item for item in items if item.text)
        yield _Tier(name.strip('" '), first, labelled if spans else [], not labelled)


def _read(file: Input) -> Loaded:
    tiers = list(_tiers(file))
    groups: dict[tuple[str, str], dict[str, _Tier]] = {}
    for tier in tiers:
        name = _NAME.fullmatch(tier.name[:200])
        if tier.intervals and name and not name["phones"]:
            level = next(level for level in _LEVELS if name[level])
            groups.setdefault((name[1] or "", name.groups()[-1] or ""), {}).setdefault(level, tier)
    # With no telling name, the tier with the longest labels is taken for the lines.
    others = [t for t in tiers if t.intervals and not _NAME.fullmatch(t.name[:200])]
    if not groups and others:
        longest = max(
            others, key=lambda t: sum(len(i.text) for i in t.intervals) / len(t.intervals)
        )
        groups["", ""] = {"lines": longest}

    cues: list[Cue] = []
    used = {tier.line for group in groups.values() for tier in group.values()}
    unused = [tier for tier in tiers if tier.line not in used and not tier.empty]
    problems = [skipped(tier.line, "a tier", tier.name or "(no name)") for tier in unused]
    for (voice, _), group in groups.items():
        outer, *inner = [group[level] for level in _LEVELS if level in group]
        for interval in outer.intervals:
            parts = [_within(tier.intervals, interval) for tier in inner]
            fragments = _fitted(interval, parts[::-1] + [[interval]] * ("lines" not in group))
            if fragments is None and any(parts):
                problems.append(skipped(inner[0].line, "labels that do not match", interval.text))
            cues.append(Cue(fragments or [Fragment(interval.text)], *interval[:2], voice))
    return Loaded(song_of(sorted(cues, key=Cue.first_ms)), tuple(problems))


def _within(intervals: list[_Interval], outer: _Interval) -> list[_Interval]:
    first, stop = (
        bisect_left(intervals, 2 * ms, key=lambda i: i.start_ms + i.end_ms) for ms in outer[:2]
    )
    return intervals[first:stop]


def _fitted(outer: _Interval, choices: list[list[_Interval]]) -> list[Fragment] | None:
    """The line's own text, cut by the finest tier that spells it or has as many words."""
    words = [word.start() for word in re.finditer(r"\S+", outer.text)]
    ways = [(parts, _places(outer.text, parts)) for parts in choices]
    for parts, places in [*ways, *[(parts, words) for parts in choices[-1:]]]:
        if parts and len(parts) == len(places):
            cuts = [0, *places[1:], None]
            return [
                Fragment(outer.text[cuts[n] : cuts[n + 1]], *p[:2]) for n, p in enumerate(parts)
            ]
    return None


def _places(text: str, parts: list[_Interval]) -> list[int]:
    """Where each label is in the text. Aligners' labels often lack its case and punctuation."""
    lower = "".join([letter.lower()[0] for letter in text])
    places, position = [], 0
    with suppress(ValueError):
        for part in parts:
            place = lower.index("".join([letter.lower()[0] for letter in part.text]), position)
            opening = re.search(r"(?<=\s)[^\w\s]+$", text[position:place])
            places.append(place - len(opening[0]) if opening else place)
            position = place + len(part.text)
    return places


def _tier_rows(name: str, intervals: list[_Interval], end_ms: int) -> list[str]:
    filled: list[_Interval] = []
    for interval in [*intervals, _Interval(end_ms, end_ms, "")]:
        filled += _Interval(filled[-1].end_ms if filled else 0, interval.start_ms, ""), interval
    filled = [interval for interval in filled if interval.end_ms > interval.start_ms]
    rows = ['class = "IntervalTier"', f"name = {_quoted(name)}", *_bounds(0, end_ms)]
    rows.append(f"intervals: size = {len(filled)}")
    for number, (start, end, text) in enumerate(filled, 1):
        rows.append(f"intervals [{number}]:")
        rows += [f"    {row}" for row in (*_bounds(start, end), f"text = {_quoted(text)}")]
    return rows


def _bounds(start_ms: int, end_ms: int) -> list[str]:
    return [f"xmin = {seconds(start_ms)}", f"xmax = {seconds(end_ms)}"]


def _quoted(text: str) -> str:
    return '"' + one_row(text).replace('"', '""') + '"'


def _write(song: Song, path: Path) -> Written:
    tiers: dict[str, list[_Interval]] = {}
    for voice, lane in lanes(timed_lines(song)):
        prefix = f"{voice} - " if voice else ""
        suffix = next(
            tail for n in count(1) if f"{prefix}lines{(tail := f' {n}' * (n > 1))}" not in tiers
        )
        lines = [_Interval(t.start_ms, last_ms(t), t.line.text) for t in lane]
        tiers[f"{prefix}lines{suffix}"] = lines
        for level, grain in (("words", Grain.WORDS), ("syllables", Grain.SYLLABLES)):
            beats = [beat for t in lane if t.worded for beat in flow(t.beats, 1, grain)]
            tiers[prefix + level + suffix] = [
                _Interval(b.start_ms, b.end_ms, b.text) for b in beats
            ]
    ends = [tier[-1].end_ms for tier in tiers.values() if tier]
    end_ms = max([*ends, song.recording.duration_ms if song.recording else 0])
    rows = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *_bounds(0, end_ms)]
    rows += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        rows.append(f"    item [{number}]:")
        rows += [f"        {row}" for row in _tier_rows(name, intervals, end_ms)]
    return written_rows([row and row + " " for row in rows])  # Praat ends each value with a space


FORMAT = Format(
    "textgrid",
    "Praat TextGrid",
    (".textgrid",),
    _write,
    frozenset(
        {Feature.LINE_ENDS, Feature.WORDS, Feature.WORD_ENDS, Feature.SYLLABLES, Feature.VOICES}
    ),
    reader=Reader(lambda file: _SIGN.match(file.text), _read, 'first row File type = "ooTextFile"'),
    spelt_suffix=".TextGrid",
)
