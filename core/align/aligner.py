"""Times a song from a hearing: search, refine, place, and say what to check."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from singline.core.align import extras, findings, lanes
from singline.core.align.bands import banded
from singline.core.align.confidence import confidences
from singline.core.align.ctc_lattice import CtcLattice
from singline.core.align.head import STEP_MS, Evidence, head_for, head_inputs, run_head
from singline.core.align.lattice import Lattice
from singline.core.align.passage import Passage
from singline.core.align.placing import clear, place
from singline.core.align.refine import refine
from singline.core.align.script import Phrase, phrases_of
from singline.core.align.search import Found, search, with_hints_on_time
from singline.core.align.transducer_lattice import TransducerLattice
from singline.core.base.clock import samples_to_ms
from singline.core.base.progress import Progress
from singline.core.models.ctc import Ctc
from singline.core.models.hearing import RATE, Floats, Heard, Hearing
from singline.core.models.parakeet import Parakeet
from singline.core.song.document import Finding, FindingKind, Line, Song, Span
from singline.core.text.language import detect_language
from singline.core.text.paragraphs import break_at_pauses
from singline.core.text.syllables import syllabify_line

_SKIP_OPENING = 12.0
_MISMATCH_CONFIDENCE = 0.1
_LEAST_HEARD_WORDS = 3


class Activity(NamedTuple):
    """The chance that someone is singing, step by step."""

    start_ms: int
    step_ms: int
    values: Floats


class Aligner:
    """`origin_ms` is where the hearing starts in the song's clock."""

    def __init__(self, hearing: Hearing, origin_ms: int = 0, evidence: Evidence | None = None):
        self.hearing = hearing
        self._origin_ms = origin_ms
        self._whole = Span(origin_ms, origin_ms + samples_to_ms(hearing.samples, RATE))
        self._evidence = evidence or run_head(head_for(hearing), *head_inputs(hearing))
        self._lattice = _lattice_for(hearing, self._evidence)
        self._warm = False

    def warm(self, song: Song) -> None:
        """Score the lyrics ahead of time, so that `resolve` has only to search."""
        song = _ready(song, {line.id for line in song.lines})
        phrases = self._phrases(song, song.lines, False) or self._phrases(song, song.lines, True)
        if phrases:
            self._lattice.prepare(phrases)
            self._warm = True

    def resolve(self, song: Song, line_ids: Collection[int]) -> Song:
        """Time some lines again, quickly, between their neighbours. All are taken to be sung."""
        if not self._warm:
            self.warm(song)
        song = _ready(song, line_ids)
        for passage in self._passages(song, line_ids, backing=False):
            song = self._time(song, passage, search(passage, self._lattice).words)
        return self._time_backing(song, line_ids)

    def align(
        self, song: Song, progress: Progress, line_ids: Collection[int] | None = None
    ) -> Song:
        """Time the whole song, or some lines, and compare the sheet with the recording."""
        progress.step("Timing the words")
        chosen = {line.id for line in song.lines} if line_ids is None else set(line_ids)
        song = replace(_ready(song, chosen), model=self.hearing.model)
        self.warm(song)
        unsung: set[int] = set()
        fits: list[float] = []
        for passage in self._passages(song, chosen, backing=False):
            progress.check()
            sung, found = self._sift(passage)
            left_out = [p for p, heard in zip(passage.phrases, sung, strict=True) if not heard]
            song = clear(song, left_out)
            unsung.update(phrase.line.id for phrase in left_out)
            if found:
                progress.check()
                song = self._time(song, passage.keeping(sung), found)
                fits += [word.fit for word in found]
        song = clear(song, self._phrases(song, [x for x in song.lines if x.id in unsung], True))
        song = self._time_backing(song, chosen - unsung)
        others = {line.id for line in song.lines} - chosen
        song = break_at_pauses(song)
        progress.check()
        if not others and unsung and not fits:
            return replace(song, findings=(findings.NO_SINGING,))
        if not others and fits and np.mean(fits) < self._lattice.poor_fit:
            return replace(song.map_lines(_doubted), findings=(findings.WRONG_LYRICS,))
        kept = [
            finding
            for finding in song.findings
            if finding.kind is not FindingKind.NOT_IN_SHEET
            and others
            and others.issuperset(finding.line_ids)
        ]
        doubts = findings.doubtful([line for line in song.lines if line.id not in others])
        new = (*findings.not_sung(song, unsung), *self._extras(song), *doubts)
        return replace(song, findings=(*kept, *new))

    def activity(self) -> Activity:
        return Activity(self._origin_ms, STEP_MS, self._evidence.voice)

    def heard(self) -> tuple[Heard, ...]:
        """What the model makes of the recording with no lyrics to go by."""
        return self._heard

    @cached_property
    def _heard(self) -> tuple[Heard, ...]:
        shift = self._origin_ms
        words = self.hearing.engine.transcribe(self.hearing.tracks, 0, self.hearing.frames)
        return tuple(Heard(text, start + shift, end + shift) for text, start, end in words)

    def _phrases(self, song: Song, lines: Sequence[Line], backing: bool) -> list[Phrase]:
        return phrases_of(lines, self.hearing.engine, song.language, backing=backing)

    def _passages(self, song: Song, chosen: Collection[int], *, backing: bool) -> Iterator[Passage]:
        origin = self._origin_ms
        for lines, span in lanes.runs(song.lines, chosen, self._whole, backing=backing):
            if phrases := self._phrases(song, lines, backing):
                passage = Passage.of(phrases, origin, Span(*[ms - origin for ms in span]))
                if backing:
                    limits = lanes.backing_limits(song.lines, self._whole)
                    spans = np.array([limits[sung.word.id] for sung in passage.words])
                    passage = passage.narrowed(*(spans - origin).T)
                yield with_hints_on_time(banded(passage, self._lattice), self._lattice)

    def _sift(self, passage: Passage) -> tuple[list[bool], list[Found]]:
        """Which phrases are sung, and where their words are."""
        found, sung = search(passage, self._lattice, _SKIP_OPENING)
        if all(sung):
            return sung, found
        return sung, search(passage.keeping(sung), self._lattice).words if any(sung) else []

    def _time(self, song: Song, passage: Passage, found: Sequence[Found]) -> Song:
        refined = refine(passage, found, self._evidence)
        return place(song, passage, refined, confidences(passage, found, refined).tolist())

    def _time_backing(self, song: Song, chosen: Collection[int]) -> Song:
        for passage in self._passages(song, chosen, backing=True):
            song = self._time(song, passage, search(passage, self._lattice).words)
        return song

    def _extras(self, song: Song) -> Iterator[Finding]:
        origin, frame_ms = self._origin_ms, self.hearing.frame_ms
        covered = [
            Span(line.start_ms - origin, line.end_ms - origin)
            for line in song.lines
            if line.start_ms is not None and line.end_ms is not None
        ]
        for span in extras.uncovered(self._evidence.voice, covered):
            first, last = (min(int(ms / frame_ms), self.hearing.frames) for ms in span)
            words = self.hearing.engine.transcribe(self.hearing.tracks, first, last)
            if len(words) >= _LEAST_HEARD_WORDS:
                repeats = extras.repeated_in(span, self._phrases(song, song.lines, False), self._lattice)
                heard = " ".join([word.text for word in words])
                yield findings.not_in_sheet(Span(*[ms + origin for ms in span]), heard, repeats)


def _lattice_for(hearing: Hearing, evidence: Evidence) -> Lattice:
    engine = hearing.engine
    if isinstance(engine, Parakeet):
        return TransducerLattice(hearing, engine, evidence)
    assert isinstance(engine, Ctc)
    return CtcLattice(hearing.tracks["log_probs"], engine.blank, engine.delimiter, hearing.frame_ms)


def _ready(song: Song, line_ids: Collection[int]) -> Song:
    """With its language known, and these lines in syllables."""
    language = song.language or detect_language(song)
    split = {line.id: syllabify_line(line, language) for line in song.lines if line.id in line_ids}
    return replace(song.with_lines(split), language=language)


def _doubted(line: Line) -> Line:
    words = [
        word
        if word.confidence is None or (word.start and word.start.pinned)
        else replace(word, confidence=min(word.confidence, _MISMATCH_CONFIDENCE))
        for word in line.words
    ]
    return replace(line, words=tuple(words))
