"""Times a song from a hearing: search, refine, place, and say what to check."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from singline.core.align import extras, findings, lanes
from singline.core.align.bands import banded
from singline.core.align.confidence import confidences, doubted
from singline.core.align.ctc_lattice import CtcLattice
from singline.core.align.head import STEP_MS, Evidence, remembered_evidence
from singline.core.align.lattice import Lattice
from singline.core.align.likeness import hinted_by_pins
from singline.core.align.long_vowels import with_long_vowels_shared
from singline.core.align.passage import Passage
from singline.core.align.placing import clear, cut_short, place
from singline.core.align.refine import refine
from singline.core.align.script import Script
from singline.core.align.search import Found, search, with_hints_on_time
from singline.core.align.sifting import sift
from singline.core.align.transducer_lattice import TransducerLattice
from singline.core.align.twins import hinted_by_twins
from singline.core.base.clock import samples_to_ms
from singline.core.base.progress import Progress
from singline.core.models.families.ctc import Ctc
from singline.core.models.families.parakeet import Parakeet
from singline.core.models.heard import heard_words
from singline.core.models.hearing import RATE, Floats, Heard, Hearing, logistic
from singline.core.song.document import Finding, Song, Span
from singline.core.text.language import detect_language
from singline.core.text.paragraphs import break_at_pauses
from singline.core.text.syllables import syllabify_line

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
        self._evidence = evidence or remembered_evidence(hearing)
        self._lattice = _lattice_for(hearing, self._evidence)
        self._voice = _voice_of(hearing, self._evidence)
        self._phrases = Script(hearing.engine).phrases
        self._warm = False

    def warm(self, song: Song) -> None:
        """Score the lyrics ahead of time, so that `resolve` has only to search."""
        song = _ready(song, {line.id for line in song.lines})
        phrases = self._phrases(song, song.lines) or self._phrases(song, song.lines, backing=True)
        if phrases:
            self._lattice.prepare(phrases)
            self._warm = True

    def resolve(self, song: Song, line_ids: Collection[int]) -> Song:
        """Time some lines again, quickly, between their neighbours. All are taken to be sung."""
        if not self._warm:
            self.warm(song)
        song = self._time_all(_ready(song, line_ids), line_ids, backing=False)
        return self._time_all(song, line_ids, backing=True)

    def align(
        self, song: Song, progress: Progress, line_ids: Collection[int] | None = None
    ) -> Song:
        """Time the whole song, or some lines, and compare the sheet with the recording."""
        progress.step("Timing the words")
        everything = {line.id for line in song.lines}
        chosen = everything if line_ids is None else set(line_ids)
        song = replace(_ready(song, chosen), model=self.hearing.model)
        self.warm(song)
        unsung: set[int] = set()
        fits: list[float] = []
        matches = False
        for passage in self._passages(song, chosen, backing=False):
            progress.check()
            sifted = sift(passage, self._lattice, self._voice)
            song = clear(song, sifted.unsung)
            unsung.update(phrase.line.id for phrase in sifted.unsung)
            if found := sifted.found:
                progress.check()
                hinted = hinted_by_twins(sifted.sung, found)
                hinted = hinted_by_pins(hinted, found, self._evidence)
                if not np.array_equal(hinted.hints, sifted.sung.hints, equal_nan=True):
                    found = search(hinted, self._lattice).words
                song = self._time(song, hinted, found)
                fits += [word.fit for word in found]
                matches |= sifted.matches
        silent = [line for line in song.lines if line.id in unsung]
        song = clear(song, self._phrases(song, silent, backing=True))
        song = break_at_pauses(self._time_all(song, chosen - unsung, backing=True))
        progress.check()
        untouched = everything - chosen
        if not untouched and not matches and (fits or unsung):
            warning = findings.WRONG_LYRICS if fits else findings.NO_SINGING
            return replace(song.map_lines(doubted), findings=(warning,))
        unwritten = list(self._extras(song, fits))
        song = cut_short(song, chosen, [finding.start_ms or 0 for finding in unwritten])
        return findings.renewed(song, untouched, unsung, unwritten)

    def activity(self) -> Activity:
        return Activity(self._origin_ms, STEP_MS, self._voice)

    def heard(self) -> tuple[Heard, ...]:
        """What the model makes of the recording with no lyrics to go by."""
        return self._heard

    @cached_property
    def _heard(self) -> tuple[Heard, ...]:
        shift = self._origin_ms
        words = heard_words(self.hearing)
        return tuple(Heard(text, start + shift, end + shift) for text, start, end in words)

    def _passages(self, song: Song, chosen: Collection[int], *, backing: bool) -> Iterator[Passage]:
        origin = self._origin_ms
        for lines, span in lanes.runs(song.lines, chosen, self._whole, backing=backing):
            if phrases := self._phrases(song, lines, backing=backing):
                passage = Passage.of(phrases, origin, _shifted(span, -origin))
                if backing:
                    limits = lanes.backing_limits(song.lines, self._whole)
                    spans = np.array([limits[sung.word.id] for sung in passage.words])
                    passage = passage.narrowed(*(spans - origin).T)
                yield with_hints_on_time(banded(passage, self._lattice), self._lattice)

    def _time(self, song: Song, passage: Passage, found: Sequence[Found]) -> Song:
        refined = with_long_vowels_shared(passage.words, refine(passage, found, self._evidence))
        sure = confidences(passage, found, refined, self._lattice.zero_fit)
        return place(song, passage, refined, sure.tolist())

    def _time_all(self, song: Song, chosen: Collection[int], *, backing: bool) -> Song:
        for passage in self._passages(song, chosen, backing=backing):
            song = self._time(song, passage, search(passage, self._lattice).words)
        return song

    def _extras(self, song: Song, fits: Sequence[float]) -> Iterator[Finding]:
        origin, hearing = self._origin_ms, self.hearing
        covered = [_shifted(span, -origin) for word in song.words if (span := word.span)]
        spans = list(extras.uncovered(self._voice, covered)) if fits else []
        phrases = self._phrases(song, song.lines) if spans else []
        for span in spans:
            first, last = (min(int(ms / hearing.frame_ms), hearing.frames) for ms in span)
            words = [word.text for word in hearing.engine.transcribe(hearing.tracks, first, last)]
            repeats = extras.repeated_in(span, phrases, self._lattice, float(np.mean(fits)))
            if repeats or len(words) >= _LEAST_HEARD_WORDS:
                yield findings.not_in_sheet(_shifted(span, origin), " ".join(words), repeats)


def _lattice_for(hearing: Hearing, evidence: Evidence) -> Lattice:
    engine = hearing.engine
    if isinstance(engine, Parakeet):
        return TransducerLattice(hearing, engine, evidence)
    assert isinstance(engine, Ctc)
    return CtcLattice(hearing.tracks["log_probs"], engine.blank, engine.delimiter, hearing.frame_ms)


def _voice_of(hearing: Hearing, evidence: Evidence) -> Floats:
    """From the model's own activity head, where it has one."""
    if "activity" not in hearing.tracks:
        return evidence.voice
    frames = (np.arange(len(evidence.sounds)) * STEP_MS / hearing.frame_ms).astype(int)
    return logistic(hearing.tracks["activity"].take(frames, mode="clip"))


def _ready(song: Song, line_ids: Collection[int]) -> Song:
    """With its language known, and these lines in syllables."""
    language = song.language or detect_language(song)
    split = {line.id: syllabify_line(line, language) for line in song.lines if line.id in line_ids}
    return replace(song.with_lines(split), language=language)


def _shifted(span: Span, ms: int) -> Span:
    return Span(span.start_ms + ms, span.end_ms + ms)
