"""Transcribing with Whisper: it hears only the singing, and keeps to one language."""

from collections.abc import Callable, Iterator, Sequence
from math import exp
from typing import TypeVar

import numpy as np
import regex

from singline.core.base.progress import Progress
from singline.core.models.families.whisper import WINDOW, Whisper
from singline.core.models.hearing import RATE, Array, Floats
from singline.core.models.listener import lanes
from singline.core.models.running import in_lanes
from singline.core.song.document import Span
from singline.core.transcribe.captions import without_captions
from singline.core.transcribe.guess import LABEL, Guess, log_softmax
from singline.core.transcribe.stretches import packed
from singline.core.transcribe.whisper_search import Beam, search

WHISPER_CODES = {"jv": "jw", "nb": "no", "fil": "tl"}  # where they differ from ISO 639

_PER_MS = RATE // 1000
_LANGUAGE_VOTERS = 5
_ISO_CODES = {"jw": "jv"}
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_MARKS = regex.compile(r"\s*\p{P}+")

_Result = TypeVar("_Result")


def transcribe(
    whisper: Whisper,
    samples: Floats,
    voice: Array,
    stretches: Sequence[Span],
    language: str | None,
    progress: Progress,
    *,
    use_cache: bool,
) -> tuple[list[Guess], str]:
    """The words, and their language."""
    windows = packed(stretches, voice, WINDOW // _PER_MS)

    def encode(index: int, work: Progress) -> Array:
        pieces = [samples[start * _PER_MS : end * _PER_MS] for start, end in windows[index]]
        return whisper.encode(np.concatenate(pieces), work, use_cache=use_cache)

    encoded = _each(encode, len(windows), "Listening with Whisper", progress)
    code = whisper_language(whisper, encoded, language, progress)

    def decode(index: int, work: Progress) -> list[Guess]:
        length_ms = sum(end - start for start, end in windows[index])
        beam = search(whisper, encoded[index], code, length_ms, work)
        return without_captions(list(_guesses(whisper, beam, windows[index][0].start_ms)))

    found = _each(decode, len(windows), LABEL, progress)
    return [guess for window in found for guess in window], _ISO_CODES.get(code, code)


def whisper_language(
    whisper: Whisper, encoded: Sequence[Array], language: str | None, progress: Progress
) -> str:
    """Whisper's code for a language that it knows, or else the one that the windows vote for."""
    known = whisper.settings.languages or ["en"]
    if (code := WHISPER_CODES.get(language or "", language)) in known:
        return str(code)
    if len(known) == 1:
        return known[0]
    tokens = [whisper.settings.special[name] for name in known]
    voters = encoded[:: -(-len(encoded) // _LANGUAGE_VOTERS)]
    logits = [whisper.begin(window, whisper.prompt(None), progress)[0][0] for window in voters]
    return known[int(np.exp(log_softmax(np.array(logits)[:, tokens])).sum(axis=0).argmax())]


def _guesses(whisper: Whisper, beam: Beam, ms: int) -> Iterator[Guess]:
    start = 0
    for end in range(1, len(beam.tokens) + 1):
        text, following = (
            whisper.text(beam.tokens[at]) for at in (slice(start, end), slice(end, end + 1))
        )
        whole = not text.endswith("\ufffd")
        if not following or following[0] == " " or (whole and _UNSPACED.match(text[-1:])):
            chances = zip(beam.tokens[start:end], beam.log_chances[start:end], strict=True)
            spoken = [log for token, log in chances if not _MARKS.fullmatch(whisper.text([token]))]
            text = text.replace("\ufffd", "")
            yield Guess(text if start else f" {text.lstrip()}", exp(sum(spoken)), ms)
            start = end


def _each(
    work: Callable[[int, Progress], _Result], count: int, label: str, progress: Progress
) -> list[_Result]:
    results: list[_Result] = []
    progress.step(label, 0, count)
    with in_lanes(lanes(), progress) as (pool, own):
        for result in pool.map(lambda index: work(index, own), range(count)):
            results.append(result)
            progress.step(label, len(results), count)
    return results
