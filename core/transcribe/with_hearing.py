"""Transcribing with the model that also times the words."""

from collections.abc import Iterator, Sequence

import numpy as np

from singline.core.align.aligner import Aligner
from singline.core.base.progress import Progress
from singline.core.models.families.ctc import Ctc
from singline.core.models.families.parakeet import Parakeet
from singline.core.models.hearing import Hearing
from singline.core.song.document import Span
from singline.core.transcribe import with_transducer
from singline.core.transcribe.guess import Guess
from singline.core.transcribe.stretches import sung_stretches


def guesses_from(aligner: Aligner, language: str | None, progress: Progress) -> list[Guess]:
    hearing, engine, voice = aligner.hearing, aligner.hearing.engine, aligner.activity().values
    stretches = sung_stretches(voice)
    if isinstance(engine, Parakeet):
        return with_transducer.transcribe(hearing, engine, voice, stretches, language, progress)
    assert isinstance(engine, Ctc)
    return list(_greedy(hearing, engine, stretches))


def _greedy(hearing: Hearing, engine: Ctc, stretches: Sequence[Span]) -> Iterator[Guess]:
    def frames(start_ms: int, end_ms: int) -> tuple[int, int]:
        return round(start_ms / hearing.frame_ms), round(end_ms / hearing.frame_ms)

    for stretch in stretches:
        for text, start_ms, end_ms in engine.transcribe(hearing.tracks, *frames(*stretch)):
            own = hearing.tracks["log_probs"][slice(*frames(start_ms, end_ms))]
            # A word is as sure as its weakest letter.
            letters = own[own.argmax(axis=1) != engine.blank].max(axis=1)
            yield Guess(f" {text}", float(np.exp(letters.min())), start_ms)
