"""Plain karaoke events: one for each line, at its own times, as Aegisub's templates want them."""

from collections.abc import Iterator
from pathlib import Path

from singline.core.formats.ass.karaoke import FILL_LEFTWARDS, escaped, karaoke_text
from singline.core.formats.ass.script import STEP_MS, Event, script_rows
from singline.core.formats.format import Written, written_rows
from singline.core.layout.direction import reads_leftwards
from singline.core.layout.flow import Grain, flow, flow_apart
from singline.core.layout.timing import Beat, TimedLine, rounded, timed_lines
from singline.core.song.document import Song

RIGHT_TO_LEFT = "Default RTL"
SECOND_ROWS = ("Romanisation", "Translation")


def line_beats(timed: TimedLine, overlapping: bool) -> list[Beat]:
    if not timed.worded:
        return []
    if overlapping:
        return [beat for run in flow_apart(timed.beats, STEP_MS) for beat in run]
    return flow(timed.beats, STEP_MS, Grain.MORAE)


def line_event(timed: TimedLine, overlapping: bool = False) -> Event:
    """`overlapping` lets backing words keep their times, with a tag that templates do not know."""
    beats = line_beats(timed, overlapping)
    start = min([rounded(timed.start_ms, STEP_MS), *[beat.start_ms for beat in beats]])
    end = max([rounded(timed.end_ms, STEP_MS), start + STEP_MS, *[beat.end_ms for beat in beats]])
    text = karaoke_text(beats, start) if beats else escaped(timed.line.text)
    return Event(start, end, text, name=timed.line.voice)


def with_second_rows(event: Event, timed: TimedLine) -> Iterator[Event]:
    yield event
    texts = timed.line.romanisation, timed.line.translation
    for style, text in zip(SECOND_ROWS, texts, strict=True):
        if text:
            yield event._replace(style=style, text=escaped(text))


def plain_style(name: str) -> str:
    size, edge, margin = (
        (44, 8, 40 + 56 * SECOND_ROWS.index(name)) if name in SECOND_ROWS else (72, 2, 60)
    )
    colours = "&H00FFFFFF,&H00FFFFFF" if name in SECOND_ROWS else "&H001AC2FF,&H00FFFFFF"
    encoding = 1 if name == "Default" else -1  # -1 has libass find each line's direction
    return (
        f"Style: {name},Arial,{size},{colours},&H00000000,&H80000000,-1,0,0,0,100,100,0,0,1,4,0,"
        f"{edge},60,60,{margin},{encoding}"
    )


def about(song: Song) -> dict[str, object]:
    return {"Title": song.title, "Artist": song.artist}


def write_plain(song: Song, path: Path) -> Written:
    events: list[Event] = []
    for timed in timed_lines(song):
        event = line_event(timed)
        if reads_leftwards(timed.line.text):
            event = event._replace(style=RIGHT_TO_LEFT, text=f"{{{FILL_LEFTWARDS}}}{event.text}")
        events += with_second_rows(event, timed)
    styles = map(plain_style, dict.fromkeys(["Default", *[event.style for event in events]]))
    info = about(song) | {"PlayResX": 1920, "PlayResY": 1080, "WrapStyle": 0}
    return written_rows(script_rows(info, list(styles), events))
