"""Beam search through one window with Whisper."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from singline.core.base.progress import Progress
from singline.core.models.families.whisper import Whisper
from singline.core.models.hearing import Array, Floats
from singline.core.transcribe.guess import log_softmax

_BEAMS = 4  # the int8 kernel works on four rows at once, so fewer would cost as much
_HOPELESS = 8.0  # nats behind the best beam
_TOKENS_A_SECOND = 14  # above the fastest rap, even in scripts that take a token a letter
_LOOP_TOKENS, _LOOP_TURNS = 32, 6  # a phrase may come round until both are reached
_LONGEST_LOOP = 30
# Whisper learnt from subtitles, which describe sounds between such marks.
_NEVER_SUNG = regex.compile(r'[\[\](){}<>*#@=_|~/\\"«»♪♫♬♩「」『』]')


class Beam(NamedTuple):
    tokens: tuple[int, ...] = ()
    log_chances: tuple[float, ...] = ()
    score: float = 0.0


def greedy_text(whisper: Whisper, encoded: Array, language: str | None, progress: Progress) -> str:
    """The model as it is, with none of the guards that `search` adds."""
    logits, memory = whisper.begin(encoded, whisper.prompt(language), progress)
    tokens: list[int] = []
    while len(tokens) < whisper.settings.most_tokens // 2:
        if (token := int(logits[0, : whisper.end + 1].argmax())) == whisper.end:
            break
        tokens.append(token)
        logits, memory = whisper.network.step(memory, np.array([0]), np.array([token]), progress)
    return whisper.text(tokens).strip()


def search(
    whisper: Whisper, encoded: Array, language: str | None, length_ms: int, progress: Progress
) -> Beam:
    prompt, end = whisper.prompt(language), whisper.end
    logits, memory = whisper.begin(encoded, prompt, progress)
    most = min(whisper.settings.most_tokens - len(prompt), _TOKENS_A_SECOND * length_ms // 1000 + 1)
    beams = [Beam()]
    ended: list[Beam] = []
    for _ in range(most):
        log_chances = log_softmax(logits[:, : end + 1] + _forbidden(whisper))
        for row, beam in enumerate(beams):
            log_chances[row, _looping(beam.tokens)] = -np.inf
        scores = (log_chances + np.array([[beam.score] for beam in beams], np.float32)).ravel()
        best = np.argpartition(-scores, _BEAMS)[:_BEAMS]
        rows, longer = [], []
        for index in best[scores[best] > scores.max() - _HOPELESS].tolist():
            row, token = divmod(index, end + 1)
            tokens, own, _score = beams[row]
            if token == end:
                ended.append(Beam(tokens, own, float(scores[index])))
            else:
                rows.append(row)
                own += (float(log_chances[row, token]),)
                longer.append(Beam((*tokens, token), own, float(scores[index])))
        beams = longer
        if not beams or len(ended) >= _BEAMS:
            break
        last = np.array([beam.tokens[-1] for beam in beams])
        logits, memory = whisper.network.step(memory, np.array(rows), last, progress)
    return max(ended or beams, key=lambda beam: beam.score / (len(beam.tokens) + 1))


def _looping(tokens: tuple[int, ...]) -> list[int]:
    """The tokens that would take a phrase round more often than anyone sings it."""
    found = []
    for period in range(1, _LONGEST_LOOP + 1):
        span = max(_LOOP_TOKENS, _LOOP_TURNS * period)
        if len(tokens) >= span and tokens[-span:-period] == tokens[period - span :]:
            found.append(tokens[-period])
    return found


@lru_cache(1)
def _forbidden(whisper: Whisper) -> Floats:
    marks = [bool(_NEVER_SUNG.search(whisper.text([token]))) for token in range(whisper.end)]
    return np.where([*marks, False], -np.inf, 0).astype(np.float32)
