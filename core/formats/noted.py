"""A line as the formats that hold notes see it."""

from singline.core.layout.flow import Grain, flow
from singline.core.layout.timing import Beat, TimedLine
from singline.core.song.document import Source


def noted(timed: TimedLine) -> list[Beat]:
    """An untimed word stands alone, so that no note is stretched over it.

    In a chart that was imported, though, one note may hold several words.
    """
    imported = any(note.source is Source.IMPORT for beat in timed.beats for note in beat.notes)
    return flow(timed.beats, 1, Grain.MORAE if imported else Grain.ESTIMATES)
