"""What an alignment left to check: a short list for people, and all of it for programs."""

from collections import Counter
from pathlib import Path

import msgspec

from singline.core.base.files import write_atomically
from singline.core.song.document import Aside, AsideKind, FindingKind, Song, Stamp
from singline.core.text.sheet import describe_asides

_SHOWN_OF_A_KIND = 5


def summary(song: Song) -> list[str]:
    words = list(song.words)
    timed = sum(word.start is not None for word in words)
    lines = [f"Timed {timed:,} of {len(words):,} words with {song.model}.", *describe_asides(song)]
    seen: Counter[FindingKind] = Counter()
    for finding in song.findings:
        seen[finding.kind] += 1
        if seen[finding.kind] <= _SHOWN_OF_A_KIND:
            label = "Warning" if finding.kind is FindingKind.MISMATCH else "Check"
            lines.append(f"{label}: {finding.message}")
    if hidden := sum(max(0, count - _SHOWN_OF_A_KIND) for count in seen.values()):
        lines.append(f"And {hidden} more to check, listed in the window and by --report.")
    if not song.findings:
        lines.append("No line is doubtful.")
    return lines


def write_report(song: Song, path: Path) -> None:
    """Times are in seconds, and lines are counted from 0, as in the word table."""
    numbers = {line.id: number for number, line in enumerate(song.lines)}
    report = {
        "model": song.model,
        "language": song.language,
        "findings": [
            {
                "kind": finding.kind,
                "message": finding.message,
                "lines": [numbers[line_id] for line_id in finding.line_ids if line_id in numbers],
                "start": _seconds(finding.start_ms),
                "end": _seconds(finding.end_ms),
                "heard": finding.heard,
            }
            for finding in song.findings
        ],
        "set_aside": [
            {"kind": row.kind, "text": row.text}
            for row in song.rows
            if isinstance(row, Aside) and row.kind is not AsideKind.BLANK
        ],
        "words": [
            {
                "line": numbers[line.id],
                "word": word.text,
                "start": _seconds(word.start),
                "end": _seconds(word.end),
                "confidence": word.confidence,
                "unclear": word.unclear,
            }
            for line in song.lines
            for word in line.words
        ],
    }
    write_atomically(path, msgspec.json.format(msgspec.json.encode(report)) + b"\n")


def _seconds(time: Stamp | int | None) -> float | None:
    return None if time is None else (time.ms if isinstance(time, Stamp) else time) / 1000
