"""The word table: CSV with a row for each word."""

import csv
import io
import re
from itertools import groupby
from pathlib import Path

from singline.core.formats.cues import Fragment, by_pauses, cue_of_words, song_of
from singline.core.formats.format import (
    Feature,
    Format,
    Input,
    Loaded,
    Problem,
    Reader,
    Written,
    skipped,
)
from singline.core.formats.stamps import number, seconds, seconds_ms
from singline.core.song.document import Song, Stamp

COLUMNS = ("start", "end", "line", "word", "confidence")
_HEADER_WITHIN = 20  # rows

# A spreadsheet computes a cell that opens with one of = + - @. A word that could do so gets the
# usual apostrophe, as does one that only looks as if it had. `-ing` could at worst show as an
# error, so a space is enough: it is no part of any word, and the text stays as it was typed.
_FORMULA = re.compile(r"'*(?:=|[-+@].*[\d(|!=+*/^&:<>$%].|[-+@]+\d)")
_DASHED = re.compile(r"[-+@].*\w")


def _guarded(word: str) -> str:
    return "'" + word if _FORMULA.match(word) else " " + word if _DASHED.match(word) else word


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _write(song: Song, path: Path) -> Written:
    def cell(stamp: Stamp | None) -> str:
        return seconds(stamp.ms) if stamp else ""

    out = io.StringIO()
    table = csv.writer(out, lineterminator="\n")
    table.writerow(COLUMNS)
    for index, line in enumerate(song.lines):
        for word in line.words:
            start = word.start or (line.start if word is line.words[0] else None)
            end = word.end or (line.end if word is line.words[-1] else None)
            sure = "" if word.confidence is None else f"{word.confidence:.3f}"
            table.writerow((cell(start), cell(end), index, _guarded(word.text), sure))
    return Written(out.getvalue().encode())


def _header(file: Input) -> tuple[int, str, list[str]] | None:
    """The line that names the columns, its delimiter, and the names."""
    for line, row in enumerate(file.text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            names = [name.strip().strip('"').strip().lower() for name in row.split(delimiter)]
            if {"start", "word"} <= set(names):
                return line, delimiter, names
    return None


def _read(file: Input) -> Loaded:
    header = _header(file)
    assert header
    first, delimiter, names = header
    if twice := [name for name in COLUMNS if names.count(name) > 1]:
        raise file.error(f"has two columns named {twice[0]}")
    rows = file.text.split("\n")[first:]
    table = csv.reader(rows, delimiter=delimiter, skipinitialspace=True)
    words: list[tuple[str, Fragment]] = []
    problems: list[Problem] = []
    try:
        for cells in table:
            line = first + table.line_num
            row = dict(zip(names, map(str.strip, cells), strict=False))
            if any(map(str.strip, cells[len(names) :])):
                raise file.error(f"has more cells on line {line} than it has columns")
            if row.get("word") and row.get("start", "").lower() != "start":
                label = row.get("line") or (words[-1][0] if words else "")
                words.append((label, _fragment(file, line, row)))
            elif any(row.values()):
                problems.append(skipped(line, "a row with no word", delimiter.join(cells)))
    except csv.Error as error:
        raise file.error(f"is not a table after line {first + table.line_num}") from error
    lines = _by_label(words) if "line" in names else by_pauses([word for _, word in words])
    return Loaded(song_of(map(cue_of_words, lines)), tuple(problems))


def _fragment(file: Input, line: int, row: dict[str, str]) -> Fragment:
    times = {name: seconds_ms(cell) for name in ("start", "end") if (cell := row.get(name))}
    for name, ms in times.items():
        if ms is None:
            raise file.error(f"has {row[name][:20]!r} on line {line}, where seconds belong")
    sure = number(row.get("confidence", ""))
    return Fragment(
        _unguarded(row["word"]),
        times.get("start"),
        times.get("end"),
        confidence=float(sure) if sure is not None and 0 <= sure <= 1 else None,
    )


def _by_label(words: list[tuple[str, Fragment]]) -> list[list[Fragment]]:
    return [[word for _, word in group] for _, group in groupby(words, lambda item: item[0])]


FORMAT = Format(
    "csv",
    "Word table",
    (".csv",),
    _write,
    frozenset({Feature.LINE_ENDS, Feature.WORDS, Feature.WORD_ENDS, Feature.UNTIMED}),
    reader=Reader(_header, _read, "header row with the columns start and word"),
    timed=False,
)
