"""Transcribing with `fast`: a quick pass learns the song's words, and a beam search uses them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import prod
from statistics import fmean
from typing import NamedTuple

import numpy as np
import regex

from singline.core.align.head import STEP_MS
from singline.core.base.progress import Progress
from singline.core.models.families.parakeet import Parakeet
from singline.core.models.hearing import Array, Hearing
from singline.core.song.document import Span
from singline.core.text.language import by_common_words
from singline.core.transcribe.biases import in_script, song_bias
from singline.core.transcribe.guess import LABEL, Guess
from singline.core.transcribe.stretches import cut_at_pauses
from singline.core.transcribe.transducer_search import Effort, Emission, Search, letters_of

_QUICK = Effort(beams=1, tokens=1, reach=0.01, forgiven=0.4, silence_cost=0.0)
_THOROUGH = Effort(beams=4, tokens=3, reach=5.0, forgiven=0.4, silence_cost=0.4)
_SONG_TOKENS = 1500  # of 8,192 for 25 languages: the rest never came close in the quick pass
_LANE_MS = 16_000
_RUN_UP, _RUN_OUT = 25, 20  # frames that a lane shares with its neighbours
_LANES_AT_ONCE = 24
_SAME_FRAME = 2
_EARLY_MS = 80  # a stretch may begin within a frame
_BELIEVABLE = 0.5

_Word = list[Emission]


class _Lane(NamedTuple):
    frames: range
    own_from: int  # the frames before it are a run-up


def transcribe(
    hearing: Hearing,
    engine: Parakeet,
    voice: Array,
    stretches: Sequence[Span],
    language: str | None,
    progress: Progress,
) -> list[Guess]:
    pieces = _pieces(engine)
    letters = {token: letters_of(piece) for token, piece in pieces.items()}
    lanes = list(_lanes(stretches, voice, hearing))
    steps = round(hearing.frame_ms / STEP_MS)
    voice = np.resize(voice, (hearing.frames, steps)).mean(axis=1)

    def heard(search: Search, turn: int) -> list[_Word]:
        words: list[_Word] = []
        for first in range(0, len(lanes), _LANES_AT_ONCE):
            progress.step(LABEL, turn * len(lanes) + first, 2 * len(lanes))
            batch = lanes[first : first + _LANES_AT_ONCE]
            found = search([lane.frames for lane in batch], progress)
            for lane, emissions in zip(batch, found, strict=True):
                _stitch(words, _words(emissions, pieces), lane, letters)
        return words

    frames = hearing.tracks["frames"]
    quick = Search(engine, frames, voice, letters, _QUICK)
    draft = [emission for word in heard(quick, 0) for emission in word]
    language = language or by_common_words("".join([letters[it.token] for it in draft]).split())
    bias = song_bias(draft, letters, language)
    likely = np.array(list(letters))[np.argsort(-quick.peaks)[:_SONG_TOKENS]].tolist()
    own = {token: letters[token] for token in likely if in_script(letters[token], language)}
    guesses = [
        Guess(
            _spelled(word, pieces),
            prod([it.chance for it in word if letters[it.token]]),
            round(word[0].frame * hearing.frame_ms),
        )
        for word in heard(Search(engine, frames, voice, own, _THOROUGH, bias), 1)
    ]
    return list(_believable(guesses, stretches, [it.frame * hearing.frame_ms for it in draft]))


def _believable(
    guesses: list[Guess], stretches: Sequence[Span], quick_ms: list[float]
) -> Iterator[Guess]:
    """Pressed to find words, the search finds some in an instrument that sounds like a voice."""
    for start_ms, end_ms in stretches:
        own = [guess for guess in guesses if start_ms - _EARLY_MS <= guess.ms < end_ms]
        unprompted = any(start_ms <= ms < end_ms for ms in quick_ms)
        if own and (unprompted or fmean([guess.chance for guess in own]) >= _BELIEVABLE):
            yield from own


def _pieces(engine: Parakeet) -> dict[int, str]:
    """The tokens that are text. One that begins a word begins with a space."""
    ids = sorted(engine.tokenizer.get_vocab().items(), key=lambda item: item[1])
    return {id: piece.replace("▁", " ") for piece, id in ids if not piece.startswith("<")}


def _lanes(stretches: Sequence[Span], voice: Array, hearing: Hearing) -> Iterator[_Lane]:
    for stretch in stretches:
        low, high = (min(int(ms / hearing.frame_ms), hearing.frames) for ms in stretch)
        for part in cut_at_pauses(stretch, voice, _LANE_MS):
            first, last = (int(ms / hearing.frame_ms) for ms in part)
            yield _Lane(range(max(low, first - _RUN_UP), min(high, last + _RUN_OUT)), first)


def _words(emissions: Sequence[Emission], pieces: dict[int, str]) -> list[_Word]:
    words: list[_Word] = []
    for emission in emissions:
        opened = words and pieces[words[-1][-1].token].endswith(("¿", "¡"))
        if not words or (pieces[emission.token].startswith(" ") and not opened):
            words.append([])
        words[-1].append(emission)
    return words


def _stitch(words: list[_Word], new: list[_Word], lane: _Lane, letters: dict[int, str]) -> None:
    """Goes over to the next lane at a word on which both agree, or else at the cut."""

    def text(word: _Word) -> str:
        return "".join([letters[emission.token] for emission in word])

    def first_from(among: list[_Word], frame: int) -> int:
        return bisect_left(among, frame, key=lambda word: word[0].frame)

    agreed = [
        (abs(word[0].frame - lane.own_from), old + 1, index + 1)
        for old in range(first_from(words, lane.frames.start), len(words))
        for index, word in enumerate(new)
        if abs(word[0].frame - words[old][0].frame) <= _SAME_FRAME
        and text(word) == text(words[old])
    ]
    at_cut = (0, first_from(words, lane.own_from), first_from(new, lane.own_from))
    _, kept, skipped = min(agreed, default=at_cut)
    words[kept:] = new[skipped:]


def _spelled(word: _Word, pieces: dict[int, str]) -> str:
    text = " " + "".join([pieces[emission.token] for emission in word]).replace(" ", "")
    return regex.sub(r"(?<=\p{L})σ(?![\p{L}'])", "ς", text)  # the tokenizer has no final sigma
