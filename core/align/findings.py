"""What a person should check, in words. The window imports this, so it stays light."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from singline.core.base.clock import clock_text
from singline.core.song.document import Finding, FindingKind, Line, Song, Span
from singline.core.song.review import is_doubtful, needs_review

DOUBTFUL_BELOW = 0.9

_QUOTED_CHARACTERS = 40

NO_SINGING = Finding(
    FindingKind.MISMATCH, "No singing of these lyrics was heard. Is this an instrumental?"
)
WRONG_LYRICS = Finding(
    FindingKind.MISMATCH,
    "The lyrics do not seem to match this recording, so the times are guesses. "
    "Are they another song's?",
)


def renewed(
    song: Song, untouched: set[int], unsung: Collection[int], extras: Sequence[Finding]
) -> Song:
    """With fresh findings, except for those on lines that were not timed again."""
    kept = [
        finding
        for finding in (song.findings if untouched else ())
        if finding.kind is not FindingKind.NOT_IN_SHEET and untouched.issuperset(finding.line_ids)
    ]
    doubts = _doubtful([line for line in song.lines if line.id not in untouched])
    return replace(song, findings=(*kept, *_not_sung(song, unsung), *extras, *doubts))


def _not_sung(song: Song, line_ids: Collection[int]) -> Iterator[Finding]:
    for unsung, group in groupby(song.lines, lambda line: line.id in line_ids):
        if unsung:
            lines = list(group)
            message = f"Not heard, and left untimed: {_described(lines)}."
            yield Finding(FindingKind.NOT_SUNG, message, tuple([line.id for line in lines]))


def not_in_sheet(span: Span, heard: str, repeats: Sequence[Line]) -> Finding:
    when = f"{clock_text(span.start_ms)} to {clock_text(span.end_ms)}"
    message = f"Singing from {when} is not in the lyrics"
    message += f"; heard {_quoted(heard)}" if heard else ""
    message += f"; it repeats {_described(repeats)}." if repeats else "."
    line_ids = tuple([line.id for line in repeats])
    return Finding(FindingKind.NOT_IN_SHEET, message, line_ids, *span, heard)


def _doubtful(lines: Sequence[Line]) -> Iterator[Finding]:
    for line in lines:
        if needs_review(line, DOUBTFUL_BELOW):
            words = " ".join(
                [word.text for word in line.words if is_doubtful(word, DOUBTFUL_BELOW)]
            )
            where = "" if words == line.text else f" in {_quoted(line.text)}"
            message = f"At {clock_text(line.start_ms or 0)}, unsure of {_quoted(words)}{where}."
            yield Finding(FindingKind.DOUBTFUL, message, (line.id,), line.start_ms, line.end_ms)


def _described(lines: Sequence[Line]) -> str:
    first = _quoted(lines[0].text)
    return first if len(lines) == 1 else f"{len(lines)} lines from {first}"


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _QUOTED_CHARACTERS else f'"{text[:_QUOTED_CHARACTERS]}..."'
