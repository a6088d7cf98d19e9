"""Whether a timed song may go to players unheard, or should be held for a person."""

from statistics import median

from singline.core.align.findings import DOUBTFUL_BELOW
from singline.core.base.clock import clock_text
from singline.core.song.document import Song, Source
from singline.core.song.review import is_doubtful, open_findings

_MOST_DOUBTFUL_SHARE = 0.1
_MOST_DRIFT_MS = 3000


def doubt(song: Song, given: Song) -> str:
    """The reason to hold `song`, which was timed from `given`, or nothing."""
    if findings := open_findings(song):
        more = f" And {len(findings) - 1} more." if findings[1:] else ""
        return findings[0].message + more
    words = list(song.words)
    unreviewed = [word for line in song.lines if not line.reviewed for word in line.words]
    unsure = sum(is_doubtful(word, DOUBTFUL_BELOW) for word in unreviewed)
    if unsure > _MOST_DOUBTFUL_SHARE * len(words):
        return f"The model is unsure of {unsure:,} of the {len(words):,} words."
    return _disagreement(song, given)


def _disagreement(song: Song, given: Song) -> str:
    """A line-synced file is a second opinion, though it may be early or late throughout."""
    theirs = {
        line.id: line.start.ms
        for line in given.lines
        if line.start and line.start.source is Source.IMPORT
    }
    pairs = [
        (theirs[line.id], line.start_ms)
        for line in song.lines
        if line.id in theirs and line.start_ms is not None
    ]
    if not pairs:
        return ""
    usual = median(ours - their for their, ours in pairs)
    their, ours = max(pairs, key=lambda pair: abs(pair[1] - pair[0] - usual))
    if abs(ours - their - usual) <= _MOST_DRIFT_MS:
        return ""
    return f"The lyrics put a line at {clock_text(their)}, and the model at {clock_text(ours)}."
