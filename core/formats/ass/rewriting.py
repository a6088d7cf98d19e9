"""A song back into the script that it came from. Only the rows of changed lines are touched."""

import re
from collections import defaultdict
from collections.abc import Iterator

from singline.core.formats.ass import karaoke
from singline.core.formats.ass.reading import (
    COPY,
    KEPT_ROW,
    TRANSLATION,
    Sung,
    is_generated,
    is_source,
    sung_events,
    title_of,
)
from singline.core.formats.ass.script import Event, Script
from singline.core.formats.ass.source import line_beats, line_event
from singline.core.formats.cues import Cue, song_of
from singline.core.formats.format import Written, one_row
from singline.core.layout.timing import TimedLine, timed_lines
from singline.core.song.document import Song


def _content(timed: TimedLine) -> tuple[object, ...]:
    return line_event(timed, True), timed.line.translation, timed.line.romanisation


def rewritten(song: Song, script: Script) -> Written:
    originals = {str(sung.event.row): sung for sung in sung_events(script)[0]}
    if not originals:
        return Written("\n".join(script.rows).encode())
    cues = sorted([sung.cue for sung in originals.values()], key=Cue.first_ms)
    as_read = timed_lines(song_of(cues, Song(language=song.language, recording=song.recording)))
    before = {timed.line.kept[KEPT_ROW]: timed for timed in as_read}

    # A new line takes after the one before it.
    now: dict[str, list[TimedLine]] = defaultdict(list)
    key = next(iter(originals))
    for timed in timed_lines(song):
        key = own if (own := timed.line.kept.get(KEPT_ROW, "")) in originals else key
        now[key].append(timed)

    changes: dict[int, list[Event]] = defaultdict(list)
    remarks: dict[str, None] = {}
    for key, sung in originals.items():
        if list(map(_content, now[key])) == [_content(before[key])]:
            continue
        for member in (sung, *[follower for _, follower in sung.followers]):
            changes[member.event.row] = []
        for timed in now[key]:
            for event in _events(timed, sung, before[key]):
                changes[event.row].append(event)
        if any(role != COPY and follower.parsed.tag for role, follower in sung.followers):
            remarks["The syllables of romanised rows moved with their lines, as wholes."] = None

    if any(is_source(originals[key].event) for key in originals if int(key) in changes):
        for event in script.events:
            if is_generated(event):
                changes[event.row] = []
                remarks["The effects showed the old times: apply the templates again."] = None
            elif is_source(event):
                sources = changes.get(event.row, [event])
                changes[event.row] = [source._replace(comment=False) for source in sources]

    rows = [
        new
        for at, row in enumerate(script.rows)
        for new in ([e.written(script.columns) for e in changes[at]] if at in changes else [row])
    ]
    text = "\n".join(rows)
    for name, old, value in (
        ("Title", title_of(script), song.title),
        ("Artist", script.info.get("artist", ""), song.artist),
    ):
        text = text if value == old else _with_info(text, name, value)
    return Written(text.encode(), tuple(remarks))


def _with_info(text: str, name: str, value: str) -> str:
    text = re.sub(rf"(?im)^{name}:.*\n", "", text, count=1)
    row = f"{name}: {one_row(value)}\n"
    return re.sub(r"(?i)\[script info\].*\n", lambda heading: heading[0] + row, text, count=1)


def _events(timed: TimedLine, sung: Sung, was: TimedLine) -> Iterator[Event]:
    """A line and its followers, with the original's lead-in, hold, style and tags."""
    own = line_event(timed)
    lead_in = max(was.start_ms - sung.event.start_ms, 0)
    start = max(own.start_ms - lead_in, 0)
    end = own.end_ms + max(sung.event.end_ms - was.end_ms, 0)
    beats = line_beats(timed, False)
    for role, member in ((COPY, sung), *sung.followers):
        second_row = timed.line.translation if role == TRANSLATION else timed.line.romanisation
        text = timed.line.text if role == COPY else second_row
        spelling = member.parsed.spelling
        if text != member.text or len(spelling) != len(text):
            opening = re.match(r"(?:\{[^{}]*\})*", spelling[0])
            spelling = list(map(karaoke.escaped, text))
            spelling[:1] = [(opening[0] if opening else "") + first for first in spelling[:1]]
        if role == COPY and beats:
            source = karaoke.karaoke_text(beats, start, member.parsed.tag or "k", spelling)
        else:
            source = (
                member.event.text if role != COPY and text == member.text else "".join(spelling)
            )
        if text:
            name = timed.line.voice if role == COPY else member.event.name
            yield member.event._replace(start_ms=start, end_ms=end, text=source, name=name)
