"""Transcribing with `fast`: a quick pass learns the song's words, and a beam search uses them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import log1p, prod
from statistics import fmean
from typing import NamedTuple

import numpy as np
import regex

from singline.core.align.head import STEP_MS
from singline.core.base.progress import Progress
from singline.core.models.hearing import Array, Hearing
from singline.core.models.parakeet import Parakeet
from singline.core.song.document import Span
from singline.core.transcribe.guess import LABEL, Guess
from singline.core.transcribe.stretches import cut_at_pauses
from singline.core.transcribe.transducer_search import Bias, Effort, Emission, Search, letters_of

_QUICK = Effort(beams=1, tokens=1, reach=0.01, forgiven=0.4, silence_cost=0.0)
_THOROUGH = Effort(beams=4, tokens=3, reach=5.0, forgiven=0.4, silence_cost=0.4)
_SONG_TOKENS = 1500  # of 8,192 in 25 languages: keeping to these holds the song's language
_LANE_MS = 16_000
_RUN_UP, _RUN_OUT = 25, 20  # frames that a lane shares with its neighbours
_LANES_AT_ONCE = 24
_SAME_FRAME = 2
_ECHO_LETTERS = 8
_ECHO_GAIN = 0.3
_ELSEWHERE = 12  # frames
_ECHOES_KEPT = 8

_Word = list[Emission]


class _Lane(NamedTuple):
    frames: range
    own_from: int  # the frames before it are a run-up


def transcribe(
    hearing: Hearing, engine: Parakeet, voice: Array, stretches: Sequence[Span], progress: Progress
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
    echoes = _echoes(heard(quick, 0), letters)
    likely = np.array(list(letters))[np.argsort(-quick.peaks)[:_SONG_TOKENS]].tolist()
    own = {token: letters[token] for token in likely}
    return [
        Guess(
            _spelled(word, pieces),
            prod([it.chance for it in word if letters[it.token]]),
            round(word[0].frame * hearing.frame_ms),
        )
        for word in heard(Search(engine, frames, voice, own, _THOROUGH, echoes), 1)
    ]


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
        if pieces[emission.token].startswith(" ") or not words:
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


def _echoes(words: list[_Word], letters: dict[int, str]) -> Bias:
    """Favours runs of letters that were heard elsewhere in the song, as a chorus's are."""
    spelled = [(letter, it) for word in words for it in word for letter in letters[it.token]]
    text = "".join([letter for letter, _ in spelled])
    places: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for end in range(_ECHO_LETTERS, len(text) + 1):
        run = [emission for _, emission in spelled[end - _ECHO_LETTERS : end]]
        if len(known := places[text[end - _ECHO_LETTERS : end]]) < _ECHOES_KEPT:
            known.append((fmean([emission.chance for emission in run]), run[-1].frame))

    def gain(so_far: str, added: int, frame: int) -> float:
        total = 0.0
        for end in range(max(_ECHO_LETTERS, len(so_far) - added + 1), len(so_far) + 1):
            if known := places.get(so_far[end - _ECHO_LETTERS : end]):
                total += log1p(
                    sum([chance for chance, at in known if abs(at - frame) > _ELSEWHERE])
                )
        return _ECHO_GAIN * total

    return gain


def _spelled(word: _Word, pieces: dict[int, str]) -> str:
    text = " " + "".join([pieces[emission.token] for emission in word]).strip()
    return regex.sub(r"(?<=\p{L})σ(?![\p{L}'])", "ς", text)  # the tokenizer has no final sigma
