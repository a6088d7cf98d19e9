"""A song to a chart, on its maker's grid for as long as its times fit that."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from singline.core.base.wording import counted
from singline.core.formats.format import JOINER, Written, one_row, written_rows
from singline.core.formats.noted import noted
from singline.core.formats.stamps import number
from singline.core.formats.ultrastar import chart, tempo
from singline.core.formats.ultrastar.reading import sung_text
from singline.core.layout.flow import notes_of
from singline.core.layout.timing import TimedLine, timed_lines
from singline.core.song.document import Note, NoteKind, Song, Source
from singline.core.text.language_names import LANGUAGE_NAMES

_MARKS = {kind: mark for mark, kind in chart.KINDS.items()}
_BEAT_HEADERS = ("MEDLEYSTARTBEAT", "MEDLEYENDBEAT")


class _Phrase(NamedTuple):
    timed: TimedLine
    notes: list[tuple[Note, str]]


def _notes(timed: TimedLine) -> list[tuple[Note, str]]:
    notes: list[tuple[Note, str]] = []
    for beat in noted(timed):
        own = notes_of(beat) or [Note(beat.start_ms, beat.end_ms)]
        text = one_row(beat.text).replace(chart.HELD, JOINER + chart.HELD) or chart.HELD
        texts = [text, *[chart.HELD] * (len(own) - 1)]
        texts[-1] += beat.space
        notes += zip(own, texts, strict=True)
    # The maker's own spelling of held notes and spaces, while the words are theirs.
    theirs = timed.line.kept.get(chart.KEPT_TEXTS, "").split("\n")
    if _letters(theirs) == _letters([text for _, text in notes]):
        return [(note, text) for (note, _), text in zip(notes, theirs, strict=True)]
    return notes


def _letters(texts: list[str]) -> object:
    sung = list(map(sung_text, texts))
    return "".join(sung).split(), [re.sub(r"\W", "", text) for text in sung]


def _grid(theirs: chart.Grid | None, notes: list[Note], asked: str | None) -> chart.Grid:
    first_ms = min(note.start_ms for note in notes)
    if asked and (bpm := number(asked)):
        return chart.Grid(bpm, theirs.gap_ms if theirs else Decimal(first_ms))
    setters = {note.source for note in notes if note.pitch is not None}
    # What is only converted or corrected keeps its times, however fine a grid that takes.
    new_melody = Source.MODEL in setters or (Source.PERSON in setters and not theirs)
    playable = new_melody or asked is not None
    if theirs and playable and not tempo.is_makers(theirs):
        theirs = None
    if theirs:
        shift = first_ms - theirs.ms(theirs.beat(first_ms))
        for grid in (theirs, theirs._replace(gap_ms=theirs.gap_ms + shift)):
            if _holds(grid, notes):
                return grid
    return tempo.playable_grid(theirs, notes) if playable else tempo.fine_grid(theirs, first_ms)


def _holds(grid: chart.Grid, notes: list[Note]) -> bool:
    times = [ms for note in notes for ms in (note.start_ms, note.end_ms)]
    return all(abs(grid.ms(grid.beat(ms)) - ms) <= 1 or not ms for ms in times)


def _players(phrases: list[_Phrase], headers: dict[str, str]) -> dict[str, list[_Phrase]]:
    """Two at most. Lines with any other singer, or none, go to both."""
    voices = list(dict.fromkeys(filter(None, [p.timed.line.voice for p in phrases])))
    if len(voices) < 2:
        return {"".join(voices): phrases}
    theirs = [chart.singer(headers, player) or f"P{player}" for player in (1, 2)]
    voices.sort(key=lambda voice: bool(re.search(r"(?i)\b(?:both|all|and)\b|[&+]", voice)))
    pair = theirs if set(theirs) <= set(voices) and theirs[0] != theirs[1] else voices[:2]
    return {
        voice: [phrase for phrase in phrases if phrase.timed.line.voice != other]
        for voice, other in zip(pair, reversed(pair), strict=True)
    }


def _rows(phrases: list[_Phrase], grid: chart.Grid) -> Iterator[str]:
    starts: list[int] = []
    for note, _ in [each for phrase in phrases for each in phrase.notes]:
        starts.append(max([grid.beat(note.start_ms), *[last + 1 for last in starts[-1:]]]))
    at = 0
    for phrase in phrases:
        for note, text in phrase.notes:
            start, at = starts[at], at + 1
            end = min([max(grid.beat(note.end_ms), start + 1), *starts[at : at + 1]])
            unpitched = note.pitch is None and note.kind in (NoteKind.NORMAL, NoteKind.GOLDEN)
            pitch = 0 if note.pitch is None else note.pitch - chart.MIDDLE_C
            yield f"{'F' if unpitched else _MARKS[note.kind]} {start} {end - start} {pitch} {text}"
        if at < len(starts):
            kept = re.findall(r"-?\d{1,9}", phrase.timed.line.kept.get(chart.KEPT_BREAK, ""))
            beats = [grid.beat(int(ms)) for ms in kept]
            if not beats or not start <= beats[0] <= starts[at]:
                beats = [min(end + (starts[at] - end) // 3, grid.beat(grid.ms(end) + 1000))]
            yield f"- {' '.join(map(str, beats))}"


def _audio(song: Song, path: Path, headers: dict[str, str]) -> tuple[str, list[str]]:
    theirs = headers.get("AUDIO") or headers.get("MP3")
    if not song.recording:
        name = theirs or f"{path.stem}.mp3"
        return name, [] if theirs else [f"Games need the audio beside it, named {name}."]
    audio = Path(song.recording.path)
    beside = audio.parent == path.absolute().parent
    return audio.name, [] if beside else [f"Games need a copy of {audio.name} beside it."]


def write(song: Song, path: Path) -> Written:
    phrases = [_Phrase(timed, _notes(timed)) for timed in timed_lines(song)]
    notes = [note for phrase in phrases for note, _ in phrase.notes]
    theirs = chart.kept_headers(song)
    old = chart.grid_of(theirs)
    grid = _grid(old, notes, song.kept.get(chart.ASKED_BPM))
    players = _players(phrases, theirs)
    audio, remarks = _audio(song, path, theirs)

    headers = {"VERSION": "1.1.0"} | theirs
    headers |= {"TITLE": song.title or path.stem, "ARTIST": song.artist or "Unknown"}
    headers |= {"ALBUM": song.album, "ENCODING": "", "RELATIVE": ""}
    if not theirs.get("LANGUAGE"):
        headers["LANGUAGE"] = LANGUAGE_NAMES.get(song.language or "", "")
    if audio not in (theirs.get("MP3"), theirs.get("AUDIO")):
        headers |= {"MP3": audio, "AUDIO": audio}
    if grid != old:
        headers |= {"BPM": chart.spelt(grid.bpm), "GAP": chart.spelt(grid.gap_ms)}
    if not _holds(grid, notes):
        remarks.append(f"Times are rounded to beats of {grid.step_ms:.0f} ms.")
    if old and grid.bpm != old.bpm:
        remarks.append(f"The tempo is now {headers['BPM']}, in place of {theirs['BPM']}.")
        for name in _BEAT_HEADERS:
            if beat := number(theirs.get(name, "")):
                headers[name] = str(grid.beat(old.ms(int(beat))))
    headers |= {f"P{player}": voice for player, voice in enumerate(players, 1) if voice}

    rows = [f"#{name}:{one_row(value)}" for name, value in headers.items() if value]
    for player, own in enumerate(players.values(), 1):
        rows += [f"P{player}"] * (len(players) > 1) + list(_rows(own, grid))
    written = written_rows([*rows, "E"], *remarks, *_remarks(phrases, players))
    return written._replace(exact=True)  # its step is its own, and a remark has given it


def _remarks(phrases: list[_Phrase], players: dict[str, list[_Phrase]]) -> Iterator[str]:
    if unpitched := sum(note.pitch is None for phrase in phrases for note, _ in phrase.notes):
        yield f"Games will not score {counted(unpitched, 'note')} with no pitch."
    if any(not phrase.timed.worded for phrase in phrases):
        yield "Words with no times of their own were spread evenly over their lines."
    if sum(map(len, players.values())) > len(phrases):
        yield "A duet has two singers, so both sing the lines that are neither's."
    if any(
        one.notes[-1][0].end_ms > other.notes[0][0].start_ms
        for own in players.values()
        for one, other in pairwise(own)
    ):
        yield "Overlapping lines of one singer were shortened or delayed."
