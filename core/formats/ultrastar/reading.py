"""A chart to a song."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from singline.core.formats.cues import Cue, Fragment, song_of
from singline.core.formats.format import JOINER, Input, Loaded, Problem, skipped
from singline.core.formats.stamps import number
from singline.core.formats.ultrastar import chart
from singline.core.song.document import Note, Recording, Song

_BREAK = re.compile(rf"\s*-\s*+(?:{chart.WHOLE}(?:\s+{chart.WHOLE})?)?\s*")
_PLAYER = re.compile(r"\s*P\s*(\d)\s*", re.IGNORECASE)
_TEMPO = re.compile(rf"\s*B\s*{chart.WHOLE}\s+(\S+)\s*", re.IGNORECASE)
_DECLARED = re.compile(rb"#ENCODING *: *([\w-]+)", re.IGNORECASE)
_HOLDS = re.compile(f"(?<!{JOINER}){chart.HELD}")


@dataclass
class _Phrase:
    player: int
    notes: list[tuple[Note, str]] = field(default_factory=list)
    break_ms: list[int] = field(default_factory=list)


def _as_declared(file: Input) -> Input:
    """An editor that saves as Unicode leaves the old `#ENCODING` row in place."""
    if not file.encoding and (declared := _DECLARED.search(file.data)):
        try:
            file.data.decode()
        except UnicodeError:
            with suppress(LookupError):
                name = codecs.lookup(declared[1].decode()).name
                return file if name == "utf-8" else replace(file, encoding=name)
    return file


def read(file: Input) -> Loaded:
    file = _as_declared(file)
    headers = chart.headers_in(row for _, row in file.rows)
    if not (grid := chart.grid_of(headers)):
        raise file.error("is an UltraStar chart with no usable #BPM or #GAP")
    relative = headers.get("RELATIVE", "").lower() in ("yes", "true")
    phrases, offset = [_Phrase(0)], 0
    problems: list[Problem] = []
    ended = False
    # A space at a note's end closes a word, unless some editor has put one on every row.
    padded = all(row.endswith(" ") for _, row in file.rows[:-1] if row)
    for line, row in file.rows:
        row = row.removesuffix(" ") if padded else row
        if not row.strip() or row.lstrip().startswith("#"):
            continue
        if ended:
            problems.append(skipped(line, "everything after the closing E", row))
            break
        if note := chart.NOTE.fullmatch(row):
            beat, length, pitch = int(note[2]) + offset, max(int(note[3]), 0), int(note[4])
            times = max(grid.ms(beat), 0), max(grid.ms(beat + length), 0)
            kind = chart.KINDS[note[1].upper()]
            phrases[-1].notes.append((Note(*times, chart.MIDDLE_C + pitch, kind), note[5] or ""))
        elif pause := _BREAK.fullmatch(row):
            beats = [int(beat) for beat in pause.groups() if beat]
            phrases[-1].break_ms = [grid.ms(b + offset) for b in beats[: 1 if relative else 2]]
            offset += sum(beats[-1:]) if relative else 0
            phrases.append(_Phrase(phrases[-1].player))
        elif player := _PLAYER.fullmatch(row):
            phrases.append(_Phrase(int(player[1])))
            offset = 0
        elif (tempo := _TEMPO.fullmatch(row)) and (bpm := number(tempo[2])) and bpm >= 1:
            grid = chart.Grid(bpm, grid.gap_ms + int(tempo[1]) * (grid.step_ms - 15000 / bpm))
            problems.append(Problem(line, "the tempo changes here, which newer games ignore"))
        elif not (ended := row.strip().upper() == "E"):
            problems.append(skipped(line, "a row that is not a note", row))

    cues = sorted([_cue(phrase, headers) for phrase in phrases if phrase.notes], key=Cue.first_ms)
    audio = file_in(file.path.absolute().parent, headers.get("AUDIO") or headers.get("MP3", ""))
    about = Song(
        title=headers.get("TITLE", ""),
        artist=headers.get("ARTIST", ""),
        album=headers.get("ALBUM", ""),
        recording=Recording(str(audio)) if audio else None,
        kept=chart.keeping(headers),
    )
    return Loaded(song_of(cues, about), tuple(problems))


def file_in(folder: Path, name: str) -> Path | None:
    """Only a file that lies beside the chart: a chart cannot send Singline anywhere else."""
    with suppress(OSError, ValueError):
        path = folder / name
        if not re.search(r"[/\\:]", name) and path.is_file() and not path.is_symlink():
            return path
    return None


def sung_text(text: str) -> str:
    return _HOLDS.sub("", text)


def _cue(phrase: _Phrase, headers: dict[str, str]) -> Cue:
    fragments: list[Fragment] = []
    for note, spelling in phrase.notes:
        text = sung_text(spelling)
        prolongs = not text.strip() or (text != spelling and not any(map(str.isalnum, text)))
        if prolongs and fragments:
            last = fragments.pop()
            before = last.text.rstrip() if text.strip() or last.text[-1:] == text[:1] else last.text
            fragments.append(
                last._replace(text=before + text, end_ms=note.end_ms, notes=(*last.notes, note))
            )
        else:
            doubled = bool(fragments) and fragments[-1].text.endswith(" ")
            text = text.lstrip(" ") if doubled else text
            fragments.append(Fragment(text, note.start_ms, note.end_ms, notes=(note,)))
    if len(fragments) > 1 and not fragments[0].text.strip():  # the line opens on a held note
        held, first, *rest = fragments
        fragments = [first._replace(start_ms=held.start_ms, notes=held.notes + first.notes), *rest]
    names = [chart.singer(headers, player) or f"P{player}" for player in (1, 2)]
    voices = {0: chart.singer(headers, 1), 1: names[0], 2: names[1], 3: " & ".join(names)}
    kept = {
        chart.KEPT_TEXTS: "\n".join([spelling for _, spelling in phrase.notes]),
        chart.KEPT_BREAK: " ".join(map(str, phrase.break_ms)),
    }
    return Cue(fragments, voice=voices.get(phrase.player, f"P{phrase.player}"), kept=kept)
