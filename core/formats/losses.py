"""What a song holds that a format does not keep."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from singline.core.base.wording import counted
from singline.core.formats.format import Feature, Format, Written
from singline.core.layout.timing import first_time
from singline.core.song.document import Line, Song, Source, Stamp


def _features(line: Line) -> Iterator[Feature]:
    parts = line.syllables
    held = {
        Feature.LINE_ENDS: line.end_ms is not None and "lrc.end" not in line.kept,
        Feature.WORDS: any(word.start for word in line.words[1:]),
        Feature.WORD_ENDS: any(
            one.end and other.start and one.end.ms < other.start.ms
            for one, other in pairwise(parts)
        ),
        Feature.SYLLABLES: any(part.start for word in line.words for part in word.syllables[1:]),
        Feature.VOICES: line.voice,
        Feature.BACKING: _backing_is_lost(line),
        Feature.READINGS: any(part.reading for part in parts),
        Feature.TRANSLATIONS: line.translation or line.romanisation,
        Feature.NOTES: any(part.notes for part in parts),
    }
    return (feature for feature, present in held.items() if present)


def _backing_is_lost(line: Line) -> bool:
    """Brackets go on marking it, so long as it is sung in its turn."""
    if not any(word.backing for word in line.words):
        return False
    times = [ms for word in line.words if word.span for ms in word.span]
    return times != sorted(times) or not any(bracket in line.text for bracket in "(（[")


def _out_of_order(line: Line) -> bool:
    parts = [part for word in line.words if not word.backing for part in word.syllables]
    times = [stamp.ms for part in parts for stamp in (part.start, part.end) if stamp]
    return times != sorted(times)


def _exact_times(stamps: Iterable[Stamp | None]) -> set[int]:
    """The model's times do not count: they are less exact than any format's step."""
    return {stamp.ms for stamp in stamps if stamp and stamp.source is not Source.MODEL}


class Contents:
    """Gone through once, for any number of formats."""

    def __init__(self, song: Song) -> None:
        lines = [line for line in song.lines if line.words]
        timed = [line for line in lines if first_time(line) is not None]
        self._untimed = len(lines) - len(timed)
        self._features = {feature for line in timed for feature in _features(line)}
        self._disordered = sum(map(_out_of_order, timed))
        self._all_times = _exact_times(stamp for line in timed for stamp in line.stamps)
        self._line_times = _exact_times(
            stamp for line in timed for stamp in (line.start, line.end, line.words[0].start)
        )

    def lost_in(self, format: Format, written: Written) -> list[str]:
        """A sentence for each kind of loss."""
        lost, keeps_words = self._features - format.keeps, Feature.WORDS in format.keeps
        if Feature.WORDS in lost:
            lost -= {Feature.WORD_ENDS, Feature.SYLLABLES}
        report = []
        if lost:
            report.append(f"Not kept: {', '.join(f.value for f in Feature if f in lost)}.")
        if Feature.WORDS in lost and format.worded_twin:
            report.append(f"For word times, choose {format.worded_twin}.")
        if Feature.UNTIMED not in format.keeps and self._untimed:
            report.append(f"Left out {counted(self._untimed, 'untimed line')}.")
        times = self._all_times if keeps_words else self._line_times
        if format.step_ms > 1 and not written.exact and any(ms % format.step_ms for ms in times):
            report.append(f"Times are rounded to {format.step_ms} ms.")
        if self._disordered and keeps_words and format.timed:
            where = counted(self._disordered, "line")
            report.append(f"Words that overlap or are out of order were moved in {where}.")
        return [*report, *written.remarks]
