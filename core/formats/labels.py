"""Audacity labels: a file for the words, or one for the lines."""

import re
from pathlib import Path

from singline.core.formats.cues import Cue, Fragment, by_pauses, cue_of_words, song_of, unspaced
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
from singline.core.formats.stamps import seconds_ms
from singline.core.layout.flow import Grain, flow
from singline.core.layout.timing import timed_lines
from singline.core.song.document import Song

_SECONDS = r'"?(-?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?)"?'
# Tabs, or what an editor or a spreadsheet makes of them.
_LABEL = re.compile(
    rf"\s*+{_SECONDS}(\t| (?= )|;|,(?=\d+\.))\s*+{_SECONDS}(?:(?:\2|\t| )(.*))?", re.ASCII
)
_LONGEST_USUAL_WORD_MS = 1500


def _content(file: Input) -> list[tuple[int, str]]:
    """Rows that open with a backslash hold a label's frequency range."""
    return [(line, row) for line, row in file.rows if row.strip() and not row.startswith("\\")]


def _recognises(file: Input) -> bool:
    rows = _content(file)
    return sum(bool(_LABEL.fullmatch(row)) for _, row in rows) * 2 > len(rows)


def _read(file: Input) -> Loaded:
    labels, problems = [], []
    for line, row in _content(file):
        label = _LABEL.fullmatch(row)
        start, end = (seconds_ms(label[1]), seconds_ms(label[3])) if label else (None, None)
        text = (label[4] or "").strip() if label else ""
        if text and start is not None and end is not None:
            text = text[1:-1].replace('""', '"') if row.startswith('"') and text[2:] else text
            labels.append(Fragment(text, start, end if end > start else None))
        else:
            problems.append(skipped(line, "a row that is not a label with text", row))
    labels.sort(key=lambda label: label.start_ms or 0)
    lengths = [label.end_ms - (label.start_ms or 0) for label in labels if label.end_ms]
    single = sum(len(label.text.split()) == 1 for label in labels) > 0.8 * len(labels)
    spaceless = any(unspaced(label.text[0]) for label in labels)  # then a line looks like a word
    if single and not (spaceless and sum(lengths) > len(lengths) * _LONGEST_USUAL_WORD_MS):
        cues = list(map(cue_of_words, by_pauses(labels)))
    else:
        cues = [Cue([Fragment(label.text)], label.start_ms, label.end_ms) for label in labels]
    return Loaded(song_of(cues), tuple(problems))


def _written(labels: list[tuple[int, int, str]], *remarks: str) -> Written:
    rows = [
        f"{start / 1000:.6f}\t{end / 1000:.6f}\t" + one_row(text).replace("\t", " ")
        for start, end, text in sorted(labels, key=lambda label: label[0])
    ]
    return written_rows(rows, *remarks)


def _write_words(song: Song, path: Path) -> Written:
    beats = [beat for timed in timed_lines(song) for beat in flow(timed.beats, 1, Grain.WORDS)]
    return _written([(b.start_ms, b.end_ms, b.text) for b in beats], "Not kept: line breaks.")


def _write_lines(song: Song, path: Path) -> Written:
    return _written([(t.start_ms, t.end_ms, t.line.text) for t in timed_lines(song)])


_READER = Reader(_recognises, _read, "row of two times and a label, between tabs")
_WORD_TIMES = frozenset({Feature.LINE_ENDS, Feature.WORDS, Feature.WORD_ENDS})
WORDS = Format("labels", "Audacity labels", (".txt",), _write_words, _WORD_TIMES, reader=_READER)
LINES = Format(
    "labels-lines",
    "Audacity labels, one for each line",
    (".txt",),
    _write_lines,
    frozenset({Feature.LINE_ENDS}),
    reader=_READER,
)
