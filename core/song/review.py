"""Which lines need a person's ear, and accepting them."""

from collections.abc import Collection

from msgspec.structs import replace

from singline.core.song.document import Finding, FindingKind, Line, Song, Word
from singline.core.song.parts import Part
from singline.core.song.retime import pin

_ABOUT_ITS_LINES = (FindingKind.NOT_SUNG, FindingKind.AUDIO_CHANGED)


def is_doubtful(word: Word, below: float) -> bool:
    start = word.start
    unsure = word.confidence is not None and word.confidence < below
    return word.unclear or (unsure and start is not None and not start.pinned)


def needs_review(line: Line, below: float) -> bool:
    return not line.reviewed and any(is_doubtful(word, below) for word in line.words)


def flagged_lines(song: Song) -> set[int]:
    return {i for f in song.findings if f.kind in _ABOUT_ITS_LINES for i in f.line_ids}


def open_findings(song: Song) -> list[Finding]:
    """Those that still stand. Doubt is left out, since the words themselves record it."""
    line_ids = {line.id for line in song.lines}
    return [
        finding
        for finding in song.findings
        if finding.kind is not FindingKind.DOUBTFUL
        and not (finding.kind is FindingKind.NOT_SUNG and line_ids.isdisjoint(finding.line_ids))
    ]


def accept(song: Song, line_ids: Collection[int]) -> Song:
    """Pin these lines as they stand, and close the findings that were about them."""
    song = pin(song, [Part(line_id) for line_id in line_ids])
    lines = [line for line in song.lines if line.id in line_ids]
    song = song.with_lines({line.id: replace(line, reviewed=True) for line in lines})
    findings = []
    for finding in song.findings:
        left = tuple([line_id for line_id in finding.line_ids if line_id not in line_ids])
        if finding.kind is FindingKind.NOT_IN_SHEET or left == finding.line_ids:
            findings.append(finding)
        elif left:
            findings.append(replace(finding, line_ids=left))
    return replace(song, findings=tuple(findings))


def dismiss(song: Song, finding: Finding) -> Song:
    return replace(song, findings=tuple([other for other in song.findings if other != finding]))
